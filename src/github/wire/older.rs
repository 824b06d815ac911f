//! Lets an Enterprise Server that is older than the schema answer what it can.
//!
//! Such a server rejects a whole request for one field that it lacks, and names the field. The client remembers the
//! name, and leaves that field out of every later query. The code that asked for it then finds it refused, as if the
//! token could not read it, unless its absence is an answer in itself.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use graphql_parser::query::{Selection, TypeCondition};
use serde_json::Value;

use super::document::{Field, Operation, Selections};
use super::fields;

/// A part of the schema that the server does not have.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    Field { object: String, name: String },
    Type(String),
}

impl Missing {
    /// What the field would say, where a server without it lacks the whole feature.
    pub(super) fn implied_value(&self) -> Option<Value> {
        let Self::Field { object, name } = self else { return None };
        match (object.as_str(), name.as_str()) {
            ("PullRequestParameters", "allowedMergeMethods")
            | ("PullRequest", "mergeQueueEntry" | "totalCommentsCount") => Some(Value::Null),
            ("PullRequest", "isMergeQueueEnabled") => Some(Value::Bool(false)),
            _ => None,
        }
    }

    /// Whether pr-sweep knows less for want of it. A server has no objects of a type that it lacks.
    pub(super) fn costs_a_fact(&self) -> bool {
        matches!(self, Self::Field { .. }) && self.implied_value().is_none()
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field { object, name } => write!(f, "{object}.{name}"),
            Self::Type(name) => name.fmt(f),
        }
    }
}

/// All that the server has said it lacks.
#[derive(Debug, Default)]
pub struct Lacks(BTreeSet<Missing>);

impl Lacks {
    /// Returns whether it is news.
    pub fn learn(&mut self, missing: Missing) -> bool {
        self.0.insert(missing)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn field(&self, object: &str, name: &str) -> Option<&Missing> {
        self.0.iter().find(|missing| match missing {
            Missing::Field { object: its_object, name: its_name } => its_object == object && its_name == name,
            Missing::Type(_) => false,
        })
    }

    /// The operation without what the server lacks. `None` if it asks for none of that.
    pub fn trim(&self, operation: &Operation) -> Option<Operation> {
        if self.0.is_empty() {
            return None;
        }
        let mut root = operation.root.clone();
        let mut is_trimmed = self.trim_beneath(&mut root, "Query", operation);
        let mut fragments = HashMap::new();
        for (name, fragment) in &operation.fragments {
            let mut fragment = fragment.clone();
            let TypeCondition::On(object) = &fragment.type_condition;
            is_trimmed |= self.trim_selections(&mut fragment.selection_set, object, operation);
            fragments.insert(name.clone(), fragment);
        }
        is_trimmed.then(|| Operation::new(operation.name, operation.definition.clone(), root, &fragments))
    }

    /// This and the next return whether they left anything out.
    fn trim_beneath(&self, field: &mut Field, object: &str, operation: &Operation) -> bool {
        let Some(kind) = fields::type_of(object, &field.name) else { return false };
        self.trim_selections(&mut field.selection_set, fields::named(kind), operation)
    }

    fn trim_selections(&self, selections: &mut Selections, object: &str, operation: &Operation) -> bool {
        let lacks_type = |TypeCondition::On(name): &TypeCondition<'static, String>| {
            self.0.contains(&Missing::Type(name.clone()))
        };
        let mut is_trimmed = false;
        for selection in &mut selections.items {
            let is_missing = match &*selection {
                Selection::Field(field) => self.field(object, &field.name).is_some(),
                Selection::InlineFragment(inline) => inline.type_condition.as_ref().is_some_and(lacks_type),
                Selection::FragmentSpread(spread) => {
                    lacks_type(&operation.fragments[&spread.fragment_name].type_condition)
                }
            };
            if is_missing {
                // A selection may not be empty, and every object has this field.
                *selection = Selection::Field(typename(&operation.root));
                is_trimmed = true;
            } else if let Selection::Field(field) = selection {
                is_trimmed |= self.trim_beneath(field, object, operation);
            } else if let Selection::InlineFragment(inline) = selection {
                let object = inline.type_condition.as_ref().map_or(object, |TypeCondition::On(name)| name);
                is_trimmed |= self.trim_selections(&mut inline.selection_set, object, operation);
            }
        }
        is_trimmed
    }
}

fn typename(near: &Field) -> Field {
    Field {
        position: near.position,
        alias: None,
        name: "__typename".into(),
        arguments: Vec::new(),
        directives: Vec::new(),
        selection_set: Selections { span: near.selection_set.span, items: Vec::new() },
    }
}
