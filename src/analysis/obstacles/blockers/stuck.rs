//! A merge or a check that should have ended long ago.

use chrono::TimeDelta;

use super::definition::Definition;
use crate::analysis::checks;
use crate::analysis::obstacles::absent;
use crate::analysis::obstacles::search::{Search, some_of};
use crate::analysis::obstacles::who::Who;
use crate::model::{
    BlockerKind, Check, CheckState, Conversation, Fact, Hold, Obstacle, Outcome, Overall, Reason,
};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Stuck,
    when: "Auto-merge has been enabled for an hour in which no check ran, or a check has been running or queued for six hours.",
    next: "The maintainers look at the merge box on its page.",
    step: "see why it is stuck",
    hold: Hold::ByGitHub,
    find,
};

/// Actions stops a job after this long, so a check that still runs has been lost.
const LONGEST_CHECK: TimeDelta = TimeDelta::hours(6);

fn find(search: &mut Search<'_, '_>, _: &Conversation) {
    const REMEDY: &str = "Cancel that check and run it again, and see whether its runner is up.";
    let (context, status) = (search.context, search.status);
    if search.found.obstacles.iter().any(|obstacle| obstacle.task.blocker().is_some()) || status.queued {
        return;
    }
    let started = |check: &Check| check.at.unwrap_or(context.pushed_at());
    let absent = absent::find(search);
    // The gate waits for such a check in silence, unless this blocker says that waiting is no use.
    let lost = |cause: String| Obstacle {
        hold: Hold::UnlessGitHubWaits(Reason::Checks),
        ..BLOCKER.found(context, Who::Maintainers, cause, REMEDY)
    };
    if let Some(since) = absent.queued_since.filter(|since| context.now - *since >= LONGEST_CHECK) {
        let cause = "an Actions run has waited for a runner for over six hours";
        return search.add(lost(cause.into()).since(since));
    }
    let mut running = context.counted_checks.iter().filter(|check| check.outcome == Outcome::Running);
    if let Some(check) = running.find(|check| context.now - started(check) >= LONGEST_CHECK) {
        let cause = format!("the check {} has been running for over six hours", some_of(&[&check.name]));
        return search.add(lost(cause).at(check.url.as_ref()).since(started(check)));
    }

    let is_explained = status.conflict == Some(true)
        || matches!(context.checks.state, CheckState::Failing | CheckState::Running)
        || absent.is_awaited();
    let Some(armed_at) = status.armed_at else { return };
    if is_explained {
        return;
    }
    // It is read whatever the time, so that a slow read cannot leave it missing.
    if !status.checks.is_overall(Overall::None) {
        search.need(Fact::CheckList);
    }
    let all = || status.checks.visible().filter(|check| !check.own);
    let still_since = all().map(started).fold(armed_at.max(context.pushed_at()), std::cmp::max);
    let is_still =
        context.now - still_since >= checks::PATIENCE && all().all(|check| check.outcome != Outcome::Running);
    if is_still {
        let cause = "it has been armed for over an hour, and GitHub has not merged it";
        let remedy = "A maintainer must look at the merge box on its page, for a rule such as signed commits or a required deployment.";
        search.add(BLOCKER.found(context, Who::Maintainers, cause, remedy).since(still_since));
    }
}
