//! A policy file, laid over the parent that it extends.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::file::PolicyFile;
use super::slips;
use crate::model::{Content, Name, RepoName, SourceFile};
use crate::text::saved;

const ROSTER_KEYS: [&str; 4] = ["writers", "reviewers", "maintainers", "selfReview"];

/// The keys of both files as one, and the path of the file that each came from.
pub struct Layers {
    pub merged: Value,
    /// By the roster's keys, and by the dotted path beneath `sweep` of each value that is no object.
    pub origins: IndexMap<String, String>,
}

/// The repository whose policy `source` extends. A file that cannot be read has none, and is reported when it is judged.
pub fn parent_of(source: &SourceFile) -> Option<RepoName> {
    let Content::Text(text) = &source.content else { return None };
    validated(text).ok()?.1
}

fn validated(text: &str) -> Result<(Value, Option<RepoName>), String> {
    let value = saved::object(text)?;
    slips::refuse_misplaced(&value)?;
    let file: PolicyFile = saved::typed(value.clone())?;
    Ok((value, file.sweep.and_then(|sweep| sweep.extends)))
}

pub fn resolve(text: &str, source: &SourceFile) -> Result<Layers, String> {
    let (own, extends) = validated(text)?;
    let mut layers = Layers { merged: own.clone(), origins: IndexMap::new() };
    layers.merged["sweep"] = Value::Object(Map::new());
    if let Some(repo) = extends {
        let path = SourceFile::policy_in(&repo);
        let inherited = read_parent(&path, source.parent.as_deref())
            .map_err(|cause| format!("it extends {path}: {cause}"))?;
        layers.add(&inherited, &path);
    }
    layers.add(&own, &source.path);
    Ok(layers)
}

fn read_parent(path: &str, parent: Option<&SourceFile>) -> Result<Value, String> {
    let parent = parent.filter(|parent| parent.path.eq_ignore_ascii_case(path));
    match parent.map(|parent| &parent.content) {
        None => Err("that was not read, and a snapshot holds only the parent that it was saved with; read GitHub live".into()),
        Some(Content::Missing) => Err("no such file; commit a policy there, or correct sweep.extends".into()),
        Some(Content::Unreadable(cause)) => Err(cause.clone()),
        Some(Content::Text(text)) => match validated(text)? {
            (_, Some(further)) => Err(format!("that extends {further} itself, and only one level is allowed; extend {further} directly")),
            (value, None) => Ok(value),
        },
    }
}

impl Layers {
    fn add(&mut self, file: &Value, path: &str) {
        for key in ROSTER_KEYS {
            if let Some(value) = file.get(key) {
                self.merged[key] = value.clone();
                self.origins.insert(key.into(), path.into());
            }
        }
        if let Some(settings) = file.get("sweep").filter(|settings| settings.is_object()) {
            let origins = &mut self.origins;
            overlay(&mut self.merged["sweep"], settings, "", &mut |key| {
                origins.retain(|earlier, _| !earlier.starts_with(&format!("{key}.")));
                origins.insert(key.to_owned(), path.to_owned());
            });
        }
    }
}

/// Merges objects key by key. Any other value replaces what is under it, and `on_set` is told its dotted path.
fn overlay(under: &mut Value, over: &Value, path: &str, on_set: &mut impl FnMut(&str)) {
    let Value::Object(entries) = over else {
        *under = over.clone();
        return on_set(path);
    };
    let mut merged = if let Value::Object(inherited) = under.take() { inherited } else { Map::new() };
    for (key, value) in entries {
        // Members and task types are the same in any case.
        let key = merged.keys().find(|known| Name::new(known) == Name::new(key)).unwrap_or(key).clone();
        let inner_path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
        overlay(merged.entry(key).or_insert(Value::Null), value, &inner_path, on_set);
    }
    *under = Value::Object(merged);
}
