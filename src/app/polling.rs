//! Reads again and again until there is something to act on. `inbox --wait` and `show --wait` both wait here.

use std::path::Path;
use std::time::{Duration, Instant};

use chrono::Utc;

use super::connection::GATE_RESERVE;
use super::load::Loaded;
use super::source::Source;
use crate::model::{Pace, Problem, ProblemKind, Progress, Target, Time};
use crate::orders::{Cursor, Orders};
use crate::store::files;
use crate::text::phrase;

/// With fewer points than this left, polling slows down. It is half of what a workflow's token has.
const LOW_POINTS: u32 = 500;
/// When points are low, each poller assumes that this many agents share the token.
const SHARERS: u32 = 8;
/// GitHub refuses a good token now and then, but not for this many polls in a row.
const MOST_REFUSED_POLLS: u32 = 3;

/// By default, there is one read and no wait.
#[derive(Clone, Copy, Default)]
pub struct Patience {
    pub wait: Duration,
    pub interval: Duration,
}

/// A cursor as it is typed. `@FILE` reads it from a file, and one that is missing starts a chain.
pub fn cursor(text: &str) -> Result<Cursor, String> {
    const MAX_BYTES: u64 = 16 << 20;
    let Some(path) = text.strip_prefix('@').map(Path::new) else { return Ok(text.parse()?) };
    if path.as_os_str().is_empty() {
        return Err("expected the name of a file after the @".into());
    }
    if files::is_missing(path) {
        return Ok(Cursor::default());
    }
    Ok(files::read(path, MAX_BYTES)?.parse()?)
}

/// What one read gave.
pub(super) struct Poll {
    /// Their cursor has forgotten what has gone, and does not hold these orders yet.
    pub orders: Orders,
    pub ends_the_wait: bool,
    pace: Pace,
    /// Why the run, or one of its targets, could not be read at all.
    failures: Vec<ProblemKind>,
}

impl Poll {
    pub fn new(orders: Orders, ends_the_wait: bool, loaded: &Loaded) -> Self {
        let snapshot = &loaded.snapshot;
        let is_a_target = |problem: &&Problem| {
            let named = problem.repo.clone().map(|repo| Target { repo, number: problem.number });
            named.is_some_and(|named| snapshot.scope.targets.contains(&named))
        };
        let of_the_run = orders.problems.iter().filter(|problem| problem.number.is_none());
        let all = of_the_run.chain(snapshot.problems.iter().filter(is_a_target));
        let failures = all.map(|problem| problem.failure.kind).collect();
        Self { orders, ends_the_wait, failures, pace: loaded.pace }
    }

    /// Whether the name, the target or the token is wrong, in which case waiting will not help.
    fn is_misconfigured(&self) -> bool {
        use ProblemKind::{Auth, Endpoint, NotFound, Target};
        self.failures.iter().any(|kind| matches!(kind, Auth | Endpoint | NotFound | Target))
    }

    /// Whether GitHub turned the token away from a target, as it does once the token is revoked or has lost its access.
    fn was_refused(&self) -> bool {
        self.is_misconfigured() || self.failures.contains(&ProblemKind::Forbidden)
    }
}

/// Goes on from the `first` poll. Returns the last one, with the cost of them all.
/// `poll_again` is told when the last read began, since only a later one will do.
pub(super) async fn wait(
    source: &Source,
    patience: Patience,
    first: impl Future<Output = Poll>,
    poll_again: impl AsyncFn(Cursor, Time) -> Poll,
) -> Poll {
    let deadline = Instant::now() + patience.wait;
    let warn = |warning: &str| (source.connection.observer)(Progress::Warning(warning));
    let mut poll = first.await;
    let mut spent = poll.orders.cost;
    let mut was_complete = true;
    let mut refused_polls = 0;
    let can_change = source.is_live() && !poll.is_misconfigured();

    while can_change && !poll.ends_the_wait {
        let left = deadline.saturating_duration_since(Instant::now());
        refused_polls = if poll.was_refused() { refused_polls + 1 } else { 0 };
        if left.is_zero() || refused_polls >= MOST_REFUSED_POLLS {
            break;
        }
        if was_complete && let Some(problem) = poll.orders.problems.first() {
            warn(&format!("still waiting, though a poll failed: {problem}"));
        }
        was_complete = poll.orders.complete;
        let NextPoll { pause, slowed_to } = NextPoll::after(poll.pace, patience.interval);
        if let Some(interval) = slowed_to {
            let span = phrase::pause(interval);
            warn(&format!("the token's rate limit is running low, so the next poll is in {span}"));
        }
        tokio::time::sleep(pause.min(left)).await;
        if slowed_to.is_some() && pause > left {
            break;
        }
        poll = poll_again(poll.orders.cursor, poll.pace.began).await;
        spent.requests += poll.orders.cost.requests;
        spent.points += poll.orders.cost.points;
    }
    poll.orders.cost = spent;
    poll
}

pub struct NextPoll {
    /// How long to wait for it.
    pub pause: Duration,
    /// The longer interval that applies while the token's points are low.
    pub slowed_to: Option<Duration>,
}

impl NextPoll {
    /// It is timed from the start of the last read, so all who shared that read wake together, and share the next.
    pub(super) fn after(pace: Pace, asked: Duration) -> Self {
        let interval = interval(asked, pace);
        let since_it_began = (Utc::now() - pace.began).to_std().unwrap_or_default();
        Self {
            pause: interval.saturating_sub(since_it_began),
            slowed_to: (interval > asked).then_some(interval),
        }
    }
}

/// Spreads this poller's share of the points over the time until they are renewed.
fn interval(asked: Duration, pace: Pace) -> Duration {
    let Some(points) = pace.points_left.filter(|points| points.remaining < LOW_POINTS) else { return asked };
    let share = u64::from(points.remaining.saturating_sub(GATE_RESERVE) / SHARERS);
    let polls = (share / pace.points_spent.max(1)).max(1) as u32;
    asked.max(points.until_reset / polls)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::PointsLeft;

    #[test]
    fn polling_slows_as_the_points_run_low() {
        let minutes = |remaining| {
            let points = PointsLeft { remaining, until_reset: Duration::from_mins(40) };
            let pace = Pace { began: Time::UNIX_EPOCH, points_spent: 5, points_left: Some(points) };
            interval(Duration::from_mins(1), pace).as_secs() / 60
        };
        assert_eq!([5000, 500, 499, 300, 180, 100, 0].map(minutes), [1, 1, 4, 8, 20, 40, 40]);
    }
}
