//! What a chain of calls has delivered, as one word.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

use super::news::{Conflicts, Delivered, RepoKey};
use super::order::Order;
use crate::model::{Fingerprint, Number, Report, Snapshot};

const PREFIX: &str = "c2";
/// The prefix of the first cursor format. It held one hash for each order, so it cannot be compared item by item.
const FIRST_PREFIX: &str = "c1";
/// How many orders to remember in repositories that a whole read did not include.
const MOST_ELSEWHERE: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(into = "String")]
pub struct Cursor(Memory);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Memory {
    orders: BTreeMap<RepoKey, BTreeMap<Number, Delivered>>,
    conflicts: Conflicts,
}

impl Cursor {
    pub fn conflicts(&mut self) -> &mut Conflicts {
        &mut self.0.conflicts
    }

    /// Whether `order` holds anything that was not delivered. It is told which of its parts do.
    pub fn mark_news_in(&self, order: &mut Order) -> bool {
        let Some(now) = &order.tracked else { return true };
        let Some(delivered) = self.0.orders.get(&now.repo).and_then(|orders| orders.get(&order.number))
        else {
            return true;
        };
        order.unseen = delivered.unseen_parts(&now.contents, &now.member);
        delivered.misses_any_of(&now.contents, &now.member)
    }

    /// Records that `shown`, which is what the budget kept of `whole`, is delivered.
    pub fn add(&mut self, whole: &Order, shown: &Order) {
        if let Some(now) = &whole.tracked {
            let delivered = self.0.orders.entry(now.repo).or_default().entry(whole.number).or_default();
            delivered.add(&now.contents, &now.member, &whole.parts_missing_from(shown));
        }
    }

    /// Forgets what this read saw to have gone, so that the cursor stays short and whatever comes back is new.
    pub fn forget_what_has_gone(&mut self, snapshot: &Snapshot, report: &Report, standing: &[Order]) {
        let standing: HashMap<_, _> =
            standing.iter().map(|order| ((&order.repo, order.number), order)).collect();
        let mut elsewhere = std::mem::take(&mut self.0.orders);
        for repository in &snapshot.repositories {
            let key = RepoKey::of(&repository.id);
            let Some(mut orders) = elsewhere.remove(&key) else { continue };
            orders.retain(|number, delivered| match standing.get(&(&repository.name, *number)) {
                Some(order) => {
                    order.tracked.iter().for_each(|now| delivered.keep_only(&now.contents));
                    true
                }
                None => !report.coverage.knows(&repository.name, *number),
            });
            if !orders.is_empty() {
                self.0.orders.insert(key, orders);
            }
        }
        if !report.complete || elsewhere.values().map(BTreeMap::len).sum::<usize>() <= MOST_ELSEWHERE {
            self.0.orders.append(&mut elsewhere);
        }
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = postcard::to_allocvec(&self.0).map_err(|_| fmt::Error)?;
        bytes.extend(Fingerprint::of([&bytes]).to_bytes());
        write!(f, "{PREFIX}{}", URL_SAFE_NO_PAD.encode(bytes))
    }
}

impl From<Cursor> for String {
    fn from(cursor: Cursor) -> Self {
        cursor.to_string()
    }
}

impl FromStr for Cursor {
    type Err = &'static str;

    /// An empty word starts a chain, so that a loop needs no special first call.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const WRONG: &str = "this is not a cursor, or is only part of one; pass the whole `cursor` of an earlier inbox, or none to start again";
        let text = text.trim();
        if text.is_empty() {
            return Ok(Self::default());
        }
        let (prefix, rest) = text.split_at_checked(PREFIX.len()).ok_or(WRONG)?;
        let bytes = URL_SAFE_NO_PAD.decode(rest).map_err(|_| WRONG)?;
        let (body, sum) = bytes.split_last_chunk::<{ Fingerprint::BYTES }>().ok_or(WRONG)?;
        if Fingerprint::of([body]) != Fingerprint::from_bytes(sum) {
            return Err(WRONG);
        }
        match prefix {
            PREFIX => postcard::from_bytes(body).map(Self).map_err(|_| WRONG),
            // Starting again repeats each order once, and loses none.
            FIRST_PREFIX => Ok(Self::default()),
            _ => Err(WRONG),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_orders_elsewhere_are_forgotten_only_after_a_complete_read() {
        let kept = |count: u32, complete: bool| {
            let orders = (1..=count).map(|number| (Number(number), Delivered::default())).collect();
            let orders = BTreeMap::from([(RepoKey::of(&crate::model::NodeId("elsewhere".into())), orders)]);
            let mut cursor = Cursor(Memory { orders, ..Memory::default() });
            let snapshot = crate::testing::samples::snapshot("{}", Vec::new());
            cursor.forget_what_has_gone(
                &snapshot,
                &Report { complete, ..crate::rules::judge(&snapshot) },
                &[],
            );
            cursor.0.orders.values().map(BTreeMap::len).sum::<usize>()
        };
        assert_eq!([kept(500, true), kept(501, true), kept(501, false)], [500, 0, 501]);
    }

    #[test]
    fn it_reads_back_and_no_part_of_it_does() {
        let orders = BTreeMap::from([(Number(7), Delivered::default()), (Number(900), Delivered::default())]);
        let orders = BTreeMap::from([(RepoKey::of(&crate::model::NodeId("R_1".into())), orders)]);
        let cursor = Cursor(Memory { orders, ..Memory::default() });
        let word = cursor.to_string();
        assert_eq!(word.parse(), Ok(cursor));
        assert!((1..word.len()).all(|length| word[..length].parse::<Cursor>().is_err()));
    }
}
