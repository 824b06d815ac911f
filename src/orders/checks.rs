//! The red checks of an order: what failed, how often, and whose fault it is.

use super::order::{OnBase, OrderCheck, OrderChecks};
use crate::analysis::{Context, base};
use crate::model::{BlockerKind, Check, CheckFailure, CheckState, Fact, Needs, Outcome, PullReport, Task};

/// A matrix can fail a hundred jobs for one cause, so only the first few are read.
const MOST_EXPLAINED: usize = 10;
/// After this many attempts, running a check again is no longer worth trying.
const MOST_ATTEMPTS: usize = 3;

/// What an owner should do about a red check.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Advice {
    Mend,
    LeaveIt,
    StopRerunning,
}

impl OnBase {
    pub fn of(check: &Check, context: &Context<'_>) -> Self {
        if context.is_base_red_in(check) {
            return Self::Fails;
        }
        let Some(results) = context.pull.status.base_results.known() else { return Self::Unknown };
        match results.iter().find(|result| result.is_same_check(check)) {
            None => Self::Absent,
            Some(result) if result.outcome == Outcome::Running => Self::Unknown,
            // A failure that no longer makes the base red was followed by a commit that may have mended it.
            Some(result) if result.outcome == Outcome::Failed || result.at > check.at => Self::PassesSince,
            Some(_) => Self::Passes,
        }
    }

    pub fn fails(self) -> Option<bool> {
        match self {
            Self::Fails => Some(true),
            Self::Passes | Self::PassesSince => Some(false),
            Self::Absent | Self::Unknown => None,
        }
    }
}

impl OrderCheck {
    pub fn advice(&self) -> Advice {
        if self.on_base == OnBase::Fails {
            Advice::LeaveIt
        } else if self.attempts >= MOST_ATTEMPTS {
            Advice::StopRerunning
        } else {
            Advice::Mend
        }
    }
}

fn own_failures<'a>(context: &Context<'a>) -> Vec<&'a Check> {
    context.counted_checks.iter().copied().filter(|check| check.outcome == Outcome::Failed).collect()
}

/// The checks that an order is about. In an order to mend the base, they are the base's.
pub fn failing<'a>(context: &Context<'a>, judged: &PullReport) -> Vec<&'a Check> {
    let mut failing = failing_for(context, judged.turn.task);
    if judged.turn.task == Task::MendBase {
        failing.retain(|check| judged.checks.failing.iter().any(|listed| listed.name == check.name));
    }
    failing
}

fn failing_for<'a>(context: &Context<'a>, task: Task) -> Vec<&'a Check> {
    let (red, suspect) = match task {
        Task::MendBase => (base::red(context.pull, context.policy, context.now), Some(context.pull.number)),
        Task::Unblock(BlockerKind::RedBase) => (context.red_base(), None),
        _ => return own_failures(context),
    };
    red.into_iter().filter(|failure| failure.suspect == suspect).map(|failure| &failure.check).collect()
}

pub fn needs(context: &Context<'_>, task: Task) -> Needs {
    let explained = failing_for(context, task).into_iter().take(MOST_EXPLAINED);
    explained.filter_map(|check| Some(Fact::CheckFailure(check.id.clone()?, check.name.clone()))).collect()
}

pub fn of(context: &Context<'_>, judged: &PullReport) -> OrderChecks {
    let status = &context.pull.status;
    let describe = |check: &Check| {
        let failure = check.id.as_ref().and_then(|id| status.check_failures.get(id)?.known());
        let earlier = check.earlier_failures;
        let in_this_run =
            failure.and_then(|failure| failure.attempts).unwrap_or(0).max(earlier.in_this_run + 1);
        let on_base = OnBase::of(check, context);
        OrderCheck {
            name: check.name.clone(),
            url: check.url.clone(),
            text: failure_text(check, failure),
            cut: false,
            attempts: earlier.in_other_runs + in_this_run,
            fails_on_base: on_base.fails(),
            on_base,
            job: check.actions_job(),
        }
    };
    let state = if judged.turn.task.is_repair() { CheckState::Failing } else { context.checks.state };
    OrderChecks { state, failing: failing(context, judged).into_iter().map(describe).collect() }
}

fn failure_text(check: &Check, failure: Option<&CheckFailure>) -> String {
    let mut lines: Vec<String> = check.title.iter().cloned().collect();
    let Some(failure) = failure else { return lines.join("\n") };
    lines.extend(failure.step.iter().map(|step| format!("Failed step: {step}")));
    // Actions adds this one to every failed job.
    let telling = failure
        .annotations
        .iter()
        .filter(|note| !note.message.starts_with("Process completed with exit code"));
    let notes: Vec<String> =
        telling.map(|note| format!("{}:{}: {}", note.path, note.line, note.message)).collect();
    if notes.is_empty() {
        lines.extend(failure.summary.clone());
    }
    lines.extend(notes);
    lines.retain(|line| !line.trim().is_empty());
    lines.join("\n")
}
