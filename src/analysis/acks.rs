//! The `Ack:` lines that count.

use std::collections::HashMap;

use super::comments::ParsedComment;
use super::people::People;
use crate::model::{Link, Login, Time};
use crate::text::statements::CommentRef;

/// When each comment was last acknowledged, and by whom.
#[derive(Default)]
pub struct Acks(HashMap<CommentRef, (Time, Login)>);

impl Acks {
    pub fn among(comments: &[ParsedComment<'_>], people: &People<'_>) -> Self {
        let mut acks = HashMap::new();
        for parsed in comments {
            if let Some(login) = parsed.comment.login()
                && !parsed.acknowledges.is_empty()
                && people.objection_to_ack(parsed).is_none()
            {
                let ack = (parsed.comment.at, login.clone());
                acks.extend(parsed.acknowledges.iter().map(|named| (named.clone(), ack.clone())));
            }
        }
        Self(acks)
    }

    pub fn cover(&self, parsed: &ParsedComment<'_>) -> bool {
        self.of(parsed).is_some()
    }

    /// Who acknowledged the comment, or the thread that it is in, after its last edit.
    pub fn of(&self, parsed: &ParsedComment<'_>) -> Option<&Login> {
        if self.0.is_empty() {
            return None;
        }
        let naming = |url: &Link| {
            let (at, by) = self.0.get(&CommentRef::of(url)?)?;
            (*at > parsed.written_at).then_some(by)
        };
        naming(&parsed.comment.url).or_else(|| naming(parsed.thread_url()?))
    }
}
