//! What an order asks of someone who was called in, because the move is overdue or its member is away.

use super::Asker;
use crate::model::{Name, Side};

impl Asker<'_, '_> {
    pub(super) fn step_in(&self) -> String {
        let turn = &self.judged.turn;
        let (state, how) = (turn.task.waiting().in_words(), self.how_to_reassign());
        if !turn.cover.away.is_empty() {
            let away = Name::join(&turn.cover.away);
            return format!(
                "It {state}, and the policy lists {away} as away, so give that move to someone else.{how}"
            );
        }
        let or_reassign = if how.is_empty() { "" } else { ", or give the move to someone else" };
        format!("It {state}, and is overdue. Ask in a comment what it is waiting for{or_reassign}.{how}")
    }

    fn how_to_reassign(&self) -> &'static str {
        match (self.judged.turn.side, self.context.routes_by_body()) {
            (Side::Reviewer, true) => " To do that, change the name on the body's `Reviewer:` line.",
            (Side::Owner, true) => " To do that, change the name on the body's `Owner:` line.",
            (Side::Reviewer, false) => {
                " To do that, request another reviewer, and remove the earlier request."
            }
            _ => "",
        }
    }
}
