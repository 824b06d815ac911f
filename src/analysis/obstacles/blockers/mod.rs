//! Blockers: the obstacles that can remain once the review is over.

mod approvals;
mod base;
mod behind;
mod changed;
mod check;
mod definition;
mod depends;
mod duplicate;
mod files;
mod paths;
mod queue;
mod red_base;
mod remark;
mod stale;
mod stuck;
mod threads;
mod update;
mod workflows;

pub use self::definition::Definition;
use super::search::Search;
use crate::model::{BlockerKind, State};

/// In the order of [`BlockerKind`].
pub const BLOCKERS: [&Definition; 15] = [
    &base::BLOCKER,
    &depends::BLOCKER,
    &changed::BLOCKER,
    &remark::BLOCKER,
    &paths::BLOCKER,
    &duplicate::BLOCKER,
    &workflows::BLOCKER,
    &queue::BLOCKER,
    &red_base::BLOCKER,
    &check::BLOCKER,
    &threads::BLOCKER,
    &approvals::BLOCKER,
    &behind::BLOCKER,
    &stale::BLOCKER,
    &stuck::BLOCKER,
];

pub fn of_kind(kind: BlockerKind) -> &'static Definition {
    BLOCKERS[kind as usize]
}

pub(super) fn find(search: &mut Search<'_, '_>) {
    if let (Some(conversation), State::Open) = (search.context.conversation, search.context.pull.state) {
        BLOCKERS.iter().for_each(|blocker| (blocker.find)(search, conversation));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_finds_its_own_definition() {
        assert!(BLOCKERS.iter().all(|blocker| of_kind(blocker.kind).kind == blocker.kind));
    }
}
