//! A person who has spoken is waited for, whatever they said, because "wait, don't merge" has endless wordings.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::definition::Definition;
use crate::analysis::comments::{ParsedComment, Place};
use crate::analysis::context::Context;
use crate::analysis::obstacles::search::{Hidden, Search, Who};
use crate::model::{
    BlockerKind, Conversation, EventKind, Fact, Hold, Login, Obstacle, Readable, Reason, ReviewState, Side,
    Task, Time,
};
use crate::policy::any_label;
use crate::text::phrase::count;
use crate::text::statements::CommentRef;
use crate::text::verdict::Word;

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Remark,
    when: "A maintainer, reviewer or collaborator has commented with more than praise or a command for a bot, and no person has approved since.",
    next: "The owners answer. Then the remark's author comments `LGTM`, or any such person approves, acknowledges the remark or adds the gate's label.",
    step: "answer a remark",
    hold: Hold::Always(Reason::Blocked),
    find,
};

const FOR_THE_OWNERS: &str = "Answer in a comment. The remark stays open until its author comments \"LGTM\", \
                              or a maintainer or collaborator approves.";
const FOR_ITS_AUTHOR: &str =
    "The remark stays open until its author comments \"LGTM\", or a maintainer or collaborator approves.";

fn find(search: &mut Search<'_, '_>, _: &Conversation) {
    search.need(Fact::EarlierComments);
    let context = search.context;
    let closings = Closings::of(search);
    let mut by_author = IndexMap::<&Login, Vec<&ParsedComment<'_>>>::new();
    for parsed in &context.comments {
        let Some(login) = outside_speaker(context, parsed) else { continue };
        // A failing verdict is no remark, but it too counts only if its author has standing.
        let is_failure = parsed.verdict.as_ref().is_some_and(|stated| stated.word == Word::Fail);
        if !(is_failure || is_remark(parsed)) || closings.closes(parsed, login) {
            continue;
        }
        let counts = match standing(search, parsed, login) {
            Some(has_standing) => has_standing && !is_failure,
            None => search.is_for_the_gate(),
        };
        if counts {
            by_author.entry(login).or_default().push(parsed);
        }
    }

    let is_owners =
        |parsed: &&ParsedComment<'_>| !parsed.is_wrapper() && context.people.speaks_for_the_owners(parsed);
    let answered_at = context.comments.iter().rfind(is_owners).map(|parsed| parsed.comment.at);
    let mut newest: Vec<_> =
        by_author.iter().filter_map(|(login, all)| Some((*login, *all.last()?, all.len()))).collect();
    // Unanswered ones come first, so that they decide whose move it is.
    newest.sort_by_key(|(_, parsed, _)| answered_at > Some(parsed.comment.at));
    for (login, parsed, number) in newest {
        let name = context.policy.spelled(login);
        let remarks = if number == 1 { "a remark".to_owned() } else { count(number, "remark") };
        let blocker = |who, cause: String, remedy| {
            BLOCKER.found(context, who, cause, remedy).at(Some(&parsed.comment.url))
        };
        if answered_at > Some(parsed.comment.at) {
            let cause = format!("{name} left {remarks}, and has not approved since the owner's answer");
            let blocker =
                blocker(Who::Named(Side::Reviewer, vec![name]), cause, FOR_ITS_AUTHOR).since(answered_at);
            search.add(Obstacle { task: Task::WeighRemark, ..blocker });
        } else {
            let cause = format!("{name} left {remarks}, and has not approved since");
            search.add(blocker(Who::Owners, cause, FOR_THE_OWNERS).since(parsed.comment.at));
        }
    }
}

/// The login of a person, other than an owner or the author, who wrote this at top level or as a plain review.
fn outside_speaker<'a>(context: &Context<'a>, parsed: &ParsedComment<'a>) -> Option<&'a Login> {
    let login = parsed.comment.login()?;
    let is_top_level = matches!(parsed.place, Place::TopLevel(_) | Place::Review(ReviewState::Commented));
    let is_own = context.people.is_owner(parsed) || context.pull.is_by(Some(login));
    (is_top_level && !is_own && context.people.is_persons(parsed)).then_some(login)
}

fn is_remark(parsed: &ParsedComment<'_>) -> bool {
    // Anyone with write access could have edited "wait" into "thanks".
    let asks_nothing = parsed.asks_nothing && !parsed.comment.altered;
    let is_pass = parsed.verdict.as_ref().is_some_and(|stated| stated.word == Word::Pass);
    let is_ack = !parsed.acknowledges.is_empty() || !parsed.waives.is_empty();
    !(parsed.is_wrapper() || is_pass || is_ack || asks_nothing)
}

/// `None` if GitHub would not say.
fn standing(search: &mut Search<'_, '_>, parsed: &ParsedComment<'_>, login: &Login) -> Option<bool> {
    if search.context.people.has_standing(login) {
        return Some(true);
    }
    // A review says whether its author can push, and a top-level comment does not.
    if !matches!(parsed.place, Place::TopLevel(_)) {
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
struct Closings<'r> {
    /// A person's pass, or their adding the gate's label. Either closes every earlier remark.
    all: Option<Time>,
    /// Each login's own pass or "LGTM".
    own: HashMap<&'r Login, Time>,
    acks: HashMap<&'r CommentRef, Time>,
}

impl<'r> Closings<'r> {
    fn of(search: &Search<'r, 'r>) -> Self {
        let (context, people) = (search.context, &search.context.people);
        let mut closings = Self { all: label_added_at(search), own: HashMap::new(), acks: HashMap::new() };
        for parsed in &context.comments {
            if let Some(login) = parsed.comment.login()
                && parsed.is_only_lgtm
                && !parsed.comment.altered
                && people.is_persons(parsed)
            {
                closings.own.insert(login, parsed.comment.at);
            }
            if !parsed.acknowledges.is_empty() && people.objection_to_ack(parsed).is_none() {
                closings.acks.extend(parsed.acknowledges.iter().map(|named| (named, parsed.comment.at)));
            }
        }
        for pass in
            context.all_verdicts.passes.iter().filter(|pass| people.is_persons(&context.comments[pass.index]))
        {
            let Some(login) = pass.login else { continue };
            let own = closings.own.entry(login).or_insert(pass.at);
            *own = pass.at.max(*own);
            if people.is_person_with_standing(login) && !context.pull.is_by(Some(login)) {
                closings.all = closings.all.max(Some(pass.at));
            }
        }
        closings
    }

    fn closes(&self, remark: &ParsedComment<'_>, login: &Login) -> bool {
        let acknowledged =
            CommentRef::of(&remark.comment.url).and_then(|named| self.acks.get(&named).copied());
        let closed_at = self.all.max(self.own.get(login).copied()).max(acknowledged);
        closed_at > Some(remark.comment.last_written())
    }
}

/// It takes the triage role to add a label, so whoever did has standing.
fn label_added_at(search: &Search<'_, '_>) -> Option<Time> {
    let wanted = search.context.policy.merge_label.as_ref()?;
    let (pull, policy) = (search.context.pull, search.context.policy);
    let added = search.context.conversation?.events().rfind(|event| {
        let (EventKind::Labelled { label }, Some(person)) = (&event.kind, &event.actor) else { return false };
        let is_machine = policy.bots.contains(person.name()) || policy.is_agents_login(person);
        any_label(std::slice::from_ref(label), std::slice::from_ref(wanted))
            && !is_machine
            && !pull.is_by(Some(person))
    });
    added.map(|event| event.at)
}
