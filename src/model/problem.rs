//! What went wrong, where, and what to do about it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Number, RepoName};

/// What sort of problem it is. More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    Auth,
    Forbidden,
    NotFound,
    RateLimit,
    Network,
    Server,
    BadReply,
    Endpoint,
    Target,
    Anchor,
    Policy,
    Ledger,
    Snapshot,
    State,
    Write,
    Delivery,
    Output,
    Interrupted,
    // A kind that a later release stored.
    #[serde(other)]
    #[schemars(skip)]
    Other,
}

/// A cause with its remedy, not yet tied to a place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    pub kind: ProblemKind,
    /// Prose: the cause and the remedy.
    pub message: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Failure {
    pub fn new(kind: ProblemKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub fn in_repo(self, repo: &RepoName) -> Problem {
        Problem { repo: Some(repo.clone()), number: None, failure: self }
    }

    pub fn in_pull(self, repo: &RepoName, number: Number) -> Problem {
        Problem { number: Some(number), ..self.in_repo(repo) }
    }
}

/// Something that could not be read or done. One problem makes a result incomplete.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    pub repo: Option<RepoName>,
    pub number: Option<Number>,
    #[serde(flatten)]
    pub failure: Failure,
}

impl Problem {
    /// `OWNER/REPO`, `OWNER/REPO#N`, or nothing for a problem of the whole run.
    pub fn place(&self) -> Option<String> {
        let number = self.number.map(|number| number.to_string()).unwrap_or_default();
        self.repo.as_ref().map(|repo| format!("{repo}{number}"))
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        Self { repo: None, number: None, failure }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place() {
            Some(place) => write!(f, "{place}: {}", self.failure),
            None => self.failure.fmt(f),
        }
    }
}
