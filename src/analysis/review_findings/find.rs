//! Which comments are review findings. Their words are weighed in `text`, and their speakers here.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::finding::{Kind, ReviewFinding};
use super::status::Answers;
use crate::analysis::comments::{ParsedComment, Place};
use crate::analysis::people::People;
use crate::analysis::verdicts::Verdicts;
use crate::model::{Conversation, Link, ReviewState};
use crate::policy::Policy;
use crate::text::review::Reason;
use crate::text::verdict::Word;

#[derive(Default)]
pub struct ReviewFindings<'a> {
    /// Answered ones too, as far back as the conversation was read.
    pub all: Vec<ReviewFinding<'a>>,
    /// Why an `Ack:` does not count.
    pub notes: Vec<String>,
}

pub fn find<'a>(
    comments: &[ParsedComment<'a>],
    verdicts: &Verdicts<'a>,
    conversation: &'a Conversation,
    people: &People<'a>,
    policy: &'a Policy,
) -> ReviewFindings<'a> {
    let answers = Answers::new(comments, verdicts, conversation, people, policy);
    let failing: HashSet<usize> =
        verdicts.in_force.iter().filter(|given| !given.pass).map(|given| given.index).collect();
    let mut found = IndexMap::<(&Link, bool), ReviewFinding<'a>>::new();
    for (index, said) in comments.iter().enumerate() {
        let is_asserted = said.assessment.is_finding() && objection(said, people).is_none();
        let kind = match said.place {
            Place::Review(ReviewState::ChangesRequested) if failing.contains(&index) => Kind::ChangeRequest,
            _ if failing.contains(&index) => Kind::FailingVerdict,
            _ if !is_asserted => continue,
            Place::Inline(thread) if thread.url == said.comment.url => Kind::ThreadOpening,
            Place::Inline(_) => Kind::Reply,
            Place::TopLevel(_) | Place::Review(_) => Kind::TopLevel,
        };
        let is_unsigned_agent = said.signed.is_none() && people.is_shared_login(said);
        let finding = ReviewFinding {
            url: said.thread().map_or(&said.comment.url, |thread| &thread.url),
            kind,
            author: said.speaker(),
            has_known_author: said.is_by_person_or_member() && said.speaker().is_some() && !is_unsigned_agent,
            thread: said.thread(),
            comment: said.comment,
            severity: said.assessment.severity.filter(|_| is_asserted),
            gist: if is_asserted { said.assessment.gist.clone() } else { said.summary.clone() },
            at: said.dated(),
            urls: vec![&said.comment.url],
            status: answers.status(said, kind),
        };
        let key = (finding.url, finding.is_unaddressed());
        match found.get_mut(&key) {
            Some(known) => known.absorb(finding),
            None => drop(found.insert(key, finding)),
        }
    }
    let all: Vec<ReviewFinding<'a>> = found.into_values().collect();
    ReviewFindings { notes: answers.idle_acks(&all), all }
}

/// Why words that assert a defect are no finding from this speaker, if they are none.
fn objection(said: &ParsedComment<'_>, people: &People<'_>) -> Option<&'static str> {
    let is_failing_verdict = said.verdict.as_ref().is_some_and(|stated| stated.word == Word::Fail);
    if said.thread().is_some() {
        (people.is_owner(said) && said.assessment.severity.is_none()).then_some("it is an owner's own note")
    } else if people.is_owner(said) {
        Some("an owner says it at top level")
    } else if said.assessment.reason == Reason::AdverseVerdict && is_failing_verdict {
        Some("a later verdict replaces it")
    } else if said.is_by_person_or_member() && said.bot.is_none() && !people.speaks_with_standing(said) {
        Some("its speaker is no reviewer, and has no standing")
    } else {
        None
    }
}

/// Why a comment is a review finding or is none, for a user who thinks that wrong.
pub fn why(said: &ParsedComment<'_>, finding: Option<&ReviewFinding<'_>>, people: &People<'_>) -> String {
    let reason = said.assessment.reason;
    match (finding, objection(said, people).filter(|_| said.assessment.is_finding())) {
        (Some(finding), _) if finding.kind.is_verdict() => {
            format!("a review finding ({}): it fails the work", finding.status)
        }
        (Some(finding), _) => format!("a review finding ({}): {reason}", finding.status),
        (None, Some(objection)) => format!("no review finding: {objection}"),
        (None, None) => format!("no review finding: {reason}"),
    }
}
