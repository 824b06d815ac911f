//! Shortens one order. Of each list, what its member has not had yet is the last to go.

use std::collections::HashSet;

use super::news::Part;
use super::order::{Order, OrderFinding, Purpose, Quote};
use crate::model::Link;
use crate::text::phrase::count;
use crate::text::{inert, review};

/// How much of an order to keep.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Bytes of each text.
    pub text: usize,
    /// Findings, failing checks, notes, and replies to each finding.
    pub items: usize,
}

impl Order {
    /// The parts that `shown`, which is a cut of this order, does not have.
    pub fn parts_missing_from(&self, shown: &Self) -> HashSet<Part> {
        &self.parts() - &shown.parts()
    }

    fn parts(&self) -> HashSet<Part> {
        let mut parts: HashSet<Part> = self.findings.iter().flat_map(OrderFinding::parts).collect();
        parts.extend(self.comments.iter().chain(&self.last_word).map(Quote::part));
        parts.extend(self.checks.failing.iter().map(|check| Part::Check(check.name.clone())));
        parts.extend(self.blockers.iter().map(|blocker| Part::Blocker(blocker.message.clone())));
        parts
    }

    pub(super) fn cut(&self, limits: Limits) -> Self {
        let mut order = self.clone();
        let is_unseen = |part: Part| self.unseen.contains(&part);
        let notes = keep_first(&mut order.notes, limits.items);
        let checks =
            keep(&mut order.checks.failing, limits.items, |check| is_unseen(Part::Check(check.name.clone())));
        let findings = keep(&mut order.findings, limits.items, |finding| finding.parts().any(is_unseen));
        let files = keep_first(&mut order.files, limits.items.max(10));
        let shared: usize = order
            .overlaps
            .iter_mut()
            .map(|overlap| keep_first(&mut overlap.files, limits.items.max(3)))
            .sum();
        let candidates = keep_first(&mut order.candidates, limits.items.max(3));
        let answered = keep_first(&mut order.answered, limits.items);
        let blockers = keep(&mut order.blockers, limits.items.max(3), |blocker| {
            is_unseen(Part::Blocker(blocker.message.clone()))
        });
        let comments = self.keep_newest(&mut order.comments, limits.items);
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
            replies += self.keep_newest(&mut finding.replies, limits.items);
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

    /// The newest comments say where a conversation stands. Returns how many were dropped.
    fn keep_newest(&self, quotes: &mut Vec<Quote>, most: usize) -> usize {
        quotes.reverse();
        let dropped = keep(quotes, most, |quote| self.unseen.contains(&quote.part()));
        quotes.reverse();
        dropped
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
            Purpose::Comment | Purpose::UpdateBranch | Purpose::Assign | Purpose::Merge => true,
        });
        threads.saturating_sub(most_threads)
    }
}

impl OrderFinding {
    fn parts(&self) -> impl Iterator<Item = Part> {
        let own = Part::Finding(self.rule, self.subject.clone());
        [own].into_iter().chain(self.replies.iter().map(Quote::part))
    }
}

impl Quote {
    fn part(&self) -> Part {
        Part::Comment(self.url.clone())
    }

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

/// Keeps the first unseen items, and the first of the others if there is room, in their order. Returns how many were dropped.
fn keep<T>(items: &mut Vec<T>, most: usize, is_unseen: impl Fn(&T) -> bool) -> usize {
    if items.len() <= most {
        return 0;
    }
    let mut ranked: Vec<(usize, T)> = items.drain(..).enumerate().collect();
    ranked.sort_by_cached_key(|(_, item)| !is_unseen(item));
    let dropped = keep_first(&mut ranked, most);
    ranked.sort_by_key(|(place, _)| *place);
    items.extend(ranked.into_iter().map(|(_, item)| item));
    dropped
}

/// Returns how many were dropped.
fn keep_first<T>(items: &mut Vec<T>, most: usize) -> usize {
    items.drain(most.min(items.len())..).count()
}

pub fn left_out(number: usize, noun: &str) -> Option<String> {
    (number > 0)
        .then(|| format!("{} left out to fit the budget; a larger one shows all", count(number, noun)))
}
