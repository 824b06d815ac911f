//! What to read for an order: first enough to tell whether it is new, and then the rest, for those that will be delivered.

use super::build::{earlier_failure, has_earlier_work};
use super::{answered, checks};
use crate::model::{Fact, Name, Needs, Overall, Task, Waiting};
use crate::rules::Assessment;

/// What a poll reads. It is the same for every member, so that they can share one read.
pub fn to_tell_news(assessment: &Assessment<'_>) -> Needs {
    let mut needs = assessment.to_read();
    if assessment.context.pull.status.checks.is_overall(Overall::Failure) {
        needs.insert(Fact::BaseResults);
    }
    needs
}

/// Everything that goes into the order.
pub fn to_write(assessment: &Assessment<'_>, member: Option<&Name>) -> Needs {
    let (context, task) = (&assessment.context, assessment.turn.task);
    if context.pull.merged_at.is_some() {
        return checks::needs(context, Task::MendBase);
    }
    let mut needs = to_tell_news(assessment);
    needs.extend(checks::needs(context, task));
    if context.conversation.is_none() {
        return needs;
    }
    // With no reviewer yet, dispatch offers the review to someone.
    let is_for_review = task.is_review() || context.people.reviewers.is_empty();
    if is_for_review && !context.pull.draft {
        needs.insert(Fact::Files);
    }
    if task.waiting() == Waiting::Review && has_earlier_work(context) {
        needs.insert(Fact::History);
        needs.extend(earlier_failure(context, member).map(|_| Fact::Commits));
        needs.extend(answered::needs(context, member));
    }
    needs
}
