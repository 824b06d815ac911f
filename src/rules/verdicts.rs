//! Who has passed or failed the work.

use indexmap::IndexMap;

use super::Case;
use super::talk::{Place, Remark};
use crate::model::{Conversation, Name, Oid, PullRequest, ReviewState, Time, Verdict};
use crate::policy::Policy;
use crate::text::statements;

/// A verdict that nothing has replaced.
pub struct Ruling<'a> {
    /// Its index in [`Talk::remarks`](super::talk::Talk::remarks).
    pub remark: usize,
    pub speaker: Option<&'a Name>,
    pub pass: bool,
    pub at: Time,
    /// Whether it is on the current work.
    pub current: bool,
}

pub fn standing<'a>(
    remarks: &[Remark<'a>],
    conversation: &Conversation,
    pull: &PullRequest,
    policy: &Policy,
) -> Vec<Ruling<'a>> {
    let mut in_order: Vec<(usize, &Remark<'a>)> = remarks.iter().enumerate().collect();
    in_order.sort_by_key(|(_, remark)| remark.dated());
    // Keyed by login as well, so that nobody can replace a verdict by signing another's name.
    let mut latest = IndexMap::new();
    for (index, remark) in in_order {
        let key = (remark.speaker(), remark.comment.login());
        if matches!(remark.place, Place::Review(ReviewState::Dismissed)) {
            latest.swap_remove(&key);
        } else if let Some((pass, current)) =
            given(remark, conversation).filter(|(pass, _)| counts(remark, *pass, pull, policy))
        {
            latest.insert(key, Ruling { remark: index, speaker: key.0, pass, at: remark.dated(), current });
        }
    }
    let mut rulings: Vec<Ruling<'a>> = latest.into_values().collect();
    rulings.sort_by_key(|ruling| (ruling.at, ruling.remark));
    rulings
}

/// Whether the remark passes or fails the work, and whether that is the current work.
fn given(remark: &Remark<'_>, conversation: &Conversation) -> Option<(bool, bool)> {
    let is_current = |oid: &Oid| conversation.anchors.is_current(oid);
    let on_current_work = conversation.anchors.is_on_current_work(remark.comment);
    let line = statements::verdict(&remark.document);
    match (remark.place, line) {
        (Place::Review(ReviewState::ChangesRequested), _) => Some((false, on_current_work)),
        (Place::Review(ReviewState::Approved), line) => {
            Some((line.is_none_or(|line| line.pass), on_current_work))
        }
        (_, line) => line.map(|line| {
            (
                line.pass,
                remark.dated() > conversation.authored_at() && line.at.as_ref().is_none_or(is_current),
            )
        }),
    }
}

fn counts(remark: &Remark<'_>, pass: bool, pull: &PullRequest, policy: &Policy) -> bool {
    let login = remark.comment.login();
    let by_author = login.is_some() && login == pull.author_login();
    if pass {
        remark.signed.is_none() || by_author || login.is_some_and(|login| policy.roster.contains(login))
    } else {
        let formal = matches!(remark.place, Place::Review(ReviewState::ChangesRequested));
        formal
            || by_author
            || remark.bot
            || remark.speaker().is_some_and(|speaker| policy.roster.contains(speaker))
    }
}

impl Case<'_> {
    /// Each speaker's verdict on the current work. Where two logins spoke for one, a failure wins.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let mut by_speaker = IndexMap::<&Name, Verdict>::new();
        for ruling in self.talk.iter().flat_map(|talk| &talk.rulings).filter(|ruling| ruling.current) {
            if let Some(speaker) =
                ruling.speaker.filter(|speaker| by_speaker.get(speaker).is_none_or(|earlier| earlier.pass))
            {
                by_speaker.insert(
                    speaker,
                    Verdict { by: self.policy.spelled(speaker), pass: ruling.pass, at: ruling.at },
                );
            }
        }
        by_speaker.into_values().collect()
    }
}
