//! Files as people and editors save them: with a byte order mark, and JSON with comments.

use std::collections::HashSet;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::phrase;

/// Decodes UTF-8, or the encoding that a byte order mark names.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err("is not UTF-8 text; save it as UTF-8".into()),
    }
}

/// Parses one JSON object, allowing comments and trailing commas.
pub fn object(text: &str) -> Result<Value, String> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_non_finite_numbers: false,
        ..ParseOptions::default()
    };
    let parsed =
        jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &options).map_err(|error| {
            let line = text.lines().nth(error.line_display().saturating_sub(1)).unwrap_or_default();
            let remedy = if line.trim_start().starts_with("```") {
                "remove the Markdown fence around the JSON"
            } else if line.contains(['“', '”', '‘', '’']) {
                "use straight quotation marks"
            } else {
                "correct the JSON there"
            };
            let cause = error.kind().to_string().to_lowercase();
            format!("line {}, column {}: {cause}; {remedy}", error.line_display(), error.column_display())
        })?;
    match parsed.value {
        None => Err("the file is empty; it must hold a JSON object, in { }".into()),
        Some(node @ Node::Object(_)) => match repeated_key(&node) {
            Some((key, offset)) => {
                let line = 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
                Err(format!("line {line}: the key `{key}` stands twice; merge the two"))
            }
            None => Ok(node.into()),
        },
        Some(_) => Err("the file must hold one JSON object, in { }".into()),
    }
}

/// The later of two equal keys would silently win.
fn repeated_key<'a>(node: &'a Node<'_>) -> Option<(&'a str, usize)> {
    let mut seen = HashSet::new();
    node.as_object()?.properties.iter().find_map(|property| {
        let key = property.name.as_str();
        // Keys such as "//" and "_comment" are how strict JSON gets comments.
        let repeated = !seen.insert(key) && key.starts_with(char::is_alphanumeric);
        if repeated { Some((key, property.start())) } else { repeated_key(&property.value) }
    })
}

/// Reads `value` as a `T`. An error gives the key path, and the nearest key or word where one is unknown.
pub fn typed<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let message = error.inner().to_string();
        // serde puts the unknown word in backticks, and then each one it expected.
        let mut words = message.split('`').skip(1).step_by(2);
        let unknown = if message.starts_with("unknown") { words.next() } else { None };
        let hint = unknown.map(|word| phrase::suggestion(word, words)).unwrap_or_default();
        let message = match message.split_once(", expected") {
            Some((cause, _)) if !hint.is_empty() => format!("{cause}{hint}"),
            _ => message,
        };
        let plain = [
            ("unknown field", "unknown key"),
            ("missing field", "missing key"),
            ("unknown variant", "unknown value"),
            ("a sequence", "a list in [ ]"),
            ("a map", "an object in { }"),
            ("expected u64", "expected a whole number"),
            ("expected a nonzero u32", "expected a whole number, 1 or more"),
            ("expected u32", "expected a whole number, 0 or more"),
        ];
        let message = plain.iter().fold(message, |message, (jargon, words)| message.replace(jargon, words));
        match error.path().to_string().as_str() {
            "." => message,
            path => format!("at {path}: {message}"),
        }
    })
}

/// Reads a file that pr-sweep itself writes, refusing a format version after `newest`.
pub fn versioned<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T, String> {
    migrated(text, newest, |_| {})
}

/// The same, for a format with an older version, which `migrate` brings up to date.
pub fn migrated<T: DeserializeOwned>(text: &str, newest: u32, migrate: fn(&mut Value)) -> Result<T, String> {
    #[derive(serde::Deserialize)]
    struct Stamp {
        version: u64,
    }
    let is_newest = |stamp: Stamp| match stamp.version {
        0 => Err("there is no format version 0".to_owned()),
        version if version <= u64::from(newest) => Ok(version == u64::from(newest)),
        version => {
            Err(format!("format version {version} is newer than this release reads; upgrade pr-sweep"))
        }
    };
    // The strict parser needs no tree, which matters for a large snapshot.
    if let Ok(stamp) = serde_json::from_str(text)
        && is_newest(stamp)?
        && let Ok(value) = serde_json::from_str(text)
    {
        return Ok(value);
    }
    let mut value = object(text)?;
    if !is_newest(typed(Value::from_iter(value.get("version").map(|version| ("version", version.clone()))))?)?
    {
        migrate(&mut value);
    }
    typed(value)
}
