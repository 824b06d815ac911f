//! The fetch plan: list the pull requests, and read each one's details as soon as it is listed.

#[macro_use]
mod shapes;

#[macro_use]
mod anchors;
#[macro_use]
mod comments;
#[macro_use]
mod reviews;

mod activity;
mod assignments;
mod conversation;
mod details;
mod index;
mod lister;
pub(super) mod paging;
mod threads;

use std::collections::HashMap;

use futures_channel::mpsc;
use futures_util::StreamExt;
use futures_util::future::join;

use self::lister::{Found, Lister};
use super::wire::{Batcher, Client, Event};
use crate::gate;
use crate::model::{Name, Needs, NodeId, Problem, PullRequest, Repository, SourceFile, Target, Time};
use crate::policy::Policy;

/// What the facts are for, which decides which pull requests are read and how far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Sweep,
    /// The `count` most recently merged pull requests of each repository.
    Audit {
        count: usize,
    },
    /// One pull request, in any state.
    Gate {
        verdicts: bool,
    },
    /// Who was named on the pull requests merged in the last `days`.
    Ledger {
        days: u32,
    },
    /// The policy and ledger alone.
    Settings,
}

impl Purpose {
    pub fn needs(self, policy: &Policy) -> Needs {
        let needs = policy.needs();
        match self {
            Self::Sweep | Self::Audit { .. } | Self::Settings => needs,
            Self::Gate { verdicts } => gate::needs(policy, verdicts),
            Self::Ledger { .. } => Needs { labels: !policy.task_types.is_empty(), history: false, ..needs },
        }
    }
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub purpose: Purpose,
    pub targets: Vec<Target>,
    pub organizations: Vec<Name>,
    /// Files that stand in for every repository's own.
    pub policy: Option<SourceFile>,
    pub ledger: Option<SourceFile>,
}

pub struct Fetched {
    /// GitHub's time at the first reply. Everything was read at or after it.
    pub at: Time,
    pub repositories: Vec<Repository>,
    pub problems: Vec<Problem>,
}

/// Reads what `plan` asks for. Each pull request that is listed is taken out of `earlier`, and
/// its details are reused if they still hold.
pub async fn fetch(client: &Client, plan: &Plan, earlier: &mut HashMap<NodeId, PullRequest>) -> Fetched {
    let batcher = &match plan.purpose {
        Purpose::Gate { .. } | Purpose::Ledger { .. } => Batcher::all_or_nothing(client),
        _ => Batcher::new(client),
    };
    let (sender, listed) = mpsc::unbounded();
    let reads = listed.map(|Found { repo, pull, needs }| {
        let earlier = earlier.remove(&pull.id);
        async move {
            let pull = details::read(batcher, pull, earlier, needs, plan.purpose).await;
            client.tell(Event::Read);
            (repo, pull)
        }
    });
    let listing = Lister::new(batcher, plan, sender).run();
    let (mut fetched, mut pulls) =
        batcher.run(join(listing, reads.buffer_unordered(usize::MAX).collect::<Vec<_>>())).await;

    pulls.sort_by_key(|(_, pull)| pull.number);
    for (repo, pull) in pulls {
        if let Ok(index) = fetched.repositories.binary_search_by(|repository| repository.name.cmp(&repo)) {
            fetched.repositories[index].pull_requests.push(pull);
        }
    }
    fetched
}
