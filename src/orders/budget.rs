//! Fits orders into so many bytes. Long texts are cut first, then whole orders are left out.

use std::collections::HashSet;

use super::inbox::Orders;
use super::order::{Order, Purpose, Quote};
use crate::model::Link;
use crate::text::phrase::count;
use crate::text::{inert, review};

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
        let bytes = match self.bytes_of_an_error {
            Some(most) if !all.complete => most.min(self.bytes),
            _ => self.bytes,
        };
        let orders = std::mem::take(&mut all.orders);
        if (self.measure)(&all) > bytes / 4 {
            shorten_preamble(&mut all);
        }
        let with = |count: usize, limits: Limits| {
            let kept = &orders[..count];
            Orders {
                omitted: orders.len() - count,
                cursor: all
                    .cursor
                    .as_ref()
                    .zip(all.member.as_ref())
                    .map(|(cursor, member)| cursor.adding(kept, member)),
                orders: kept.iter().map(|order| order.cut(limits)).collect(),
                ..all.clone()
            }
        };
        let fits = |count, limits| (self.measure)(&with(count, limits)) <= bytes;

        let useful = Limits { text: USEFUL_TEXT, items: usize::MAX };
        // No order takes less than this, which bounds the search.
        let most = orders.len().min(bytes / 200 + 1);
        let count = largest(most.min(1), most, |count| fits(count, useful));
        let mut fitted = with(count, Limits::largest(bytes, |limits| fits(count, limits)));
        if (self.measure)(&fitted) > bytes {
            fitted.notes.push("this is over the budget, which is too small for the shortest answer".into());
        }
        fitted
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
        let files = keep_first(&mut order.files, limits.items.max(10));
        let shared: usize = order
            .overlaps
            .iter_mut()
            .map(|overlap| keep_first(&mut overlap.files, limits.items.max(3)))
            .sum();
        let candidates = keep_first(&mut order.candidates, limits.items.max(3));
        let answered = keep_first(&mut order.answered, limits.items);
        let blockers = keep_first(&mut order.blockers, limits.items.max(3));
        let comments = order.comments.drain(..order.comments.len().saturating_sub(limits.items)).count();
        let resolutions = order.drop_idle_commands(limits.items);
        order.comments.iter_mut().for_each(|comment| comment.shorten(limits.text));
        order
            .answered
            .iter_mut()
            .flat_map(|finding| &mut finding.replies)
            .for_each(|reply| reply.shorten(limits.text));
        for check in &mut order.checks.failing {
            check.cut |= shorten(&mut check.text, limits.text);
        }
        if order.description.as_mut().is_some_and(|text| shorten(text, limits.text)) {
            order.notes.push("the description was cut to fit the budget; a larger one shows all".into());
        }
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
        // The pull request's author can make these as long as they like.
        for names in [&mut order.owners, &mut order.reviewers] {
            names.iter_mut().for_each(|name| *name = inert::excerpt(name.as_str(), 100).into());
            let more = keep_first(names, limits.items.max(10));
            order.notes.extend(left_out(more, "name"));
        }
        for (number, noun) in [
            (findings, "finding"),
            (replies, "reply"),
            (checks, "failing check"),
            (notes, "note"),
            (comments, "earlier comment"),
            (files + shared, "file"),
            (candidates, "candidate"),
            (answered, "answered finding"),
            (blockers, "blocker"),
            (resolutions, "command"),
        ] {
            order.notes.extend(left_out(number, noun));
        }
        order
    }

    /// Drops the commands for findings and checks that were left out. Returns how many others did not fit.
    fn drop_idle_commands(&mut self, most_threads: usize) -> usize {
        let findings = self.findings.iter().map(|finding| &finding.url);
        let shown: HashSet<&Option<Link>> =
            findings.chain(self.checks.failing.iter().map(|check| &check.url)).collect();
        let mut threads: usize = 0;
        self.commands.retain(|command| match command.purpose {
            Purpose::Reply | Purpose::Logs => shown.contains(&command.url),
            Purpose::Resolve => {
                threads += 1;
                threads <= most_threads
            }
            Purpose::Comment | Purpose::UpdateBranch | Purpose::Merge => true,
        });
        threads.saturating_sub(most_threads)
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
