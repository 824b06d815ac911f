//! Which comments are review findings. Their words are weighed in `text`, and their speakers here.

use std::collections::HashSet;

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::finding::{Kind, ReviewFinding};
use super::status::Answers;
use crate::analysis::comments::{ParsedComment, Place};
use crate::analysis::people::People;
use crate::analysis::verdicts::Verdicts;
use crate::model::{Conversation, Details, Link, Needs, ReviewState};
use crate::policy::Policy;
use crate::text::review::Reason;
use crate::text::verdict::Word;

#[derive(Default)]
pub struct ReviewFindings<'a> {
    /// Answered ones too, as far back as the conversation was read.
    pub all: Vec<ReviewFinding<'a>>,
    /// Why an `Ack:` does not count.
    pub notes: Vec<String>,
    /// The facts that decide whether findings on earlier work still stand.
    pub needs: Needs,
}

pub fn find<'a>(
    comments: &[ParsedComment<'a>],
    verdicts: &Verdicts<'a>,
    conversation: &'a Conversation,
    details: &'a Details,
    people: &People<'a>,
    policy: &'a Policy,
) -> ReviewFindings<'a> {
    let answers = Answers::new(comments, verdicts, conversation, details, people, policy);
    let failing: HashSet<usize> =
        verdicts.in_force.iter().filter(|given| !given.pass).map(|given| given.index).collect();
    let mut needs = Needs::new();
    let mut finding_in = |said: &ParsedComment<'a>, kind: Kind, is_asserted: bool| {
        let is_unsigned_agent = said.signed.is_none() && people.is_shared_login(said);
        ReviewFinding {
            url: said.thread().map_or(&said.comment.url, |thread| &thread.url),
            kind,
            author: said.speaker(),
            has_known_author: said.is_by_person_or_member() && said.speaker().is_some() && !is_unsigned_agent,
            thread: said.thread(),
            comment: said.comment,
            severity: if is_asserted { said.assessment.severity } else { None },
            gist: if is_asserted { said.assessment.gist.clone() } else { said.summary.clone() },
            at: said.dated(),
            urls: vec![&said.comment.url],
            status: answers.status(said, kind, &mut needs),
            outlived_a_push: answers.may_outlive_a_push(said, kind),
        }
    };

    // A thread is one finding, or two if an earlier point was answered and a later one was not.
    let mut found = IndexMap::<(&Link, bool), ReviewFinding<'a>>::new();
    for (index, said) in comments.iter().enumerate() {
        let is_asserted =
            said.assessment.is_finding() && objection(said, people).is_none() && !said.is_persons_reply();
        let Some(kind) = kind_of(said, failing.contains(&index), is_asserted) else { continue };
        let finding = finding_in(said, kind, is_asserted);
        match found.entry((finding.url, finding.is_unaddressed())) {
            Entry::Occupied(known) => known.into_mut().absorb(finding),
            Entry::Vacant(new) => {
                new.insert(finding);
            }
        }
    }
    for (url, reply) in points_raised_in_replies(comments, people) {
        if !found.contains_key(&(url, true)) {
            let finding = finding_in(reply, Kind::Reply, true);
            found.entry((url, finding.is_unaddressed())).or_insert(finding);
        }
    }
    let all: Vec<ReviewFinding<'a>> = found.into_values().collect();
    ReviewFindings { notes: answers.idle_acks(&all), all, needs }
}

fn kind_of(said: &ParsedComment<'_>, is_failing_verdict: bool, is_asserted: bool) -> Option<Kind> {
    if is_failing_verdict {
        let is_review = matches!(said.place, Place::Review(ReviewState::ChangesRequested));
        return Some(if is_review { Kind::ChangeRequest } else { Kind::FailingVerdict });
    }
    let kind = match said.place {
        Place::Inline(thread) if thread.url == said.comment.url => Kind::ThreadOpening,
        Place::Inline(_) => Kind::Reply,
        Place::TopLevel(_) | Place::Review(_) => Kind::TopLevel,
    };
    is_asserted.then_some(kind)
}

/// For each thread, the newest reply by a reviewer that raises a point. Only its own author's later reply replaces one.
fn points_raised_in_replies<'r, 'a>(
    comments: &'r [ParsedComment<'a>],
    people: &People<'a>,
) -> IndexMap<&'a Link, &'r ParsedComment<'a>> {
    let mut last_of_each = IndexMap::new();
    for said in comments.iter().filter(|said| said.is_persons_reply() && objection(said, people).is_none()) {
        if let Some(thread) = said.thread() {
            last_of_each.insert((&thread.url, said.speaker()), said);
        }
    }
    last_of_each.sort_by(|_, one, _, other| one.comment.at.cmp(&other.comment.at));
    let raising = last_of_each.into_iter().filter(|(_, said)| said.assessment.is_finding());
    raising.map(|((url, _), said)| (url, said)).collect()
}

/// Why words that assert a defect are no finding from this speaker, if they are none.
fn objection(said: &ParsedComment<'_>, people: &People<'_>) -> Option<&'static str> {
    let is_failing_verdict = said.verdict.as_ref().is_some_and(|stated| stated.word == Word::Fail);
    if said.is_persons_reply() {
        if people.speaks_for_the_owners(said) {
            Some("it is a reply by an owner or by the author's login")
        } else {
            (!people.speaks_with_standing(said)).then_some("it is a reply by someone with no standing")
        }
    } else if said.thread().is_some() {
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
        (None, None) if said.is_persons_reply() && said.assessment.is_finding() => {
            "no review finding of its own: its thread is one already, or its author has replied again".into()
        }
        (None, None) => format!("no review finding: {reason}"),
    }
}
