//! Whose move it is, and what for. The views put it into words.

use super::{Name, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub task: Task,
    /// Empty when that could not be told.
    pub next: Vec<Name>,
    pub since: Time,
}

/// What must happen next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    NameOwner,
    NameReviewer,
    CorrectName,
    NameAnotherReviewer,
    AnswerFindings,
    FinishDraft,
    Unreadable,
    NoPolicy,
    Review,
    ActOnFailure,
    Merge,
    Merging,
    Merged,
    FollowUp,
}
