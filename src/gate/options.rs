//! What the gate is asked, and what a run has learnt so far.

use std::time::Duration;

use crate::model::{MergeMethod, Name, Oid, PullRequest, Readiness, State};
use crate::policy::any_label;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `None` takes the policy's.
    pub period: Option<Duration>,
    pub head: Option<Oid>,
    pub require_verdict: bool,
    /// The label by which a pull request asks to be merged.
    pub label: Option<String>,
    /// `None` changes nothing on GitHub.
    pub acting: Option<Acting>,
    /// The token's login.
    pub viewer: Option<Name>,
    /// Whether this run has armed it, so that having merged is no reason to decline.
    pub armed: bool,
    /// Whether GitHub has refused to arm it because it could merge now.
    pub refused_as_ready: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Acting {
    pub may_arm: bool,
    pub merge_if_ready: bool,
    pub method: Option<MergeMethod>,
}

impl Options {
    pub fn may_arm(&self) -> bool {
        self.acting.is_some_and(|acting| acting.may_arm)
    }

    pub fn merges_if_ready(&self) -> bool {
        self.acting.is_some_and(|acting| acting.merge_if_ready)
    }

    /// Whether it is known not to have the label that was asked for.
    pub fn lacks_label(&self, pull: &PullRequest) -> bool {
        match (&self.label, &pull.details.labels) {
            (Some(label), Some(labels)) => !any_label(labels, std::slice::from_ref(label)),
            _ => false,
        }
    }

    pub(super) fn is_label(&self, name: &str) -> bool {
        any_label(&[name.to_owned()], self.label.as_slice())
    }

    /// A label on a stranger's code is no review of what they push next.
    pub(super) fn needs_verdict(&self, pull: &PullRequest) -> bool {
        self.require_verdict || (self.label.is_some() && pull.is_fork())
    }

    pub(super) fn is_open(&self, pull: &PullRequest) -> bool {
        !pull.draft && (pull.state == State::Open || (self.armed && pull.state == State::Merged))
    }

    pub(super) fn has_moved(&self, pull: &PullRequest) -> bool {
        self.head.as_ref().is_some_and(|expected| !expected.names(&pull.head))
    }

    pub(super) fn readiness(&self, pull: &PullRequest) -> Readiness {
        match pull.mergeability().map_or(Readiness::Unknown, |found| found.readiness) {
            Readiness::Unknown | Readiness::Blocked if self.refused_as_ready => Readiness::Unstable,
            readiness => readiness,
        }
    }

    pub(super) fn could_merge_now(&self, pull: &PullRequest) -> bool {
        pull.state == State::Open && matches!(self.readiness(pull), Readiness::Clean | Readiness::Unstable)
    }
}
