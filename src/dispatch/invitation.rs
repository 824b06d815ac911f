//! Invitations, and the result that holds them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Link, Name, Naming, NodeId, Number, Oid, Problem, RepoName};
use crate::orders::Order;
use crate::policy::{Level, TaskType};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Mode {
    /// One member is offered the claim
    Solo,
    /// Every candidate is invited to join
    Conspiracy,
}

/// More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Addressed,
    Claim,
    Join,
    /// With `--moves`: it is their move, for something other than a verdict that they were named for.
    Move,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Delivery {
    Pending,
    Delivered,
    Failed,
    /// An earlier run delivered it.
    Earlier,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Invitation {
    pub repo: RepoName,
    pub number: Number,
    pub url: Link,
    pub head: Oid,
    pub member: Name,
    pub kind: Kind,
    pub level: Level,
    pub task_type: TaskType,
    /// What is asked. It holds no text from GitHub.
    pub prompt: String,
    pub why: String,
    pub delivery: Delivery,
    /// Present only with `--moves`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<Box<Order>>,
    #[serde(skip)]
    pub(super) id: NodeId,
    /// What the member will have been given, once it is delivered.
    #[serde(skip)]
    pub(super) items: crate::orders::Delivered,
    /// False if neither a ledger nor the policy gives anyone a level, so that `level` says nothing.
    #[serde(skip)]
    pub uses_trust: bool,
}

/// A request to which nobody is invited.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Open {
    pub repo: RepoName,
    pub number: Number,
    pub url: Link,
    pub reason: String,
}

/// The output of `pr-sweep dispatch --format json`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Dispatch {
    pub(super) version: u32,
    pub(super) complete: bool,
    pub(super) problems: Vec<Problem>,
    pub notes: Vec<String>,
    pub invitations: Vec<Invitation>,
    pub open: Vec<Open>,
    #[serde(skip)]
    pub naming: Naming,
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
