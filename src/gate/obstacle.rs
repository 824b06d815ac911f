//! What stands between a pull request and auto-merge.

use super::run::Run;

use crate::analysis::blockers::{Blockers, Who};
use crate::analysis::{Context, Holds, checks};
use crate::model::{
    Blocker, BlockerKind, CheckState, EventKind, Login, MergeState, Name, Number, Outcome, Overall,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    NotReady,
    HeadMoved,
    Unlabelled,
    HoldLabel(String),
    OwnerLabel(String),
    /// `None` is a deleted account.
    DisarmedBy(Option<Login>),
    /// With GitHub's reason.
    DisarmedByGitHub(String),
    DroppedByQueue,
    Findings,
    ChangesRequested(Vec<Name>),
    Stacked(Number),
    /// It is in one of GitHub's own stacks.
    InGitHubStack,
    Blocked(Blocker, Who),
    ReviewRunning(Vec<String>),
    NotQuiet,
    NeverQuiet,
    NotReviewed(Vec<Name>),
    /// Empty if it has no reviewer but its owners.
    NoVerdict(Vec<Name>),
    FailingChecks(Vec<String>),
    CancelledChecks(Vec<String>),
    RunningChecks,
    ForkWithoutChecks,
    UnreadableChecks,
}

impl Obstacle {
    /// A quiet period of 0 turns these off even under `--label`.
    pub(super) fn is_about_the_conversation(&self) -> bool {
        matches!(
            self,
            Self::Findings
                | Self::ChangesRequested(_)
                | Self::ReviewRunning(_)
                | Self::NotQuiet
                | Self::NotReviewed(_)
        )
    }

    /// The reviewers and bots that this obstacle is waiting for.
    pub(super) fn awaited(&self) -> &[Name] {
        match self {
            Self::ChangesRequested(names) | Self::NotReviewed(names) | Self::NoVerdict(names) => names,
            _ => &[],
        }
    }
}

/// Every obstacle, in the order in which they decide.
pub fn all(
    context: &Context<'_>,
    holds: &Holds<'_>,
    blockers: &Blockers,
    is_quiet: bool,
    run: &Run,
) -> Vec<Obstacle> {
    let pull = context.pull;
    let Holds { hold_label, owner_label, parent, bots } = holds;
    let obstacles = [
        (!run.is_open(pull)).then_some(Obstacle::NotReady),
        run.has_moved(pull).then_some(Obstacle::HeadMoved),
        run.options.lacks_label(pull).then_some(Obstacle::Unlabelled),
        hold_label.cloned().map(Obstacle::HoldLabel),
        owner_label.cloned().map(Obstacle::OwnerLabel),
        stopped_by_another(context, run),
        context.unaddressed().next().map(|_| Obstacle::Findings),
        changes_requested(context, run),
        parent.map(Obstacle::Stacked),
        run.state.refused_as_stacked.then_some(Obstacle::InGitHubStack),
        blocked(context, blockers, run),
        (!bots.running.is_empty()).then(|| Obstacle::ReviewRunning(bots.running.iter().cloned().collect())),
        (!is_quiet).then_some(Obstacle::NotQuiet),
        (!bots.missing.is_empty()).then(|| Obstacle::NotReviewed(bots.missing.clone())),
        no_verdict(context, run),
        unsound_checks(context, blockers, run),
    ];
    obstacles.into_iter().flatten().collect()
}

/// The first blocker that is the gate's to enforce.
fn blocked(context: &Context<'_>, blockers: &Blockers, run: &Run) -> Option<Obstacle> {
    use BlockerKind::*;
    let found = blockers.found.iter().find(|found| match found.blocker.kind {
        Base => true,
        Depends | Changed | Remark | Paths | Duplicate | Workflows => run.options.enforces_blockers(),
        // GitHub holds an armed pull request for these. A token that may bypass the rules is not held.
        Threads | Approvals | Behind => run.could_merge_now(context.pull),
        Queue | Check | Stuck => false,
    })?;
    Some(Obstacle::Blocked(found.blocker.clone(), found.who.clone()))
}

