//! The conversation as the rules see it: every visible comment, parsed, with its speaker.

use indexmap::IndexSet;

use crate::model::{Comment, Conversation, Name, NodeId, PullRequest, ReviewState, Thread, Time, TopLevel};
use crate::policy::Policy;
use crate::text::header::{Header, Key};
use crate::text::markdown::Document;
use crate::text::mentions;

#[derive(Clone, Copy)]
pub enum Place<'a> {
    TopLevel(&'a TopLevel),
    Review(ReviewState),
    Inline { thread: &'a Thread, review: &'a NodeId },
}

pub struct ParsedComment<'a> {
    pub comment: &'a Comment,
    pub place: Place<'a>,
    pub document: Document,
    pub bot: bool,
    /// The writer that its `Written-by:` line names.
    pub signed: Option<&'a Name>,
    /// The members it calls.
    pub mentions: IndexSet<&'a Name>,
}

impl<'a> ParsedComment<'a> {
    fn new(comment: &'a Comment, place: Place<'a>, policy: &'a Policy) -> Self {
        let document = Document::parse(&comment.body);
        let silenced =
            comment.hidden || comment.login().is_some_and(|login| policy.ignored_commenters.contains(login));
        Self {
            bot: comment.author.as_ref().is_some_and(|author| policy.is_bot(author)),
            signed: Header::read(&document).names(Key::WrittenBy).find_map(|name| policy.writers.get(name)),
            mentions: if silenced { IndexSet::new() } else { mentions::find(&document, &policy.roster) },
            comment,
            place,
            document,
        }
    }

    /// `None` is an unsigned comment by a deleted account.
    pub fn speaker(&self) -> Option<&'a Name> {
        self.signed.or(self.comment.login())
    }

    /// When it said what it says now. Bots rewrite one comment in place.
    pub fn dated(&self) -> Time {
        if self.bot && !matches!(self.place, Place::Inline { .. }) {
            self.comment.last_written()
        } else {
            self.comment.at
        }
    }
}

/// Every visible comment, oldest first.
pub fn parse_all<'a>(
    conversation: &'a Conversation,
    pull: &PullRequest,
    policy: &'a Policy,
) -> Vec<ParsedComment<'a>> {
    let is_gates = |top: &&TopLevel| {
        top.has_gate_marker()
            && (top.own || top.comment.author.as_ref().is_some_and(|author| policy.is_bot(author)))
    };
    let top_level = conversation
        .comments
        .iter()
        .filter(|top| !is_gates(top))
        .map(|top| (&top.comment, Place::TopLevel(top)));
    let reviews = conversation.reviews.iter().map(|review| (&review.comment, Place::Review(review.state)));
    let inline = conversation.threads.iter().flat_map(|thread| {
        thread
            .comments
            .iter()
            .map(move |inline| (&inline.comment, Place::Inline { thread, review: &inline.review }))
    });
    let mut comments: Vec<ParsedComment<'a>> = inline
        .chain(reviews)
        .chain(top_level)
        .map(|(comment, place)| ParsedComment::new(comment, place, policy))
        .collect();
    // A merged pull request is judged as it stood when it merged.
    comments.retain(|said| pull.merged_at.is_none_or(|merged| said.dated() <= merged));
    comments.sort_by_key(|said| said.comment.at);
    comments
}
