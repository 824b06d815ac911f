//! `show`: one pull request's work order, whoever's move it is. It is always read afresh.

use super::source::{Loaded, Source, Wanted, by_assessment, now};
use super::{branch, details};
use crate::model::{Failure, ProblemKind, Snapshot, Waiting};
use crate::orders::{self, Budget, Orders};

pub async fn run(source: &Source, budget: &Budget) -> Orders {
    let mut source = source.clone();
    if source.targets.is_empty() {
        match branch::pull_request(&source).await {
            Ok(address) => source.targets.addresses.push(address),
            Err(failure) => return refusal(failure),
        }
    }
    if !source.targets.name_one_pull_request() {
        return refusal(needs_one());
    }
    let needs = by_assessment(|assessment| orders::to_write(assessment, None));
    let mut loaded = source.load(Wanted::open(&needs)).await;
    let judge = |loaded: &Loaded| {
        let (report, mut orders) = orders::judge(&loaded.snapshot, None, details::shell(&source).as_ref());
        // The suspect of its red base has an order too, which was not asked for.
        orders.retain(|order| {
            order.waiting != Waiting::FollowUp || report.named.contains(&(order.repo.clone(), order.number))
        });
        (report, orders)
    };
    let (mut report, mut orders) = judge(&loaded);
    let follow_ups = orders.iter().filter(|order| order.waiting == Waiting::FollowUp);
    let chosen = follow_ups.map(|order| ((order.repo.clone(), order.number), Vec::new())).collect();
    if details::read(&mut loaded, &chosen).await {
        (report, orders) = judge(&loaded);
    }
    loaded.account_in(&mut report);
    if report.complete && orders.is_empty() && loaded.snapshot.only_pull().is_some() {
        report.notes.push("the policy's sweep.ignore leaves this pull request out".into());
    }
    for order in orders.iter_mut().filter(|order| !order.candidates.is_empty()) {
        order
            .notes
            .push("only this pull request was read, so it is not known how busy each candidate is; `pr-sweep inbox` shows that".into());
    }
    budget.fit(Orders::new(&report, orders))
}

pub fn needs_one() -> Failure {
    let message =
        "show needs one pull request, named as OWNER/REPO#N; `pr-sweep inbox NAME` takes repositories";
    Failure::new(ProblemKind::Target, message)
}

fn refusal(failure: Failure) -> Orders {
    let (mut report, orders) = orders::judge(&Snapshot::empty(now()), None, None);
    report.add_problem(failure);
    Orders::new(&report, orders)
}
