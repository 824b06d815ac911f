//! Which review bots are at work on the head, and which of the awaited ones have reviewed it.

use chrono::TimeDelta;
use indexmap::IndexSet;

use super::comments::{ParsedComment, Place};
use super::context::Context;
use crate::model::{Check, Conversation, Emoji, EventKind, Login, Name, Outcome, Reaction, Time};
use crate::text::review::{self, BotState, Profile};

/// A sign of being at work that is older than this was left by a bot that died.
pub const PATIENCE: TimeDelta = TimeDelta::hours(1);

#[derive(Default)]
pub struct ReviewBots {
    /// The names of those at work.
    pub running: IndexSet<String>,
    /// Awaited logins that have not reviewed the current work, and were not waived.
    pub missing: Vec<Name>,
    /// Logins that said they would not review it, and have not.
    pub skipped: IndexSet<Login>,
}

pub fn read(context: &Context<'_>) -> ReviewBots {
    let Some(conversation) = context.conversation else { return ReviewBots::default() };
    let signs = Signs { context, conversation };
    let awaited = context.policy.awaited_bots.iter();
    ReviewBots {
        running: signs.running(),
        missing: awaited.filter(|bot| !signs.has_reviewed(bot) && !signs.is_waived(bot)).cloned().collect(),
        skipped: signs.skippers().filter(|bot| !signs.has_reviewed(bot)).cloned().collect(),
    }
}

impl ReviewBots {
    pub fn has_skipped(&self, bot: &Name) -> bool {
        self.skipped.iter().any(|other| is_same_bot(other, bot))
    }
}

/// Whether `login` is an account of the bot that goes by `name`. One bot can have several logins.
fn is_same_bot(login: &Login, name: &Name) -> bool {
    match (Profile::of_login(login), Profile::of_name(name)) {
        (Some(own), Some(meant)) if own.reviews => own.name == meant.name,

        _ => login.name() == name,
    }
}

fn display_name(profile: Option<&Profile>, login: &Login) -> String {
    let name = profile.map(|profile| profile.name.clone());
    name.filter(|name| !name.is_empty()).unwrap_or_else(|| login.to_string())
}

fn are_names_of_one_bot(one: &Name, other: &Name) -> bool {
    let profiles = Profile::of_name(one).zip(Profile::of_name(other));
    one == other || profiles.is_some_and(|(one, other)| one.reviews && one.name == other.name)
}

struct Signs<'r, 'a> {
    context: &'r Context<'a>,
    conversation: &'a Conversation,
}

impl<'r, 'a> Signs<'r, 'a> {
    fn checks(&self) -> impl Iterator<Item = &'a Check> + use<'a> {
        self.context.pull.status.checks.visible()
    }

