//! From a decision to the writes that bring a pull request in line with it.

use super::decision::{Action, Decision, Reason};
use super::run::Run;
use crate::model::{EventKind, MergeMethod, PullRequest, State};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Disarm,
    /// Arm or merge it, as [`merge_plan`] says.
    ArmOrMerge,
    Comment,
}

/// How a clear pull request gets merged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MergePlan {
    Arm(MergeMethod),
    Merge(MergeMethod),
    /// It could merge now, so it cannot be armed, and merging was not asked for.
    Ready,
    /// The repository has no auto-merge, so a later pass merges it when GitHub allows.
    Later,
    /// The cause and the remedy.
    Impossible(&'static str),
}

/// The steps, most urgent first. `pull` is `None` if it could not be read, and `done` is what this run has done to it.
pub fn plan(decision: &Decision, pull: Option<&PullRequest>, done: &[Action], run: &Run) -> Vec<Step> {
    if let Some(pull) = pull.filter(|pull| run.options.lacks_label(pull)) {
        return if is_left_alone(pull, run) { Vec::new() } else { vec![Step::Disarm] };
    }
    let mut steps = Vec::new();
    // A pass goes by what it has read, or each pull request that waits would cost it another request.
    let is_known_unarmed = run.options.label.is_some()
        && !run.state.armed
        && decision.reason() != Reason::Error
        && !decision.was_armed;
    if !decision.is_clear() && !is_known_unarmed {
        steps.push(Step::Disarm);
    }
    if merge_plan(decision, pull, run).is_some() {
        steps.push(Step::ArmOrMerge);
    }
    let has_comment = pull.and_then(PullRequest::gate_comment).is_some();
    let needs_comment = match decision.reason() {
        Reason::Findings => true,
        Reason::QuietAndClean => has_comment,
        _ if run.options.label.is_none() => false,
        Reason::Error | Reason::NotReady => false,
        Reason::Disabled => has_comment,
        Reason::NotQuiet | Reason::ReviewRunning => has_comment || done.contains(&Action::Disarmed),
        _ => true,
    };
    if needs_comment {
        steps.push(Step::Comment);
    }
    steps
}

/// One without the label is, unless the token's own login armed it before the label was taken off.
pub fn is_left_alone(pull: &PullRequest, run: &Run) -> bool {
    if !run.options.lacks_label(pull) || run.state.armed {
        return false;
    }
    if !pull.is_armed_by(run.state.viewer.as_ref()) {
        return true;
    }
    let Some(conversation) = &pull.details.conversation else { return false };
    let removal = conversation
        .last_event(|kind| matches!(kind, EventKind::Unlabelled { label } if run.options.is_label(label)));
    let armed_at = pull.status.as_ref().and_then(|status| status.armed_at);
    removal.is_none_or(|removal| armed_at > Some(removal.at))
}

/// `None` if it is not to be let in, or has been.
pub fn merge_plan(decision: &Decision, pull: Option<&PullRequest>, run: &Run) -> Option<MergePlan> {
    let acting = run.options.acting.filter(|acting| acting.may_arm && decision.is_clear())?;
    // A disabled gate is clear without asking these.
    let pull = pull.filter(|pull| pull.state == State::Open && run.is_open(pull) && !run.has_moved(pull))?;
    let is_queued = pull.status.as_ref().is_some_and(|status| status.queued);
    if is_queued || (pull.armed && run.options.label.is_some()) {
        return None;
    }
    let mergeability = pull.mergeability()?;
    let Some(method) = acting.method.or(mergeability.method) else {
        return Some(MergePlan::Impossible(
            "the repository allows no merge method; enable one in its settings",
        ));
    };
    Some(if mergeability.has_queue {
        MergePlan::Arm(method)
    } else if run.could_merge_now(pull) {
        if acting.merge_if_ready { MergePlan::Merge(method) } else { MergePlan::Ready }
    } else if mergeability.auto_merge_allowed {
        MergePlan::Arm(method)
    } else if acting.merge_if_ready && run.options.label.is_some() {
        MergePlan::Later
    } else {
        MergePlan::Impossible(
            "auto-merge is not allowed for this repository; allow it in its settings, or run with --label and --merge-if-ready from cron",
        )
    })
}
