//! A pull request that fixes an issue which an older open one fixes too.

use super::rule::{Check, Hit, Rule};
use crate::analysis::{Context, collisions};
use crate::model::{Fix, RuleId};

pub const RULE: Rule = Rule {
    id: RuleId::Duplicate,
    what: "An older open pull request with the same base, drafts included, names the same issue after a closing keyword such as `Fixes`.",
    why: "Two agents are doing the same work. If both fixes merge, they can break the base together though each passed alone.",
    fix: "Close one of them. If both are wanted, name the older one in the newer one's description, as in `Follows #12` or `Supersedes #12`.",
    check: Check::PullRequest(check),
};

fn check(context: &Context<'_>) -> Vec<Hit> {
    let hit = |collision: collisions::Collision| Hit {
        urls: vec![collision.other.url.clone()],
        ..Hit::about(&collision.issue, collision.describe(context))
    };
    let is_older = |other: &&Fix| context.fix.as_ref().is_some_and(|own| other.is_older_than(own));
    let older: Vec<Fix> = context.open_fixes.iter().filter(is_older).cloned().collect();
    collisions::with(context, &older).into_iter().map(hit).collect()
}
