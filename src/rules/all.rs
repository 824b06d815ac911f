//! Every rule, and running them on one pull request.

use super::rule::{Check, Hit, Rule};
use super::{
    duplicate, late_finding, misaddressed, overdue, review_loop, self_review, stranger_unprompted,
    unaddressed_finding, unassigned, unknown_name, unprompted_request,
};
use crate::analysis::{Context, Mode, whose_move};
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

/// What the rules report, and whose move that makes it. An audit leaves late findings out unless `with_late` is set.
pub fn run(context: &Context<'_>, with_late: bool) -> (Vec<(RuleId, Hit)>, Move) {
    let applies = |rule: &&Rule| match context.mode {
        Mode::Audit(_) => {
            rule.id == RuleId::UnaddressedFinding || (with_late && rule.id == RuleId::LateFinding)
        }
        Mode::Current => !context.policy.disabled.contains(&rule.id),
    };
    let mut hits: Vec<(RuleId, Hit)> = Vec::new();
    for rule in RULES.iter().filter(applies) {
        let found = match rule.check {
            Check::PullRequest(check) => check(context),
            Check::Repository(check) => check(context, &context.older_fixes),
            Check::Move(_) => continue,
        };
        hits.extend(found.into_iter().map(|hit| (rule.id, hit)));
    }
    let fired: Vec<RuleId> = hits.iter().map(|(rule, _)| *rule).collect();
    let turn = whose_move(context, &fired);
    for rule in RULES.iter().filter(applies) {
        if let Check::Move(check) = rule.check {
            hits.extend(check(context, &turn).into_iter().map(|hit| (rule.id, hit)));
        }
    }
    hits.sort_by_cached_key(|(rule, hit)| (*rule, hit.subject.as_deref().map(str::to_lowercase)));
    (hits, turn)
}
