//! A verdict that is still to come.

use super::search::{Search, Who};
use crate::model::{Name, Reason, RuleId, Side, Task};

pub fn awaited(search: &mut Search<'_, '_>) {
    let context = search.context;
    let awaited = context.awaited();
    let since = awaited.iter().map(|name| context.requested_at(name).max(Some(context.committed_at()))).min();
    if let Some(since) = since {
        search.add(context.obstacle(Task::Review, Who::named(Side::Reviewer, &awaited)).since(since));
    }
}

pub fn no_reviewer(search: &mut Search<'_, '_>) {
    let context = search.context;
    let wants_a_reviewer = !context.pull.armed && !context.policy.disabled.contains(&RuleId::Unassigned);
    if wants_a_reviewer && context.people.reviewers.is_empty() {
        search.add(context.obstacle(Task::Triage, Who::Maintainers).since(context.pull.created_at));
    }
}

/// GitHub knows nothing of a failing verdict in a comment, and enforces a review only where the base requires one.
pub fn earlier_failures(search: &mut Search<'_, '_>) {
    const REMEDY: &str = "That reviewer must approve it or comment `Verdict: PASS`, or a maintainer must dismiss their review.";
    let critics = search.context.earlier_critics();
    if !critics.is_empty() {
        let obstacle = search.context.obstacle(Task::Review, Who::named(Side::Reviewer, &critics));
        let obstacle = obstacle
            .because("a failing verdict on earlier work still stands from")
            .naming(Name::join(&critics));
        search.add(obstacle.holds(Reason::ChangesRequested, REMEDY));
    }
}
