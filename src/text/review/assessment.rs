//! What the detector makes of a comment.

use crate::model::Severity;

/// Why a comment is a review finding, or is none. Each prints as the name of its rule.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    #[strum(message = "it opens a thread, and is not marked as minor")]
    OpensThread,
    #[strum(message = "the pull request's author edited it last, so what it said cannot be told")]
    EditedByTheAuthor,
    #[strum(message = "it has a severity label")]
    Labelled,
    #[strum(message = "it has its bot's mark for a defect")]
    BotMark,
    #[strum(message = "it has a section for findings with no inline comment")]
    OwnSection,
    #[strum(message = "it has a heading for defects, with something under it")]
    Heading,
    #[strum(message = "it counts more findings than it has inline comments")]
    Counted,
    #[strum(message = "its verdict is adverse")]
    AdverseVerdict,
    #[strum(message = "a heading asks for changes or attention")]
    VerdictInHeading,
    #[strum(message = "a line opens by asking for changes or attention")]
    VerdictInLead,
    #[strum(message = "a badge asks for changes or attention")]
    VerdictInBadge,
    #[strum(message = "a status field asks for changes or attention")]
    VerdictInField,
    #[strum(message = "it gives the change a low score")]
    LowScore,
    #[strum(message = "it names a medium or high risk, with a defect")]
    RiskWithDefect,
    #[strum(message = "the reason for its verdict states a defect")]
    MiddlingWithDefect,
    #[strum(message = "it asserts a defect in plain words")]
    PlainWords,
    #[strum(message = "it says that the point stands")]
    Upheld,

    #[strum(message = "it is only praise or thanks")]
    Praise,
    #[strum(message = "it is marked as a nit, optional or not blocking")]
    Minor,
    #[strum(message = "it withdraws the point or confirms the fix")]
    Withdrawn,
    #[strum(message = "it only counts or repeats its inline comments")]
    RepeatsInline,
    #[strum(message = "the reason for its verdict states no defect")]
    MiddlingWithoutDefect,
    #[strum(message = "it keeps earlier rounds in a fold, and asserts no defect outside it")]
    OnlyHistory,
    #[strum(message = "it asserts no defect")]
    NoDefect,
    #[strum(message = "it agrees, or confirms the fix")]
    Agrees,
    #[strum(message = "it raises a point in a reply")]
    RaisedInReply,
}

impl Reason {
    /// As `-v` says it.
    pub fn in_words(self) -> &'static str {
        strum::EnumMessage::get_message(&self).unwrap_or_default()
    }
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
        !matches!(
            self.reason,
            Praise
                | Minor
                | Withdrawn
                | RepeatsInline
                | MiddlingWithoutDefect
                | OnlyHistory
                | NoDefect
                | Agrees
        )
    }
}

/// One sign in a top-level comment or review body that something is wrong.
pub struct Claim {
    pub line: usize,
    pub severity: Option<Severity>,
    pub reason: Reason,
    pub weight: Weight,
}

/// Whether a review's inline comments can account for a claim.
#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    /// No: it is a verdict, or stands in a place for findings that have no inline comment.
    Own,
    /// If one of them says the same.
    Labelled,
    /// If there are this many, nits included.
    Count(usize),
    /// If there is any.
    Summary,
    /// If there is any, or if the comment approves.
    Aside,
}
