//! `show`: one pull request's work order, whoever's move it is, or the record of its merge. It is always read afresh.

use super::load::Loaded;
use super::polling::{self, Patience, Poll};
use super::source::{Source, now};
use super::wanted::{Reuse, Wanted, by_assessment};
use super::{branch, details};
use crate::model::{Failure, ProblemKind, Snapshot, State, Time};
use crate::orders::{self, Budget, Cursor, Orders};
use crate::rules;

pub struct Request {
    pub budget: Budget,
    pub after: Cursor,
    pub patience: Patience,
}

pub struct Outcome {
    pub orders: Orders,
    /// Whether it has a new order for an owner, or has merged or closed.
    pub is_due: bool,
}

pub async fn run(source: &Source, request: &Request) -> Outcome {
    let source = match branch::one_pull_request(source, needs_one).await {
        Ok(source) => source,
        Err(failure) => return refusal(failure, &request.after),
    };
    // A single look leaves nothing in the cache, where a file for each pull request would crowd out the useful ones.
    let reuse = if request.patience.wait.is_zero() { Reuse::Nothing } else { Reuse::SharedRead };
    let first = poll(&source, request.after.clone(), reuse, None);
    let again = async |after, last_read| poll(&source, after, reuse, Some(last_read)).await;
    let last = polling::wait(&source, request.patience, first, again).await;
    Outcome { orders: request.budget.fit(last.orders), is_due: last.ends_the_wait }
}

async fn poll(source: &Source, mut after: Cursor, reuse: Reuse<'_>, last_read: Option<Time>) -> Poll {
    let needs = by_assessment(|assessment| orders::to_write(assessment, None));
    let of_a_merged_one = by_assessment(|assessment| {
        let mut needs = &rules::follow_ups::needs(assessment) | &orders::to_write(assessment, None);
        needs.extend(orders::to_tell_the_story(assessment));
        needs
    });
    let mut loaded = source
        .load(Wanted { follow_ups: Some(&of_a_merged_one), reuse, last_read, ..Wanted::open(&needs) })
        .await;
    after.conflicts().apply_to(&mut loaded.snapshot);
    let shown = judge(source, &loaded, &after);
    let has_ended = shown.state.is_some_and(|state| state != State::Open);
    let is_an_owners = shown.orders.iter().any(|order| order.complete && order.is_an_owners_move());
    Poll::new(shown, has_ended || is_an_owners, &loaded)
}

fn judge(source: &Source, loaded: &Loaded, after: &Cursor) -> Orders {
    let snapshot = &loaded.snapshot;
    let (mut report, mut orders) = orders::judge(snapshot, None, details::shell(source).as_ref());
    // An open one's base may be red, and then the suspect has an order too, which was not asked for.
    if let Some((_, pull)) = snapshot.only_pull() {
        orders.retain(|order| order.number == pull.number);
    }
    loaded.account_in(&mut report);
    if report.complete && orders.is_empty() && snapshot.only_pull().is_some() {
        report.notes.push("the policy's sweep.ignore leaves this pull request out".into());
    }
    for order in orders.iter_mut().filter(|order| !order.candidates.is_empty()) {
        order
            .notes
            .push("only this pull request was read, so it is not known how busy each candidate is; `pr-sweep inbox` shows that".into());
    }
    Orders::of_one(snapshot, &report, orders, after)
}

pub fn needs_one() -> Failure {
    let message =
        "show needs one pull request, named as OWNER/REPO#N; `pr-sweep inbox NAME` takes repositories";
    Failure::new(ProblemKind::Target, message)
}

fn refusal(failure: Failure, after: &Cursor) -> Outcome {
    let nothing = Snapshot::empty(now());
    let mut report = rules::judge(&nothing);
    report.add_problem(failure);
    Outcome { orders: Orders::of_one(&nothing, &report, Vec::new(), after), is_due: false }
}
