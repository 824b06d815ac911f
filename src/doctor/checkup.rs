//! The result of `doctor`. These types are JSON output, and their comments its schema's text.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{OUTPUT_VERSION, RepoName};

/// The output of `pr-sweep doctor --format json`. Fields may be added.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Checkup {
    pub version: u32,
    /// Whether no check failed.
    pub ok: bool,
    /// The version of pr-sweep.
    pub release: &'static str,
    pub checks: Vec<Check>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Check {
    pub id: Id,
    /// Null if it is not about one repository.
    pub repo: Option<RepoName>,
    pub status: Status,
    /// What was found, and how to mend it.
    pub message: String,
}

/// More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Id {
    Token,
    Repository,
    Policy,
    Queries,
    Permissions,
    Label,
    AutoMerge,
    RequiredChecks,
    Write,
    UpdateBranch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Ok,
    /// It works with less, or could not be told without writing.
    Warn,
    Fail,
}

impl Check {
    pub fn new(id: Id, repo: Option<&RepoName>, status: Status, message: impl Into<String>) -> Self {
        Self { id, repo: repo.cloned(), status, message: message.into() }
    }
}

impl Checkup {
    pub fn new(mut checks: Vec<Check>) -> Self {
        checks.sort_by_key(|check| check.id);
        let ok = checks.iter().all(|check| check.status != Status::Fail);
        Self { version: OUTPUT_VERSION, ok, release: env!("CARGO_PKG_VERSION"), checks }
    }
}
