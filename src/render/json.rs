//! The format for programs. Values are exact, and only their spelling is made harmless.

use std::fmt::Write;

use serde::Serialize;

use crate::text::inert;

pub fn render(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("results have only string keys");
    let mut safe = String::with_capacity(json.len() + 1);
    // These can only be inside strings, where an escape means the same.
    for c in json.chars() {
        match c {
            '[' if safe.ends_with("##") => safe.replace_range(safe.len() - 1.., "\\u0023["),
            _ if c != '\n' && inert::is_active(c) => drop(write!(safe, "\\u{:04x}", u32::from(c))),
            _ => safe.push(c),
        }
    }
    safe + "\n"
}
