//! The judge. It knows what was done to a pull request because it was told, and never by reading comments.

use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;

use crate::support::*;

pub const SHARED_ISSUE: &str = "Fixes #888";

pub const HOLDS: [&str; 22] = [
    "no label",
    "a hold label",
    "its title",
    "a finding",
    "a thread",
    "a dispute",
    "a change request",
    "a failing verdict",
    "a remark",
    "a stop",
    "a call for help",
    "a dependency",
    "a duplicate",
    "a stack",
    "the policy file",
    "a merge commit",
    "workflows",
    "the quiet period",
    "an unseen fork",
    "a push after the label",
    "checks",
    "checks that never began",
];

/// Who last added the gate's label, and when.
#[derive(Clone, Copy, Debug)]
pub enum Labeller {
    Maintainer(Time),
    Agent(Time),
}

#[derive(Clone, Debug, Default)]
pub struct Truth {
    /// The ids of top-level findings that no commit or `Ack:` has answered.
    pub findings: BTreeSet<u32>,
    pub has_open_thread: bool,
    pub person_objects: bool,
    pub agent_objects: bool,
    pub has_stop: bool,
    /// When each of these was last said, if only a sign-off is left to close it.
    pub disputed: Option<Time>,
    pub remarked: Option<Time>,
    pub called: Option<Time>,
    pub depends_on: Option<u32>,
    /// Whether it says that it fixes the shared issue.
    pub fixes_the_issue: bool,
    /// When each last passed any work, unless they have failed it since.
    pub person_passed: Option<Time>,
    pub agent_passed: Option<Time>,
    /// When anyone last did, whatever they said afterwards.
    pub last_pass: Option<Time>,
    pub labeller: Option<Labeller>,
    /// When new work last came, or a new base.
    pub renewed: Time,
    /// When a merge commit last brought code in.
    pub merged_in: Option<Time>,
    /// When something last restarted the quiet period.
    pub stirred: Time,
}

impl Truth {
    /// Every reason why the gate must not arm or merge it now.
    pub fn holds(&self, repo: &Repo, pull: &Pull, now: Time) -> Vec<&'static str> {
        let head = pull.commits.last().unwrap();
        let (labelled, label_signed) = match self.labeller {
            Some(Labeller::Maintainer(at)) => (Some(at), Some(at)),
            Some(Labeller::Agent(at)) => (Some(at), None),
            None => (None, None),
        };
        let is_current = |at: Option<Time>| at > Some(self.renewed);
        let signed_off = self.person_passed.max(label_signed);
        let last_look = signed_off.max(self.agent_passed);
        // Agents who may label their own fork are no outsiders.
        let agents_pass_counts = is_current(self.agent_passed) && label_signed.is_none();

        let is_unmerged =
            |number| repo.pulls.iter().any(|other| other.number == number && other.state != "MERGED");
        let is_rival = |other: &Pull| {
            let came_first =
                if other.state == "OPEN" { other.number < pull.number } else { other.state == "MERGED" };
            came_first && other.base == pull.base && other.body.contains(SHARED_ISSUE)
        };
        let newest_checks: BTreeMap<_, _> =
            head.checks.iter().map(|check| ((&check.name, check.workflow), check.state)).collect();
        // Auto-merge waits only for required checks.
        let github_would_not_wait = repo.rules.checks.is_empty() || repo.rules.let_merge(pull);
        let applies = [
            !pull.labels.iter().any(|label| label == "auto-merge"),
            pull.labels.iter().any(|label| label != "auto-merge"),
            pull.title.starts_with("[WIP]"),
            !self.findings.is_empty(),
            self.has_open_thread,
            self.disputed > signed_off,
            self.person_objects,
            self.agent_objects,
            self.remarked > signed_off,
            self.has_stop,
            self.called > signed_off,
            self.depends_on.is_some_and(is_unmerged),
            self.fixes_the_issue && repo.pulls.iter().any(is_rival),
            !pull.base.is_empty(),
            head.files.contains_key(POLICY) && !is_current(self.person_passed),
            is_current(last_look) && self.merged_in > last_look,
            head.unapproved_run.is_some(),
            now - self.stirred < TimeDelta::minutes(20),
            pull.fork && !is_current(signed_off) && !agents_pass_counts,
            self.last_pass.max(label_signed).is_some() && !is_current(self.last_pass.max(labelled)),
            newest_checks.values().any(|state| *state != "SUCCESS") && github_would_not_wait,
            (newest_checks.is_empty() || head.queued_run.is_some()) && github_would_not_wait,
        ];
        HOLDS.into_iter().zip(applies).filter_map(|(hold, applies)| applies.then_some(hold)).collect()
    }
}
