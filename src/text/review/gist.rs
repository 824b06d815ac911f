//! The excerpt of a finding: the first line that says what is wrong, and not only how badly or where.

use unicode_segmentation::UnicodeSegmentation;

use super::phrases::is_among;
use super::profile::Profile;
use crate::text::markdown::{Document, Line};
use crate::text::{Pattern, compile, inert};

const LONGEST: usize = 200;
const LOOK_AHEAD: usize = 400;

/// The words that categories, scores, counts and headings are made of.
const LABEL_WORDS: &str = "a an the and or of for to in on at this one two three new open found identified detected \
    critical major minor high medium low moderate blocking warning error important potential possible security logic correctness \
    reliability performance maintainability functional stability data integrity quality refactor quick win heavy lift \
    issue issues bug bugs problem problems finding findings concern concerns suggestion suggestions comment comments violation violations \
    rule requirement gaps severity priority risk level confidence score impact importance category merge effort \
    action actions required recommended changes requested needed needs attention focus areas key review code pr summary overview details \
    description decision click expand posted inline outside diff range additional previously missed suppressed due line lines link file files \
    location status recommendation verdict count other observations not resolved address before work fixes closer look \
    위치 位置 場所";

static LEADING_LABEL: Pattern =
    Pattern::new(|| compile(r"(?i)^[\W_]*p[0-3]( badge)?\b[\s\]):：—–-]*|^[0-9]+(-[0-9]+)?: "));
/// Paths, addresses, emoji codes, severities and numbers.
static NO_WORDS: Pattern =
    Pattern::new(|| compile(r"[!-~]*(/[!-~]|[a-z0-9_]\.[a-z]{1,6}\b)[!-~]*|:[a-z_]+:|\bp[0-3]\b|[0-9]+"));
static FIELD: Pattern = Pattern::new(|| compile(r"^\W*(written-by|verdict|tip sha)(:|$)"));
/// A row of tags, such as "Potential issue | Major".
static TAGS: Pattern = Pattern::new(|| compile(r"^[^|·]{1,40}( [|·] [^|·]{1,30})+$"));

/// What a comment says, for a message about it. One that is all code, as a suggested change is, gives its code.
pub fn summary(document: &Document, profile: &Profile) -> String {
    let summary = from_line(document, 0, profile);
    match document.lines.iter().find(|line| line.fenced) {
        Some(code) if summary.is_empty() => inert::excerpt(&code.text(), LONGEST),
        _ => summary,
    }
}

/// The first statement at or after line `start`. With none, the first line that has any words.
pub(super) fn from_line(document: &Document, start: usize, profile: &Profile) -> String {
    let is_in_a_log = |line: &Line| {
        line.folded && document.titles_over(line).any(|title| profile.is_log(&title.text().to_lowercase()))
    };
    let spoken = document.lines.iter().skip(start).filter(|line| line.is_live()).take(LOOK_AHEAD);
    let mut fallback = None;
    for line in spoken.filter(|line| !is_in_a_log(line)) {
        let shown = line.spans.iter().filter(|span| !span.style.image && !span.style.struck);
        let shown: String = shown.map(|span| span.text.as_str()).collect();
        let text = inert::excerpt(&LEADING_LABEL.replace(&shown, ""), LONGEST);
        let lower = text.to_lowercase();
        if !text.contains(char::is_alphanumeric)
            || FIELD.is_match(&lower)
            || (line.is_set_off() && TAGS.is_match(&lower))
        {
            continue;
        }
        if is_a_statement(&lower) {
            return text;
        }
        fallback.get_or_insert(text);
    }
    fallback.unwrap_or_default()
}

/// Whether it has two words that are no labels. A script without spaces counts each character as a word.
fn is_a_statement(lower: &str) -> bool {
    let words = NO_WORDS.replace_all(lower, " ");
    words.unicode_words().filter(|word| !is_among(LABEL_WORDS, word)).nth(1).is_some()
}
