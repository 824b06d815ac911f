//! Lists the pull requests that a plan selects, and reads each one's facts as soon as it is listed.

mod anchors;
mod assignments;
mod checks;
mod comments;
mod conversation;
mod events;
mod facts;
mod files;
mod index;
mod inline;
mod lister;
mod pages;
mod permissions;
mod plan;
mod rebases;
mod related;
mod requirements;
mod reviews;
mod shared;
mod status;
mod threads;

use std::collections::HashMap;

use futures_channel::mpsc;
use futures_util::StreamExt;
use futures_util::future::join;

pub use self::lister::Fetched;
use self::lister::{Found, Lister};
pub use self::plan::{Plan, PullNeeds, Select};
use super::wire::{Batcher, Client};
use crate::model::{NodeId, Progress, PullRequest, Snapshot};

/// Reads what `plan` asks for, reusing those facts of an `earlier` snapshot that still hold.
pub async fn fetch(client: &Client, plan: &Plan<'_>, earlier: Option<&Snapshot>) -> Fetched {
    let batcher = &if plan.all_or_nothing { Batcher::all_or_nothing(client) } else { Batcher::new(client) };
    let repositories = earlier.into_iter().flat_map(|snapshot| &snapshot.repositories);
    let page_starts =
        repositories.map(|repository| (&repository.name, &repository.page_starts[..])).collect();
    let earlier: HashMap<&NodeId, &PullRequest> =
        earlier.into_iter().flat_map(Snapshot::pulls).map(|pull| (&pull.id, pull)).collect();
    let reader = facts::Reader::new(batcher, plan.actions_run.as_ref());
    let (sender, listed) = mpsc::unbounded();
    let reads = listed.map(async |Found { repo, pull, needs }| {
        let earlier = earlier.get(&pull.id).copied();
        let pull = reader.read(&repo, pull, earlier, &needs).await;
        client.tell(Progress::Read);
        (repo, pull)
    });
    let listing = Lister::new(batcher, plan, page_starts, sender).run();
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
