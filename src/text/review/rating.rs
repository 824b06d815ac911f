//! What the words of a verdict come to.

use super::slots::{Place, Slot};
use crate::text::{Pattern, compile};

#[derive(Clone, Copy)]
pub enum Rating {
    Approves,
    /// It approves, with comments.
    Qualified,
    /// It leaves the matter to a person, or has a word that a failed build would have too.
    Undecided,
    /// It has a doubt of its own, such as "needs a closer look".
    Doubts,
    /// It asks for attention, or only recommends changes.
    Attention,
    Fails,
    /// It counts this many open issues.
    Open(usize),
    /// Out of five.
    Score(u32),
    MediumRisk,
    HighRisk,
}

static FAILS: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^((this |the )?(pr|pull request|change|patch|this) |i.m |i am )?(still )?(",
        r"(needs?|requires?)[ -]((some|more|major|minor|further|a|a few) )?(changes?|work|rework|fix(es|ing)?|revisions?|corrections?)",
        r"|request(s|ed|ing)?[ -]changes|(changes?|fix(es)?|revisions?|rework|corrections?)[ -](is |are )?(requested|required|needed)",
        r"|(address|fix|resolve|revise) ([a-z0-9]+ ){0,3}before merg[a-z]+|(do not|don.t) merge( yet)?|not (yet )?(ready|safe|mergeable|approved)( yet)?",
        r")\b(?<tail>.*)",
    ))
});
static ATTENTION: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^((this |the )?(pr|pull request|change) )?((needs?|requires?)[ -]([a-z]+ )?attention|attention (is )?(needed|required)",
        r"|(changes|fixes) (recommended|suggested|advised))\b(?<tail>.*)",
    ))
});
static TAIL: Pattern =
    Pattern::new(|| compile(r"^( (to|for) merg[a-z]+)?( (before|because|for|until|in|on) .*)?$"));
/// Words that refuse a change only in a review. A deployment or a licence check can be blocked too.
static REFUSES: Pattern =
    Pattern::new(|| compile(r"^(block(ed)?( merge)?|merge blocked|reject(ed)?|no-go|hold|revise)$"));
static DOUBTS: Pattern = Pattern::new(|| {
    compile(
        r"^((needs?|deserves|worth|take) (a )?(closer|second|another) look|needs (discussion|clarification)|(proceed |merge )?with (caution|care)|(has |some )?concerns( found| raised)?)$",
    )
});
static UNDECIDED: Pattern = Pattern::new(|| {
    compile(
        r"^((needs?|requires?) (a )?((human|manual|further) )?review|(human|manual) review (needed|required|recommended)|comment(s|ed)?( only)?|neutral|caution|warnings?|fail(ed|ing)?|action (required|needed)|(issues|problems|bugs) found)$",
    )
});
static APPROVES: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^((this |the )?(pr|pull request|change|this) (is|appears|looks|seems) )?",
        r"(lgtm|approved?|approval recommended|merge|ship it|looks good( to me)?|(ready|safe|good|ok) (to|for) merge)(?<condition> (with|after|once|pending) .*)?$",
    ))
});
static COUNT: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^(?:(?:[a-z]+ ){0,2}(?:found|flagged) )?([0-9]+|one|two|three|four|five) (?:(?:new|open|unresolved|outstanding|remaining|potential|real|confirmed|blocking) )*",
        r"(?:(?:issue|finding|bug|problem|defect|blocker)s?(?: (?:found|detected|identified|flagged|open|remains?|remaining|outstanding|to (?:fix|address))\b.*)?|open|unresolved)$",
    ))
});
static RESOLVED_OF: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^([0-9]+) (?:(?:resolved|fixed|closed) ?(?:/|of|out of) ?([0-9]+)(?: (?:issue|finding)s?)?",
        r"|(?:of|out of) ([0-9]+) (?:issue|finding)s? (?:resolved|fixed|addressed))$",
    ))
});
static SCORE: Pattern = Pattern::new(|| {
    compile(
        r"^(?:[a-z]+ ){0,2}(?:confidence|merge|mergeability|readiness|safety|review)(?: score| rating)? ([0-9]+)(?:\.[0-9])? ?(?:/|out of) ?(5|10|100)\b",
    )
});
static RISK: Pattern = Pattern::new(|| {
    compile(
        r"^(?:[a-z]+ ){0,3}?(?:risk(?: level| assessment| rating)? (?:very )?(critical|high|medium|moderate)(?: risk)?|(critical|high|medium|moderate)[ -]risk(?: change)?)$",
    )
});

