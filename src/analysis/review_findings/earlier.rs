//! Whether an inline finding on earlier work has been answered. A commit elsewhere does not answer it.

use std::collections::HashMap;

use crate::analysis::comments::ParsedComment;
use crate::analysis::people::People;
use crate::analysis::verdicts::{GivenVerdict, Verdicts, Work};
use crate::model::{Comparison, Conversation, Details, EventKind, Fact, Link, Needs, Thread, Time};

pub struct EarlierWork<'r, 'a> {
    comments: &'r [ParsedComment<'a>],
    verdicts: &'r Verdicts<'a>,
    conversation: &'a Conversation,
    details: &'a Details,
    people: &'r People<'a>,
    /// For each thread, when an owner last answered with more than a promise, if nobody has upheld the point since.
    standing_answers: HashMap<&'a Link, Time>,
}

impl<'r, 'a> EarlierWork<'r, 'a> {
    pub fn new(
        comments: &'r [ParsedComment<'a>],
        verdicts: &'r Verdicts<'a>,
        conversation: &'a Conversation,
        details: &'a Details,
        people: &'r People<'a>,
    ) -> Self {
        let mut standing_answers = HashMap::new();
        for parsed in comments {
            let Some(thread) = parsed.thread() else { continue };
            if people.speaks_for_the_owners(parsed) {
                if !parsed.is_only_a_promise {
                    standing_answers.insert(&thread.url, parsed.comment.at);
                }
                continue;
            }
            let opened_it =
                thread.comments.first().is_some_and(|first| first.comment.login() == parsed.comment.login());
            let may_uphold = !parsed.is_persons_reply() || opened_it || people.speaks_with_standing(parsed);
            if may_uphold && parsed.assessment.is_finding() {
                standing_answers.remove(&thread.url);
            }
        }
        Self { comments, verdicts, conversation, details, people, standing_answers }
    }

    /// Adds the facts that it looks at to `needs`, the cheapest first. Until they are read, the finding stands.
    pub fn is_answered(&self, parsed: &ParsedComment<'a>, thread: &Thread, needs: &mut Needs) -> bool {
        let has_reply = self.standing_answers.get(&thread.url).is_some_and(|at| *at > parsed.comment.at);
        if !thread.state.may_outlive_a_push() || has_reply || self.is_passed_since(parsed) {
            return true;
        }
        let Some(commit) = &parsed.comment.commit else { return true };
        needs.insert(Fact::Comparison(commit.clone(), thread.path.clone()));
        match self.details.comparison(commit, &thread.path) {
            None => false,
            Some(Comparison::Changed | Comparison::CommitGone) => true,
            Some(Comparison::Same) => {
                // A pass or an `Ack:` from before the last commit would still answer it.
                needs.insert(Fact::EarlierComments);
                if self.passes_after(parsed).any(|pass| self.is_reviewers(pass)) {
                    needs.insert(Fact::Commits);
                }
                false
            }
        }
    }

    fn passes_after(&self, parsed: &ParsedComment<'a>) -> impl Iterator<Item = &GivenVerdict<'a>> {
        let passes = &self.verdicts.passes;
        let later = &passes[passes.partition_point(|pass| pass.at <= parsed.comment.at)..];
        later.iter().filter(|pass| {
            let passer = &self.comments[pass.index];
            passer.is_by_person_or_member() && !self.people.is_owner(passer)
        })
    }

    fn is_reviewers(&self, pass: &GivenVerdict<'a>) -> bool {
        pass.has_standing && pass.speaker.is_some_and(|name| self.people.reviewers.contains(name))
    }

    fn is_passed_since(&self, parsed: &ParsedComment<'a>) -> bool {
        self.passes_after(parsed).any(|pass| {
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
        let passer = &self.comments[pass.index];
        let named = passer.verdict.iter().flat_map(|stated| &stated.commits);
        let mut judged = named.chain(&passer.comment.commit);
        if judged.any(|oid| parsed.comment.commit.as_ref().is_some_and(|own| oid.names(own))) {
            return false;
        }
        let force_pushes =
            self.conversation.events().filter(|event| matches!(event.kind, EventKind::ForcePushed { .. }));
        let commits = self.details.commits.items().iter().map(|commit| commit.at);
        commits.chain(force_pushes.map(|event| event.at)).any(|at| parsed.comment.at < at && at < pass.at)
    }
}
