//! Fits orders into so many bytes. Long texts are cut first, then whole orders are left out.

use super::cursor::Cursor;
use super::cut::{Limits, left_out};
use super::inbox::Orders;
use super::order::Order;
use crate::text::phrase::count;

pub const DEFAULT_BUDGET: usize = 32_000;
/// A text is not cut below this to make room for another order.
const USEFUL_TEXT: usize = 2000;
/// A text is not cut below this to make room for another finding of the first order.
const SHORTEST_TEXT: usize = 300;
const MOST_PROBLEMS: usize = 10;

pub struct Budget {
    pub bytes: usize,
    /// A lower bound for an answer that is an error, where the reader cuts errors short.
    pub bytes_of_an_error: Option<usize>,
    /// The size of the output in the format that was asked for.
    pub measure: fn(&Orders) -> usize,
}

impl Budget {
    /// Adds what it keeps to the cursor.
    pub fn fit(&self, mut all: Orders) -> Orders {
        let bytes = self.most_for_an_error(&all).min(self.bytes);
        let (orders, record) = (std::mem::take(&mut all.orders), all.record.take());
        if self.size(&mut all) > bytes / 4 {
            shorten_preamble(&mut all);
        }
        let with = |count: usize, limits: Limits| {
            let mut part = Orders { omitted: orders.len() - count, ..all.clone() };
            part.orders = orders[..count].iter().map(|order| order.cut(limits)).collect();
            part.record = record.as_ref().map(|record| record.cut(limits.items));
            orders.iter().zip(&part.orders).for_each(|(whole, shown)| part.cursor.add(whole, shown));
            part
        };
        let fits = |count, limits| self.holds(&mut with(count, limits));

        let useful = Limits { text: USEFUL_TEXT, items: usize::MAX };
        // No order takes less than this, which bounds the search.
        let most = orders.len().min(bytes / 200 + 1);
        let count = largest(most.min(1), most, |count| fits(count, useful));
        let mut fitted = with(count, largest_limits(bytes, |limits| fits(count, limits)));
        if !self.holds(&mut fitted) {
            fitted.notes.push("this is over the budget, which is too small for the shortest answer".into());
        }
        fitted
    }

    fn most_for_an_error(&self, orders: &Orders) -> usize {
        self.bytes_of_an_error.filter(|_| !orders.complete).unwrap_or(usize::MAX)
    }

    fn holds(&self, orders: &mut Orders) -> bool {
        // A reader that cuts an error short cuts its cursor too.
        let is_read_whole = orders.complete || (self.measure)(orders) <= self.most_for_an_error(orders);
        is_read_whole && self.size(orders) <= self.bytes
    }

    /// Without the cursor, which grows with the member's queue and would crowd the orders out.
    fn size(&self, orders: &mut Orders) -> usize {
        let cursor: Cursor = std::mem::take(&mut orders.cursor);
        let size = (self.measure)(orders);
        orders.cursor = cursor;
        size
    }
}

impl Order {
    /// Cut to the default budget as JSON, for an invitation.
    pub fn fitted(&self) -> Self {
        let fits = |limits| {
            serde_json::to_vec_pretty(&self.cut(limits)).is_ok_and(|json| json.len() <= DEFAULT_BUDGET)
        };
        self.cut(largest_limits(DEFAULT_BUDGET, fits))
    }
}

/// An outage can be a problem on every pull request, and a break can fail every job of a matrix.
fn shorten_preamble(orders: &mut Orders) {
    let bases = orders.bases.split_off(orders.bases.len().min(MOST_PROBLEMS)).len();
    if bases > 0 {
        orders.notes.insert(0, format!("{} left out to fit the budget", count(bases, "red base check")));
    }
    let problems = orders.problems.len().saturating_sub(MOST_PROBLEMS);
    let notes = orders.notes.len().saturating_sub(MOST_PROBLEMS);
    orders.problems.truncate(MOST_PROBLEMS);
    orders.notes.truncate(MOST_PROBLEMS);
    orders.notes.extend(left_out(problems, "problem"));
    orders.notes.extend(left_out(notes, "note"));
}

fn largest_limits(bytes: usize, fits: impl Fn(Limits) -> bool) -> Limits {
    let whole = Limits { text: bytes.max(SHORTEST_TEXT), items: usize::MAX };
    if fits(whole) {
        return whole;
    }
    let shortest = Limits { text: SHORTEST_TEXT, ..whole };
    let items = if fits(shortest) {
        usize::MAX
    } else {
        largest(1, bytes, |items| fits(Limits { items, ..shortest }))
    };
    Limits { items, text: largest(SHORTEST_TEXT, whole.text, |text| fits(Limits { text, items })) }
}

/// The largest number up to `high` that fits, or `low` if none does.
pub fn largest(mut low: usize, mut high: usize, fits: impl Fn(usize) -> bool) -> usize {
    if low < high && fits(high) {
        return high;
    }
    while low < high {
        let middle = low + (high - low).div_ceil(2);
        if fits(middle) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    low
}