impl Rating {
    pub fn is_middling(self) -> bool {
        use Rating::*;
        matches!(self, Qualified | Undecided | Doubts | Score(3 | 4) | MediumRisk | HighRisk)
    }

    /// `None` if the slot holds no verdict, as most headings do.
    pub fn of(slot: &Slot, is_in_a_review: bool) -> Option<Self> {
        let value = slot.value.as_str();
        let whole = format!("{} {value}", slot.key);
        let is_verdict_line = slot.place == Place::VerdictLine;
        let is_a_judgement =
            is_verdict_line || slot.key.ends_with("recommendation") || slot.key.ends_with("decision");
        let is_a_reviews = is_a_judgement || (is_in_a_review && slot.place != Place::Lead);
        let refuses = REFUSES.is_match(value);
        // Outside a field, the same words may open a sentence about something else.
        let is_field = is_verdict_line || slot.place == Place::Field;
        let says = |words: &Pattern| {
            words.captures(value).is_some_and(|found| is_field || TAIL.is_match(&found["tail"]))
        };
        if says(&FAILS) || (refuses && is_a_reviews) || (is_verdict_line && opens_with_a_refusal(value)) {
            Some(Self::Fails)
        } else if says(&ATTENTION) {
            Some(Self::Attention)
        } else if DOUBTS.is_match(value) && (slot.place != Place::Heading || value.contains(' ')) {
            Some(Self::Doubts)
        } else if (is_a_reviews && UNDECIDED.is_match(value)) || (refuses && !is_field) {
            Some(Self::Undecided)
        } else if let Some(approval) = APPROVES.captures(value) {
            let is_qualified = approval.name("condition").is_some();
            Some(if is_qualified { Self::Qualified } else { Self::Approves })
        } else {
            score(whole.trim()).or_else(|| risk(whole.trim())).or_else(|| open_issues(slot, is_in_a_review))
        }
    }
}

fn opens_with_a_refusal(value: &str) -> bool {
    static REFUSAL: Pattern = Pattern::new(|| compile(r"^(regression|block(ed)?|reject(ed)?)\b"));
    REFUSAL.is_match(value)
}

fn score(text: &str) -> Option<Rating> {
    let score = SCORE.captures(text)?;
    let (points, most): (u32, u32) = (score[1].parse().ok()?, score[2].parse().ok()?);
    // Rounding up keeps a 7/10 with the 4/5.
    Some(Rating::Score(points.saturating_mul(5).div_ceil(most)))
}

fn risk(text: &str) -> Option<Rating> {
    let risk = RISK.captures(text)?;
    let level = risk.get(1).or(risk.get(2))?.as_str();
    Some(if level.starts_with('m') { Rating::MediumRisk } else { Rating::HighRisk })
}

fn open_issues(slot: &Slot, is_in_a_review: bool) -> Option<Rating> {
    let count = if let Some(counts) = RESOLVED_OF.captures(&slot.value) {
        number(counts.get(2).or(counts.get(3))?.as_str())?.saturating_sub(number(&counts[1])?)
    } else if let Some(count) = COUNT.captures(&slot.value) {
        number(&count[1])?
    } else {
        // A release note has a field for the issues that it closes.
        let counts_findings =
            slot.key.contains("findings") || (is_in_a_review && slot.key.contains("issues"));
        slot.value.parse().ok().filter(|_| counts_findings)?
    };
    (count > 0).then_some(Rating::Open(count))
}

fn number(text: &str) -> Option<usize> {
    let spelt = ["one", "two", "three", "four", "five"].iter().position(|word| *word == text);
    spelt.map(|position| position + 1).or_else(|| text.parse().ok())
}
