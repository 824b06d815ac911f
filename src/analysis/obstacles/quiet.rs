//! The quiet period, which gives review bots time to respond.

use chrono::TimeDelta;

use super::search::{Search, Who};
use crate::analysis::context::Context;
use crate::model::{EventKind, Fact, Reason, Task, Time};

pub fn find(search: &mut Search<'_, '_>) {
    let (context, pull) = (search.context, search.context.pull);
    // What is armed merges whatever the period, unless the gate disarms it.
    if pull.armed && !search.is_for_the_gate() {
        return;
    }
    let mut active = last_activity(context);
    // A sweep's snapshot has no pushes, but each of them moves `updatedAt`.
    if search.is_for_the_gate() && !pull.has(&Fact::Activity) {
        active = active.max(pull.updated_at);
    }
    if time_left(context, active) > TimeDelta::zero() {
        let obstacle = context.obstacle(Task::WaitForQuiet, Who::Nobody).since(active);
        let remedy = "It clears by itself once the quiet period has passed.";
        search.add(obstacle.because("the quiet period has started again").holds(Reason::NotQuiet, remedy));
    }
}

/// What is left of a quiet period that began at `since`.
pub fn time_left(context: &Context<'_>, since: Time) -> TimeDelta {
    let period = TimeDelta::from_std(context.policy.quiet_period).unwrap_or(TimeDelta::MAX);
    if period.is_zero() { period } else { period.checked_sub(&(context.now - since)).unwrap_or(period) }
}

/// The newest thing that restarts the quiet period, of those that were read.
fn last_activity(context: &Context<'_>) -> Time {
    let pull = context.pull;
    let Some(conversation) = context.conversation else { return pull.updated_at };
    let reopened = conversation.last_event(|kind| {
        matches!(kind, EventKind::MarkedReady | EventKind::Reopened | EventKind::BaseChanged)
    });
    let comments = context.comments.iter().filter(|parsed| {
        !context.policy.is_chatter(parsed.comment) && (parsed.bot.is_some() || parsed.thread().is_some())
    });
    let times = comments.map(|parsed| parsed.dated()).chain(reopened.map(|event| event.at));
    times.fold(pull.created_at.max(conversation.last_pushed_at()), Time::max)
}
