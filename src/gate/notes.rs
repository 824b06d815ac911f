//! What does not change the answer, but someone who relies on it should know.

use super::run::Run;
use crate::analysis::obstacles::Hidden;
use crate::analysis::review_bots;
use crate::model::{Fact, Login, State};
use crate::rules::Assessment;
use crate::text::phrase::count;

pub fn about_the_pull_request(assessment: &Assessment<'_>) -> Vec<String> {
    let (context, pull) = (&assessment.context, assessment.context.pull);
    let mut notes: Vec<String> = context.notes().chain(&assessment.found.notes).cloned().collect();
    let open_findings = context.unaddressed().count();
    if pull.state == State::Merged && open_findings > 0 {
        notes.push(format!("it merged over {}", count(open_findings, "unaddressed review finding")));
    }
    if pull.state != State::Open {
        return notes;
    }
    let bots = review_bots::read(context);
    for bot in bots.skipped.iter().filter(|bot| !bots.missing.contains(bot.name())) {
        notes.push(format!(
            "{bot} says that it did not review this work; to wait for its review, list it in findings.await"
        ));
    }
    let is_from_a_snapshot = !pull.has(&Fact::Activity) && pull.details.failures.is_empty();
    if is_from_a_snapshot && !pull.has(&Fact::Labels) {
        notes
            .push("the snapshot has no labels for this pull request, so a hold label could be missed".into());
    }
    if is_from_a_snapshot && pull.lacks(&assessment.found.needs).iter().any(|fact| *fact != Fact::Labels) {
        notes.push("there may be more blockers, because the snapshot does not have all the facts needed to find them".into());
    }
    notes
}

/// What is wrong with the token, the repository or its policy, and so with every pull request there.
pub fn about_the_set_up(assessment: &Assessment<'_>, run: &Run) -> Vec<String> {
    let context = &assessment.context;
    let mut notes: Vec<String> = assessment.found.hidden.iter().map(Hidden::to_string).collect();
    notes.extend(context.policy.notes.iter().cloned());
    let Some(settings) = context.pull.status.merge_settings.known() else { return notes };
    if run.options.no_arm {
        return notes;
    }
    if settings.has_queue && run.state.viewer.as_ref().is_some_and(Login::is_actions) {
        notes.push("a merge queue runs no checks for what the workflow's own token puts in it, so the entry will stall; use an app's token".into());
    }
    if !settings.auto_merge_allowed && !settings.has_queue && !run.options.merge_if_ready {
        notes.push("the repository does not allow auto-merge, so nothing can be armed; allow it, or pass --merge-if-ready".into());
    }
    notes
}
