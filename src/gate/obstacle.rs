//! What stands between a pull request and auto-merge.

use super::run::Run;

use crate::analysis::{Context, Holds, checks};
use crate::model::{CheckState, EventKind, Login, Name, Number, Outcome, Overall, Readiness};

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    NotReady,
    HeadMoved,
    Unlabelled,
    HoldLabel(String),
    /// `None` is a deleted account.
    DisarmedBy(Option<Login>),
    DroppedByQueue,
    Findings,
    ChangesRequested(Vec<Name>),
    Stacked(Number),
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

    /// Those whose word it waits for.
    pub(super) fn awaited(&self) -> &[Name] {
        match self {
            Self::ChangesRequested(names) | Self::NotReviewed(names) | Self::NoVerdict(names) => names,
            _ => &[],
        }
    }
}

/// Every obstacle, in the order in which they decide.
pub fn all(context: &Context<'_>, holds: &Holds<'_>, is_quiet: bool, run: &Run) -> Vec<Obstacle> {
    let pull = context.pull;
    let Holds { hold_label, parent, bots } = holds;
    let obstacles = [
        (!run.is_open(pull)).then_some(Obstacle::NotReady),
        run.has_moved(pull).then_some(Obstacle::HeadMoved),
        run.options.lacks_label(pull).then_some(Obstacle::Unlabelled),
        hold_label.cloned().map(Obstacle::HoldLabel),
        stopped_by_another(context, run),
        context.unaddressed().next().map(|_| Obstacle::Findings),
        changes_requested(context, run),
        parent.map(Obstacle::Stacked),
        (!bots.running.is_empty()).then(|| Obstacle::ReviewRunning(bots.running.iter().cloned().collect())),
        (!is_quiet).then_some(Obstacle::NotQuiet),
        (!bots.missing.is_empty()).then(|| Obstacle::NotReviewed(bots.missing.clone())),
        no_verdict(context, run),
        unsound_checks(context, run),
    ];
    obstacles.into_iter().flatten().collect()
}

/// The next pass must not undo someone's "Disable auto-merge", or feed a merge queue what it has just dropped.
fn stopped_by_another(context: &Context<'_>, run: &Run) -> Option<Obstacle> {
    let conversation = context
        .conversation
        .filter(|_| run.options.label.is_some() && !context.pull.armed && context.pull.merged_at.is_none())?;
    let last = conversation.events().rfind(|event| match &event.kind {
        EventKind::Disarmed | EventKind::Dequeued => event.actor.is_none() || event.actor != run.state.viewer,
        EventKind::Labelled { label } => run.options.is_label(label),
        kind => *kind == EventKind::Armed,
    })?;
    match last.kind {
        _ if last.at <= conversation.last_pushed_at().max(conversation.anchors.head().at) => None,
        EventKind::Disarmed => Some(Obstacle::DisarmedBy(last.actor.clone())),
        EventKind::Dequeued => Some(Obstacle::DroppedByQueue),
        _ => None,
    }
}

/// Without a label it is left to branch protection, wherever that is known to be in the way.
fn changes_requested(context: &Context<'_>, run: &Run) -> Option<Obstacle> {
    let objectors = context.objectors();
    let is_ours_to_enforce = run.options.label.is_some() || run.readiness(context.pull) != Readiness::Blocked;
    (is_ours_to_enforce && !objectors.is_empty()).then_some(Obstacle::ChangesRequested(objectors))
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
fn unsound_checks(context: &Context<'_>, run: &Run) -> Option<Obstacle> {
    let pull = context.pull;
    let read =
        &pull.status.as_ref().filter(|_| run.options.merges_if_ready() && run.could_merge_now(pull))?.checks;
    let counted = checks::counted(pull, context.policy);
    let named = |outcome| {
        let matching = counted.iter().filter(|check| check.outcome == outcome);
        matching.map(|check| check.name.clone()).collect::<Vec<_>>()
    };
    let cancelled = named(Outcome::Cancelled);
    let sees_none = checks::are_hidden(pull)
        && read.list.as_ref().is_none_or(Vec::is_empty)
        && read.overall != Overall::Success;
    let has_passed_one = !named(Outcome::Passed).is_empty()
        || (counted.is_empty() && read.partial && read.overall == Overall::Success);
    match context.checks.state {
        CheckState::Failing => Some(Obstacle::FailingChecks(named(Outcome::Failed))),
        _ if !cancelled.is_empty() => Some(Obstacle::CancelledChecks(cancelled)),
        CheckState::Running => Some(Obstacle::RunningChecks),
        _ if sees_none && (pull.is_fork() || run.readiness(pull) == Readiness::Unstable) => {
            Some(Obstacle::UnreadableChecks)
        }
        _ if pull.is_fork() && !has_passed_one => Some(Obstacle::ForkWithoutChecks),
        _ => None,
    }
}
