//! A person who has spoken is waited for, whatever they said, because "wait, don't merge" has endless wordings.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::definition::Definition;
use crate::analysis::comments::{ParsedComment, Place};
use crate::analysis::context::Context;
use crate::analysis::obstacles::search::{Hidden, Search};
use crate::analysis::obstacles::who::Who;
use crate::analysis::sign_offs::SignOff;
use crate::model::{
    BlockerKind, Conversation, Fact, Hold, Login, Name, Obstacle, Readable, Reason, ReviewState, Side, Task,
    Time,
};
use crate::text::phrase::count;
use crate::text::verdict::Word;

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Remark,
    when: "A maintainer, reviewer or collaborator has commented with more than praise or a command for a bot, and nobody has signed off since. From the author or an agent, only a stop such as \"Do not merge\" or an unanswered call for help counts.",
    next: "The owners answer. Then its author comments `LGTM` or `/unhold`, or a person signs off or acknowledges it. Another person's sign-off does not lift a stop.",
    step: "answer a remark",
    hold: Hold::Always(Reason::Blocked),
    find,
};

const FOR_THE_OWNERS: &str = "Answer in a comment. The remark stays open until its author comments \"LGTM\", \
                              or a maintainer approves or adds the merge label.";
const FOR_ITS_AUTHOR: &str = "The remark stays open until its author comments \"LGTM\", or a maintainer approves or adds the merge label.";
const FOR_A_STOP: &str = "It stays open until whoever said it comments `/unhold`, under the same `Written-by:` line if \
                          it had one, or a maintainer comments `Ack: URL` with its address.";
const FOR_A_CALL: &str =
    "It stays open until the one who was called comments, or the caller comments `/unhold`.";

/// A speaker's name, and the login that they spoke from.
type Speaker<'a> = (&'a Name, &'a Login);

fn find(search: &mut Search<'_, '_>, _: &Conversation) {
    search.need(Fact::EarlierComments);
    let (context, people) = (search.context, &search.context.people);
    let closings = Closings::of(context);
    let mut remarks = IndexMap::<Speaker<'_>, Vec<&ParsedComment<'_>>>::new();
    let mut calls = IndexMap::new();
    for parsed in context.comments.iter().filter(|parsed| could_be_a_remark(parsed)) {
        let Some(speaker) = speaker(parsed).filter(|_| !closings.closes(parsed)) else { continue };
        // A failing verdict is no remark, but it too counts only if its author has standing.
        let is_failure = parsed.verdict.as_ref().is_some_and(|stated| stated.word == Word::Fail);
        let is_remark = if people.is_on_the_team(parsed) {
            let called = context.called_for_help(parsed);
            if !is_failure && !called.is_empty() && !closings.has_answered(&called, parsed) {
                calls.insert(speaker, (parsed, called));
            }
            parsed.is_a_stop
        } else {
            standing(search, parsed, speaker.1).unwrap_or(search.is_for_the_gate())
        };
        if is_remark && !is_failure {
            remarks.entry(speaker).or_default().push(parsed);
        }
    }

    let mut found: Vec<Obstacle> = remarks.values().filter_map(|all| blocker(context, all)).collect();
    for ((name, _), (parsed, called)) in calls {
        let cause = format!(
            "{} called {} for help, and has had no answer",
            context.policy.spelled(name),
            Name::join(called.clone())
        );
        let blocker = BLOCKER.found(context, Who::named(Side::Maintainer, called), cause, FOR_A_CALL);
        found.push(blocker.at(Some(&parsed.comment.url)).since(parsed.comment.at));
    }
    // Unanswered ones come first, so that they decide whose move it is.
    found.sort_by_key(|blocker| blocker.task == Task::WeighRemark);
    search.found.obstacles.extend(found);
}

