//! Work that merges into the branch of a pull request that has gone never reaches the default branch.

use super::definition::Definition;
use crate::analysis::obstacles::search::{Search, some_of};
use crate::analysis::obstacles::who::Who;
use crate::model::{BlockerKind, Conversation, EventKind, FormerParent, Hold, Reason};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Base,
    when: "The base branch belongs to a pull request that has already merged or closed, so the work would never reach the default branch.",
    next: "The owners change the base.",
    step: "change the base",
    hold: Hold::Always(Reason::Stacked),
    find,
};

fn find(search: &mut Search<'_, '_>, conversation: &Conversation) {
    let reopened = conversation.last_event(|kind| *kind == EventKind::Reopened);
    let opened_at = reopened.map_or(search.context.pull.created_at, |event| event.at);
    let is_dead = |parent: &&FormerParent| parent.is_tip || parent.closed_at.is_none_or(|at| at >= opened_at);
    let Some(parent) = search.status.former_parents.iter().rfind(is_dead) else { return };
    let fate = if parent.merged { "has merged" } else { "was closed" };
    let base = some_of(&[&search.status.base]);
    let cause = format!("its base, {base}, is the branch of {}, which {fate}", parent.number);
    let remedy =
        "Change its base to the branch that the work should reach. A pass from before that no longer counts.";
    search.add(
        BLOCKER
            .found(search.context, Who::Owners, cause, remedy)
            .at(Some(&parent.url))
            .since(parent.closed_at),
    );
}
