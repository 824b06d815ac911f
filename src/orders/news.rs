//! Whether an order is new to a member. The inbox's cursor and dispatch both ask here.
//!
//! An order is a set of items, such as its head and each finding. It is new when it holds an item that was not delivered.
//! An item that has gone is forgotten, so losing one is no news, and getting it back is.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use crate::model::{Fingerprint, Link, Name, NodeId, PullRequest, RuleId, Snapshot, Waiting};

/// Stands for one item. Marks are only compared within one pull request, so four bytes are plenty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mark(u32);

impl Mark {
    /// The parts must outlast the renaming of a repository, so they are ids and never addresses.
    pub fn of(parts: &[&str]) -> Self {
        Self(Fingerprint::of(parts).0 as u32)
    }
}

/// To whom an item is news.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Audience {
    Everyone,
    /// Nobody is woken by their own words.
    AllBut(Name),
    Only(Name),
}

/// A piece of an order that the budget can leave out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// By its rule and subject.
    Finding(RuleId, Option<String>),
    Comment(Link),
    /// By its name.
    Check(String),
    /// By its message.
    Blocker(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Item {
    pub mark: Mark,
    pub audience: Audience,
    /// What shows it. With `None`, every order does.
    pub part: Option<Part>,
}

/// What an order holds now.
#[derive(Clone, Debug, PartialEq)]
pub struct Contents {
    pub(super) turn: Mark,
    pub(super) items: Vec<Item>,
    /// Items of which this read cannot say whether they have gone.
    pub(super) undecided: Vec<Mark>,
    pub(super) is_whole: bool,
}

/// The items of one order that a member has been given, and that have not gone since.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Delivered(BTreeSet<Mark>);

impl Contents {
    /// The same for someone who is asked for a verdict while the move is another's.
    pub fn as_a_review(&self) -> Self {
        Self { turn: turn_mark(Waiting::Review), ..self.clone() }
    }

    fn items_for<'s>(&'s self, member: &'s Name) -> impl Iterator<Item = &'s Item> {
        let is_for_them = move |audience: &Audience| match audience {
            Audience::Everyone => true,
            Audience::AllBut(speaker) => speaker != member,
            Audience::Only(reviewer) => reviewer == member,
        };
        self.items.iter().filter(move |item| is_for_them(&item.audience))
    }
}

pub(super) fn turn_mark(waiting: Waiting) -> Mark {
    Mark::of(&["move", &waiting.to_string()])
}

impl Delivered {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `now` holds anything that `member` has not been given.
    pub fn misses_any_of(&self, now: &Contents, member: &Name) -> bool {
        // A read that failed in part can give the wrong move.
        let is_new_move = now.is_whole && !self.0.contains(&now.turn);
        is_new_move || now.items_for(member).any(|item| !self.0.contains(&item.mark))
    }

    /// The parts that show something which `member` has not been given.
    pub fn unseen_parts(&self, now: &Contents, member: &Name) -> HashSet<Part> {
        let unseen = now.items_for(member).filter(|item| !self.0.contains(&item.mark));
        unseen.filter_map(|item| item.part.clone()).collect()
    }

    /// What was `left_out` stays new, and so comes in the next order.
    pub fn add(&mut self, now: &Contents, member: &Name, left_out: &HashSet<Part>) {
        let shown = now
            .items_for(member)
            .filter(|item| item.part.as_ref().is_none_or(|part| !left_out.contains(part)));
        self.0.extend(shown.map(|item| item.mark).chain([now.turn]));
    }

    /// Forgets what a whole read shows to have gone.
    pub fn keep_only(&mut self, now: &Contents) {
        if now.is_whole {
            let items = now.items.iter().map(|item| &item.mark);
            let standing: BTreeSet<&Mark> = items.chain(&now.undecided).chain([&now.turn]).collect();
            self.0.retain(|mark| standing.contains(mark));
        }
    }
}

/// The heads that were last seen to conflict. GitHub forgets that for a while whenever the base moves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conflicts(BTreeSet<Mark>);

impl Conflicts {
    /// Past this many, those of pull requests that a read did not reach are forgotten.
    const MOST_UNSEEN: usize = 200;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Has each known conflict stand in `snapshot` until GitHub says otherwise, and learns the new ones.
    pub fn apply_to(&mut self, snapshot: &mut Snapshot) {
        let mut unseen = std::mem::take(&mut self.0);
        for pull in snapshot.repositories.iter_mut().flat_map(|repository| &mut repository.pull_requests) {
            let mark = Self::mark(pull);
            let was_conflicting = unseen.remove(&mark);
            let status = &mut pull.status;
            if was_conflicting && status.conflict.is_none() {
                status.conflict = Some(true);
            }
            if status.conflict == Some(true) {
                self.0.insert(mark);
            }
        }
        if !snapshot.problems.is_empty() || unseen.len() <= Self::MOST_UNSEEN {
            self.0.append(&mut unseen);
        }
    }

    pub fn forget(&mut self, pull: &PullRequest) {
        self.0.remove(&Self::mark(pull));
    }

    fn mark(pull: &PullRequest) -> Mark {
        Mark::of(&[&pull.id.0, &pull.head.to_string(), &pull.status.base])
    }
}

/// Stands for a repository, whatever it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RepoKey(Mark);

impl RepoKey {
    pub fn of(id: &NodeId) -> Self {
        Self(Mark::of(&[&id.0]))
    }
}

/// An order with what tells whether it is new.
#[derive(Clone, Debug, PartialEq)]
pub struct Tracked {
    pub repo: RepoKey,
    /// Whose own words are no news.
    pub member: Name,
    pub contents: Contents,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Failure, ProblemKind};
    use crate::testing::samples;

    #[test]
    fn many_unseen_conflicts_are_forgotten_only_after_a_complete_read() {
        let kept = |count: usize, is_complete: bool| {
            let mut conflicts = Conflicts((0..count as u32).map(Mark).collect());
            let mut snapshot = samples::snapshot("{}", Vec::new());
            if !is_complete {
                snapshot.problems.push(Failure::new(ProblemKind::Network, "down").into());
            }
            conflicts.apply_to(&mut snapshot);
            conflicts.0.len()
        };
        assert_eq!([kept(200, true), kept(201, true), kept(201, false)], [200, 0, 201]);
    }

    #[test]
    fn a_review_that_was_asked_for_is_not_new_again_when_the_owners_move_changes() {
        let member = Name::new("Bo");
        let waiting_for = |waiting| Contents {
            turn: turn_mark(waiting),
            items: Vec::new(),
            undecided: Vec::new(),
            is_whole: true,
        };
        let mut delivered = Delivered::default();
        delivered.add(&waiting_for(Waiting::Names).as_a_review(), &member, &HashSet::new());
        assert!(!delivered.misses_any_of(&waiting_for(Waiting::Reply).as_a_review(), &member));
        assert!(delivered.misses_any_of(&waiting_for(Waiting::Reply), &member));
    }
}
