//! What a kind of blocker is.

use crate::analysis::context::Context;
use crate::analysis::obstacles::search::Search;
use crate::analysis::obstacles::who::Who;
use crate::model::{BlockerKind, Conversation, Hold, Obstacle, Task};

/// A blocker with its documentation, which `explain` prints and docs/reference/moves.md is made from.
pub struct Definition {
    pub kind: BlockerKind,
    pub when: &'static str,
    /// Who must act, and how.
    pub next: &'static str,
    /// The same in a few words, for a table.
    pub step: &'static str,
    pub(super) hold: Hold,
    pub(super) find: fn(&mut Search<'_, '_>, &Conversation),
}

impl Definition {
    /// One blocker of this kind. Where GitHub does not date it, it dates from the last pass.
    pub(super) fn found(
        &self,
        context: &Context<'_>,
        who: Who,
        cause: impl Into<String>,
        remedy: &'static str,
    ) -> Obstacle {
        let obstacle =
            context.obstacle(Task::Unblock(self.kind), who).since(context.passed_at()).naming(cause);
        Obstacle { hold: self.hold, remedy, ..obstacle }
    }
}
