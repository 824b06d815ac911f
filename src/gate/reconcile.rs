//! From a decision to the writes that bring a pull request in line with it.

use super::decision::{Action, Decision, Reason};
use super::options::Options;
use crate::model::{EventKind, MergeMethod, PullRequest, State};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Disarm,
    /// Arm or merge it, as [`way_in`] says.
    LetIn,
    Comment,
}

/// How a clear pull request gets merged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Arm(MergeMethod),
    Merge(MergeMethod),
    /// It could merge now, so it cannot be armed, and merging was not asked for.
    Ready,
    /// The repository has no auto-merge, so a later pass merges it when GitHub allows.
    Later,
    /// The cause and the remedy.
    None(&'static str),
}

/// The steps, most urgent first. `pull` is `None` if it could not be read, and `done` is what this run has done to it.
pub fn reconcile(
    decision: &Decision,
    pull: Option<&PullRequest>,
    done: &[Action],
    options: &Options,
) -> Vec<Step> {
    if let Some(pull) = pull.filter(|pull| options.lacks_label(pull)) {
        return if is_left_alone(pull, options) { Vec::new() } else { vec![Step::Disarm] };
    }
    let mut steps = Vec::new();
    // A pass goes by what it has read, or each pull request that waits would cost it another request.
    let is_known_unarmed = options.label.is_some()
        && !options.armed
        && decision.reason() != Reason::Error
        && !decision.was_armed;
    if !decision.is_clear() && !is_known_unarmed {
        steps.push(Step::Disarm);
    }
    if way_in(decision, pull, options).is_some() {
        steps.push(Step::LetIn);
    }
    let has_comment = pull.and_then(PullRequest::gate_comment).is_some();
    let needs_comment = match decision.reason() {
        Reason::Findings => true,
        Reason::QuietAndClean => has_comment,
        _ if options.label.is_none() => false,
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
pub fn is_left_alone(pull: &PullRequest, options: &Options) -> bool {
    if !options.lacks_label(pull) || options.armed {
        return false;
    }
    if !pull.is_armed_by(options.viewer.as_ref()) {
        return true;
    }
    let Some(conversation) = &pull.details.conversation else { return false };
    let removal = conversation
        .last_event(|kind| matches!(kind, EventKind::Unlabelled { label } if options.is_label(label)));
    let armed_at = pull.status.as_ref().and_then(|status| status.armed_at);
    removal.is_none_or(|removal| armed_at > Some(removal.at))
}

/// `None` if it is not to be let in, or has been.
pub fn way_in(decision: &Decision, pull: Option<&PullRequest>, options: &Options) -> Option<Way> {
    let acting = options.acting.filter(|acting| acting.may_arm && decision.is_clear())?;
    // A disabled gate is clear without asking these.
    let pull =
        pull.filter(|pull| pull.state == State::Open && options.is_open(pull) && !options.has_moved(pull))?;
    let is_queued = pull.status.as_ref().is_some_and(|status| status.queued);
    if is_queued || (pull.armed && options.label.is_some()) {
        return None;
    }
    let mergeability = pull.mergeability()?;
    let Some(method) = acting.method.or(mergeability.method) else {
        return Some(Way::None("the repository allows no merge method; enable one in its settings"));
    };
    Some(if mergeability.has_queue {
        Way::Arm(method)
    } else if options.could_merge_now(pull) {
        if acting.merge_if_ready { Way::Merge(method) } else { Way::Ready }
    } else if mergeability.auto_merge_allowed {
        Way::Arm(method)
    } else if acting.merge_if_ready && options.label.is_some() {
        Way::Later
    } else {
        Way::None(
            "auto-merge is not allowed for this repository; allow it in its settings, or run with --label and --merge-if-ready from cron",
        )
    })
}