    fn reactions(&self, emoji: Emoji) -> impl Iterator<Item = &'a Reaction> {
        let pushed = self.conversation.last_pushed_at();
        let all = self.context.pull.status.reactions.items().iter();
        all.filter(move |reaction| {
            reaction.emoji == emoji && reaction.at >= pushed && !self.is_impostor(&reaction.login)
        })
    }

    /// Whether it is an ordinary account with a known app's name. In a reaction, an app's login ends in `[bot]`.
    fn is_impostor(&self, login: &Login) -> bool {
        let is_app = login.as_str().ends_with("[bot]") || self.context.policy.bots.contains(login.name());
        !is_app && Profile::of_name(login).is_some()
    }

    /// What bots have said since the last authored commit.
    fn recent_comments(&self) -> impl Iterator<Item = &'r ParsedComment<'a>> + use<'r, 'a> {
        let authored = self.conversation.authored_at();
        self.context
            .comments
            .iter()
            .filter(move |parsed| parsed.bot.is_some() && !parsed.is_wrapper() && parsed.dated() > authored)
    }

    fn comments_by(&self, bot: &Name) -> impl Iterator<Item = &'r ParsedComment<'a>> {
        self.recent_comments()
            .filter(move |parsed| parsed.comment.login().is_some_and(|login| is_same_bot(login, bot)))
    }

    fn running(&self) -> IndexSet<String> {
        let is_recent = |at: Time| self.context.now - at < PATIENCE;
        let is_last_sign = |bot: &Name, at: Time| {
            is_recent(at)
                && !self.comments_by(bot).any(|parsed| parsed.dated() > at && parsed.thread().is_none())
        };
        let mut running = IndexSet::new();
        for check in self.checks().filter(|check| check.outcome == Outcome::Running) {
            // A queued check has no time of its own.
            let is_fresh = is_recent(check.at.unwrap_or(self.conversation.last_pushed_at()));
            if is_fresh {
                running.extend(Profile::of_check(&check.name).map(|profile| profile.name.clone()));
            }
        }
        for parsed in self.recent_comments().filter(|parsed| parsed.bot_state == Some(BotState::Working)) {
            if let Some(login) = parsed.comment.login().filter(|login| is_last_sign(login, parsed.dated())) {
                running.insert(display_name(parsed.bot, login));
            }
        }
        for reaction in self.reactions(Emoji::Eyes) {
            let is_live = is_last_sign(&reaction.login, reaction.at) && !self.gave_thumbs_up(&reaction.login);
            let profile = Profile::of_login(&reaction.login).filter(|profile| profile.reacts && is_live);
            running.extend(profile.map(|profile| profile.name.clone()));
        }
        // A request to a bot can linger after its review.
        for event in self.conversation.events() {
            let EventKind::ReviewRequested { reviewer: Some(login) } = &event.kind else { continue };
            let is_pending =
                self.context.pull.details.pending.iter().any(|actor| actor.bot && actor.login == *login);
            if is_pending && is_last_sign(login, event.at) {
                running.insert(display_name(Profile::of_login(login), login));
            }
        }
        running
    }

    fn gave_thumbs_up(&self, bot: &Name) -> bool {
        // A known bot that does not react cannot have meant a reaction as its review.
        let approves_by_reaction = Profile::of_name(bot).is_none_or(|profile| profile.reacts);
        approves_by_reaction
            && self.reactions(Emoji::ThumbsUp).any(|reaction| is_same_bot(&reaction.login, bot))
    }

    fn has_reviewed(&self, bot: &Name) -> bool {
        let is_current =
            |parsed: &ParsedComment<'_>| self.conversation.anchors.is_on_current_work(parsed.comment);
        let is_review = |parsed: &ParsedComment<'_>| match parsed.place {
            Place::Inline(thread) => thread.url == parsed.comment.url && is_current(parsed),
            Place::Review(_) | Place::Description => {
                parsed.bot_state == Some(BotState::Spoke) && is_current(parsed)
            }
            Place::TopLevel(_) => {
                parsed.bot_state == Some(BotState::Spoke)
                    && !parsed.comment.altered
                    && !self.context.policy.is_chatter(parsed.comment)
            }
        };
        let has_finished = |check: &Check| {
            matches!(check.outcome, Outcome::Passed | Outcome::Neutral | Outcome::Failed)
                && !self.skippers().any(|skipper| is_same_bot(skipper, bot))
        };
        self.comments_by(bot).any(is_review)
            || self.gave_thumbs_up(bot)
            || self.checks().any(|check| is_check_of(check, bot) && has_finished(check))
    }

    /// The logins that gave notice, in a comment or a check's title, of not reviewing.
    fn skippers(&self) -> impl Iterator<Item = &'a Login> {
        let notices = self.recent_comments().filter(|parsed| parsed.bot_state == Some(BotState::Skipped));
        let is_skipped = |check: &&Check| {
            let is_a_reviewers = Profile::of_check(&check.name).is_some()
                || self.context.policy.awaited_bots.iter().any(|bot| is_check_of(check, bot));
            is_a_reviewers && check.title.as_deref().is_some_and(review::check_was_skipped)
        };
        notices
            .filter_map(|parsed| parsed.comment.login())
            .chain(self.checks().filter(is_skipped).filter_map(|check| check.app.as_ref()))
    }

    fn is_waived(&self, bot: &Name) -> bool {
        self.context.comments.iter().any(|parsed| {
            parsed.waives.iter().any(|waived| are_names_of_one_bot(waived, bot))
                && parsed.comment.at > self.conversation.authored_at()
                && self.context.people.objection_to_ack(parsed).is_none()
        })
    }
}

/// It goes by the app, since a pull request's own workflow can give a job any name.
fn is_check_of(check: &Check, bot: &Name) -> bool {
    check.app.as_ref().is_some_and(|app| !app.is_actions() && is_same_bot(app, bot))
}
