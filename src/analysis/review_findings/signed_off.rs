//! Which findings a sign-off settles: those whose answer the signer had before them.

use std::collections::HashMap;

use super::finding::Kind;
use super::record::Record;
use crate::analysis::comments::ParsedComment;
use crate::analysis::sign_offs::{How, SignOff};
use crate::model::{Link, Name, Time};
use crate::text::review::Answer;

pub struct SignedOff<'r, 'a> {
    record: Record<'r, 'a>,
    /// What was said in each thread, and with `None` at top level, oldest first.
    said: HashMap<Option<&'a Link>, Vec<&'r ParsedComment<'a>>>,
}

impl<'r, 'a> SignedOff<'r, 'a> {
    pub fn new(record: Record<'r, 'a>) -> Self {
        let mut said = HashMap::<_, Vec<_>>::new();
        for parsed in record.comments.iter().filter(|parsed| !parsed.is_wrapper() && !parsed.is_pass()) {
            said.entry(parsed.thread_url()).or_default().push(parsed);
        }
        Self { record, said }
    }

    /// Whose sign-off settles it.
    pub fn settler(&self, parsed: &ParsedComment<'a>, kind: Kind) -> Option<&'a Name> {
        let settles = |sign_off: &&SignOff<'_>| {
            if sign_off.at < parsed.dated() || (sign_off.how == How::Label && parsed.is_grave()) {
                return false;
            }
            let is_own = parsed.comment.login() == Some(sign_off.by) && self.record.people.is_persons(parsed);
            let is_own_reply = is_own && kind == Kind::Reply && parsed.assessment.severity.is_none();
            is_own_reply || self.was_answered_by(parsed, sign_off.at)
        };
        self.record.sign_offs.iter().find(settles).map(|sign_off| sign_off.by.name())
    }

    /// Whether the last word on the finding at that time was an answer. A passer-by has no word, and nor does a
    /// raiser who only gives way.
    fn was_answered_by(&self, finding: &ParsedComment<'a>, at: Time) -> bool {
        let people = self.record.people;
        let said = self.said.get(&finding.thread_url()).map_or(&[][..], Vec::as_slice);
        let before = &said[..said.partition_point(|parsed| parsed.comment.at <= at)];
        for parsed in before.iter().rev().take_while(|parsed| parsed.comment.at > finding.dated()) {
            if parsed.is_a_stop || parsed.is_verdict() {
                return false;
            }
            if people.speaks_for_the_owners(parsed) {
                return !matches!(parsed.answer, Answer::Promise | Answer::Agreement);
            }
            let is_person = parsed.is_by_person_or_member();
            if parsed.speaker() == finding.speaker() {
                let is_a_remark = is_person && parsed.thread().is_none() && !parsed.asks_nothing;
                if is_a_remark || parsed.assessment.is_finding() {
                    return false;
                }
            } else if is_person && !parsed.asks_nothing && people.speaks_with_standing(parsed) {
                return matches!(parsed.answer, Answer::Statement | Answer::Question);
            }
        }
        false
    }
}
