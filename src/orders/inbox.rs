//! The orders of one member, or of one pull request.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::build::build;
use super::candidates::{Loads, verdicts_due};
use super::commands::Shell;
use super::cursor::Cursor;
use super::news::{Contents, RepoKey, Tracked};
use super::order::Order;
use crate::model::{
    Cost, Link, Name, OUTPUT_VERSION, Problem, PullReport, RedBase, Report, Snapshot, Team, Time,
};
use crate::policy::Policy;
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
    /// The checks in which a base is red, whoever's move that is.
    pub bases: Vec<RedBase>,
    /// A repair of the base first, and then the longest wait.
    pub orders: Vec<Order>,
}

/// The orders whose move is `member`'s, or with `None` all of them.
pub fn judge(snapshot: &Snapshot, member: Option<&Name>, shell: Option<&Shell>) -> (Report, Vec<Order>) {
    let keys: HashMap<_, _> = snapshot
        .repositories
        .iter()
        .map(|repository| (&repository.name, RepoKey::of(&repository.id)))
        .collect();
    let mut orders = Vec::new();
    let mut loads = Loads::default();
    let report = rules::judge_with(snapshot, |context, judged| {
        verdicts_due(context, judged, false).iter().for_each(|reviewer| loads.add(reviewer));
        if member.is_none_or(|member| judged.is_move_of(member)) {
            let tracked =
                keys.get(&judged.repo).map(|&repo| Tracked { repo, contents: Contents::of(context, judged) });
            orders.push(Order { tracked, ..build(context, judged, member, shell) });
        }
    });
    orders.iter_mut().for_each(|order| loads.rank(order));
    orders.sort_by_key(|order| (!order.is_repair, order.since));
    (report, orders)
}

pub fn add_overlaps(snapshot: &Snapshot, report: &mut Report, orders: &mut [Order]) {
    if orders.is_empty() {
        return;
    }
    rules::overlaps::add(snapshot, report);
    let found: HashMap<_, _> = report.pull_requests.iter().map(|pull| (&pull.url, &pull.overlaps)).collect();
    for order in orders {
        order.overlaps = found.get(&order.url).and_then(|overlaps| (*overlaps).clone()).unwrap_or_default();
    }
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
            bases: report.bases.clone(),
            orders,
        }
    }

    /// Keeps the orders that are new since the cursor. The budget later adds those that it delivers to the next cursor.
    pub fn inbox(
        snapshot: &Snapshot,
        report: &Report,
        mut orders: Vec<Order>,
        member: Name,
        after: &Cursor,
    ) -> Self {
        let mut cursor = after.clone();
        cursor.forget_what_has_gone(snapshot, report, &orders);
        forget_others_conflicts(&mut cursor, snapshot, report, &member);
        let delivered_before = orders.extract_if(.., |order| !cursor.is_new(order, &member)).count();
        Self { member: Some(member), delivered_before, cursor: Some(cursor), ..Self::new(report, orders) }
    }
}

/// A busy repository has hundreds of conflicts, and the cursor needs only those where the move could be this member's.
fn forget_others_conflicts(cursor: &mut Cursor, snapshot: &Snapshot, report: &Report, member: &Name) {
    let is_maintainer = snapshot
        .repositories
        .iter()
        .filter_map(|repository| Policy::of(repository).ok())
        .any(|policy| policy.maintainers.contains(member));
    let could_be_theirs = |pull: &PullReport| {
        let is_named =
            pull.owners.contains(member) || pull.reviewers.contains(member) || pull.is_move_of(member);
        let has_team = pull.reviewers.iter().any(|name| Team::of(name).is_some());
        is_maintainer || is_named || has_team || !pull.complete
    };
    let others: HashSet<&Link> =
        report.pull_requests.iter().filter(|pull| !could_be_theirs(pull)).map(|pull| &pull.url).collect();
    for pull in snapshot.pulls().filter(|pull| others.contains(&pull.url)) {
        cursor.conflicts().forget(pull);
    }
}
