//! A move that nobody has made for a long time.

use super::rule::{Check, Hit, Rule};
use crate::analysis::Context;
use crate::model::{Move, Name, RuleId, Waiting};
use crate::text::phrase;

pub const RULE: Rule = Rule {
    id: RuleId::Overdue,
    what: "A pull request that is not a draft has waited for the same thing for longer than `overdue_after`. This rule is off until the policy sets that period. It means only that nothing has appeared on GitHub, not that anyone ignored the pull request.",
    why: "A pull request with nothing wrong has no row, so it can wait unseen for weeks.",
    fix: "Remind whoever has the move, give it to someone else, or close it.",
    check: Check::Move(check),
};

fn check(context: &Context<'_>, turn: &Move) -> Vec<Hit> {
    let Some(limit) = context.policy.overdue_after else { return Vec::new() };
    let (waited, waiting) = (context.now - turn.since, turn.task.waiting());
    let is_overdue = waited.to_std().is_ok_and(|waited| waited > limit);
    if !is_overdue || context.pull.draft || waiting == Waiting::Unknown {
        return Vec::new();
    }
    let who = if turn.next.is_empty() {
        String::new()
    } else {
        format!(", and the move is with {}", Name::join(&turn.next))
    };
    let message = format!("nothing on GitHub for {}; it {}{who}", phrase::span(waited), waiting.in_words());
    vec![Hit { message, ..Hit::default() }]
}
