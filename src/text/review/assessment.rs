//! What the detector makes of a comment.

use crate::model::Severity;

/// Why a comment is a review finding, or is none. Each prints as `-v` says it.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Reason {
    #[strum(to_string = "it opens a thread, and is not marked as minor")]
    OpensThread,
    #[strum(to_string = "the pull request's author edited it last, so what it said cannot be told")]
    EditedByTheAuthor,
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
    #[strum(to_string = "it agrees, or confirms the fix")]
    Agrees,
    #[strum(to_string = "it raises a point in a reply")]
    RaisedInReply,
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
        !matches!(self.reason, Praise | Minor | Withdrawn | RepeatsInline | NoDefect | Agrees)
    }
}
