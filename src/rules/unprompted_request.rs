//! An open request from a member who has not earned the right to open one.

use super::rule::{Check, Hit, Rule};
use crate::analysis::Context;
use crate::model::RuleId;
use crate::policy::Level;
use crate::text::header::Key;
use crate::text::statements;

pub const RULE: Rule = Rule {
    id: RuleId::UnpromptedRequest,
    what: "A writer who is not trusted for this task type has opened a pull request that nobody asked for. It is not a draft, closes no issue, names no reviewer on the roster other than its owners, and has no `Requested-by:` line that names a trusted member. This rule is off until there is a ledger, or the policy pins a level.",
    why: "A review takes someone's time, so only a trusted member may ask for one unprompted. `dispatch` invites nobody to this pull request.",
    fix: "Name a reviewer, add a closing keyword such as `Fixes #12`, or add `Requested-by: NAME` at the top of the description.",
    check: Check::PullRequest(check),
};

fn check(context: &Context<'_>) -> Vec<Hit> {
    let opener = context
        .writer
        .as_ref()
        .or(context.people.owners.first())
        .filter(|opener| context.policy.writers.contains(*opener));
    let Some((opener, trust)) = opener.zip(context.trust) else { return Vec::new() };
    let task = context.task_type();
    let level = trust.level(opener, &task);
    let prompted = || {
        context.header.names(Key::RequestedBy).any(|name| trust.level(name, &task) == Level::Trusted)
            || statements::closes_an_issue(&context.body)
    };
    if context.pull.draft
        || !context.knows_reviewers()
        || context.addressees().next().is_some()
        || level == Level::Trusted
        || prompted()
    {
        return Vec::new();
    }
    vec![Hit::about(
        opener,
        format!("{opener}, a {level} in {task} work, opened this with no issue or request behind it"),
    )]
}
