//! `inbox`: one member's work orders, perhaps after waiting for some.

use super::details;
use super::load::Loaded;
use super::member::Member;
use super::polling::{self, Patience, Poll};
use super::source::Source;
use super::wanted::{Reuse, Wanted, by_assessment};
use crate::model::{Fact, Snapshot, Time};
use crate::orders::{self, Budget, Cursor, Orders};
use crate::rules;

pub struct Request {
    pub member: Member,
    pub budget: Budget,
    pub after: Cursor,
    /// Read everything again, ignoring the cache in the first poll.
    pub refresh: bool,
    pub patience: Patience,
}

pub async fn run(source: &Source, request: &Request) -> Orders {
    let first = poll(source, request, request.after.clone(), None);
    let again = async |after, last_read| poll(source, request, after, Some(last_read)).await;
    request.budget.fit(polling::wait(source, request.patience, first, again).await.orders)
}

async fn poll(source: &Source, request: &Request, mut after: Cursor, last_read: Option<Time>) -> Poll {
    let needs = by_assessment(|assessment| {
        let mut needs = &orders::to_tell_news(assessment) | &rules::to_know_teams(&assessment.turn).collect();
        // Overlaps need every pull request's files, which the cache then keeps until its head moves.
        needs.insert(Fact::Files);
        needs
    });
    let wanted = Wanted {
        reuse: Reuse::Cache { refresh: request.refresh && last_read.is_none() },
        last_read,
        viewer: request.member == Member::Me,
        ..Wanted::round(&needs)
    };
    let mut loaded = source.load(wanted).await;
    after.conflicts().apply_to(&mut loaded.snapshot);

    let mut inbox = judge(source, request, &loaded, &after);
    let mut chosen = details::Chosen::new();
    for order in request.budget.fit(inbox.clone()).orders {
        chosen.insert((order.repo, order.number), inbox.member.iter().cloned().collect());
    }
    if details::read(&mut loaded, &chosen).await {
        inbox = judge(source, request, &loaded, &after);
    }
    // An incomplete order does not end the wait, because its member would be working from half the facts.
    let has_an_order = inbox.orders.iter().any(|order| order.complete);
    let is_over = inbox.complete && have_all_ended(&loaded.snapshot);
    Poll::new(inbox, has_an_order || is_over, &loaded)
}

/// Whether only single pull requests were asked for, and each of them has merged or closed.
fn have_all_ended(snapshot: &Snapshot) -> bool {
    let scope = &snapshot.scope;
    let are_single =
        scope.organizations.is_empty() && scope.targets.iter().all(|target| target.number.is_some());
    are_single && snapshot.repositories.iter().all(|repository| repository.pull_requests.is_empty())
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
