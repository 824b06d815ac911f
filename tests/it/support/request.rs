//! What a request asks for, whatever its aliases and text, and what GitHub would charge for it.

use apollo_compiler::ExecutableDocument;
use apollo_compiler::ast::Value as Literal;
use apollo_compiler::executable::{Field, Selection, SelectionSet};
use serde_json::{Value, json};

/// One selected field.
#[derive(Clone, Debug)]
pub struct Asked {
    pub name: String,
    /// Those that are variables or numbers.
    pub arguments: Value,
    /// How many objects it could be asked of.
    parents: i64,
}

impl Asked {
    fn page_size(&self) -> Option<i64> {
        let size = self.arguments["first"].as_i64().or(self.arguments["last"].as_i64())?;
        assert!((1..=100).contains(&size), "GitHub refuses {size} for {}", self.name);
        Some(size)
    }

    fn id_count(&self) -> Option<i64> {
        let count = self.arguments["ids"].as_array()?.len() as i64;
        assert!((1..=100).contains(&count), "GitHub refuses {count} ids");
        Some(count)
    }
}

/// GitHub's published formula: each connection counts once for every parent that it could have.
pub fn points(fields: &[Asked]) -> i64 {
    let connections = fields.iter().filter(|field| field.page_size().is_some());
    ((connections.map(|field| field.parents).sum::<i64>() + 50) / 100).max(1)
}

pub fn fields(document: &ExecutableDocument, selections: &SelectionSet, variables: &Value) -> Vec<Asked> {
    let mut found = Vec::new();
    let mut pending = vec![(selections, 1)];
    while let Some((selections, parents)) = pending.pop() {
        for selection in &selections.selections {
            match selection {
                Selection::FragmentSpread(spread) => {
                    pending.push((&document.fragments[&spread.fragment_name].selection_set, parents));
                }
                Selection::InlineFragment(inline) => pending.push((&inline.selection_set, parents)),
                Selection::Field(field) => {
                    let asked = Asked {
                        name: field.name.to_string(),
                        arguments: arguments(field, variables),
                        parents,
                    };
                    let children = asked.page_size().or(asked.id_count()).unwrap_or(1);
                    pending.push((&field.selection_set, parents * children));
                    found.push(asked);
                }
            }
        }
    }
    found
}

fn arguments(field: &Field, variables: &Value) -> Value {
    field
        .arguments
        .iter()
        .map(|argument| (argument.name.as_str(), value(&argument.value, variables)))
        .collect()
}

fn value(literal: &Literal, variables: &Value) -> Value {
    match literal {
        Literal::Variable(name) => variables[name.as_str()].clone(),
        Literal::Object(fields) => {
            fields.iter().map(|(name, field)| (name.as_str(), value(field, variables))).collect()
        }
        Literal::List(items) => items.iter().map(|item| value(item, variables)).collect(),
        literal => json!(literal.to_i32()),
    }
}
