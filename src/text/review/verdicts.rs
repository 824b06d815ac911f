//! A bot's verdict on the whole change. Bots word theirs as they like, but put it in one of a few places.

use super::assessment::{Claim, Reason, Weight};
use super::grounds::{self, Grounds};
use super::phrases::DENIAL;
use super::rating::Rating;
use super::sections::Zone;
use super::slots::{self, Place, Slot};
use crate::model::Severity;
use crate::text::markdown::Document;
use crate::text::{Pattern, compile};

/// A title and a line about the commit may come before the verdict.
const OPENING_LINES: usize = 4;
/// No review has more, and each one's reason takes time to read.
const MOST_VERDICTS: usize = 100;

/// What `claims` has learnt of the comment.
pub struct Comment<'a> {
    pub document: &'a Document,
    /// Its lines in lower case.
    pub texts: &'a [String],
    pub zones: &'a [Zone],
    /// Whether every severity that it names is a nit's.
    pub has_only_nits: bool,
}

pub struct Verdicts {
    pub claims: Vec<Claim>,
    /// Whether one of them was left to its reason.
    pub is_middling: bool,
}

/// A bot that does not review has no verdict but a `Verdict:` line.
pub fn find(comment: &Comment<'_>, is_by_a_reviewer: bool) -> Verdicts {
    static REVIEW: Pattern = Pattern::new(|| compile(r"\breview"));
    let speaks_of_a_review = comment.texts.iter().take(OPENING_LINES).any(|text| REVIEW.is_match(text));
    let verdict_lines = slots::verdict_lines(comment.document);
    let others = if is_by_a_reviewer {
        slots::others(comment.document, comment.texts, &verdict_lines)
    } else {
        Vec::new()
    };
    let speaks = |slot: &&Slot| {
        let zone = comment.zones[slot.line];
        !zone.is_silent() && zone != Zone::Nits
    };
    // A second review may first recall the earlier verdict, so only the last counts.
    let last_verdict = verdict_lines.iter().rfind(speaks);
    let slots = last_verdict.into_iter().chain(others.iter().filter(speaks));

    let rated: Vec<(&Slot, Rating)> = slots
        .filter_map(|slot| Some((slot, Rating::of(slot, speaks_of_a_review)?)))
        .take(MOST_VERDICTS)
        .collect();
    let approval = rated.iter().find(|(_, rating)| matches!(rating, Rating::Approves | Rating::Qualified));
    let judge = Judge { comment, approved_at: approval.map(|(slot, _)| slot.line) };
    Verdicts {
        claims: rated.iter().filter_map(|(slot, rating)| judge.claim(slot, *rating)).collect(),
        is_middling: rated.iter().any(|(_, rating)| rating.is_middling()),
    }
}

struct Judge<'a> {
    comment: &'a Comment<'a>,
    /// The line of its first verdict that approves.
    approved_at: Option<usize>,
}

impl Judge<'_> {
    fn claim(&self, slot: &Slot, rating: Rating) -> Option<Claim> {
        let approves = self.approved_at.is_some();
        let grounds = || grounds::read(self.comment.document, slot, approves);
        let claim = |line, severity, reason, weight| Claim { line, severity, reason, weight };
        let by_reason =
            |line: Option<usize>| Some(claim(line?, None, Reason::MiddlingWithDefect, Weight::Summary));
        let by_risk = |line: Option<usize>, severity| {
            Some(claim(line?, Some(severity), Reason::RiskWithDefect, Weight::Summary))
        };
        let low_score =
            |severity| Some(claim(slot.reason_at(), Some(severity), Reason::LowScore, Weight::Own));
        match rating {
            Rating::Approves | Rating::Score(5..) => None,
            Rating::Score(0..=2) => low_score(Severity::P1),
            Rating::Score(3) if matches!(grounds(), Grounds::Harmless) => None,
            Rating::Score(3) => low_score(Severity::P2),
            Rating::Score(4) => by_reason(grounds().doubt()),
            Rating::HighRisk => by_risk(grounds().doubt(), Severity::P1),
            Rating::MediumRisk => by_risk(grounds().doubt(), Severity::P2),
            // A field in a summary of the change is about a file or a check, and not about the whole.
            _ if self.comment.zones[slot.line] == Zone::Summary && slot.place == Place::Field => None,
            Rating::Doubts => by_reason(grounds().doubt()),
            Rating::Qualified | Rating::Undecided => by_reason(grounds().defect()),
            Rating::Open(_) if grounds::is_over(&slot.rest) => None,
            Rating::Open(count) => Some(claim(slot.reason_at(), None, Reason::Counted, Weight::Count(count))),
            Rating::Fails | Rating::Attention if self.heads_nothing(slot) => None,
            Rating::Fails | Rating::Attention if self.heads_remarks(slot) => {
                by_reason(grounds::read(self.comment.document, slot, false).doubt())
            }
            // Some bots ask for attention to any remark at all.
            Rating::Attention if self.comment.has_only_nits => by_reason(grounds().defect()),
            Rating::Fails | Rating::Attention => {
                let weight = if slot.place == Place::VerdictLine { Weight::Own } else { Weight::Summary };
                Some(claim(slot.reason_at(), None, slot.place.reason(), weight))
            }
        }
    }

    /// As in "Changes needed: none".
    fn heads_nothing(&self, slot: &Slot) -> bool {
        const LONGEST_DENIAL: usize = 40;
        let next = if slot.has_more() { Some(&slot.rest) } else { self.comment.texts.get(slot.line + 1) };
        slot.may_head_a_list()
            && next.is_some_and(|next| next.len() <= LONGEST_DENIAL && DENIAL.is_match(next))
    }

    /// Whether it is only the title of a list, in a comment whose real verdict approves.
    fn heads_remarks(&self, slot: &Slot) -> bool {
        slot.may_head_a_list()
            && self.approved_at.is_some_and(|line| line < slot.line || slot.line >= OPENING_LINES)
    }
}
