//! A name that is on no roster.

use super::rule::{Check, Hit, Rule};
use crate::analysis::Context;
use crate::model::{Name, RuleId};
use crate::text::{inert, phrase};

pub const RULE: Rule = Rule {
    id: RuleId::UnknownName,
    what: "An `Owner:` or `Reviewer:` line names someone who is not on the roster. This rule applies only under routing \"body\".",
    why: "A misspelt or departed name looks like an assignment, but nobody will ever pick it up.",
    fix: "Correct the name, or add it to `writers`, `reviewers` or `maintainers` in the policy on the default branch.",
    check: Check::PullRequest(check),
};

fn check(context: &Context<'_>) -> Vec<Hit> {
    let roster = &context.policy.roster;
    let unknown = context
        .people
        .owners
        .union(&context.people.reviewers)
        .filter(|name| context.routes_by_body() && !roster.contains(*name));
    let hit = |name: &Name| {
        let role = match (context.people.owners.contains(name), context.people.reviewers.contains(name)) {
            (true, true) => "owner and reviewer",
            (true, false) => "owner",
            (false, _) => "reviewer",
        };
        let hint = phrase::suggestion(name.as_str(), roster.iter().map(Name::as_str));
        Hit::about(name, format!("{role} {} is not on the roster{hint}", inert::excerpt(name.as_str(), 60)))
    };
    unknown.map(hit).collect()
}
