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
use super::record::Record;
use crate::model::{
    Cost, Link, Name, OUTPUT_VERSION, Problem, PullReport, RedBase, Report, Snapshot, State, Team, Time,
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
    /// Only for `show`, if the pull request could be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    /// How many orders were left out to fit the budget. They come next, after `cursor`.
    pub omitted: usize,
    /// How many still stand that were left out because the `after` cursor had them.
    pub delivered_before: usize,
    /// Pass it as `after` to leave out these orders, and those before them, until they change.
    #[schemars(with = "String")]
    pub cursor: Cursor,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    pub cost: Cost,
    /// The checks in which a base is red, whoever's move that is.
    pub bases: Vec<RedBase>,
    /// A repair of the base first, and then the longest wait.
    pub orders: Vec<Order>,
    /// Only for `show`, once the pull request has merged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<Record>,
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
    let report = rules::judge_every_move(snapshot, |context, judged| {
        verdicts_due(context, judged, false).iter().for_each(|reviewer| loads.add(reviewer));
        if member.is_none_or(|member| judged.is_move_of(member)) {
            let mut order = build(context, judged, member, shell);
            let mut contents = Contents::of(context, judged);
            if member.is_none() && order.is_an_owners_move() {
                contents.mark_as_an_owners_move();
            }
            // It is an owner who follows one pull request.
            let member = member.or(judged.owners.first()).cloned().unwrap_or_else(|| Name::new(""));
            order.tracked = keys.get(&judged.repo).map(|&repo| Tracked { repo, member, contents });
            orders.push(order);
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
    /// Keeps the orders that are new since the cursor. The budget later adds those that it delivers to the next cursor.
    fn new(snapshot: &Snapshot, report: &Report, mut orders: Vec<Order>, after: &Cursor) -> Self {
        let mut cursor = after.clone();
        cursor.forget_what_has_gone(snapshot, report, &orders);
        let delivered_before = orders.extract_if(.., |order| !cursor.mark_news_in(order)).count();
        Self {
            version: OUTPUT_VERSION,
            complete: report.complete,
            swept_at: report.swept_at,
            member: None,
            state: None,
            omitted: 0,
            delivered_before,
            cursor,
            problems: report.problems.clone(),
            notes: report.notes.clone(),
            cost: report.cost,
            bases: report.bases.clone(),
            orders,
            record: None,
        }
    }

    pub fn inbox(
        snapshot: &Snapshot,
        report: &Report,
        orders: Vec<Order>,
        member: Name,
        after: &Cursor,
    ) -> Self {
        let mut inbox = Self::new(snapshot, report, orders, after);
        forget_others_conflicts(&mut inbox.cursor, snapshot, report, &member);
        Self { member: Some(member), ..inbox }
    }

    /// For the one pull request that `snapshot` was asked for.
    pub fn of_one(snapshot: &Snapshot, report: &Report, orders: Vec<Order>, after: &Cursor) -> Self {
        let mut shown = Self::new(snapshot, report, orders, after);
        let [repository] = &snapshot.repositories[..] else { return shown };
        // That it has merged or closed is the answer here, and no reason to leave it out.
        for number in &repository.closed {
            shown.notes.retain(|note| *note != report.left_out(&repository.name, *number));
        }
        let merged = repository.merged.iter().find(|pull| repository.closed.contains(&pull.number));
        let Some(pull) = repository.pull_requests.first().or(merged) else {
            shown.state = (!repository.closed.is_empty()).then_some(State::Closed);
            return shown;
        };
        shown.state = Some(pull.state);
        if pull.state == State::Merged {
            // A broken policy is a problem already.
            shown.record =
                Policy::of(repository).ok().and_then(|policy| Record::of(pull, &policy, snapshot.swept_at));
            if shown.record.is_none() && shown.complete {
                let note = "the snapshot does not have its whole conversation, so there is no record of its merge; read GitHub live for that";
                shown.notes.push(note.into());
            }
        }
        shown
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