/// One blocker for all of a speaker's open remarks, which are oldest first. A stop speaks for the rest.
fn blocker(context: &Context<'_>, remarks: &[&ParsedComment<'_>]) -> Option<Obstacle> {
    let parsed = remarks.iter().rfind(|parsed| parsed.is_a_stop).or(remarks.last())?;
    let name = context.policy.spelled(parsed.speaker()?);
    let is_owners =
        |parsed: &ParsedComment<'_>| !parsed.is_wrapper() && context.people.speaks_for_the_owners(parsed);
    let answer = context.comments.iter().rfind(|parsed| is_owners(parsed)).map(|answer| answer.comment.at);
    let answered_at =
        answer.filter(|at| !is_owners(parsed) && remarks.iter().all(|remark| remark.comment.at < *at));
    let left = if remarks.len() == 1 { "a remark".to_owned() } else { count(remarks.len(), "remark") };
    let (cause, remedy) = if parsed.is_a_stop {
        (format!("{name} asked for the merge to wait"), FOR_A_STOP)
    } else if answered_at.is_some() {
        (format!("{name} left {left}, and has not approved since the owner's answer"), FOR_ITS_AUTHOR)
    } else {
        (format!("{name} left {left}, and has not approved since"), FOR_THE_OWNERS)
    };
    let (task, who) = match answered_at {
        Some(_) => (Task::WeighRemark, Who::Named(Side::Reviewer, vec![name])),
        None => (Task::Unblock(BlockerKind::Remark), Who::Owners),
    };
    let blocker = BLOCKER.found(context, who, cause, remedy).at(Some(&parsed.comment.url));
    Some(Obstacle { task, ..blocker.since(answered_at.unwrap_or(parsed.comment.at)) })
}

fn speaker<'a>(parsed: &ParsedComment<'a>) -> Option<Speaker<'a>> {
    parsed.speaker().zip(parsed.comment.login())
}

fn could_be_a_remark(parsed: &ParsedComment<'_>) -> bool {
    let is_top_level = matches!(parsed.place, Place::TopLevel(_) | Place::Review(ReviewState::Commented));
    // Anyone with write access could have edited "wait" into "thanks".
    let asks_nothing = parsed.asks_nothing && !parsed.comment.altered;
    let is_ack = !parsed.acknowledges.is_empty() || !parsed.waives.is_empty();
    is_top_level
        && parsed.is_by_person_or_member()
        && !(parsed.is_wrapper() || parsed.is_pass() || is_ack || asks_nothing)
}

/// `None` if GitHub would not say.
fn standing(search: &mut Search<'_, '_>, parsed: &ParsedComment<'_>, login: &Login) -> Option<bool> {
    if search.context.people.has_standing(login) {
        return Some(true);
    }
    // A review says whether its author can push, and a top-level comment does not.
    if !matches!(parsed.place, Place::TopLevel(_)) || parsed.bot.is_some() {
        return Some(false);
    }
    search.need(Fact::Permission(login.clone()));
    if search.status.collaborators.get(login) == Some(&Readable::Forbidden) {
        search.found.hidden.insert(Hidden::Permissions);
        return None;
    }
    Some(false)
}

/// The last time that each thing happened which closes a remark.
struct Closings<'r, 'a> {
    context: &'r Context<'a>,
    /// Each speaker's own pass, "LGTM" or `/unhold`.
    own: HashMap<Speaker<'a>, Time>,
    /// Each person's or member's comment of any kind, which answers a call to them.
    spoke: HashMap<&'a Name, Time>,
}

impl<'r, 'a> Closings<'r, 'a> {
    fn of(context: &'r Context<'a>) -> Self {
        let mut closings = Self { context, own: HashMap::new(), spoke: HashMap::new() };
        for parsed in context.comments.iter().filter(|parsed| parsed.is_by_person_or_member()) {
            let Some(speaker) = speaker(parsed) else { continue };
            if (parsed.lifts_a_remark || parsed.is_pass()) && !parsed.comment.altered {
                closings.own.insert(speaker, parsed.comment.at);
            }
            if parsed.signed.is_none() || context.people.believes_signature(parsed) {
                closings.spoke.insert(speaker.0, parsed.comment.at);
            }
        }
        closings
    }

    fn closes(&self, remark: &ParsedComment<'a>) -> bool {
        let is_own =
            |sign_off: &SignOff<'_>| remark.signed.is_none() && remark.comment.login() == Some(sign_off.by);
        let sign_offs =
            self.context.sign_offs.iter().filter(|sign_off| !remark.is_a_stop || is_own(sign_off));
        let own = speaker(remark).and_then(|speaker| self.own.get(&speaker).copied());
        let closed_at = sign_offs.map(|sign_off| sign_off.at).chain(own).max();
        closed_at > Some(remark.comment.last_written()) || self.context.acks.cover(remark)
    }

    fn has_answered(&self, called: &[&Name], call: &ParsedComment<'_>) -> bool {
        called.iter().any(|name| self.spoke.get(*name) > Some(&call.comment.at))
    }
}
