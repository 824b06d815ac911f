//! Which facts judging a pull request calls for, given those that have been read so far.

use crate::model::{Fact, Needs, PullRequest};
use crate::policy::Policy;

pub fn to_judge(policy: &Policy, pull: &PullRequest) -> Needs {
    &policy.needs() | &to_judge_review(policy, pull)
}

/// Whether a person was asked to review decides their standing, and whether they are awaited.
pub fn to_judge_review(policy: &Policy, pull: &PullRequest) -> Needs {
    let Some(conversation) = &pull.details.conversation else { return Needs::new() };
    let top_level = conversation.comments.iter().map(|top| &top.comment);
    let mut authors = top_level
        .chain(conversation.reviews.iter().map(|review| &review.comment))
        .flat_map(|comment| &comment.author);
    let person_spoke = authors.any(|author| !policy.is_bot(author) && !pull.is_by(Some(&author.login)));
    person_spoke.then_some(Fact::Requests).into_iter().collect()
}
