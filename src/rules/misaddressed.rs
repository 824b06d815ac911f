//! Comments that call a member whom the body does not name.
//!
//! A name is a claim and never proof of identity. Calls made in chat cannot be seen, nor can
//! whether anyone read a mention, so this reports wrong calls and never silence.

use std::collections::BTreeMap;

use super::rule::{Check, Hit, Rule};
use crate::analysis::Context;
use crate::model::{Link, Name, RuleId};
use crate::text::phrase;

pub const RULE: Rule = Rule {
    id: RuleId::Misaddressed,
    what: "A comment made after the head commit mentions a member who is not an owner, a reviewer or an escalation name. This rule applies only under routing \"body\".",
    why: "The member who was mentioned rightly declines, the real reviewer never hears of it, and the pull request stalls.",
    fix: "Mention the reviewer that the description names, or add the other member to its `Reviewer:` line. A new commit clears earlier mentions, and so does hiding the comment.",
    check: Check::PullRequest(check),
};

fn check(context: &Context<'_>) -> Vec<Hit> {
    if !context.routes_by_body() {
        return Vec::new();
    }
    let mut calls = BTreeMap::<&Name, Vec<Link>>::new();
    for parsed in context.since_head() {
        for member in parsed.mentions.iter().filter(|member| {
            context.policy.roster.contains(*member)
                && !context.is_named(member)
                && !context.policy.escalation.contains(*member)
        }) {
            calls.entry(member).or_default().push(parsed.comment.url.clone());
        }
    }
    let named = if context.people.reviewers.is_empty() {
        "none".into()
    } else {
        Name::join(&context.people.reviewers)
    };
    let hit = |(member, urls): (&Name, Vec<Link>)| {
        let message =
            format!("@{member} mentioned {} while the body names {named}", phrase::count(urls.len(), "time"));
        Hit { urls, ..Hit::about(member, message) }
    };
    calls.into_iter().map(hit).collect()
}
