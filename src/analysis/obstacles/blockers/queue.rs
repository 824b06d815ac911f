//! A pull request that the merge queue has dropped.

use super::definition::Definition;
use crate::analysis::obstacles::search::{Search, some_of};
use crate::analysis::obstacles::who::Who;
use crate::model::{BlockerKind, Conversation, EventKind, Hold};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Queue,
    when: "The merge queue removed the pull request, and nobody has pushed or queued it again since.",
    next: "The owners push a fix, or queue it again.",
    step: "queue it again",
    hold: Hold::ByGitHub,
    find,
};

fn find(search: &mut Search<'_, '_>, conversation: &Conversation) {
    let last = conversation.last_event(|kind| matches!(kind, EventKind::Armed | EventKind::Dequeued { .. }));
    let Some(event) = last else { return };
    let EventKind::Dequeued { reason } = &event.kind else { return };
    if !event.is_drop_by_the_queue() || search.context.pull.armed || event.at <= search.context.pushed_at() {
        return;
    }
    let why = reason.as_ref().map(|reason| format!(" ({})", some_of(&[&reason.replace('_', " ")])));
    let cause = format!("the merge queue dropped it{}", why.unwrap_or_default());
    let remedy =
        "Push a fix, or queue it again. Where a label arms it, take that label off and add it again.";
    search.add(BLOCKER.found(search.context, Who::Owners, cause, remedy).since(event.at));
}
