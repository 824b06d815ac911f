//! The `Ack:` lines that count.

use std::collections::HashMap;

use super::comments::ParsedComment;
use super::people::People;
use crate::model::{Link, Time};
use crate::text::statements::CommentRef;

/// When each comment was last acknowledged.
#[derive(Default)]
pub struct Acks(HashMap<CommentRef, Time>);

impl Acks {
    pub fn among(comments: &[ParsedComment<'_>], people: &People<'_>) -> Self {
        let mut acks = HashMap::new();
        for parsed in comments {
            if !parsed.acknowledges.is_empty() && people.objection_to_ack(parsed).is_none() {
                acks.extend(parsed.acknowledges.iter().map(|named| (named.clone(), parsed.comment.at)));
            }
        }
        Self(acks)
    }

    /// Whether the comment, or the thread that it is in, was acknowledged after its last edit.
    pub fn cover(&self, parsed: &ParsedComment<'_>) -> bool {
        let is_named = |url: &Link| {
            CommentRef::of(url).and_then(|named| self.0.get(&named).copied()) > Some(parsed.written_at)
        };
        !self.0.is_empty()
            && (is_named(&parsed.comment.url) || parsed.thread().is_some_and(|thread| is_named(&thread.url)))
    }
}
