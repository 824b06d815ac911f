//! Whose move it is: that of the first obstacle, or with none, of whoever merges.

use super::context::{Context, Mode};
use super::obstacles::Who;
use crate::model::{EventKind, Move, Obstacle, Side, Task, Time};
use crate::policy::Merger;

/// `has_findings` says whether any rule has reported something.
pub fn decide(context: &Context<'_>, obstacles: &[Obstacle], has_findings: bool) -> Move {
    let first = match (context.mode, obstacles.first()) {
        (Mode::Audit(at), _) if has_findings => {
            context.obstacle(Task::MergedWithFindings, Who::Owners).since(at)
        }
        (Mode::Audit(at), _) => context.obstacle(Task::Merged, Who::Nobody).since(at),
        (_, Some(first)) => first.clone(),
        _ if context.pull.armed => context.obstacle(Task::Merging, Who::Nobody).since(context.passed_at()),
        _ => context.obstacle(Task::Merge, merger(context)).since(context.passed_at()),
    };
    // Nobody waits on a pull request before it is opened, or while it is a draft.
    let ready = context.last_event_at(|kind| *kind == EventKind::MarkedReady);
    let since = ready.into_iter().fold(first.since.max(context.pull.created_at), Time::max);
    let blockers = obstacles.iter().filter_map(Obstacle::blocker).collect();
    Move { since, blockers, ..first.into() }
}

fn merger(context: &Context<'_>) -> Who {
    let (pull, merger) = (context.pull, context.policy.merger);
    let steering = context.people.steering_an_app();
    let has_access = pull.status.insider || !pull.status.fork;
    let author_can_merge = pull.author.is_some() && !context.people.is_apps() && has_access;
    if merger == Some(Merger::Maintainer) {
        Who::Maintainers
    } else if !steering.is_empty() {
        Who::named(Side::Owner, steering)
    } else if merger.is_none() && !context.routes_by_body() && !author_can_merge {
        Who::Maintainers
    } else {
        Who::Owners
    }
}
