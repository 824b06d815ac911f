//! `stats`: what a period's merged pull requests say about review.

use super::source::Source;
use super::wanted::{Reuse, Wanted, by_assessment};
use crate::github::Select;
use crate::model::{Failure, Period, ProblemKind, Snapshot};
use crate::stats::{self, Options, Stats};

pub struct Request {
    pub options: Options,
    /// Reuse nothing from the cache.
    pub refresh: bool,
}

pub async fn run(source: &Source, request: &Request) -> Stats {
    let (options, period) = (&request.options, request.options.period_to_read());
    let needs = by_assessment(|assessment| &assessment.to_read() | &stats::needs(&assessment.context));
    let wanted = Wanted {
        select: Select::MergedIn(period),
        reuse: Reuse::Cache { refresh: request.refresh },
        ..Wanted::open(&needs)
    };
    let mut loaded = source.load(wanted).await;
    let snapshot = &mut loaded.snapshot;
    for repository in &snapshot.repositories {
        if repository.pull_requests.iter().any(|pull| pull.merged_at.is_none()) {
            let message =
                "the snapshot is of open pull requests, and stats needs merged ones; leave out --from";
            snapshot.problems.push(Failure::new(ProblemKind::Snapshot, message).in_repo(&repository.name));
        }
    }
    let today = snapshot.swept_at.date_naive();
    if period.until > Some(today) {
        loaded
            .notes
            .push(format!("the day given with --until has yet to come, so the period ends with {today}"));
    }
    if !source.is_live() && (options.compare || period.until.is_some()) {
        loaded.notes.extend(beyond_the_snapshot(snapshot, period));
    }

    let mut stats = stats::count(loaded.snapshot, options);
    stats.notes.extend(loaded.notes);
    stats.cost = loaded.client.map(|client| client.cost()).unwrap_or_default();
    if stats.problems.iter().any(|problem| problem.failure.kind == ProblemKind::RateLimit) {
        stats.notes.push("what was read is kept, so the next run goes on from there".into());
    }
    stats
}

/// A snapshot does not say how far back it was read, so only its oldest merge shows that it covers a period.
fn beyond_the_snapshot(snapshot: &Snapshot, period: Period) -> Option<String> {
    let oldest = snapshot.pulls().filter_map(|pull| pull.merged_at).min()?;
    let day = oldest.date_naive();
    (oldest > period.times(snapshot.swept_at).start).then(|| {
        format!("the snapshot holds no merge from before {day}, so any earlier ones are not counted")
    })
}
