//! A check that will not pass unless someone starts it.

use indexmap::IndexSet;

use super::definition::Definition;
use crate::analysis::obstacles::absent;
use crate::analysis::obstacles::search::{Search, some_of};
use crate::analysis::obstacles::who::Who;
use crate::model::{BlockerKind, Conversation, Hold, Outcome, Reason};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Check,
    when: "A required check was cancelled or asks for action, or has not reported an hour after the push. Where none is required, an app has run no check for an hour, since one failed or since the base was merged in.",
    next: "The owners start the check.",
    step: "run a check",
    hold: Hold::UnlessGitHubWaits(Reason::Checks),
    find,
};

fn find(search: &mut Search<'_, '_>, conversation: &Conversation) {
    let context = search.context;
    let absent = absent::find(search);
    let mut cancelled = context.counted_checks.clone();
    cancelled.retain(|check| check.required && check.outcome == Outcome::Cancelled);
    if let Some(first) = cancelled.first() {
        let names: Vec<&String> = cancelled.iter().map(|check| &check.name).collect();
        let cause = format!("a required check was cancelled or asks for action: {}", some_of(&names));
        let blocker = BLOCKER.found(context, Who::Owners, cause, "Open that check, and run it again.");
        search.add(blocker.at(first.url.as_ref()).since(first.at));
    }
    if absent.may_still_report {
        return;
    }
    if !absent.required.is_empty() {
        let cause = format!("a required check has not reported: {}", some_of(&absent.required));
        let remedy = "Start that check, for instance by pushing an empty commit. If it never runs for this change, a maintainer must stop requiring it.";
        search.add(BLOCKER.found(context, Who::Owners, cause, remedy));
    }
    let apps = |names: &IndexSet<String>| some_of(&Vec::from_iter(names));
    let is_a_merge = conversation.anchors.later.last().is_some_and(|head| !head.empty);
    let remedy = "Start its checks, for instance by pushing an empty commit.";
    if !absent.red_apps.is_empty() {
        let cause = format!("{} has run no check since one failed", apps(&absent.red_apps));
        search.add(BLOCKER.found(context, Who::Owners, cause, remedy));
    } else if !absent.apps.is_empty() && is_a_merge {
        let cause = format!("{} has run no check since the base was merged in", apps(&absent.apps));
        search.add(BLOCKER.found(context, Who::Owners, cause, remedy));
    } else if !absent.apps.is_empty() {
        search
            .found
            .notes
            .push(format!("{} has run no check on this commit, though it has on others", apps(&absent.apps)));
    }
}
