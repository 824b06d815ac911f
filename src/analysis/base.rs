//! Whether a base branch is red, and who broke it.

use indexmap::IndexMap;

use super::checks;
use super::context::Context;
use crate::model::{BaseCommit, BaseFailure, Check, Outcome, PullRequest, Time};
use crate::policy::Policy;

/// Each check's result on the newest of `commits` on which it passed or failed. The commits are newest first.
pub fn results(commits: &[BaseCommit]) -> Vec<&Check> {
    let mut results = IndexMap::new();
    for commit in commits {
        for check in &commit.checks {
            if let Some(result) = result_on(commit, check) {
                results.entry((&check.name, &check.app)).or_insert(result);
            }
        }
    }
    results.into_values().collect()
}

/// The newest run of `check` that passed or failed. One that is running or was cancelled says nothing.
fn result_on<'a>(commit: &'a BaseCommit, check: &Check) -> Option<&'a Check> {
    let runs = commit.checks.iter().filter(|run| run.is_same_check(check));
    runs.filter(|run| matches!(run.outcome, Outcome::Passed | Outcome::Failed)).max_by_key(|run| run.at)
}

pub fn failures(commits: &[BaseCommit]) -> Vec<BaseFailure> {
    let failed = results(commits).into_iter().filter(|check| check.outcome == Outcome::Failed);
    failed.filter_map(|check| failure(commits, check)).collect()
}

fn failure(commits: &[BaseCommit], check: &Check) -> Option<BaseFailure> {
    let outcome = |commit: &BaseCommit| result_on(commit, check).map(|run| run.outcome);
    let has_failed = |commit: &BaseCommit| outcome(commit) == Some(Outcome::Failed);
    let last_pass = commits.iter().position(|commit| outcome(commit) == Some(Outcome::Passed));
    let since_the_pass = &commits[..last_pass.unwrap_or(commits.len())];
    let newest = since_the_pass.iter().position(has_failed)?;
    let first = since_the_pass.iter().rposition(has_failed)?;

    // A rebase merge adds several commits, of which only the last is tested.
    let from = commits[first].merged_from;
    let is_alone =
        last_pass.is_some() && since_the_pass[first..].iter().all(|commit| commit.merged_from == from);
    Some(BaseFailure {
        check: check.clone(),
        since: commits[first].at,
        suspect: from.filter(|_| is_alone),
        untested_since: commits[..newest]
            .iter()
            .rfind(|commit| commit.checks.is_empty())
            .map(|commit| commit.at),
    })
}

/// The checks in which the base is red. A merge by Actions' own token starts none, so a failure lapses after such a commit.
pub fn red<'a>(pull: &'a PullRequest, policy: &Policy, now: Time) -> Vec<&'a BaseFailure> {
    let all = pull.status.base_history.known().into_iter().flat_map(|history| &history.failures);
    let has_lapsed =
        |failure: &BaseFailure| failure.untested_since.is_some_and(|at| now - at >= checks::PATIENCE);
    all.filter(|failure| !has_lapsed(failure) && checks::may_count(&failure.check.name, policy)).collect()
}

impl<'a> Context<'a> {
    /// The checks that count for this pull request, and in which its base is red.
    pub fn red_base(&self) -> Vec<&'a BaseFailure> {
        let status = &self.pull.status;
        let mut red = red(self.pull, self.policy, self.now);
        red.retain(|BaseFailure { check, .. }| {
            let is_awaited = status.base_rules.required().checks.contains(&check.name)
                && status.checks.visible().all(|own| own.name != check.name);
            is_awaited || self.counted_checks.iter().any(|own| own.is_same_check(check))
        });
        red
    }

    pub fn is_base_red_in(&self, check: &Check) -> bool {
        red(self.pull, self.policy, self.now).iter().any(|failure| failure.check.is_same_check(check))
    }

    /// Whether the head fails the check in which the base is red.
    pub fn shares(&self, failure: &BaseFailure) -> bool {
        self.counted_checks
            .iter()
            .any(|own| own.outcome == Outcome::Failed && own.is_same_check(&failure.check))
    }
}
