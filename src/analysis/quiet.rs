//! How long the conversation has been still.

use super::context::Context;
use crate::model::{EventKind, Time};

/// The newest thing that restarts the quiet period, of those that were read.
pub fn last_activity(context: &Context<'_>) -> Time {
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