/// The next pass must not undo someone's "Disable auto-merge", or feed a merge queue what it has just dropped.
fn stopped_by_another(context: &Context<'_>, run: &Run) -> Option<Obstacle> {
    if run.options.label.is_none() || context.pull.armed || context.pull.merged_at.is_some() {
        return None;
    }
    let conversation = context.conversation?;
    let last = conversation.events().rfind(|event| match &event.kind {
        // GitHub does this in the name of whoever armed it.
        EventKind::Disarmed { reason: Some(_) } => true,
        EventKind::Disarmed { reason: None } | EventKind::Dequeued { .. } => {
            event.actor.is_none() || event.actor != run.state.viewer
        }
        EventKind::Labelled { label } => run.options.is_label(label),
        kind => *kind == EventKind::Armed,
    })?;
    if last.at <= conversation.last_pushed_at().max(conversation.anchors.head().at) {
        return None;
    }
    match &last.kind {
        EventKind::Disarmed { reason: Some(reason) } => Some(Obstacle::DisarmedByGitHub(reason.clone())),
        EventKind::Disarmed { reason: None } => Some(Obstacle::DisarmedBy(last.actor.clone())),
        EventKind::Dequeued { .. } => Some(Obstacle::DroppedByQueue),
        _ => None,
    }
}

/// GitHub knows nothing of a failing verdict in a comment. Without a label, a review is left to branch protection.
fn changes_requested(context: &Context<'_>, run: &Run) -> Option<Obstacle> {
    let is_blocked = matches!(run.merge_state(context.pull), MergeState::Blocked | MergeState::Behind);
    let mut critics = context.earlier_critics();
    if run.options.label.is_none() && is_blocked {
        let by_review = context.objectors();
        critics.retain(|name| !by_review.contains(name));
    }
    (!critics.is_empty()).then_some(Obstacle::ChangesRequested(critics))
}

fn no_verdict(context: &Context<'_>, run: &Run) -> Option<Obstacle> {
    if !run.options.needs_verdict(context.pull) {
        return None;
    }
    let awaited: Vec<Name> = context.awaited().into_iter().collect();
    let has_second_party = context.reviewers_passes().any(|verdict| !context.judges_own_work(&verdict.by));
    (!awaited.is_empty() || !has_second_party).then_some(Obstacle::NoVerdict(awaited))
}

/// Auto-merge waits for checks by itself. A direct merge does not.
fn unsound_checks(context: &Context<'_>, blockers: &Blockers, run: &Run) -> Option<Obstacle> {
    let pull = context.pull;
    let would_merge_directly = run.options.merge_if_ready && run.could_merge_now(pull);
    if !would_merge_directly {
        return None;
    }
    let read = &pull.status.checks;
    let counted = checks::counted(pull, context.policy);
    let named = |outcome| {
        let matching = counted.iter().filter(|check| check.outcome == outcome);
        matching.map(|check| check.name.clone()).collect::<Vec<_>>()
    };
    if context.checks.state == CheckState::Failing {
        return Some(Obstacle::FailingChecks(named(Outcome::Failed)));
    }
    if !named(Outcome::Cancelled).is_empty() {
        return Some(Obstacle::CancelledChecks(named(Outcome::Cancelled)));
    }
    if context.checks.state == CheckState::Running || blockers.awaits_a_check {
        return Some(Obstacle::RunningChecks);
    }
    if let Some(missing) = blockers.found.iter().find(|found| found.blocker.kind == BlockerKind::Check) {
        return Some(Obstacle::Blocked(missing.blocker.clone(), missing.who.clone()));
    }

    let is_unstable = run.merge_state(pull) == MergeState::Unstable;
    let sees_none =
        read.are_partly_hidden() && read.visible().next().is_none() && !read.is_overall(Overall::Success);
    if sees_none && (pull.status.fork || is_unstable) {
        return Some(Obstacle::UnreadableChecks);
    }
    let has_passed_one = !named(Outcome::Passed).is_empty()
        || (counted.is_empty() && read.are_partly_hidden() && read.is_overall(Overall::Success));
    (pull.status.fork && !has_passed_one).then_some(Obstacle::ForkWithoutChecks)
}
