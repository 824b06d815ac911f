//! `stats`: what the last days' merged pull requests say about review.

use chrono::TimeDelta;

use super::source::{Reuse, Source, Wanted, by_assessment};
use crate::github::Select;
use crate::model::{Failure, ProblemKind};
use crate::stats::{self, Stats};

pub struct Request {
    pub days: u32,
    /// Reuse nothing from the cache.
    pub refresh: bool,
}

pub async fn run(source: &Source, request: &Request) -> Stats {
    let needs = by_assessment(|assessment| &assessment.to_read() | &stats::needs(&assessment.context));
    let wanted = Wanted {
        select: Select::MergedWithinDays(request.days),
        reuse: Reuse::Cache { refresh: request.refresh },
        ..Wanted::open(&needs)
    };
    let mut loaded = source.load(wanted).await;
    let snapshot = &mut loaded.snapshot;
    let start = snapshot.swept_at - TimeDelta::days(request.days.into());
    for repository in &mut snapshot.repositories {
        if repository.pull_requests.iter().any(|pull| pull.merged_at.is_none()) {
            let message =
                "the snapshot is of open pull requests, and stats needs merged ones; leave out --from";
            snapshot.problems.push(Failure::new(ProblemKind::Snapshot, message).in_repo(&repository.name));
        }
        repository.pull_requests.retain(|pull| pull.merged_at >= Some(start));
    }
    snapshot.scope.merged = Some(u32::MAX);
    snapshot.scope.late = true;

    let mut stats = stats::count(snapshot, request.days);
    stats.notes.extend(loaded.notes);
    stats.cost = loaded.client.map(|client| client.cost()).unwrap_or_default();
    if stats.problems.iter().any(|problem| problem.failure.kind == ProblemKind::RateLimit) {
        stats.notes.push("what was read is kept, so the next run goes on from there".into());
    }
    stats
}
