//! What does not change the answer, but someone who relies on it should know.

use super::run::Run;
use crate::analysis::review_bots::ReviewBots;
use crate::analysis::{Context, checks};
use crate::model::{CheckState, Fact, Login, PullRequest, State};
use crate::text::phrase::count;

pub fn about_the_pull_request(context: &Context<'_>, bots: &ReviewBots) -> Vec<String> {
    let pull = context.pull;
    let mut notes: Vec<String> = context.notes().cloned().collect();
    let open_findings = context.unaddressed().count();
    if pull.state == State::Merged && open_findings > 0 {
        notes.push(format!("it merged over {}", count(open_findings, "unaddressed review finding")));
    }
    if pull.state != State::Open {
        return notes;
    }
    for bot in bots.skipped.iter().filter(|bot| !bots.missing.contains(bot.name())) {
        notes.push(format!(
            "{bot} did not review this work, by its own notice; list it in findings.await to hold out for it"
        ));
    }
    if pull.status.as_ref().is_some_and(|status| status.conflict == Some(true)) {
        notes.push("it conflicts with its base, so it cannot merge".into());
    }
    if context.checks.state == CheckState::Failing {
        notes.push("a check is failing".into());
    }
    if !pull.has(Fact::Labels) && !pull.has(Fact::Activity) && pull.details.failures.is_empty() {
        notes.push("the snapshot holds no labels for it, so a hold label cannot be seen".into());
    }
    notes
}

/// What is wrong with the token or the repository, and so with every pull request there.
pub fn about_the_set_up(pull: &PullRequest, run: &Run) -> Vec<String> {
    let mut notes = Vec::new();
    if checks::are_hidden(pull) {
        notes.push("the token may not read every check; grant it checks: read and statuses: read".into());
    }
    let Some(mergeability) = pull.mergeability().filter(|_| run.options.may_arm()) else { return notes };
    if mergeability.has_queue && run.state.viewer == Some(Login::new("github-actions")) {
        notes.push("a merge queue runs no checks for what the workflow's own token puts in it, so the entry will stall; use an app's token".into());
    }
    if !mergeability.auto_merge_allowed && !mergeability.has_queue && !run.options.merges_if_ready() {
        notes.push("the repository does not allow auto-merge, so nothing can be armed; allow it, or pass --merge-if-ready".into());
    }
    notes
}
