//! A stranger who speaks without being addressed.

use std::collections::{BTreeMap, HashSet};

use super::talk::Place;
use super::{Case, Hit, Rule};
use crate::model::{Link, Name, ReviewState, RuleId};
use crate::policy::Level;

pub const RULE: Rule = Rule {
    id: RuleId::StrangerUnprompted,
    what: "After the head commit, a writer who is a stranger for this task type comments without being an owner, a \
           reviewer, the `Written-by:` member, or mentioned first by someone else. It is off until there is a ledger \
           or a pin.",
    why: "Otherwise open work goes to whoever speaks first, and not to someone who has earned it.",
    fix: "If their view is wanted, name them as a reviewer. To let them speak freely, pin their level in `sweep.trust`.",
    check,
};

fn check(case: &Case<'_>) -> Vec<Hit> {
    let Some((talk, trust)) = case.talk.as_ref().zip(case.trust) else { return Vec::new() };
    let task = case.task_type();
    let mut addressed: HashSet<&Name> =
        case.owners.iter().chain(&case.reviewers).chain(&case.writer).collect();
    let mut unprompted = BTreeMap::<&Name, Vec<Link>>::new();
    for remark in talk.since_head() {
        // Such a review only carries inline comments, which are counted themselves.
        let is_wrapper =
            matches!(remark.place, Place::Review(ReviewState::Commented)) && remark.comment.body.is_empty();
        if let Some(writer) = remark.speaker().and_then(|speaker| case.policy.writers.get(speaker))
            && !is_wrapper
            && !addressed.contains(writer)
            && trust.level(writer, &task) == Level::Stranger
        {
            unprompted.entry(writer).or_default().push(remark.comment.url.clone());
        }
        addressed.extend(remark.mentions.iter().filter(|member| Some(**member) != remark.speaker()));
    }
    let hit = |(member, urls): (&Name, Vec<Link>)| Hit {
        urls,
        ..Hit::about(member, format!("{member}, a stranger in {task} work, spoke without being addressed"))
    };
    unprompted.into_iter().map(hit).collect()
}
