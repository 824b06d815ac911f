//! Finds the values that keep a reply from being decoded, and takes them out.
//!
//! Each becomes what GitHub sends for a field that failed: a null at the nearest place that may be null, and an error with
//! its path. So one odd value costs one pull request. serde cannot name the path, since it loses it inside a union.

use graphql_parser::query::{Selection, TypeCondition};
use graphql_parser::schema::Type;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::document::{Field, Operation, Selections};
use super::fields::{self, FieldType};
use super::older::{Lacks, Missing};
use crate::model::{Link, Number, Oid, Time};

pub struct Misfit {
    /// From beneath the root field.
    pub path: Vec<Value>,
    pub flaw: Flaw,
    /// The pull request that it is in, if the reply says.
    pub number: Option<Number>,
}

pub enum Flaw {
    /// The value is not of this type.
    NotA(String),
    /// The field was left out of the query, because the server lacks it.
    NotAsked(Missing),
}

/// `root` is the value of the operation's root field.
pub fn take_out(operation: &Operation, lacks: &Lacks, root: &mut Value) -> Vec<Misfit> {
    let mut walk = Walk { operation, lacks, path: Vec::new(), number: None, found: Vec::new() };
    if let Some(kind) = fields::type_of("Query", &operation.root.name) {
        walk.value(root, kind, &operation.root.selection_set);
    }
    walk.found
}

struct Walk<'a> {
    operation: &'a Operation,
    lacks: &'a Lacks,
    path: Vec<Value>,
    number: Option<Number>,
    found: Vec<Misfit>,
}

/// Each method returns whether its value can stay.
impl Walk<'_> {
    fn value(&mut self, value: &mut Value, kind: &FieldType, selections: &Selections) -> bool {
        if let Type::NonNullType(inner) = kind {
            return self.present_value(value, inner, selections);
        }
        if !value.is_null() && !self.present_value(value, kind, selections) {
            *value = Value::Null;
        }
        true
    }

    fn present_value(&mut self, value: &mut Value, kind: &FieldType, selections: &Selections) -> bool {
        match (kind, value) {
            (Type::ListType(inner), Value::Array(items)) => {
                let mut can_stay = true;
                for (index, item) in items.iter_mut().enumerate() {
                    self.path.push(index.into());
                    can_stay &= self.value(item, inner, selections);
                    self.path.pop();
                }
                can_stay
            }
            (Type::NamedType(name), Value::Object(object)) if !selections.items.is_empty() => {
                let outer = self.number;
                if name == "PullRequest" {
                    self.number = object.get("number").and_then(|number| Number::deserialize(number).ok());
                }
                let can_stay = self.object(object, name, selections);
                self.number = outer;
                can_stay
            }
            (Type::NamedType(name), value)
                if selections.items.is_empty() && is_scalar(name, value, &self.path) =>
            {
                true
            }
            (kind, _) => {
                self.report(Flaw::NotA(kind.to_string()));
                false
            }
        }
    }

    fn object(&mut self, object: &mut Map<String, Value>, kind: &str, selections: &Selections) -> bool {
        let mut can_stay = true;
        for selection in &selections.items {
            let (condition, inner) = match selection {
                Selection::Field(field) => {
                    can_stay &= self.field(object, kind, field);
                    continue;
                }
                Selection::InlineFragment(inline) => (inline.type_condition.as_ref(), &inline.selection_set),
                Selection::FragmentSpread(spread) => {
                    let fragment = &self.operation.fragments[&spread.fragment_name];
                    (Some(&fragment.type_condition), &fragment.selection_set)
                }
            };
            let on = condition.map_or(kind, |TypeCondition::On(name)| name);
            if on == kind || object.get("__typename").is_some_and(|actual| actual == on) {
                can_stay &= self.object(object, on, inner);
            }
        }
        can_stay
    }

    fn field(&mut self, object: &mut Map<String, Value>, kind: &str, field: &Field) -> bool {
        let typename = Type::NonNullType(Box::new(Type::NamedType("String".into())));
        let declared = fields::type_of(kind, &field.name).unwrap_or(&typename);
        let key = field.alias.as_ref().unwrap_or(&field.name);
        let value = object.entry(key).or_insert(Value::Null);
        self.path.push(key.as_str().into());
        let can_stay = match self.lacks.field(kind, &field.name) {
            Some(missing) => self.missing_value(value, declared, missing),
            None => self.value(value, declared, &field.selection_set),
        };
        self.path.pop();
        can_stay
    }

    fn missing_value(&mut self, value: &mut Value, kind: &FieldType, missing: &Missing) -> bool {
        if let Some(implied) = missing.implied_value() {
            *value = implied;
            return true;
        }
        self.report(Flaw::NotAsked(missing.clone()));
        !matches!(kind, Type::NonNullType(_))
    }

    fn report(&mut self, flaw: Flaw) {
        self.found.push(Misfit { path: self.path.clone(), flaw, number: self.number });
    }
}

fn is_scalar(kind: &str, value: &Value, path: &[Value]) -> bool {
    match kind {
        "Boolean" => value.is_boolean(),
        "Int" => value.is_i64(),
        "DateTime" => Time::deserialize(value).is_ok(),
        "GitObjectID" => Oid::deserialize(value).is_ok(),
        // Whoever reports a check chooses its address, so only GitHub's own are held to a form.
        "URI" if path.last().is_some_and(|key| key == "url") => Link::deserialize(value).is_ok(),
        _ => value.is_string(),
    }
}
