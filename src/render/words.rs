//! The words for whose move it is.

use crate::model::Task;

pub fn why(task: Task) -> &'static str {
    match task {
        Task::NameOwner => "name an owner",
        Task::NameReviewer => "name a reviewer",
        Task::CorrectName => "correct a name",
        Task::NameAnotherReviewer => "name another reviewer",
        Task::AnswerFindings => "answer the review",
        Task::FinishDraft => "finish the draft",
        Task::Unreadable => "could not be read",
        Task::NoPolicy => "no usable policy",
        Task::Review => "give a verdict",
        Task::ActOnFailure => "act on the failure",
        Task::Merge => "merge it",
        Task::Merging => "see it merge",
        Task::Merged => "merged",
        Task::FollowUp => "follow up",
    }
}
