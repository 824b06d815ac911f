//! A review that fails one commit after another.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::rule::{Check, Hit, Rule};
use crate::analysis::Context;
use crate::analysis::ParsedComment;
use crate::model::{Name, RuleId};
use crate::text::phrase;

pub const RULE: Rule = Rule {
    id: RuleId::ReviewLoop,
    what: "Reviewers have failed `max_review_rounds` different commits since an escalation name last spoke, and have not \
           all passed the current work. This rule is off until the policy sets that number.",
    why: "Two agents can fail and fix for ever, and each round costs as much as the first.",
    fix: "An escalation name reads the disagreement and comments with a decision, which starts the count again.",
    check: Check::PullRequest(check),
};

/// Reviewers' failures since an escalation name last spoke.
pub fn failures<'r, 'a>(context: &'r Context<'a>) -> Vec<&'r ParsedComment<'a>> {
    let speaks_for = |parsed: &ParsedComment<'_>, names: &IndexSet<Name>| {
        parsed.speaker().is_some_and(|name| names.contains(name))
    };
    let escalated = context
        .comments
        .iter()
        .rfind(|parsed| speaks_for(parsed, &context.policy.escalation))
        .map(|parsed| parsed.comment.at);
    let all = context.all_verdicts.failures.iter().map(|index| &context.comments[*index]);
    all.filter(|parsed| speaks_for(parsed, &context.people.reviewers) && Some(parsed.comment.at) > escalated)
        .collect()
}

fn check(context: &Context<'_>) -> Vec<Hit> {
    let Some(most) = context.policy.max_review_rounds else { return Vec::new() };
    let failures = failures(context);
    let commits: BTreeSet<_> = failures.iter().map(|parsed| context.commit_of(parsed)).collect();
    if commits.len() < most || context.awaited().is_empty() {
        return Vec::new();
    }
    let who: IndexSet<&Name> =
        failures.iter().filter_map(|parsed| context.people.reviewers.get(parsed.speaker()?)).collect();
    let message = format!("{} failed by {}", phrase::count(commits.len(), "commit"), Name::join(who));
    vec![Hit {
        message,
        urls: failures.iter().map(|parsed| parsed.comment.url.clone()).collect(),
        ..Hit::default()
    }]
}
