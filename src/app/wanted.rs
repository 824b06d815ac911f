//! What a command wants to read, and what it may reuse.

use crate::analysis::obstacles::Caller;
use crate::github::{PullNeeds, Select};
use crate::model::{Needs, Repository, Snapshot, Time};
use crate::policy::Policy;
use crate::rules::{self, Assessment};

/// What a command wants to read from GitHub. A replayed snapshot gives only what it already holds.
pub(super) struct Wanted<'a> {
    pub select: Select,
    pub needs: &'a dyn Fn(&Repository) -> PullNeeds,
    /// What to read of the merged pull requests that may need a follow-up, if those are wanted.
    pub follow_ups: Option<&'a dyn Fn(&Repository) -> PullNeeds>,
    pub all_or_nothing: bool,
    pub reuse: Reuse<'a>,
    /// Whether to learn the token's login.
    pub viewer: bool,
    /// For a later poll: when the read that the last one used began.
    pub last_read: Option<Time>,
}

/// Where facts that still hold may come from.
#[derive(Clone, Copy)]
pub(super) enum Reuse<'a> {
    Nothing,
    /// No old facts, but a read that another such caller makes meanwhile will do.
    SharedRead,
    Snapshot(&'a Snapshot),
    /// The user's cache, which is then brought up to date, and reads are shared too. With `refresh` it is only written.
    Cache {
        refresh: bool,
    },
}

impl<'a> Wanted<'a> {
    pub fn open(needs: &'a dyn Fn(&Repository) -> PullNeeds) -> Self {
        let (select, reuse) = (Select::Open, Reuse::Nothing);
        Self { select, needs, follow_ups: None, all_or_nothing: false, reuse, viewer: false, last_read: None }
    }

    /// All that can be someone's move: the open pull requests, and the follow-ups.
    pub fn round(needs: &'a dyn Fn(&Repository) -> PullNeeds) -> Self {
        Self { follow_ups: Some(&for_a_follow_up), ..Self::open(needs) }
    }
}

fn for_a_follow_up(repository: &Repository) -> PullNeeds {
    by_assessment(rules::follow_ups::needs)(repository)
}

/// Chooses the facts to read by what is known so far. A broken policy is reported later, when the facts are judged.
pub(super) fn by_assessment(
    needs: impl Fn(&Assessment<'_>) -> Needs + Clone + 'static,
) -> impl Fn(&Repository) -> PullNeeds {
    move |repository| match Policy::of(repository) {
        Ok(policy) => {
            let needs = needs.clone();
            Box::new(move |pull, texts| needs(&rules::assess_so_far(pull, &policy, texts, Caller::Sweep)))
        }
        Err(_) => only_the_list(repository),
    }
}

/// Reads no more of a pull request than listing it gives.
pub(super) fn only_the_list(_: &Repository) -> PullNeeds {
    Box::new(|_, _| Needs::new())
}
