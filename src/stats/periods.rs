//! Counts the period that was asked for, and the one before it if they are to be compared.

use super::figures::Stats;
use super::tally;
use crate::model::{Period, Snapshot};

pub struct Options {
    pub period: Period,
    pub compare: bool,
    /// Whether no list is cut short.
    pub all: bool,
}

impl Options {
    pub fn period_to_read(&self) -> Period {
        let periods = if self.compare { 2 } else { 1 };
        Period { days: periods * self.period.days, ..self.period }
    }
}

pub fn count(mut snapshot: Snapshot, options: &Options) -> Stats {
    let (now, read) = (snapshot.swept_at, options.period_to_read());
    let times = options.period.times(now);
    snapshot.scope.merged = Some(u32::MAX);
    snapshot.scope.late = true;

    let mut merged_before = Vec::new();
    for repository in &mut snapshot.repositories {
        let pulls = &mut repository.pull_requests;
        pulls.retain(|pull| pull.merged_at.is_some_and(|at| read.holds(at, now)));
        merged_before.push(pulls.extract_if(.., |pull| pull.merged_at < Some(times.start)).collect());
    }
    let mut stats = tally::count(&snapshot, &times, options.all);
    stats.until = options.period.until.map(|day| day.min(now.date_naive()));
    if !options.compare {
        return stats;
    }

    for (repository, pulls) in snapshot.repositories.iter_mut().zip(merged_before) {
        repository.pull_requests = pulls;
    }
    let before = tally::count(&snapshot, &(read.times(now).start..times.start), false);
    stats.previous = Some(before.totals);
    stats.complete &= before.complete;
    stats.problems.extend(before.problems);
    stats.problems.sort();
    stats.problems.dedup();
    stats
}
