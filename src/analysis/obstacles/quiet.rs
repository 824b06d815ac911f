//! The quiet period, which gives review bots time to respond.

use chrono::TimeDelta;

use super::search::Search;
use super::who::Who;
use crate::analysis::comments::{ParsedComment, Place};
use crate::analysis::context::Context;
use crate::model::{EventKind, Fact, Reason, Task, Time};
use crate::text::review::Profile;

pub const ABOUT_CHATTER: &str =
    "If that bot does not review, list it in `findings.chatter`, so that it stops restarting the period.";

/// Something that restarts the quiet period.
struct Activity {
    at: Time,
    what: String,
    /// Whether it is a comment by a bot that is not known to review.
    may_be_chatter: bool,
}

impl Activity {
    fn at(at: Time, what: &str) -> Self {
        Self { at, what: what.into(), may_be_chatter: false }
    }

    fn of(parsed: &ParsedComment<'_>, context: &Context<'_>) -> Self {
        let login = parsed.comment.login();
        let is_known_to_review = login.is_some_and(|login| {
            Profile::of_login(login).is_some_and(|profile| profile.reviews)
                || context.policy.awaited_bots.contains(login.name())
        });
        let is_plain = matches!(parsed.place, Place::TopLevel(_)) && !parsed.assessment.is_finding();
        Self {
            at: parsed.dated(),
            what: format!(
                "a comment from {}",
                parsed.speaker().map_or("a deleted account", |name| name.as_str())
            ),
            may_be_chatter: is_plain && !is_known_to_review,
        }
    }
}

pub fn find(search: &mut Search<'_, '_>) {
    let (context, pull) = (search.context, search.context.pull);
    // What is armed merges whatever the period, unless the gate disarms it.
    if pull.armed && !search.is_for_the_gate() {
        return;
    }
    let mut last = last_activity(context);
    // A sweep's snapshot has no pushes, but each of them moves `updatedAt`.
    if search.is_for_the_gate() && !pull.has(&Fact::Activity) && pull.updated_at > last.at {
        last = Activity::at(pull.updated_at, "its last update");
    }
    if time_left(context, last.at) > TimeDelta::zero() {
        let obstacle = context.obstacle(Task::WaitForQuiet, Who::Nobody).since(last.at);
        let remedy = if last.may_be_chatter {
            ABOUT_CHATTER
        } else {
            "It clears by itself once the quiet period has passed."
        };
        search.add(
            obstacle
                .because("the quiet period began again with")
                .naming(last.what)
                .holds(Reason::NotQuiet, remedy),
        );
    }
}

/// What is left of a quiet period that began at `since`.
pub fn time_left(context: &Context<'_>, since: Time) -> TimeDelta {
    let period = TimeDelta::from_std(context.policy.quiet_period).unwrap_or(TimeDelta::MAX);
    if period.is_zero() { period } else { period.checked_sub(&(context.now - since)).unwrap_or(period) }
}

/// The newest thing that restarts the quiet period, of those that were read.
fn last_activity(context: &Context<'_>) -> Activity {
    let pull = context.pull;
    let Some(conversation) = context.conversation else {
        return Activity::at(pull.updated_at, "its last update");
    };
    let events = conversation.events().filter_map(|event| match event.kind {
        EventKind::MarkedReady => Some(Activity::at(event.at, "its being marked ready")),
        EventKind::Reopened => Some(Activity::at(event.at, "its reopening")),
        EventKind::BaseChanged => Some(Activity::at(event.at, "a change of base")),
        _ => None,
    });
    let comments = context.comments.iter().filter(|parsed| {
        !context.policy.is_chatter(parsed.comment) && (parsed.bot.is_some() || parsed.thread().is_some())
    });
    let comment = comments.max_by_key(|parsed| parsed.dated()).map(|parsed| Activity::of(parsed, context));
    let later = events.chain(comment).chain([Activity::at(conversation.last_pushed_at(), "a push")]);
    later.fold(
        Activity::at(pull.created_at, "its opening"),
        |last, next| if next.at > last.at { next } else { last },
    )
}
