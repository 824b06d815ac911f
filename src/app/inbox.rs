//! `inbox`: one member's work orders, perhaps after waiting for some.

use std::time::{Duration, Instant};

use super::connection::GATE_RESERVE;
use super::details;
use super::member::Member;
use super::source::{Loaded, Reuse, Source, Wanted, by_assessment};
use crate::github::PointsLeft;
use crate::model::{Cost, Fact, ProblemKind, Progress};
use crate::orders::{self, Budget, Cursor, Orders};
use crate::rules;
use crate::text::phrase;

/// With fewer points than this left, polling slows down. It is half of what a workflow's token has.
const LOW_POINTS: u32 = 500;
/// When points are low, each poller assumes that this many agents share the token.
const SHARERS: u32 = 8;
/// GitHub refuses a good token now and then, but not for this many polls in a row.
const MOST_REFUSED_POLLS: u32 = 3;

pub struct Request {
    pub member: Member,
    pub budget: Budget,
    pub after: Cursor,
    /// Read everything again, ignoring the cache in the first poll.
    pub refresh: bool,
    /// How long to poll for an order.
    pub wait: Duration,
    pub interval: Duration,
}

pub async fn run(source: &Source, request: &Request) -> Orders {
    let deadline = Instant::now() + request.wait;
    let warn = |warning: &str| (source.connection.observer)(Progress::Warning(warning));
    let (mut inbox, mut points) = poll(source, request, &request.after, request.refresh).await;
    let mut spent = inbox.cost;
    let mut was_complete = true;
    let mut refused_polls = 0;
    let can_change = source.is_live() && !is_misconfigured(&inbox);

    // An incomplete order does not end the wait, because its member would be working from half the facts.
    while can_change && !inbox.orders.iter().any(|order| order.complete) {
        let left = deadline.saturating_duration_since(Instant::now());
        refused_polls = if was_refused(&inbox) { refused_polls + 1 } else { 0 };
        if left.is_zero() || refused_polls >= MOST_REFUSED_POLLS {
            break;
        }
        if was_complete && let Some(problem) = inbox.problems.first() {
            warn(&format!("still waiting, though a poll failed: {problem}"));
        }
        was_complete = inbox.complete;
        let pause = interval(request.interval, points, inbox.cost);
        if pause > request.interval {
            let span = phrase::span(chrono::TimeDelta::seconds(pause.as_secs() as i64));
            warn(&format!("the token's rate limit is running low, so the next poll is in {span}"));
        }
        tokio::time::sleep(pause.min(left)).await;
        if pause > request.interval && pause > left {
            break;
        }
        let after = inbox.cursor.unwrap_or_default();
        (inbox, points) = poll(source, request, &after, false).await;
        spent =
            Cost { requests: spent.requests + inbox.cost.requests, points: spent.points + inbox.cost.points };
    }
    request.budget.fit(Orders { cost: spent, ..inbox })
}

async fn poll(
    source: &Source,
    request: &Request,
    after: &Cursor,
    refresh: bool,
) -> (Orders, Option<PointsLeft>) {
    let named = request.member.name(None).cloned();
    let needs = by_assessment(move |assessment| {
        let mut needs = &orders::to_tell_news(assessment, named.as_ref())
            | &rules::to_know_teams(&assessment.turn).collect();
        // Overlaps need every pull request's files, which the cache then keeps until its head moves.
        needs.insert(Fact::Files);
        needs
    });
    let wanted = Wanted {
        reuse: Reuse::Cache { refresh },
        viewer: request.member == Member::Me,
        ..Wanted::open(&needs)
    };
    let mut loaded = source.load(wanted).await;
    let mut after = after.clone();
    after.conflicts().apply_to(&mut loaded.snapshot);

    let mut inbox = judge(source, request, &loaded, &after);
    let mut chosen = details::Chosen::new();
    for order in request.budget.fit(inbox.clone()).orders {
        chosen.insert((order.repo, order.number), inbox.member.iter().cloned().collect());
    }
    if details::read(&mut loaded, &chosen).await {
        inbox = judge(source, request, &loaded, &after);
    }
    (inbox, loaded.client.as_ref().and_then(|client| client.points_left()))
}

fn judge(source: &Source, request: &Request, loaded: &Loaded, after: &Cursor) -> Orders {
    let name = request.member.name(loaded.viewer.as_deref()).cloned().unwrap_or_else(Member::nobody);
    let (mut report, mut orders) =
        orders::judge(&loaded.snapshot, Some(&name), details::shell(source).as_ref());
    orders::add_overlaps(&loaded.snapshot, &mut report, &mut orders);
    loaded.account_in(&mut report);
    let member = request.member.resolve(loaded, &mut report);
    Orders::inbox(&loaded.snapshot, &report, orders, member, after)
}

/// Whether the name, the target or the token is wrong, in which case waiting will not help.
fn is_misconfigured(inbox: &Orders) -> bool {
    use ProblemKind::{Auth, Endpoint, NotFound, Target};
    problems_of_the_run(inbox).any(|kind| matches!(kind, Auth | Endpoint | NotFound | Target))
}

/// Whether GitHub turned the token away from a target, as it does once the token is revoked or has lost its access.
fn was_refused(inbox: &Orders) -> bool {
    is_misconfigured(inbox) || problems_of_the_run(inbox).any(|kind| kind == ProblemKind::Forbidden)
}

/// The kind of each problem that is not about one pull request.
fn problems_of_the_run(inbox: &Orders) -> impl Iterator<Item = ProblemKind> {
    inbox.problems.iter().filter(|problem| problem.number.is_none()).map(|problem| problem.failure.kind)
}

/// Spreads this poller's share of the points over the time until they are renewed.
fn interval(asked: Duration, points: Option<PointsLeft>, poll: Cost) -> Duration {
    let Some(points) = points.filter(|points| points.remaining < LOW_POINTS) else { return asked };
    let share = u64::from(points.remaining.saturating_sub(GATE_RESERVE) / SHARERS);
    let polls = (share / poll.points.max(1)).max(1) as u32;
    asked.max(points.until_reset / polls)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polling_slows_as_the_points_run_low() {
        let minutes = |remaining| {
            let points = PointsLeft { remaining, until_reset: Duration::from_mins(40) };
            interval(Duration::from_mins(1), Some(points), Cost { requests: 5, points: 5 }).as_secs() / 60
        };
        assert_eq!([5000, 500, 499, 300, 180, 100, 0].map(minutes), [1, 1, 4, 8, 20, 40, 40]);
    }
}
