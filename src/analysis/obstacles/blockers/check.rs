//! A required check that will not pass unless someone starts it.

use super::definition::Definition;
use crate::analysis::checks;
use crate::analysis::obstacles::search::{Search, Who, some_of};
use crate::model::{BlockerKind, Check, Conversation, Fact, Hold, Outcome, Overall, Reason};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Check,
    when: "A required check was cancelled or asks for action, or has not reported an hour after the push.",
    next: "The owners run the check again.",
    step: "run a check",
    hold: Hold::UnlessGitHubWaits(Reason::Checks),
    find,
};

fn find(search: &mut Search<'_, '_>, _: &Conversation) {
    let context = search.context;
    let missing = missing(search);
    let mut cancelled = checks::counted(context.pull, context.policy);
    cancelled.retain(|check| check.required && check.outcome == Outcome::Cancelled);
    if let Some(first) = cancelled.first() {
        let names: Vec<&String> = cancelled.iter().map(|check| &check.name).collect();
        let cause = format!("a required check was cancelled or asks for action: {}", some_of(&names));
        let blocker = BLOCKER.found(context, Who::Owners, cause, "Open that check, and run it again.");
        search.add(blocker.at(first.url.as_ref()).since(first.at));
    }
    if !missing.is_empty() && !may_still_report(search) {
        let cause = format!("a required check has not reported: {}", some_of(&missing));
        let remedy = "Start that check, for instance by pushing an empty commit. If it never runs for this change, a maintainer must stop requiring it.";
        search.add(BLOCKER.found(context, Who::Owners, cause, remedy));
    }
}

/// Whether a required check has not reported, and still may.
pub fn is_awaited(search: &mut Search<'_, '_>) -> bool {
    !missing(search).is_empty() && may_still_report(search)
}

fn may_still_report(search: &Search<'_, '_>) -> bool {
    let is_anything_running =
        search.status.checks.visible().any(|check| check.outcome == Outcome::Running && !check.own);
    is_anything_running || search.context.now - search.context.pushed_at() < checks::PATIENCE
}

/// The required checks that have not reported. An overall success hides those, so the list is read.
fn missing(search: &mut Search<'_, '_>) -> Vec<String> {
    let (policy, checks) = (search.context.policy, &search.status.checks);
    let mut missing = search.requirements().unwrap_or_default().checks;
    let is_listed = missing.is_empty() || checks.is_overall(Overall::None) || search.need(Fact::CheckList);
    // A check that the token may not see could be the one that seems to be missing.
    if !is_listed || checks.are_partly_hidden() {
        return Vec::new();
    }
    missing.retain(|name| {
        let counts = !policy.ignores_check(name) && !Check::is_named_for_pr_sweep(name);
        counts && checks.visible().all(|check| check.name != *name)
    });
    missing
}
