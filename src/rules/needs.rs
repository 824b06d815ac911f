//! Which facts judging a pull request calls for, given those that have been read so far.

use super::review_loop;
use crate::analysis::{Context, whose_move};
use crate::model::{EventKind, Fact, Needs, Overall, PullRequest, State, Waiting};
use crate::policy::Policy;

/// Everything to read for a sweep.
pub fn to_judge(policy: &Policy, pull: &PullRequest) -> Needs {
    if pull.state != State::Open {
        return &policy.needs() | &to_judge_review(policy, pull);
    }
    let mut needs = without_judging(policy, pull);
    if pull.details.conversation.is_some() {
        let context = Context::new(pull, policy, None, pull.details.read_at);
        needs.extend(once_judged(&context, whose_move(&context, &[]).task.waiting()));
    }
    needs.insert(Fact::Conflict);
    needs
}

/// What an answer is not whole without. What an early release never read is unknown, which is no problem.
pub fn for_a_whole_answer(context: &Context<'_>, waiting: Waiting) -> Needs {
    if context.pull.status.is_none() || context.pull.state != State::Open {
        return context.policy.needs();
    }
    &without_judging(context.policy, context.pull) | &once_judged(context, waiting)
}

fn without_judging(policy: &Policy, pull: &PullRequest) -> Needs {
    let mut needs = &policy.needs() | &to_judge_review(policy, pull);
    needs.insert(Fact::Parent);
    // A success can be trusted, but a failure may be a run that was since replaced.
    if pull
        .status
        .as_ref()
        .is_some_and(|status| matches!(status.checks.overall, Overall::Pending | Overall::Failure))
    {
        needs.insert(Fact::CheckList);
    }
    needs
}

fn once_judged(context: &Context<'_>, waiting: Waiting) -> Needs {
    let mut needs = Needs::new();
    if matches!(
        waiting,
        Waiting::Held | Waiting::Parent | Waiting::Running | Waiting::Merging | Waiting::Merge
    ) {
        if !context.policy.hold_labels.is_empty() {
            needs.insert(Fact::Labels);
        }
        if !context.policy.awaited_bots.is_empty() {
            needs.extend([Fact::CheckList, Fact::Reactions]);
        }
    }
    if context.policy.max_review_rounds.is_some_and(|most| review_loop::failures(context).len() >= most) {
        needs.insert(Fact::Commits);
    }
    needs
}

/// Whether someone was asked to review decides their standing, whether they are awaited, and whether a bot is at work.
pub fn to_judge_review(policy: &Policy, pull: &PullRequest) -> Needs {
    let Some(conversation) = &pull.details.conversation else { return Needs::new() };
    let top_level = conversation.comments.iter().map(|top| &top.comment);
    let mut authors = top_level
        .chain(conversation.reviews.iter().map(|review| &review.comment))
        .flat_map(|comment| &comment.author);
    let person_spoke = authors.any(|author| !policy.is_bot(author) && !pull.is_by(Some(&author.login)));
    let was_requested =
        conversation.last_event(|kind| matches!(kind, EventKind::ReviewRequested { .. })).is_some();
    (person_spoke || was_requested).then_some(Fact::Requests).into_iter().collect()
}
