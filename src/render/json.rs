//! The format for programs. Values are exact, and only their spelling is made harmless.

use serde::Serialize;

use crate::text::inert;

pub fn render(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("results have only string keys");
    let mut safe = String::with_capacity(json.len() + 1);
    // These can only be inside strings, where an escape means the same.
    for c in json.chars() {
        if c == '[' && safe.ends_with("##") {
            safe.replace_range(safe.len() - 1.., "\\u0023[");
        } else if c != '\n' && inert::is_active(c) {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe + "\n"
}
