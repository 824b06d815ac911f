//! Which comments are review findings. Their words are weighed in `text`, and their speakers here.

use std::collections::HashSet;

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::finding::{Kind, ReviewFinding};
use super::record::Record;
use super::status::Answers;
use crate::analysis::comments::{ParsedComment, Place};
use crate::analysis::people::People;
use crate::model::{Link, Needs, ReviewState};
use crate::text::review::{BotState, Reason};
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

pub fn find<'a>(record: Record<'_, 'a>) -> ReviewFindings<'a> {
    let Record { comments, verdicts, people, .. } = record;
    let answers = Answers::new(record);
    let failing: HashSet<usize> = verdicts
        .in_force
        .iter()
        .filter(|verdict| !verdict.pass)
        .filter_map(|verdict| verdict.index)
        .collect();
    let mut needs = Needs::new();
    let mut finding_in = |parsed: &ParsedComment<'a>, kind: Kind, is_asserted: bool| {
        let is_unsigned_agent = parsed.signed.is_none() && people.is_shared_login(parsed);
        let status = answers.status(parsed, kind, &mut needs);
        ReviewFinding {
            url: parsed.thread().map_or(&parsed.comment.url, |thread| &thread.url),
            kind,
            author: parsed.speaker(),
            has_known_author: parsed.is_by_person_or_member()
                && parsed.speaker().is_some()
                && !is_unsigned_agent,
            thread: parsed.thread(),
            comment: parsed.comment,
            severity: if is_asserted { parsed.assessment.severity } else { None },
            gist: if is_asserted { parsed.assessment.gist.clone() } else { parsed.summary.clone() },
            at: parsed.dated(),
            urls: vec![&parsed.comment.url],
            status,
            cleared_by: answers.cleared_by(parsed, kind, status),
            outlived_a_push: answers.may_outlive_a_push(parsed, kind),
        }
    };

    // A thread is one finding, or two if an earlier point was answered and a later one was not.
    let mut found = IndexMap::<(&Link, bool), ReviewFinding<'a>>::new();
    for (index, parsed) in comments.iter().enumerate() {
        let is_asserted = parsed.assessment.is_finding()
            && objection(parsed, people).is_none()
            && !parsed.is_persons_reply();
        let Some(kind) = kind_of(parsed, failing.contains(&index), is_asserted) else { continue };
        let finding = finding_in(parsed, kind, is_asserted);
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

fn kind_of(parsed: &ParsedComment<'_>, is_failing_verdict: bool, is_asserted: bool) -> Option<Kind> {
    if is_failing_verdict {
        let is_review = matches!(parsed.place, Place::Review(ReviewState::ChangesRequested));
        return Some(if is_review { Kind::ChangeRequest } else { Kind::FailingVerdict });
    }
    let kind = match parsed.place {
        Place::Inline(thread) if thread.url == parsed.comment.url => Kind::ThreadOpening,
        Place::Inline(_) => Kind::Reply,
        Place::TopLevel(_) | Place::Review(_) | Place::Description => Kind::TopLevel,
    };
    is_asserted.then_some(kind)
}

/// For each thread, the newest reply by a reviewer that raises a point. Only its own author's later reply replaces one.
fn points_raised_in_replies<'r, 'a>(
    comments: &'r [ParsedComment<'a>],
    people: &People<'a>,
) -> IndexMap<&'a Link, &'r ParsedComment<'a>> {
    let mut last_of_each = IndexMap::new();
    for parsed in
        comments.iter().filter(|parsed| parsed.is_persons_reply() && objection(parsed, people).is_none())
    {
        if let Some(thread) = parsed.thread() {
            last_of_each.insert((&thread.url, parsed.speaker()), parsed);
        }
    }
    last_of_each.sort_by(|_, one, _, other| one.comment.at.cmp(&other.comment.at));
    let raising = last_of_each.into_iter().filter(|(_, parsed)| parsed.assessment.is_finding());
    raising.map(|((url, _), parsed)| (url, parsed)).collect()
}

/// Why this speaker's comment is not a finding even though it asserts a defect. `None` if it is a finding.
fn objection(parsed: &ParsedComment<'_>, people: &People<'_>) -> Option<&'static str> {
    let is_failing_verdict = parsed.verdict.as_ref().is_some_and(|stated| stated.word == Word::Fail);
    if parsed.is_persons_reply() {
        if people.speaks_for_the_owners(parsed) {
            Some("it is a reply by an owner or by the author's login")
        } else {
            (!people.speaks_with_standing(parsed)).then_some("it is a reply by someone with no standing")
        }
    } else if parsed.thread().is_some() {
        (people.is_owner(parsed) && parsed.assessment.severity.is_none())
            .then_some("it is an owner's own note")
    } else if people.is_owner(parsed) {
        Some("an owner says it at top level")
    } else if parsed.assessment.reason == Reason::AdverseVerdict && is_failing_verdict {
        Some("a later verdict replaces it")
    } else if parsed.is_by_person_or_member() && parsed.bot.is_none() && !people.speaks_with_standing(parsed)
    {
        Some("its author is not a reviewer, a member or a collaborator")
    } else {
        None
    }
}

/// Explains why a comment is or is not a review finding, for `--verbose`.
pub fn why(parsed: &ParsedComment<'_>, finding: Option<&ReviewFinding<'_>>, people: &People<'_>) -> String {
    let reason = format!("{} {}", parsed.assessment.reason.in_words(), rule(parsed));
    let objection = if parsed.assessment.is_finding() { objection(parsed, people) } else { None };
    match (finding, objection) {
        (Some(finding), _) if finding.kind.is_verdict() => {
            format!("a review finding ({}): it fails the work [rule failing-verdict]", finding.status)
        }
        (Some(finding), _) => format!("a review finding ({}): {reason}", finding.status),
        (None, Some(objection)) => format!("not a review finding: {objection} [rule speaker]"),
        (None, None) if parsed.is_persons_reply() && parsed.assessment.is_finding() => {
            "not a review finding of its own: its thread is one already, or its author has replied again [rule one-per-thread]"
                .into()
        }
        (None, None) => format!("not a review finding: {reason}"),
    }
}

/// The rule that decided, whose words it took the comment for, and whether that is a notice.
fn rule(parsed: &ParsedComment<'_>) -> String {
    let read_as = match parsed.bot {
        None => "a person",
        Some(profile) if profile.name.is_empty() => "any bot",
        Some(profile) => &profile.name,
    };
    let notice = match parsed.bot_state {
        Some(BotState::Working) => ", a notice that it is at work",
        Some(BotState::Skipped) => ", a notice that it did not review",
        Some(BotState::Notice) => ", a notice and no review",
        Some(BotState::Spoke) | None => "",
    };
    format!("[rule {}, read as {read_as}{notice}]", parsed.assessment.reason)
}
