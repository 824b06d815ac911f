//! Fits orders into so many bytes. Long texts are cut first, then whole orders are left out.

use super::inbox::Orders;
use super::order::{Order, Quote};
use crate::text::phrase::count;
use crate::text::{inert, review};

pub const DEFAULT_BUDGET: usize = 32_000;
/// A text is not cut below this to make room for another order.
const USEFUL_TEXT: usize = 2000;
/// Nor below this to make room for another finding of the first order.
const SHORTEST_TEXT: usize = 300;
const MOST_PROBLEMS: usize = 10;

pub struct Budget {
    pub bytes: usize,
    /// The size of the output in the format that was asked for.
    pub measure: fn(&Orders) -> usize,
}

/// How much of an order to keep.
#[derive(Clone, Copy)]
struct Limits {
    /// Bytes of each text.
    text: usize,
    /// Findings, failing checks, notes, and replies to each finding.
    items: usize,
}

impl Budget {
    pub fn fit(&self, mut all: Orders) -> Orders {
        let orders = std::mem::take(&mut all.orders);
        if (self.measure)(&all) > self.bytes / 4 {
            shorten_preamble(&mut all);
        }
        let with = |count: usize, limits: Limits| {
            let kept = &orders[..count];
            Orders {
                omitted: orders.len() - count,
                cursor: all
                    .cursor
                    .as_ref()
                    .map(|cursor| cursor.adding(kept.iter().map(|order| order.fingerprint))),
                orders: kept.iter().map(|order| order.cut(limits)).collect(),
                ..all.clone()
            }
        };
        let fits = |count, limits| (self.measure)(&with(count, limits)) <= self.bytes;

        let useful = Limits { text: USEFUL_TEXT, items: usize::MAX };
        // No order takes less than this, which bounds the search.
        let most = orders.len().min(self.bytes / 200 + 1);
        let count = largest(most.min(1), most, |count| fits(count, useful));
        let mut fitted = with(count, Limits::largest(self.bytes, |limits| fits(count, limits)));
        if (self.measure)(&fitted) > self.bytes {
            fitted.notes.push("this is over the budget, which is too small for the shortest answer".into());
        }
        fitted
    }
}

/// An outage can be a problem on every pull request.
fn shorten_preamble(orders: &mut Orders) {
    let problems = orders.problems.len().saturating_sub(MOST_PROBLEMS);
    let notes = orders.notes.len().saturating_sub(MOST_PROBLEMS);
    orders.problems.truncate(MOST_PROBLEMS);
    orders.notes.truncate(MOST_PROBLEMS);
    orders.notes.extend(left_out(problems, "problem"));
    orders.notes.extend(left_out(notes, "note"));
}

impl Limits {
    fn largest(bytes: usize, fits: impl Fn(Self) -> bool) -> Self {
        let whole = Self { text: bytes.max(SHORTEST_TEXT), items: usize::MAX };
        if fits(whole) {
            return whole;
        }
        let shortest = Self { text: SHORTEST_TEXT, ..whole };
        let items = if fits(shortest) {
            usize::MAX
        } else {
            largest(1, bytes, |items| fits(Self { items, ..shortest }))
        };
        Self { items, text: largest(SHORTEST_TEXT, whole.text, |text| fits(Self { text, items })) }
    }
}

/// The largest number up to `high` that fits, or `low` if none does.
fn largest(mut low: usize, mut high: usize, fits: impl Fn(usize) -> bool) -> usize {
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

impl Order {
    /// Cut to the default budget as JSON, for an invitation.
    pub fn fitted(&self) -> Self {
        let fits = |limits| {
            serde_json::to_vec_pretty(&self.cut(limits)).is_ok_and(|json| json.len() <= DEFAULT_BUDGET)
        };
        self.cut(Limits::largest(DEFAULT_BUDGET, fits))
    }

    fn cut(&self, limits: Limits) -> Self {
        let mut order = self.clone();
        let notes = keep_first(&mut order.notes, limits.items);
        let checks = keep_first(&mut order.checks.failing, limits.items);
        let findings = keep_first(&mut order.findings, limits.items);
        let mut replies = 0;
        for finding in &mut order.findings {
            finding.cut |= finding.text.len() > limits.text;
            if shorten(&mut finding.text, limits.text) && !review::holds(&finding.text, &finding.gist) {
                finding.text = format!("{}\n\n{}", finding.gist, finding.text);
                shorten(&mut finding.text, limits.text);
            }
            // The newest say where the thread stands.
            replies += finding.replies.drain(..finding.replies.len().saturating_sub(limits.items)).count();
            finding.replies.iter_mut().for_each(|reply| reply.shorten(limits.text));
        }
        order.last_word.iter_mut().for_each(|word| word.shorten(limits.text));
        order.earlier.iter_mut().for_each(|earlier| earlier.verdict.shorten(limits.text));
        // These are the author's to make as long as they like.
        for names in [&mut order.owners, &mut order.reviewers] {
            names.iter_mut().for_each(|name| *name = inert::excerpt(name.as_str(), 100).into());
            let more = keep_first(names, limits.items.max(10));
            order.notes.extend(left_out(more, "name"));
        }
        for (number, noun) in
            [(findings, "finding"), (replies, "reply"), (checks, "failing check"), (notes, "note")]
        {
            order.notes.extend(left_out(number, noun));
        }
        order
    }
}

impl Quote {
    fn shorten(&mut self, bytes: usize) {
        self.cut |= shorten(&mut self.text, bytes);
    }
}

/// Returns whether it was longer.
fn shorten(text: &mut String, bytes: usize) -> bool {
    let is_long = text.len() > bytes;
    text.truncate(text.floor_char_boundary(bytes));
    is_long
}

/// Returns how many were dropped.
fn keep_first<T>(items: &mut Vec<T>, most: usize) -> usize {
    items.drain(most.min(items.len())..).count()
}

fn left_out(number: usize, noun: &str) -> Option<String> {
    (number > 0)
        .then(|| format!("{} left out to fit the budget; a larger one shows all", count(number, noun)))
}
