//! Defects that a bot asserts in a sentence, with no label.

use super::phrases::{CONSEQUENCE, DEMAND, OVER, UNSAID};
use super::profile::Profile;
use crate::model::Severity;
use crate::text::markdown::Line;
use crate::text::{Pattern, compile};

pub enum Assertion {
    /// `regression:` and a path.
    Regression,
    /// The sentence says that there are this many findings.
    Count(usize),
    /// The sentence says that there is a defect.
    Defect(Option<Severity>),
    /// What some code will do. A review that approves may be describing the bug that was fixed.
    Consequence,
}

static REGRESSION: Pattern = Pattern::new(|| {
    compile(concat!(
        r#"^[\W0-9_]*regression[\s*_`"'“”‘’]*[:：][\s*_`"'“”‘’(\[<]*"#,
        r"([\w.@~-]*/[\w.-]{2}|[\w-]*\.[a-z][a-z0-9]*\b|[a-z_][a-z0-9_.-]*:[0-9]|(docker|make)file\b)",
    ))
});
static TITLED_ISSUE: Pattern = Pattern::new(|| compile(r"^[\W0-9]*(issue|problem)( [0-9])?: \S+ \S+ \S"));
static COUNT: Pattern = Pattern::new(|| {
    compile(r"(?:\bflagged|^\W*(?:i |we )?found) ([1-9][0-9]*) (?:potential |new )?(?:issue|bug|problem)")
});
static AFTER_BUT: Pattern = Pattern::new(|| {
    compile(
        r"\b(?:but|however|except)\b(.{0,80}?)\b(?:(p[0-2])|(?:critical|blocking|high[ -]severity) (?:issue|bug|finding|problem|defect))s?\b(.*)",
    )
});
static TALLY: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^\W*(?:(?:i |we )?found |there (?:is|are) )?(?:an?|one|two|three|four|five|several|[1-9][0-9]*) (?:new |remaining |open )?",
        r"(p[0-2]|critical|blocking)(?:[ -]level)? (?:[a-z-]+ )?(?:issue|bug|finding|problem|defect)s?\b(.*)"
    ))
});
static DISCOVERY: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^(.*?\b(?:found|identified|identifies|spotted|noticed|there is|there's|there are|my review|feedback|(?:my|review|left an?|inline) comments?|concerns?|however)\b.{0,100}?)",
        r"\b(?:critical|high[ -](?:severity|priority)|bugs?|vulnerabilit(?:y|ies)|race conditions?|leaks?|crash(?:es)?|regressions?|deadlock|data loss|logic error|incorrect(?:ly)?)\b(.*)"
    ))
});

/// `text` is the line in lower case, code included.
pub fn find(line: &Line, text: &str, profile: &Profile) -> Vec<Assertion> {
    let mut found = Vec::new();
    if REGRESSION.is_match(text) {
        found.push(Assertion::Regression);
    }
    if profile.prose && line.is_set_off() && TITLED_ISSUE.is_match(text) {
        found.push(Assertion::Consequence);
    }
    if profile.reviews {
        for sentence in line.prose().to_lowercase().trim().split(". ") {
            found.extend(count(sentence));
            found.extend(defect(sentence, profile.prose && !line.title));
        }
    }
    found
}

fn count(sentence: &str) -> Option<Assertion> {
    let count = COUNT.captures(sentence)?;
    if OVER.is_match(sentence) {
        return None;
    }
    Some(Assertion::Count(count[1].parse().unwrap_or(usize::MAX)))
}

fn defect(sentence: &str, free_prose: bool) -> Option<Assertion> {
    let stands = |before: &str, after: &str| !UNSAID.is_match(before) && !OVER.is_match(after);
    if let Some(found) = AFTER_BUT.captures(sentence).filter(|found| stands(&found[1], &found[3])) {
        return Some(Assertion::Defect(found.get(2).and_then(|level| level.as_str().parse().ok())));
    }
    if let Some(found) = TALLY.captures(sentence).filter(|found| stands("", &found[2])) {
        return Some(Assertion::Defect(found[1].parse().ok()));
    }
    let asserts = |pattern: &Pattern| {
        pattern
            .find(sentence)
            .is_some_and(|found| stands(&sentence[..found.start()], &sentence[found.end()..]))
    };
    if asserts(&DEMAND)
        || (free_prose && DISCOVERY.captures(sentence).is_some_and(|found| stands(&found[1], &found[2])))
    {
        return Some(Assertion::Defect(None));
    }
    asserts(&CONSEQUENCE).then_some(Assertion::Consequence)
}
