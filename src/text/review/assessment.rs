//! What the detector makes of a comment.

use crate::model::Severity;
use crate::text::markdown::{Document, Line};
use crate::text::{Pattern, compile, inert};

/// Why a comment is a review finding, or is none. Each prints as `-v` says it.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Reason {
    #[strum(to_string = "it opens a thread, and is not marked as minor")]
    OpensThread,
    #[strum(to_string = "it has a severity label")]
    Labelled,
    #[strum(to_string = "it has its bot's mark for a defect")]
    BotMark,
    #[strum(to_string = "it has a section for findings with no inline comment")]
    OwnSection,
    #[strum(to_string = "it has a heading for defects, with something under it")]
    Heading,
    #[strum(to_string = "it counts more findings than it has inline comments")]
    Counted,
    #[strum(to_string = "its verdict is adverse")]
    AdverseVerdict,
    #[strum(to_string = "it asserts a defect in plain words")]
    PlainWords,
    #[strum(to_string = "it says that the point stands")]
    Upheld,

    #[strum(to_string = "it is only praise or thanks")]
    Praise,
    #[strum(to_string = "it is marked as a nit, optional or not blocking")]
    Minor,
    #[strum(to_string = "it withdraws the point or confirms the fix")]
    Withdrawn,
    #[strum(to_string = "it only counts or repeats its inline comments")]
    RepeatsInline,
    #[strum(to_string = "it asserts no defect")]
    NoDefect,
    #[strum(to_string = "it is a reply by a person or by the author's login")]
    PersonsReply,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    pub reason: Reason,
    pub severity: Option<Severity>,
    /// The line that best says what is wrong.
    pub gist: String,
    /// Whether its bot has since added that a commit dealt with it.
    pub marked_addressed: bool,
}

impl Assessment {
    pub fn finding(reason: Reason, severity: Option<Severity>, gist: String) -> Self {
        Self { reason, severity, gist, marked_addressed: false }
    }

    pub fn none(reason: Reason) -> Self {
        Self::finding(reason, None, String::new())
    }

    pub fn is_finding(&self) -> bool {
        use Reason::*;
        !matches!(self.reason, Praise | Minor | Withdrawn | RepeatsInline | NoDefect | PersonsReply)
    }
}

/// What a comment says, for a message about it. One that is all code, as a suggested change is, gives its code.
pub fn summary(document: &Document) -> String {
    let said = gist(&document.lines);
    match document.lines.iter().find(|line| line.fenced) {
        Some(code) if said.is_empty() => inert::excerpt(&code.text(), LONGEST_GIST),
        _ => said,
    }
}

const LONGEST_GIST: usize = 200;
static LEADING_LABEL: Pattern = Pattern::new(|| compile(r"(?i)^[\W_]*p[0-3]( badge)?\b[\s\]):：—–-]*"));
static ONLY_TAGS: Pattern = Pattern::new(|| {
    compile(r"(?i) [|·] .{0,30}$|^\W*(written-by|verdict|tip sha)(:|$)|^[a-z]+ severity$|^https?://[!-~]+$")
});

/// The first of `lines` that says more than its labels do, without those in front.
pub(super) fn gist<'a>(lines: impl IntoIterator<Item = &'a Line>) -> String {
    const LOOK_AHEAD: usize = 8;
    for line in lines.into_iter().filter(|line| line.is_live()).take(LOOK_AHEAD) {
        let shown = line.spans.iter().filter(|span| !span.style.image && !span.style.struck);
        let shown: String = shown.map(|span| span.text.as_str()).collect();
        let text = inert::excerpt(&LEADING_LABEL.replace(&shown, ""), LONGEST_GIST);
        let is_table_row = text.starts_with('|') && text.len() > 30;
        if text.contains(char::is_alphanumeric) && (is_table_row || !ONLY_TAGS.is_match(&text)) {
            return text;
        }
    }
    String::new()
}
