//! Merges typed queries into one document, each under an alias and with variables of its own.
//!
//! Only the files in graphql/ and slot numbers become query text. Every value travels as a variable.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value, json};

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$([a-zA-Z]+)").expect("a valid pattern"));

/// One query in a file of graphql/.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub name: &'static str,
    file: &'static str,
    parameters: &'static str,
    selection: &'static str,
}

impl Operation {
    pub fn find(file: &'static str, name: &'static str) -> Self {
        let (header, selection) =
            definition(file, "query", name).split_once("{\n").expect("a query has a body");
        let parameters = header.split_once('(').map_or("", |(_, rest)| rest.trim_end().trim_end_matches(')'));
        Self { name, file, parameters, selection: selection.trim_end_matches('}') }
    }

    pub fn root_field(&self) -> &'static str {
        self.selection.trim_start().split(['(', ' ']).next().unwrap_or_default()
    }
}

pub fn alias(slot: usize) -> String {
    format!("s{slot}")
}

/// The body of a request that runs every one of `slots`.
pub fn merge(slots: impl IntoIterator<Item = (Operation, Map<String, Value>)>) -> Value {
    let (mut parameters, mut selections) = (String::new(), String::new());
    let mut fragments = BTreeMap::new();
    let mut variables = Map::new();
    for (slot, (operation, values)) in slots.into_iter().enumerate() {
        let renamed = format!("$$${{1}}{slot}");
        let _ = write!(parameters, " {}", VARIABLE.replace_all(operation.parameters, &renamed));
        let _ =
            write!(selections, " {}: {}", alias(slot), VARIABLE.replace_all(operation.selection, &renamed));
        variables.extend(values.into_iter().map(|(name, value)| (format!("{name}{slot}"), value)));
        collect_fragments(operation.file, operation.selection, &mut fragments);
    }
    let text =
        format!("query Batch({parameters}) {{{selections}}} {}", fragments.into_values().collect::<String>());
    json!({ "operationName": "Batch", "query": text.split_whitespace().collect::<Vec<_>>().join(" "), "variables": variables })
}

/// GitHub rejects a document with an unused fragment, so only those in use are sent.
fn collect_fragments(
    file: &'static str,
    text: &'static str,
    found: &mut BTreeMap<&'static str, &'static str>,
) {
    let spreads =
        text.split("...").skip(1).filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphabetic()).next());
    for name in spreads.filter(|name| !name.is_empty()) {
        if !found.contains_key(name) {
            let fragment = definition(file, "fragment", name);
            found.insert(name, fragment);
            collect_fragments(file, fragment, found);
        }
    }
}

/// A definition runs from its keyword to the first closing brace at the start of a line.
fn definition(file: &'static str, keyword: &str, name: &str) -> &'static str {
    let start = ['(', ' '].iter().find_map(|next| file.find(&format!("\n{keyword} {name}{next}")));
    let text = &file[start.expect("the derive found this definition in this file")..];
    &text[..text.find("\n}").map_or(text.len(), |end| end + 2)]
}
