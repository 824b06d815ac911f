//! Who could be named as a reviewer, and how busy each is.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::order::{Candidate, Order};
use crate::analysis::{Context, Status};
use crate::model::{CheckState, Member, Name, PullReport, RuleId, Waiting};

/// How many verdicts each member owes.
#[derive(Clone, Debug, Default)]
pub struct Loads(HashMap<Name, usize>);

impl Loads {
    pub fn add(&mut self, member: &Name) {
        *self.0.entry(member.clone()).or_default() += 1;
    }

    pub fn of(&self, member: &Name) -> usize {
        self.0.get(member).copied().unwrap_or(0)
    }

    /// Gives an order's candidates their loads, and puts the least busy first.
    pub fn rank(&self, order: &mut Order) {
        for candidate in &mut order.candidates {
            candidate.load = self.of(&candidate.name);
        }
        order.candidates.sort_by(|one, other| (one.load, &one.name).cmp(&(other.load, &other.name)));
    }
}

/// The reviewers who could give a verdict now. With `owners_first`, a conflict or a red check is mended before.
pub fn verdicts_due(context: &Context<'_>, judged: &PullReport, owners_first: bool) -> Vec<Name> {
    let is_broken = judged.conflict == Some(true) || judged.checks.state == CheckState::Failing;
    let is_withheld = judged.draft
        || context.pull.merged_at.is_some()
        || matches!(judged.turn.task.waiting(), Waiting::Names | Waiting::Unknown)
        || judged.has(RuleId::ReviewLoop)
        || context.findings_to_act_on().any(|finding| finding.status == Status::Open)
        || (owners_first && is_broken);
    if is_withheld {
        Vec::new()
    } else {
        context.awaited().difference(&context.policy.away).cloned().collect()
    }
}

/// Their loads are known only once every pull request is judged: see [`Loads::rank`].
pub fn unranked(context: &Context<'_>) -> Vec<Candidate> {
    let policy = context.policy;
    let everyone: IndexSet<&Name> =
        policy.writers.iter().map(Member::name).chain(&policy.reviewers).collect();
    let is_barred = |name: &Name| {
        context.people.owners.contains(name)
            || context.writer.as_ref() == Some(name)
            || context.pull.author_login().is_some_and(|author| author.name() == name)
            || policy.escalation.contains(name)
            || policy.away.contains(name)
    };
    let free = everyone.into_iter().filter(|name| !is_barred(name));
    free.map(|name| Candidate { name: name.clone(), load: 0 }).collect()
}
