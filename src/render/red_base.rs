//! The words for a red base. Every view takes them from here, so that all say the same thing.

use std::collections::BTreeSet;

use super::words;
use crate::model::{Link, Name, Naming, RedBase, Time};
use crate::text::{inert, phrase};

/// How many breaks a view shows. The JSON has them all.
const MOST_BREAKS: usize = 5;
const MOST_NAMED: usize = 3;

pub const STEP: &str = "mend the base";

/// The red checks of one branch that have the same suspect, or none.
pub struct Break<'a> {
    first: &'a RedBase,
    all: &'a [RedBase],
}

/// The first few breaks, and a sentence that counts any others.
pub fn breaks(bases: &[RedBase]) -> (Vec<Break<'_>>, Option<String>) {
    let groups = bases.chunk_by(|a, b| (&a.repo, &a.branch, a.suspect) == (&b.repo, &b.branch, b.suspect));
    let mut all: Vec<Break<'_>> = groups.filter_map(|all| Some(Break { first: all.first()?, all })).collect();
    let more = all.split_off(all.len().min(MOST_BREAKS)).len();
    (all, (more > 0).then(|| format!("The JSON lists {}.", phrase::count(more, "more red base"))))
}

fn some_of(names: Vec<String>, most: usize) -> String {
    let more = names.len().saturating_sub(most);
    let mut shown: Vec<String> = names.into_iter().take(most).collect();
    shown.extend((more > 0).then(|| format!("{more} more")));
    phrase::listing(&shown)
}

impl Break<'_> {
    /// As in "main is red in test since #90 merged".
    pub fn what(&self, naming: Naming) -> String {
        let RedBase { repo, branch, suspect, .. } = self.first;
        let place = if naming == Naming::Number { String::new() } else { format!(" of {repo}") };
        let checks = some_of(self.all.iter().map(|red| inert::excerpt(&red.check, 60)).collect(), MOST_NAMED);
        let cause = match suspect {
            Some(number) => format!(" since {} merged", naming.label(repo, *number)),
            None => ", and no one pull request is to blame".into(),
        };
        format!("{}{place} is red in {checks}{cause}", inert::excerpt(branch, 60))
    }

    pub fn holds_up(&self, naming: Naming) -> Option<String> {
        let numbers: BTreeSet<_> = self.all.iter().flat_map(|red| &red.holds_up).collect();
        let names: Vec<String> =
            numbers.into_iter().map(|number| naming.label(&self.first.repo, *number)).collect();
        (!names.is_empty()).then(|| format!("It holds up {}.", some_of(names, 2 * MOST_NAMED)))
    }

    pub fn who(&self) -> String {
        if self.first.next.is_empty() {
            "a maintainer".into()
        } else {
            inert::excerpt(&Name::join(&self.first.next), 80)
        }
    }

    pub fn wait(&self, now: Time) -> String {
        words::time_since(self.all.iter().map(|red| red.since).min().unwrap_or(now), now)
    }

    pub fn url(&self) -> Option<&Link> {
        self.first.url.as_ref()
    }

    /// All of it, for a view that has no columns.
    pub fn sentence(&self, naming: Naming, now: Time) -> String {
        format!("{}: {} to {STEP} ({})", self.what(naming), self.who(), self.wait(now))
    }
}
