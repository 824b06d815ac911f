//! Which of the head's checks count, and what they come to.

use chrono::TimeDelta;

use crate::model::{Check, CheckState, CheckSummary, FailingCheck, Outcome, Overall, PullRequest};
use crate::policy::Policy;

/// How long a check may take to begin, and an arm to take effect.
pub const PATIENCE: TimeDelta = TimeDelta::hours(1);
pub const RUN_AGAIN: &str = "Push a fix or run the checks again, or list them in `checks.ignore`.";

/// The checks that count: all that are neither ignored nor pr-sweep's own, or only the required ones if any is required.
pub fn counted<'a>(pull: &'a PullRequest, policy: &Policy) -> Vec<&'a Check> {
    let list = pull.status.checks.visible();
    let mut counted: Vec<&Check> =
        list.filter(|check| !check.own && !policy.ignores_check(&check.name)).collect();
    if counted.iter().any(|check| check.required) {
        counted.retain(|check| check.required);
    }
    counted
}

pub fn summarize(pull: &PullRequest, policy: &Policy) -> CheckSummary {
    let checks = &pull.status.checks;
    let counted = counted(pull, policy);
    let with = |outcome| counted.iter().filter(move |check| check.outcome == outcome);
    let failing: Vec<FailingCheck> = with(Outcome::Failed)
        .map(|check| FailingCheck { name: check.name.clone(), url: check.url.clone() })
        .collect();
    let sees_all = !checks.list.is_unread() && !checks.are_partly_hidden();
    // The overall state speaks for what the token may not see, unless a check in sight accounts for it.
    let is_unexplained = |outcomes: &[Outcome]| {
        checks.are_partly_hidden() && !checks.visible().any(|check| outcomes.contains(&check.outcome))
    };
    let has_hidden_failure =
        checks.is_overall(Overall::Failure) && is_unexplained(&[Outcome::Failed, Outcome::Cancelled]);
    let state = if !failing.is_empty() || has_hidden_failure {
        CheckState::Failing
    } else if with(Outcome::Running).next().is_some() {
        CheckState::Running
    } else if sees_all && counted.is_empty() {
        CheckState::None
    } else if sees_all {
        CheckState::Passing
    } else {
        match checks.overall.known() {
            Some(Overall::Success) => CheckState::Passing,
            Some(Overall::None) => CheckState::None,
            Some(Overall::Pending) if is_unexplained(&[Outcome::Running]) && !checks.seen_from_actions => {
                CheckState::Running
            }
            _ => CheckState::Unknown,
        }
    };
    CheckSummary { state, failing }
}

/// Whether a job counts that a newer one of its name may have replaced.
pub fn are_ambiguous(pull: &PullRequest, policy: &Policy) -> bool {
    counted(pull, policy).iter().any(|check| pull.status.checks.ambiguous.contains(&check.name))
}
