//! From a decision to the writes that bring a pull request in line with it.

use chrono::TimeDelta;

use super::decision::{Action, Decision};
use super::lineup::Place;
use super::run::Run;
use crate::model::{EventKind, MergeMethod, Obstacle, PullRequest, Reason, State};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Disarm,
    /// Arm, merge or update it, as [`merge_plan`] says.
    ArmOrMerge,
    Comment,
    DeleteSpareComments,
}

/// How a pull request gets merged, or gets nearer to that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MergePlan {
    Arm(MergeMethod),
    /// The base has a merge queue, and the repository has no auto-merge to put it there.
    Enqueue,
    Merge(MergeMethod),
    /// The base is merged into its branch, so that a later pass can merge it on fresh checks.
    Update,
    /// It could merge now, so it cannot be armed, and merging was not asked for.
    Ready,
    /// The repository has no auto-merge, so a later pass merges it when GitHub allows.
    Later,
    /// The cause and the remedy.
    Impossible(&'static str),
}

impl MergePlan {
    /// What carrying it out is reported as.
    pub fn action(self) -> Option<Action> {
        match self {
            Self::Arm(_) | Self::Enqueue => Some(Action::Armed),
            Self::Merge(_) => Some(Action::Merged),
            Self::Update => Some(Action::Updated),
            Self::Ready => Some(Action::Ready),
            Self::Later | Self::Impossible(_) => None,
        }
    }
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
    if !decision.is_clear() && decision.reason() != Reason::Turn && !is_known_unarmed {
        steps.push(Step::Disarm);
    }
    if merge_plan(decision, pull, run).is_some() {
        steps.push(Step::ArmOrMerge);
    }
    if needs_comment(decision, pull, done, run) {
        steps.push(Step::Comment);
    }
    if pull.is_some_and(|pull| pull.gate_comments().count() > 1) {
        steps.push(Step::DeleteSpareComments);
    }
    steps
}

fn needs_comment(decision: &Decision, pull: Option<&PullRequest>, done: &[Action], run: &Run) -> bool {
    let has_comment = pull.is_some_and(|pull| pull.gate_comments().next().is_some());
    let is_by_label = run.options.label.is_some();
    let needs_someone =
        |obstacle: &Obstacle| !obstacle.clears_by_itself() && !obstacle.is_left_to_an_update();
    let is_explained = is_by_label && (has_comment || done.contains(&Action::Disarmed));
    match (decision.reason(), decision.obstacle()) {
        (Reason::Error, _) => is_by_label && decision.refusal.is_some(),
        _ if decision.refused_update.is_some() => true,
        (Reason::QuietAndClean, _) => {
            let is_meant_to_merge = is_by_label && (!run.options.no_arm || decision.was_armed);
            has_comment
                || (is_meant_to_merge
                    && decision.left_to_github.iter().any(needs_someone)
                    && !done.contains(&Action::Merged))
        }
        (_, Some(obstacle)) if obstacle.clears_by_itself() => is_explained,
        (_, Some(obstacle)) if obstacle.is_left_to_an_update() && is_by_label => {
            is_explained || decision.holding.iter().chain(&decision.left_to_github).any(needs_someone)
        }
        (_, obstacle) => obstacle.is_some(),
    }
}

/// The gate ignores an unlabelled pull request, unless it armed that pull request itself while the label was on.
pub fn is_left_alone(pull: &PullRequest, run: &Run) -> bool {
    if !run.options.lacks_label(pull) || run.state.armed {
        return false;
    }
    if !pull.is_armed_by(run.state.viewer.as_ref()) {
        return true;
    }
    let Some(conversation) = pull.details.conversation.known() else { return false };
    let removal = conversation
        .last_event(|kind| matches!(kind, EventKind::Unlabelled { label } if run.options.is_label(label)));
    let armed_at = pull.status.armed_at;
    // An arm can land a moment after the read that still saw the label.
    removal.is_none_or(|removal| armed_at > Some(removal.at + TimeDelta::minutes(1)))
}

/// `None` if the pull request is not to be armed or merged, or already has been.
pub fn merge_plan(decision: &Decision, pull: Option<&PullRequest>, run: &Run) -> Option<MergePlan> {
    let (pull, options) = (pull?, &run.options);
    // A disabled gate is clear without asking these.
    let is_the_expected_work = pull.state == State::Open && run.refusal(pull).is_none();
    if options.no_arm || !is_the_expected_work {
        return None;
    }
    if decision.place == Place::DueAnUpdate && run.state.lineup.takes_turns {
        return Some(MergePlan::Update);
    }
    if !decision.is_clear() {
        return None;
    }
    if pull.status.queued || (pull.armed && options.label.is_some()) {
        return None;
    }
    if pull.status.merge_settings.is_unread() {
        return None;
    }
    let Some(settings) = pull.status.merge_settings.known() else {
        return Some(MergePlan::Impossible(
            "the token may not read the repository's merge settings; grant it contents: write",
        ));
    };
    let forbidden = pull.status.base_rules.required().forbidden_methods;
    let allowed = settings.methods.iter().copied().find(|method| !forbidden.contains(method));
    let Some(method) = options.method.or(allowed) else {
        return Some(MergePlan::Impossible(
            "the repository and its base's rules allow no merge method in common; enable one",
        ));
    };
    let could_merge_now = run.could_merge_now(pull);
    Some(if could_merge_now && !settings.has_queue {
        if options.merge_if_ready { MergePlan::Merge(method) } else { MergePlan::Ready }
    } else if settings.auto_merge_allowed {
        MergePlan::Arm(method)
    } else if could_merge_now {
        MergePlan::Enqueue
    } else if options.label.is_some() && (options.merge_if_ready || settings.has_queue) {
        MergePlan::Later
    } else {
        MergePlan::Impossible(
            "auto-merge is not allowed for this repository; allow it in its settings, or run with --label and --merge-if-ready from cron",
        )
    })
}
