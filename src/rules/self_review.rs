//! Owners who are their own only reviewers.

use super::rule::{Check, Hit, Rule};
use crate::analysis::Context;
use crate::model::RuleId;

pub const RULE: Rule = Rule {
    id: RuleId::SelfReview,
    what: "Every reviewer is also an owner, and none of them is in `selfReview`. This rule applies only under routing \"body\".",
    why: "The pull request looks assigned, but no second party will read it.",
    fix: "Name another reviewer. If this member may review their own work, add them to `selfReview` in the policy.",
    check: Check::PullRequest(check),
};

fn check(context: &Context<'_>) -> Vec<Hit> {
    let own_judge = |name| context.policy.roster.contains(name) && context.judges_own_work(name);
    if !context.routes_by_body() || !context.people.reviewers.iter().all(own_judge) {
        return Vec::new();
    }
    context
        .people
        .reviewers
        .iter()
        .map(|name| Hit::about(name, format!("{name} is both owner and reviewer")))
        .collect()
}
