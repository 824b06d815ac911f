//! Whether an inline finding on earlier work has been answered.
//!
//! A commit elsewhere does not answer it. That takes a change to its file or an owner's claim, and a grave one needs both.

use std::collections::HashMap;

use super::finding::Status;
use super::record::Record;
use crate::analysis::comments::ParsedComment;
use crate::analysis::own_change;
use crate::analysis::verdicts::{GivenVerdict, Work};
use crate::model::{Comparison, EventKind, Fact, Link, Needs, Thread, Time};
use crate::text::review::Answer;

pub struct EarlierWork<'r, 'a> {
    record: Record<'r, 'a>,
    /// For each thread, the owners' answers that are more than a promise, and that nobody has overruled since.
    standing_answers: HashMap<&'a Link, Vec<&'r ParsedComment<'a>>>,
}

impl<'r, 'a> EarlierWork<'r, 'a> {
    pub fn new(record: Record<'r, 'a>) -> Self {
        let mut standing_answers = HashMap::<_, Vec<_>>::new();
        for parsed in record.comments {
            let Some(thread) = parsed.thread() else { continue };
            if record.people.speaks_for_the_owners(parsed) {
                if parsed.answer != Answer::Promise {
                    standing_answers.entry(&thread.url).or_default().push(parsed);
                }
                continue;
            }
            let opened_it =
                thread.comments.first().is_some_and(|first| first.comment.login() == parsed.comment.login());
            let may_uphold =
                !parsed.is_persons_reply() || opened_it || record.people.speaks_with_standing(parsed);
            if may_uphold && parsed.assessment.is_finding() {
                standing_answers.remove(&thread.url);
            }
        }
        Self { record, standing_answers }
    }

    /// Adds the facts that it looks at to `needs`, the cheapest first. Until they are read, the finding stands.
    pub fn status(&self, parsed: &ParsedComment<'a>, thread: &Thread, needs: &mut Needs) -> Status {
        if thread.state.outdated || self.is_passed_since(parsed) {
            return Status::Answered;
        }
        let answers = self.standing_answers.get(&thread.url).map_or(&[][..], Vec::as_slice);
        let mut answers = answers.iter().rev().take_while(|answer| answer.comment.at > parsed.comment.at);
        // Anyone else's resolving it would have acknowledged it. GitHub does not say when a thread was resolved.
        let is_resolved = thread.state.resolved_by.is_some();
        let claimed_at = answers
            .clone()
            .next()
            .map(|answer| answer.comment.at)
            .or(is_resolved.then_some(parsed.comment.at));
        let is_answered = if parsed.is_grave() {
            let claims_a_fix = is_resolved
                || answers.any(|answer| !matches!(answer.answer, Answer::Question | Answer::Agreement));
            if claims_a_fix { self.has_changed(parsed, thread, needs) } else { Some(false) }
        } else if claimed_at.is_some() {
            Some(true)
        } else {
            self.has_changed(parsed, thread, needs)
        };
        if is_answered == Some(true) {
            return Status::Answered;
        }
        if is_answered.is_some() {
            // A pass or an `Ack:` from before the last commit would still answer it.
            needs.insert(Fact::EarlierComments);
            if self.passes_after(parsed.comment.at).any(|pass| self.is_reviewers(pass)) {
                needs.insert(Fact::Commits);
            }
        }
        claimed_at.map_or(Status::Open, Status::Contested)
    }

    /// Where the files cannot be compared, any commit is a change.
    fn has_changed(&self, parsed: &ParsedComment<'a>, thread: &Thread, needs: &mut Needs) -> Option<bool> {
        let Some(commit) = &parsed.comment.commit else { return Some(true) };
        Some(own_change::compare(self.record.pull, commit, &thread.path, needs)? != Comparison::Same)
    }

    fn passes_after(&self, at: Time) -> impl Iterator<Item = &GivenVerdict<'a>> {
        let passes = &self.record.verdicts.passes;
        passes[passes.partition_point(|pass| pass.at <= at)..].iter().filter(|pass| pass.is_second_party)
    }

    fn is_reviewers(&self, pass: &GivenVerdict<'a>) -> bool {
        pass.has_standing && pass.speaker.is_some_and(|name| self.record.people.reviewers.contains(name))
    }

    fn is_passed_since(&self, parsed: &ParsedComment<'a>) -> bool {
        self.passes_after(parsed.comment.at).any(|pass| {
            let is_own = parsed.is_by_person_or_member()
                && pass.speaker == parsed.speaker()
                && pass.login == parsed.comment.login();
            is_own || (self.is_reviewers(pass) && self.is_of_later_work(pass, parsed))
        })
    }

    fn is_of_later_work(&self, pass: &GivenVerdict<'a>, parsed: &ParsedComment<'a>) -> bool {
        if pass.work != Work::Earlier {
            return true;
        }
        if pass.commits.iter().any(|oid| parsed.comment.commit.as_ref().is_some_and(|own| oid.names(own))) {
            return false;
        }
        let events = self.record.conversation.events();
        let force_pushes = events.filter(|event| matches!(event.kind, EventKind::ForcePushed { .. }));
        let commits = self.record.pull.details.own_commits().map(|commit| commit.at);
        commits.chain(force_pushes.map(|event| event.at)).any(|at| parsed.comment.at < at && at < pass.at)
    }
}
