//! Every rule, and running them on one pull request.

use super::rule::{Check, Hit, Rule};
use super::{
    duplicate, late_finding, misaddressed, overdue, review_loop, self_review, stranger_unprompted,
    unaddressed_finding, unassigned, unknown_name, unprompted_request,
};
use crate::analysis::{Context, Mode};
use crate::model::{Move, RuleId};

/// In the order in which findings are listed.
pub const RULES: &[Rule] = &[
    unassigned::RULE,
    unknown_name::RULE,
    self_review::RULE,
    misaddressed::RULE,
    unaddressed_finding::RULE,
    late_finding::RULE,
    duplicate::RULE,
    stranger_unprompted::RULE,
    unprompted_request::RULE,
    review_loop::RULE,
    overdue::RULE,
];

fn applies(rule: &Rule, context: &Context<'_>, with_late: bool) -> bool {
    match context.mode {
        Mode::Audit(_) => {
            rule.id == RuleId::UnaddressedFinding || (with_late && rule.id == RuleId::LateFinding)
        }
        Mode::Current => !context.policy.disabled.contains(&rule.id),
    }
}

/// What the rules report that help to decide whose move it is.
pub fn before_the_move(context: &Context<'_>, with_late: bool) -> Vec<(RuleId, Hit)> {
    let mut hits = Vec::new();
    for rule in RULES.iter().filter(|rule| applies(rule, context, with_late)) {
        if let Check::PullRequest(check) = rule.check {
            hits.extend(check(context).into_iter().map(|hit| (rule.id, hit)));
        }
    }
    hits
}

pub fn about_the_move(context: &Context<'_>, turn: &Move) -> Vec<(RuleId, Hit)> {
    let mut hits = Vec::new();
    for rule in RULES.iter().filter(|rule| applies(rule, context, false)) {
        if let Check::Move(check) = rule.check {
            hits.extend(check(context, turn).into_iter().map(|hit| (rule.id, hit)));
        }
    }
    hits
}
