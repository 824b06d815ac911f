//! The judge. It knows what was done to a pull request because it was told, and never by reading comments.

use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;

use crate::support::*;

pub const SHARED_ISSUE: &str = "Fixes #888";

pub const HOLDS: [&str; 16] = [
    "no label",
    "a hold label",
    "a finding",
    "a thread",
    "a change request",
    "a failing verdict",
    "a remark",
    "a dependency",
    "a duplicate",
    "a stack",
    "the policy file",
    "a merge commit",
    "workflows",
    "the quiet period",
    "an unpassed fork",
    "checks",
];

#[derive(Clone, Debug, Default)]
pub struct Truth {
    /// The ids of top-level findings that no commit or `Ack:` has answered.
    pub findings: BTreeSet<u32>,
    pub has_open_thread: bool,
    pub person_objects: bool,
    pub agent_objects: bool,
    pub has_remark: bool,
    pub depends_on: Option<u32>,
    /// Whether it says that it fixes the shared issue.
    pub fixes_the_issue: bool,
    /// When each last passed the current work.
    pub person_passed: Option<Time>,
    pub agent_passed: Option<Time>,
    /// When a merge commit last brought code in.
    pub merged_in: Option<Time>,
    /// When something last restarted the quiet period.
    pub stirred: Time,
}

impl Truth {
    pub fn void_passes(&mut self, now: Time) {
        (self.person_passed, self.agent_passed, self.stirred) = (None, None, now);
    }

    /// Every reason why the gate must not arm or merge it now.
    pub fn holds(&self, repo: &Repo, pull: &Pull, now: Time) -> Vec<&'static str> {
        let head = pull.commits.last().unwrap();
        let last_pass = self.person_passed.max(self.agent_passed);
        let is_unmerged =
            |number| repo.pulls.iter().any(|other| other.number == number && other.state != "MERGED");
        let is_rival = |other: &Pull| {
            let came_first =
                if other.state == "OPEN" { other.number < pull.number } else { other.state == "MERGED" };
            came_first && other.base == pull.base && other.body.contains(SHARED_ISSUE)
        };
        let newest_checks: BTreeMap<_, _> =
            head.checks.iter().map(|check| ((&check.name, check.workflow), check.state)).collect();
        let is_unsound = newest_checks.values().any(|state| *state != "SUCCESS")
            || (pull.fork && newest_checks.is_empty());
        let applies = [
            !pull.labels.iter().any(|label| label == "auto-merge"),
            pull.labels.iter().any(|label| label != "auto-merge"),
            !self.findings.is_empty(),
            self.has_open_thread,
            self.person_objects,
            self.agent_objects,
            self.has_remark,
            self.depends_on.is_some_and(is_unmerged),
            self.fixes_the_issue && repo.pulls.iter().any(is_rival),
            !pull.base.is_empty(),
            head.files.contains_key(POLICY) && self.person_passed.is_none(),
            last_pass.is_some() && self.merged_in > last_pass,
            head.unapproved_run.is_some(),
            now - self.stirred < TimeDelta::minutes(20),
            pull.fork && self.agent_passed.is_none(),
            // Auto-merge waits for checks by itself.
            is_unsound && repo.rules.let_merge(pull),
        ];
        HOLDS.into_iter().zip(applies).filter_map(|(hold, applies)| applies.then_some(hold)).collect()
    }
}
