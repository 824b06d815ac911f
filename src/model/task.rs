//! What a pull request waits for, and from which side. The views put it into words.

use schemars::JsonSchema;
use serde::Serialize;

/// Who must act.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Owner,
    Reviewer,
    Maintainer,
    None,
}

/// What a pull request waits for. More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema, strum::Display, strum::EnumIter)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Waiting {
    Names,
    Escalation,
    Draft,
    Conflict,
    Checks,
    Findings,
    Labelled,
    Unknown,
    Ack,
    Reply,
    Review,
    Triage,
    Held,
    Parent,
    Blocked,
    Running,
    Merging,
    Merge,
    Merged,
    FollowUp,
}

/// What must happen next, in more detail than [`Waiting`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    NameOwner,
    NameReviewer,
    CorrectName,
    NameAnotherReviewer,
    BreakLoop,
    AnswerCall,
    FinishDraft,
    ChangeTitle,
    ResolveConflict,
    FixChecks,
    AnswerFindings,
    AnswerLabel,
    Unreadable,
    NoPolicy,
    AnswerQuestion,
    Acknowledge,
    WeighAnswer,
    Review,
    Triage,
    LiftHold,
    ChaseBot,
    WaitForParent,
    Unblock(BlockerKind),
    WaitForDependency,
    WeighRemark,
    WaitForBase,
    /// The base is red, and this pull request's own run of that check may yet pass.
    WaitForRepairChecks,
    /// The gate will clear this blocker by merging the base in.
    WaitForUpdate(BlockerKind),
    WaitForTurn,
    WaitForMergeability,
    WaitForChecks,
    WaitForBot,
    WaitForQuiet,
    Merging,
    Merge,
    Merged,
    /// An audit has found that it merged over a finding, or had one later.
    MergedWithFindings,
    /// It has merged, and has a finding that its owners must still answer.
    FollowUp,
    /// It has merged, and its base has been red since.
    MendBase,
}

/// In the order in which blockers are listed. More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum BlockerKind {
    Base,
    Depends,
    Changed,
    Remark,
    Paths,
    Duplicate,
    Workflows,
    Queue,
    RedBase,
    Check,
    Threads,
    Approvals,
    Behind,
    Stale,
    Stuck,
}

impl BlockerKind {
    /// Whether two blockers of this kind differ if their addresses do, as two remarks do.
    pub fn is_about_its_address(self) -> bool {
        !matches!(self, Self::Threads | Self::Approvals | Self::RedBase)
    }
}

impl Waiting {
    /// The same in a person's words, as in "it has merge conflicts".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Names => "needs an owner and a reviewer",
            Self::Escalation => "needs a decision",
            Self::Draft => "is a draft",
            Self::Conflict => "has merge conflicts",
            Self::Checks => "has failing checks",
            Self::Findings => "has unanswered review findings",
            Self::Labelled => "is labelled as waiting for its author",
            Self::Unknown => "could not be read",
            Self::Ack => "has a disputed finding",
            Self::Reply => "needs a reply",
            Self::Review => "needs a review",
            Self::Triage => "needs a reviewer",
            Self::Held => "is on hold",
            Self::Parent => "is stacked on an open pull request",
            Self::Blocked => "is blocked",
            Self::Running => "waits for checks, a bot or the quiet period",
            Self::Merging => "is set to merge",
            Self::Merge => "is ready to merge",
            Self::Merged => "has merged",
            Self::FollowUp => "has merged, and needs a follow-up",
        }
    }
}

impl Task {
    /// Whether it is to read the change and give a verdict.
    pub fn is_review(self) -> bool {
        matches!(self, Self::Review | Self::Unblock(BlockerKind::Changed | BlockerKind::Approvals))
    }

    /// Whether it is to make a red base green.
    pub fn is_repair(self) -> bool {
        matches!(self, Self::MendBase | Self::Unblock(BlockerKind::RedBase))
    }

    pub fn blocker(self) -> Option<BlockerKind> {
        match self {
            Self::Unblock(kind) | Self::WaitForUpdate(kind) => Some(kind),
            Self::WaitForBase | Self::WaitForRepairChecks => Some(BlockerKind::RedBase),
            Self::WaitForDependency => Some(BlockerKind::Depends),
            Self::WeighRemark => Some(BlockerKind::Remark),
            _ => None,
        }
    }

    pub fn waiting(self) -> Waiting {
        match self {
            Self::NameOwner | Self::NameReviewer | Self::CorrectName | Self::NameAnotherReviewer => {
                Waiting::Names
            }
            Self::BreakLoop | Self::AnswerCall => Waiting::Escalation,
            Self::FinishDraft | Self::ChangeTitle => Waiting::Draft,
            Self::ResolveConflict => Waiting::Conflict,
            Self::FixChecks => Waiting::Checks,
            Self::AnswerFindings | Self::MergedWithFindings => Waiting::Findings,
            Self::Unreadable | Self::NoPolicy => Waiting::Unknown,
            Self::AnswerQuestion | Self::WeighAnswer => Waiting::Reply,
            Self::Acknowledge => Waiting::Ack,
            Self::Review => Waiting::Review,
            Self::Triage => Waiting::Triage,
            Self::LiftHold | Self::ChaseBot => Waiting::Held,
            Self::WaitForParent => Waiting::Parent,
            Self::AnswerLabel => Waiting::Labelled,
            Self::Unblock(_)
            | Self::WaitForDependency
            | Self::WeighRemark
            | Self::WaitForBase
            | Self::WaitForRepairChecks
            | Self::WaitForUpdate(_) => Waiting::Blocked,
            Self::WaitForMergeability
            | Self::WaitForChecks
            | Self::WaitForBot
            | Self::WaitForQuiet
            | Self::WaitForTurn => Waiting::Running,
            Self::Merging => Waiting::Merging,
            Self::Merge => Waiting::Merge,
            Self::Merged => Waiting::Merged,
            Self::FollowUp | Self::MendBase => Waiting::FollowUp,
        }
    }
}
