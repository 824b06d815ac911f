//! `show`: one pull request's work order, whoever's move it is. It is always read afresh.

use super::source::{Source, Wanted, by_policy, now};
use crate::model::{Fact, Failure, ProblemKind, Snapshot};
use crate::orders::{self, Budget, Orders};

pub async fn run(source: &Source, budget: &Budget) -> Orders {
    if !source.targets.name_one_pull_request() {
        let message =
            "show needs one pull request, named as OWNER/REPO#N; `pr-sweep inbox NAME` takes repositories";
        let (mut report, orders) = orders::judge(&Snapshot::empty(now()), None);
        report.add_problem(Failure::new(ProblemKind::Target, message));
        return Orders::new(&report, orders);
    }
    let needs = by_policy(|policy, pull| {
        let mut needs = orders::needs(policy, pull, None);
        // For one pull request this costs less than a second read.
        needs.extend(pull.details.conversation.is_none().then_some(Fact::EarlierComments));
        needs
    });
    let loaded = source.load(Wanted::open(&needs)).await;
    let (mut report, orders) = orders::judge(&loaded.snapshot, None);
    loaded.account_in(&mut report);
    if report.complete && orders.is_empty() && loaded.snapshot.only_pull().is_some() {
        report.notes.push("the policy's sweep.ignore leaves this pull request out".into());
    }
    budget.fit(Orders::new(&report, orders))
}
