//! Invitations, and the result that holds them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{Link, Name, Number, Oid, Problem, RepoName};
use crate::policy::{Level, TaskType};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Mode {
    /// One member is offered the claim
    Solo,
    /// Every candidate is invited to join
    Conspiracy,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Addressed,
    Claim,
    Join,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Delivery {
    Pending,
    Delivered,
    Failed,
    /// An earlier run delivered it.
    Earlier,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Invitation {
    pub repo: RepoName,
    pub number: Number,
    pub url: Link,
    pub head: Oid,
    pub member: Name,
    pub kind: Kind,
    pub level: Level,
    pub task_type: TaskType,
    pub prompt: String,
    pub why: String,
    pub delivery: Delivery,
}

/// A request to which nobody is invited.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Open {
    pub repo: RepoName,
    pub number: Number,
    pub url: Link,
    pub reason: String,
}

/// The output of `pr-sweep dispatch --format json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Dispatch {
    pub(super) version: u32,
    pub(super) complete: bool,
    pub(super) problems: Vec<Problem>,
    pub notes: Vec<String>,
    pub invitations: Vec<Invitation>,
    pub open: Vec<Open>,
    #[serde(skip)]
    pub qualified: bool,
}

impl Dispatch {
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn add_problem(&mut self, problem: impl Into<Problem>) {
        self.complete = false;
        self.problems.push(problem.into());
    }
}
