//! Whose move it is, and what for. The views put it into words.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Name, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub task: Task,
    pub side: Side,
    /// Empty where no member has the move.
    pub next: Vec<Name>,
    pub since: Time,
}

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
    Unknown,
    Ack,
    Reply,
    Review,
    Triage,
    Held,
    Parent,
    Running,
    Merging,
    Merge,
    Merged,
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
    ResolveConflict,
    FixChecks,
    AnswerFindings,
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
    WaitForChecks,
    WaitForBot,
    WaitForQuiet,
    Merging,
    Merge,
    Merged,
    FollowUp,
}

impl Task {
    pub fn waiting(self) -> Waiting {
        match self {
            Self::NameOwner | Self::NameReviewer | Self::CorrectName | Self::NameAnotherReviewer => {
                Waiting::Names
            }
            Self::BreakLoop | Self::AnswerCall => Waiting::Escalation,
            Self::FinishDraft => Waiting::Draft,
            Self::ResolveConflict => Waiting::Conflict,
            Self::FixChecks => Waiting::Checks,
            Self::AnswerFindings | Self::FollowUp => Waiting::Findings,
            Self::Unreadable | Self::NoPolicy => Waiting::Unknown,
            Self::AnswerQuestion | Self::WeighAnswer => Waiting::Reply,
            Self::Acknowledge => Waiting::Ack,
            Self::Review => Waiting::Review,
            Self::Triage => Waiting::Triage,
            Self::LiftHold | Self::ChaseBot => Waiting::Held,
            Self::WaitForParent => Waiting::Parent,
            Self::WaitForChecks | Self::WaitForBot | Self::WaitForQuiet => Waiting::Running,
            Self::Merging => Waiting::Merging,
            Self::Merge => Waiting::Merge,
            Self::Merged => Waiting::Merged,
        }
    }
}
