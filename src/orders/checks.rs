//! The red checks of an order: what failed, how often, and whose fault it is.

use super::order::{OnBase, OrderCheck, OrderChecks};
use crate::analysis::Context;
use crate::model::{Check, CheckFailure, Fact, Needs, Outcome, Status};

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
    pub fn of(check: &Check, status: &Status) -> Self {
        let Some(all) = status.base_checks.known() else {
            return Self::Unknown;
        };
        // A run that has not started has no time, and is the newest.
        let newest =
            all.iter().filter(|other| other.name == check.name).max_by_key(|run| (run.at.is_none(), run.at));
        match newest.map(|run| (run.outcome, run.at)) {
            None => Self::Absent,
            Some((Outcome::Failed, _)) => Self::Fails,
            Some((Outcome::Passed, at)) if at > check.at => Self::PassesSince,
            Some((Outcome::Passed, _)) => Self::Passes,
            Some(_) => Self::Unknown,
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

pub fn failing<'a>(context: &Context<'a>) -> impl Iterator<Item = &'a Check> {
    context.counted_checks.clone().into_iter().filter(|check| check.outcome == Outcome::Failed)
}

pub fn needs(context: &Context<'_>) -> Needs {
    let explained = failing(context).take(MOST_EXPLAINED);
    explained.filter_map(|check| Some(Fact::CheckFailure(check.id.clone()?, check.name.clone()))).collect()
}

pub fn of(context: &Context<'_>) -> OrderChecks {
    let status = &context.pull.status;
    let describe = |check: &Check| {
        let failure = check.id.as_ref().and_then(|id| status.check_failures.get(id)?.known());
        let earlier = check.earlier_failures;
        let in_this_run =
            failure.and_then(|failure| failure.attempts).unwrap_or(0).max(earlier.in_this_run + 1);
        let on_base = OnBase::of(check, status);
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
    OrderChecks { state: context.checks.state, failing: failing(context).map(describe).collect() }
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
