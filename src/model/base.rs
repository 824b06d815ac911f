//! The state of a pull request's base branch. The comments on [`RedBase`] are its schema's text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Check, Link, Name, Number, RepoName, Time, is_default};

/// One of the base's first parents, with its checks.
#[derive(Clone, Debug, PartialEq)]
pub struct BaseCommit {
    pub at: Time,
    /// Without pr-sweep's own, which a scheduled run leaves on the newest commit.
    pub checks: Vec<Check>,
    /// The pull request that it came from.
    pub merged_from: Option<Number>,
}

/// What the base's last ten commits show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BaseHistory {
    /// The date of its newest commit. `None` if the branch is gone.
    pub moved_at: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    pub failures: Vec<BaseFailure>,
}

/// A check that failed on the newest commit on which it passed or failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BaseFailure {
    pub check: Check,
    /// The date of the first of the commits in a row that failed it.
    pub since: Time,
    /// The pull request that this first commit came from, if the commit before it passed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suspect: Option<Number>,
    /// The date of the first later commit that has no checks at all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub untested_since: Option<Time>,
}

/// Which of a pull request's files the base has changed since the head was pushed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BaseChanges {
    Files(Vec<String>),
    /// The base as it was then is too far back to find, or has been rewritten.
    TooMany,
}

/// A check in which a base branch is red.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RedBase {
    pub repo: RepoName,
    pub branch: String,
    pub check: String,
    /// The newest run that failed.
    pub url: Option<Link>,
    pub since: Time,
    /// The merged pull request that failed it first, straight after a commit that passed.
    pub suspect: Option<Number>,
    /// Who must mend it. Empty if that falls to maintainers whom the policy does not name.
    pub next: Vec<Name>,
    /// The open pull requests that fail it too, or are blocked by it.
    #[serde(skip)]
    pub holds_up: Vec<Number>,
}
