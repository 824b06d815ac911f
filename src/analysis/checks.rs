//! Which of the head's checks count, and what they come to.

use chrono::TimeDelta;

use crate::model::{
    Check, CheckState, CheckSummary, Checks, Conversation, FailingCheck, Outcome, Overall, PullRequest, Time,
};
use crate::policy::Policy;
use crate::text::review::Profile;

/// How long a check may take to begin, and an arm to take effect.
pub const PATIENCE: TimeDelta = TimeDelta::hours(1);
pub const RUN_AGAIN: &str = "Push a fix or run the checks again, or list them in `checks.ignore`.";

pub fn may_count(name: &str, policy: &Policy) -> bool {
    !policy.ignores_check(name) && !Check::is_named_for_pr_sweep(name)
}

/// The checks that count: all that are neither ignored nor pr-sweep's own, or only the required ones if any is required.
pub fn counted<'a>(pull: &'a PullRequest, policy: &Policy, now: Time) -> Vec<&'a Check> {
    let pushed_at = pull.details.conversation.known().map_or(pull.updated_at, Conversation::last_pushed_at);
    let is_a_dead_review = |check: &Check| {
        let is_overdue = check.outcome == Outcome::Running && now - check.at.unwrap_or(pushed_at) >= PATIENCE;
        is_overdue && !check.required && Profile::of_check(&check.name).is_some()
    };
    let mut counted: Vec<&Check> = pull.status.checks.visible().collect();
    counted.retain(|check| !check.own && !policy.ignores_check(&check.name) && !is_a_dead_review(check));
    if counted.iter().any(|check| check.required) {
        counted.retain(|check| check.required);
    }
    counted
}

/// Whether the base is known to require a check that counts, and so whether auto-merge waits for any.
pub fn are_any_required(pull: &PullRequest, policy: &Policy) -> bool {
    let is_required = |check: &Check| check.required && !check.own && may_count(&check.name, policy);
    pull.status.base_rules.required().checks.iter().any(|name| may_count(name, policy))
        || pull.status.checks.visible().any(is_required)
}

pub fn summarize(checks: &Checks, counted: &[&Check]) -> CheckSummary {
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
