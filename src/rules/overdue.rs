//! A move that nobody has made for a long time.

use super::context::Context;
use super::rule::{Hit, Rule};
use crate::model::{Move, Name, RuleId, Waiting};
use crate::text::phrase;

pub const RULE: Rule = Rule {
    id: RuleId::Overdue,
    what: "It is no draft, and has waited for the same thing for longer than `overdue_after`. It is off until the policy \
           sets that period. It says only that nothing has appeared on GitHub, and not that anyone ignored it.",
    why: "A pull request with nothing wrong has no row, so it can wait unseen for weeks.",
    fix: "Remind whoever has the move, give it to someone else, or close it.",
    // It needs whose move it is, which the other rules decide, so the engine calls `after`.
    check: |_| Vec::new(),
};

pub fn after(context: &Context<'_>, turn: &Move) -> Option<Hit> {
    let (waited, waiting) = (context.now - turn.since, turn.task.waiting());
    let is_overdue = waited.to_std().ok()? > context.policy.overdue_after?;
    let who = if turn.next.is_empty() { String::new() } else { format!(" from {}", Name::join(&turn.next)) };
    let message = format!("nothing on GitHub for {}, waiting for {waiting}{who}", phrase::span(waited));
    (is_overdue && !context.pull.draft && waiting != Waiting::Unknown)
        .then(|| Hit { message, ..Hit::default() })
}
