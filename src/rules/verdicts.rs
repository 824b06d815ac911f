//! Who has passed or failed the work.

use indexmap::IndexMap;

use super::comments::{ParsedComment, Place};
use crate::model::{Conversation, Name, Oid, PullRequest, ReviewState, Time, Verdict};
use crate::policy::Policy;
use crate::text::statements;

/// A verdict that nothing has replaced.
pub struct GivenVerdict<'a> {
    /// Its index in the list of comments.
    pub index: usize,
    pub speaker: Option<&'a Name>,
    pub pass: bool,
    pub at: Time,
    /// Whether it is on the current work.
    pub current: bool,
}

pub fn in_force<'a>(
    comments: &[ParsedComment<'a>],
    conversation: &Conversation,
    pull: &PullRequest,
    policy: &Policy,
) -> Vec<GivenVerdict<'a>> {
    let mut in_order: Vec<(usize, &ParsedComment<'a>)> = comments.iter().enumerate().collect();
    in_order.sort_by_key(|(_, said)| said.dated());
    // Keyed by login as well, so that nobody can replace a verdict by signing another's name.
    let mut latest = IndexMap::new();
    for (index, said) in in_order {
        let key = (said.speaker(), said.comment.login());
        if matches!(said.place, Place::Review(ReviewState::Dismissed)) {
            latest.swap_remove(&key);
        } else if let Some((pass, current)) =
            given(said, conversation).filter(|(pass, _)| counts(said, *pass, pull, policy))
        {
            latest.insert(key, GivenVerdict { index, speaker: key.0, pass, at: said.dated(), current });
        }
    }
    let mut rulings: Vec<GivenVerdict<'a>> = latest.into_values().collect();
    rulings.sort_by_key(|ruling| (ruling.at, ruling.index));
    rulings
}

/// Whether the said passes or fails the work, and whether that is the current work.
fn given(said: &ParsedComment<'_>, conversation: &Conversation) -> Option<(bool, bool)> {
    let is_current = |oid: &Oid| conversation.anchors.is_current(oid);
    let on_current_work = conversation.anchors.is_on_current_work(said.comment);
    let line = statements::verdict(&said.document);
    match (said.place, line) {
        (Place::Review(ReviewState::ChangesRequested), _) => Some((false, on_current_work)),
        (Place::Review(ReviewState::Approved), line) => {
            Some((line.is_none_or(|line| line.pass), on_current_work))
        }
        (_, line) => line.map(|line| {
            (line.pass, said.dated() > conversation.authored_at() && line.at.as_ref().is_none_or(is_current))
        }),
    }
}

fn counts(said: &ParsedComment<'_>, pass: bool, pull: &PullRequest, policy: &Policy) -> bool {
    let login = said.comment.login();
    let by_author = login.is_some() && login == pull.author_login();
    if pass {
        said.signed.is_none() || by_author || login.is_some_and(|login| policy.roster.contains(login))
    } else {
        let formal = matches!(said.place, Place::Review(ReviewState::ChangesRequested));
        formal
            || by_author
            || said.bot
            || said.speaker().is_some_and(|speaker| policy.roster.contains(speaker))
    }
}

/// Each speaker's verdict on the current work. Where two logins spoke for one, a failure wins.
pub fn current(given: &[GivenVerdict<'_>], policy: &Policy) -> Vec<Verdict> {
    let mut by_speaker = IndexMap::<&Name, Verdict>::new();
    for ruling in given.iter().filter(|ruling| ruling.current) {
        if let Some(speaker) =
            ruling.speaker.filter(|speaker| by_speaker.get(speaker).is_none_or(|earlier| earlier.pass))
        {
            by_speaker
                .insert(speaker, Verdict { by: policy.spelled(speaker), pass: ruling.pass, at: ruling.at });
        }
    }
    by_speaker.into_values().collect()
}
