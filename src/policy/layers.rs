//! A policy file, laid over the parent that it extends.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::file::PolicyFile;
use crate::model::{Content, RepoName, SourceFile};
use crate::text::saved;

const ROSTER_KEYS: [&str; 4] = ["writers", "reviewers", "maintainers", "selfReview"];

/// The keys of both files as one, and the path of the file that each came from.
pub struct Layers {
    pub merged: Value,
    /// By the roster's keys, and those directly under `sweep`.
    pub origins: IndexMap<String, String>,
}

/// The repository whose policy `source` extends. A file that cannot be read has none, and is reported when it is judged.
pub fn parent_of(source: &SourceFile) -> Option<RepoName> {
    let Content::Text(text) = &source.content else { return None };
    validated(text).ok()?.1
}

fn validated(text: &str) -> Result<(Value, Option<RepoName>), String> {
    let value = saved::object(text)?;
    let file: PolicyFile = saved::typed(value.clone())?;
    Ok((value, file.sweep.and_then(|sweep| sweep.extends)))
}

pub fn resolve(text: &str, source: &SourceFile) -> Result<Layers, String> {
    let (own, extends) = validated(text)?;
    let mut layers = Layers { merged: own.clone(), origins: IndexMap::new() };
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
        for (key, value) in file.get("sweep").and_then(Value::as_object).unwrap_or(&Map::new()) {
            self.merged["sweep"][key] = value.clone();
            self.origins.insert(key.clone(), path.into());
        }
    }
}
