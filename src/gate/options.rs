//! What the gate was asked to do.

use std::time::Duration;

use crate::model::{Failure, MergeMethod, Oid, PullRequest, Repository};
use crate::policy::{Flags, Policy, any_label, is_same_label};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `None` takes the policy's.
    pub period: Option<Duration>,
    pub expected_head: Option<Oid>,
    pub require_verdict: bool,
    /// The label by which a pull request asks to be merged.
    pub label: Option<String>,
    /// Whether to carry the plan out. A dry run makes the same plan, and only prints it.
    pub apply: bool,
    pub no_arm: bool,
    pub merge_if_ready: bool,
    pub method: Option<MergeMethod>,
}

impl Options {
    /// The repository's policy, with the command line's settings applied.
    pub fn policy(&self, repository: &Repository) -> Result<Policy, Failure> {
        Ok(Policy::of(repository)?
            .for_the_gate(Flags { quiet_period: self.period, merge_label: self.label.clone() }))
    }

    /// Whether it is known not to have the label that was asked for.
    pub fn lacks_label(&self, pull: &PullRequest) -> bool {
        match (&self.label, pull.details.labels.known()) {
            (Some(label), Some(labels)) => !any_label(labels, std::slice::from_ref(label)),
            _ => false,
        }
    }

    /// Whether the caller has turned the whole gate off. With a label, or in the policy, a period of 0 only skips the wait.
    pub fn opts_out(&self) -> bool {
        self.period == Some(Duration::ZERO) && self.label.is_none()
    }

    pub(super) fn is_label(&self, name: &str) -> bool {
        self.label.as_ref().is_some_and(|label| is_same_label(label, name))
    }
}
