//! The obstacles that are nobody's move until the gate is about to let the code in.

use super::run::Run;
use crate::analysis::obstacles::Who;
use crate::analysis::{Context, checks};
use crate::model::{CheckState, Hold, MergeState, Name, Obstacle, Outcome, Overall, Reason, Side, Task};

pub fn obstacles(context: &Context<'_>, run: &Run) -> impl Iterator<Item = Obstacle> {
    let in_a_stack = run.state.refused_as_stacked.then(|| {
        let remedy = "Merge the stack from its page on GitHub, or take this pull request out of it.";
        let obstacle = context.obstacle(Task::Merge, Who::Maintainers).holds(Reason::Stacked, remedy);
        obstacle.because("GitHub refuses to merge it alone, because it is in a stack")
    });
    let no_verdict = if run.options.require_verdict { no_verdict(context) } else { None };
    [in_a_stack, no_verdict, unsound_checks(context, run)].into_iter().flatten()
}

fn no_verdict(context: &Context<'_>) -> Option<Obstacle> {
    let awaited = context.awaited();
    let has_second_party = context.reviewers_passes().any(|verdict| !context.judges_own_work(&verdict.by));
    let remedy = "A reviewer other than its owners, or one in `selfReview`, must approve it, or comment `Verdict: PASS`.";
    let obstacle =
        context.obstacle(Task::Review, Who::named(Side::Reviewer, &awaited)).holds(Reason::NoVerdict, remedy);
    if !awaited.is_empty() {
        return Some(obstacle.because("no pass on the current work from").naming(Name::join(&awaited)));
    }
    (!has_second_party).then(|| obstacle.because("it has no reviewer other than its owners"))
}

/// Checks that are neither red nor running, and yet do not show that the code works.
fn unsound_checks(context: &Context<'_>, run: &Run) -> Option<Obstacle> {
    let (pull, read) = (context.pull, &context.pull.status.checks);
    let counted = &context.counted_checks;
    let unsound = |who, cause, remedy| {
        let obstacle = context.obstacle(Task::FixChecks, who).because(cause);
        Obstacle { hold: Hold::UnlessGitHubWaits(Reason::Checks), remedy, ..obstacle }
    };
    // A required one is a blocker already.
    let cancelled = counted.iter().filter(|check| check.outcome == Outcome::Cancelled && !check.required);
    let cancelled: Vec<&str> = cancelled.map(|check| check.name.as_str()).collect();
    if !cancelled.is_empty() {
        return Some(
            unsound(Who::Owners, "these checks were cancelled:", checks::RUN_AGAIN)
                .naming(cancelled.join(", ")),
        );
    }
    let is_pending = matches!(context.checks.state, CheckState::Running | CheckState::Failing);
    if is_pending || !run.could_merge_now(pull) {
        return None;
    }

    let is_unstable = run.merge_state(pull) == MergeState::Unstable;
    let is_hidden_success = read.are_partly_hidden() && read.is_overall(Overall::Success);
    let sees_none = read.are_partly_hidden() && read.visible().next().is_none() && !is_hidden_success;
    if sees_none && (pull.status.fork || is_unstable) {
        let cause = "its checks may not be green, and the token cannot read them";
        return Some(unsound(
            Who::Maintainers,
            cause,
            "Grant the gate's token `checks: read` and `statuses: read`.",
        ));
    }
    let has_passed_one = counted.iter().any(|check| check.outcome == Outcome::Passed)
        || (counted.is_empty() && is_hidden_success);
    (pull.status.fork && !has_passed_one).then(|| {
        let cause = "it comes from a fork, and no check has passed";
        unsound(Who::Maintainers, cause, "Approve its workflow runs, or merge it by hand.")
    })
}
