//! Whether a review comment asserts a defect.
//!
//! Formats drift, so the decision rests on structure: a severity label in label position, outside
//! quotations, code, ticked boxes and struck text. What is peculiar to one bot is a row in [`bots`].
//! An unclear inline comment or reply is a finding. An unclear top-level comment is not.

mod bots;
mod inline;
mod labels;
mod prose;
mod top_level;

use std::collections::HashSet;

pub use inline::{first_comment, is_marked_addressed, reply};
pub use top_level::top_level;

use super::markdown::{Document, Line, Quote};
use super::{Pattern, compile, inert};
use crate::model::Severity;

#[derive(Clone, Debug, PartialEq)]
pub struct Defect {
    pub severity: Option<Severity>,
    /// The line that best says what is wrong.
    pub gist: String,
}

/// Whether the line is its author speaking now, and not recalling or showing something.
fn is_live(line: &Line) -> bool {
    !line.fenced && !line.ticked && line.quote != Quote::Quotation
}

/// The first of `lines` that says more than its labels do, without those in front.
fn gist<'a>(lines: impl IntoIterator<Item = &'a Line>) -> String {
    const LOOK_AHEAD: usize = 8;
    static LABEL: Pattern = Pattern::new(|| compile(r"(?i)^[^a-z0-9]*p[0-3]( badge)?\b[\s\]):—–-]*"));
    static TAGS: Pattern = Pattern::new(|| {
        compile(r"(?i) [|·] .{0,30}$|^[^a-z]*(written-by|verdict):|^[a-z]+ severity$|^https?://[!-~]+$")
    });
    let texts = lines.into_iter().filter(|line| is_live(line)).take(LOOK_AHEAD).map(|line| {
        let shown = line.spans.iter().filter(|span| !span.style.image && !span.style.struck);
        inert::excerpt(&LABEL.replace(&shown.map(|span| span.text.as_str()).collect::<String>(), ""), 200)
    });
    let texts: Vec<String> = texts.filter(|text| !text.is_empty()).collect();
    let telling = |text: &&String| !TAGS.is_match(text) || (text.starts_with('|') && text.len() > 30);
    texts.iter().find(telling).cloned().unwrap_or_default()
}

/// What a comment says, for a message about it.
pub fn summary(document: &Document) -> String {
    gist(&document.lines)
}

fn words(text: &str) -> HashSet<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2).map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests;
