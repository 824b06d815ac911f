//! The orders of one member, or of one pull request.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::build::build;
use super::cursor::Cursor;
use super::order::Order;
use crate::model::{Cost, Name, OUTPUT_VERSION, Problem, Report, Snapshot, Time};
use crate::rules;

/// The output of `pr-sweep inbox` and `pr-sweep show` with `--format json`. Fields may be added.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Orders {
    pub version: u32,
    /// False if anything could not be read. No orders means nothing to do only when this is true.
    pub complete: bool,
    pub swept_at: Time,
    /// Null for `show`.
    pub member: Option<Name>,
    /// How many orders were left out to fit the budget. They come next, after `cursor`.
    pub omitted: usize,
    /// How many still stand that were left out because the `after` cursor had them.
    pub delivered_before: usize,
    /// Pass it as `after` to leave out these orders, and those before them, until they change. Null for `show`.
    #[schemars(with = "Option<String>")]
    pub cursor: Option<Cursor>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    pub cost: Cost,
    /// Longest wait first.
    pub orders: Vec<Order>,
}

/// The orders whose move is `member`'s, or with `None` all of them.
pub fn judge(snapshot: &Snapshot, member: Option<&Name>) -> (Report, Vec<Order>) {
    let mut orders = Vec::new();
    let report = rules::judge_with(snapshot, |context, judged| {
        if member.is_none_or(|member| judged.turn.next.contains(member)) {
            orders.push(build(context, judged, member));
        }
    });
    orders.sort_by_key(|order| order.since);
    (report, orders)
}

impl Orders {
    pub fn new(report: &Report, orders: Vec<Order>) -> Self {
        Self {
            version: OUTPUT_VERSION,
            complete: report.complete,
            swept_at: report.swept_at,
            member: None,
            omitted: 0,
            delivered_before: 0,
            cursor: None,
            problems: report.problems.clone(),
            notes: report.notes.clone(),
            cost: report.cost,
            orders,
        }
    }

    /// Those that are new after the cursor. The budget adds the ones that it delivers to the next.
    pub fn inbox(
        snapshot: &Snapshot,
        report: &Report,
        mut orders: Vec<Order>,
        member: Name,
        after: &Cursor,
    ) -> Self {
        let standing: HashSet<_> = orders.iter().map(|order| order.fingerprint).collect();
        // While GitHub works a conflict out again, its order is gone only for the moment.
        let is_settled =
            report.pull_requests.iter().all(|pull| pull.conflict.is_some() || !pull.owners.contains(&member));
        let cursor = after.keeping(&standing, snapshot.scope.fingerprint(), report.complete && is_settled);
        let delivered = after.delivered();
        let delivered_before = orders.extract_if(.., |order| delivered.contains(&order.fingerprint)).count();
        Self { member: Some(member), delivered_before, cursor: Some(cursor), ..Self::new(report, orders) }
    }
}
