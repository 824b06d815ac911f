//! Which facts judging a pull request calls for, given those that have been read so far.

use super::{all, review_loop};
use crate::analysis::blockers::{self, Caller};
use crate::analysis::{Context, late};
use crate::model::{EventKind, Fact, Needs, Overall, PullRequest, RuleId, State, Waiting};
use crate::policy::Policy;

/// Everything to read for a sweep.
pub fn to_judge(policy: &Policy, pull: &PullRequest) -> Needs {
    if pull.state != State::Open {
        return to_audit(&Context::audit(pull, policy, pull.details.read_at));
    }
    let context = Context::new(pull, policy, None, pull.details.read_at);
    let mut needs = before_judging(&context);
    if context.conversation.is_some() {
        let waiting = all::run(&context, false).1.task.waiting();
        // Until these are read, a red pull request could pass for a ready one and have its blockers read for nothing.
        let is_judged = pull.lacks(&needs).is_empty();
        needs.extend(once_judged(&context, waiting));
        if is_judged {
            needs.extend(for_blockers(&context, waiting));
        }
    }
    needs.extend(for_owner_labels(&context));
    needs.insert(Fact::Conflict);
    needs
}

fn to_audit(context: &Context<'_>) -> Needs {
    let mut needs = &context.policy.needs() | &to_judge_findings(context);
    // Who had standing after the merge decides which late comments are findings.
    needs.extend(late::afterwards(context).iter().flat_map(to_judge_findings));
    needs
}

/// The facts without which a result is incomplete. What an earlier release never read is unknown, which is no problem.
pub fn for_a_whole_answer(context: &Context<'_>, waiting: Waiting) -> Needs {
    let pull = context.pull;
    if pull.state != State::Open {
        return context.policy.needs();
    }
    let mut needs = &before_judging(context) | &once_judged(context, waiting);
    needs.extend(for_blockers(context, waiting));
    needs.extend(for_owner_labels(context));
    needs
}

fn before_judging(context: &Context<'_>) -> Needs {
    let mut needs = &context.policy.needs() | &to_judge_findings(context);
    needs.insert(Fact::Parent);
    if context.fix.is_some() && !context.policy.disabled.contains(&RuleId::Duplicate) {
        needs.insert(Fact::OpenFixes);
    }
    // A success can be trusted, but a failure may be a run that was since replaced.
    let overall = context.pull.status.checks.overall.known();
    if matches!(overall, Some(Overall::Pending | Overall::Failure)) {
        needs.insert(Fact::CheckList);
    }
    needs
}

fn for_owner_labels(context: &Context<'_>) -> Option<Fact> {
    (context.policy.may_have_owner_label && !context.pull.draft).then_some(Fact::Labels)
}

fn for_blockers(context: &Context<'_>, waiting: Waiting) -> Needs {
    if waiting.is_otherwise_ready() { blockers::find(context, Caller::Sweep).needs } else { Needs::new() }
}

fn once_judged(context: &Context<'_>, waiting: Waiting) -> Needs {
    let mut needs = Needs::new();
    if waiting.is_otherwise_ready() || matches!(waiting, Waiting::Held | Waiting::Parent) {
        if context.policy.may_have_hold_label {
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

/// What decides whose word counts, and so which review findings stand.
pub fn to_judge_findings(context: &Context<'_>) -> Needs {
    let (pull, policy) = (context.pull, context.policy);
    let Some(conversation) = context.conversation else { return Needs::new() };
    let mut needs = context.review_findings.needs.clone();

    // Being asked to review gives a person standing, reopens their verdict, and says that a bot is at work.
    let person_spoke = context.comments.iter().any(|parsed| {
        let Some(author) = &parsed.comment.author else { return false };
        let is_past = parsed.comment.at <= conversation.authored_at()
            && !parsed.is_verdict()
            && !conversation.anchors.is_on_current_work(parsed.comment);
        let is_other_person = !policy.is_bot(author) && !pull.is_by(Some(&author.login));
        is_other_person && !(is_past && context.people.has_standing(&author.login))
    });
    let was_requested =
        conversation.last_event(|kind| matches!(kind, EventKind::ReviewRequested { .. })).is_some();
    if person_spoke || was_requested {
        needs.insert(Fact::Requests);
    }

    let has_findings = context.unaddressed().next().is_some();
    for parsed in &context.comments {
        let could_matter = (has_findings && !parsed.acknowledges.is_empty()) || !parsed.waives.is_empty();
        if could_matter && context.people.ack_needs_permission(parsed) {
            needs.extend(parsed.comment.login().cloned().map(Fact::Permission));
        }
    }
    needs
}
