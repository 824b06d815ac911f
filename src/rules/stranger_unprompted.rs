//! A stranger who speaks without being addressed.

use std::collections::{BTreeMap, HashSet};

use super::rule::{Check, Hit, Rule};
use crate::analysis::Context;
use crate::model::{Link, Member, Name, RuleId};
use crate::policy::Level;

pub const RULE: Rule = Rule {
    id: RuleId::StrangerUnprompted,
    what: "After the head commit, a writer who is a stranger for this task type comments without being an owner, a \
           reviewer, the `Written-by:` member, or mentioned first by someone else. This rule is off until there is a ledger, or the policy pins a level.",
    why: "Otherwise open work goes to whoever speaks first, and not to someone who has earned it.",
    fix: "If their view is wanted, name them as a reviewer. To let them speak freely, pin their level in `sweep.trust`.",
    check: Check::PullRequest(check),
};

fn check(context: &Context<'_>) -> Vec<Hit> {
    let Some(trust) = context.trust else { return Vec::new() };
    let task = context.task_type();
    let mut addressed: HashSet<&Name> =
        context.people.owners.iter().chain(&context.people.reviewers).chain(&context.writer).collect();
    let mut unprompted = BTreeMap::<&Name, Vec<Link>>::new();
    for parsed in context.since_head() {
        if let Some(writer) =
            parsed.speaker().and_then(|speaker| context.policy.writers.get(speaker)).map(Member::name)
            && !parsed.is_wrapper()
            && !addressed.contains(writer)
            && trust.level(writer, &task) == Level::Stranger
        {
            unprompted.entry(writer).or_default().push(parsed.comment.url.clone());
        }
        addressed.extend(parsed.mentions.iter().filter(|member| Some(*member) != parsed.speaker()));
    }
    let hit = |(member, urls): (&Name, Vec<Link>)| Hit {
        urls,
        ..Hit::about(member, format!("{member}, a stranger in {task} work, spoke without being addressed"))
    };
    unprompted.into_iter().map(hit).collect()
}
