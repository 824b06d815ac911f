//! Lists the pull requests that a plan selects, and reads each one's facts as soon as it is listed.

mod anchors;
mod assignments;
mod base;
mod base_checks;
mod checks;
mod comments;
mod conversation;
mod description;
pub mod doctor;
mod earlier;
mod events;
mod facts;
mod failures;
mod files;
mod fixes;
mod index;
mod inline;
mod lister;
mod pages;
mod past_checks;
mod patches;
mod permissions;
mod plan;
mod pull;
mod rebases;
mod recent_merges;
mod related;
mod requirements;
mod reviews;
mod shared;
mod status;
mod suites;
mod suspects;
mod threads;

use std::collections::HashMap;
use std::rc::Rc;

use futures_channel::mpsc;
use futures_util::StreamExt;
use futures_util::future::{join, join_all};
use tokio::sync::Semaphore;

pub use self::lister::Fetched;
use self::lister::{Found, Lister};
pub use self::plan::{Plan, PullNeeds, Select};
use super::wire::{Batcher, Client};
use crate::analysis::Texts;
use crate::model::{
    ActionsRun, Fact, Failure, Login, Name, Needs, NodeId, Number, Progress, PullRequest, RepoName, Snapshot,
    SourceFile,
};

/// A long read works on this many pull requests at a time, so that a rate limit leaves most of what it paid for finished.
const MOST_UNFINISHED: usize = 60;

/// Each pull request in progress holds several kilobytes of state. This many are enough to keep every request full.
const MOST_IN_PROGRESS: usize = 600;

/// Reads what `plan` asks for, reusing those facts of an `earlier` snapshot that still hold.
pub async fn fetch(client: &Client, plan: &Plan<'_>, earlier: Option<&Snapshot>) -> Fetched {
    let batcher = &if plan.all_or_nothing { Batcher::all_or_nothing(client) } else { Batcher::new(client) };
    let earlier_pulls: HashMap<&NodeId, &PullRequest> =
        earlier.into_iter().flat_map(Snapshot::pulls).map(|pull| (&pull.id, pull)).collect();
    let reader = facts::Reader::new(batcher, plan.actions_run.as_ref());
    let is_long_read = matches!(plan.select, Select::MergedIn(_));
    let turns = Semaphore::new(if is_long_read { MOST_UNFINISHED } else { Semaphore::MAX_PERMITS });
    let (sender, listed) = mpsc::unbounded();
    let reads = listed.map(async |Found { repo, pull, needs }| {
        // Only statistics can afford to miss the changes that never move `updatedAt` for longer than a day.
        let is_young =
            |earlier: &&PullRequest| (pull.details.read_at - earlier.details.read_at).num_days() < 1;
        let earlier = earlier_pulls
            .get(&pull.id)
            .copied()
            .filter(|earlier| !plan.follows_up(&pull) || is_young(earlier));
        let is_reused = earlier.is_some_and(|earlier| earlier.vouches_for(&pull));
        let _turn = if is_reused { None } else { turns.acquire().await.ok() };
        let pull = pull::read(&reader, &repo, pull, earlier, &needs).await;
        client.tell(Progress::Read);
        (repo, pull)
    });
    let listing = Lister::new(batcher, plan, &reader.bases, earlier, sender).run();
    // A long read has its turns instead, which let cached pull requests go ahead of those that wait.
    let most_in_progress = if is_long_read { usize::MAX } else { MOST_IN_PROGRESS };
    let (mut fetched, mut pulls) =
        batcher.run(join(listing, reads.buffer_unordered(most_in_progress).collect::<Vec<_>>())).await;

    pulls.sort_by_key(|(_, pull)| pull.number);
    for (repo, pull) in pulls {
        if let Ok(index) = fetched.repositories.binary_search_by(|repository| repository.name.cmp(&repo)) {
            let repository = &mut fetched.repositories[index];
            let list =
                if plan.follows_up(&pull) { &mut repository.merged } else { &mut repository.pull_requests };
            list.push(pull);
        }
    }
    if plan.follow_ups.is_some() {
        batcher.run(suspects::add(batcher, &mut fetched)).await;
    }
    fetched
}

/// A pull request that has been read, and what more to read of it.
pub struct Addition<'a> {
    pub repo: &'a RepoName,
    pub pull: &'a mut PullRequest,
    pub needs: Rc<PullNeeds>,
}

/// Adds to each pull request the facts that it still lacks, unless its read has failed. Returns whether any lacked some.
pub async fn fetch_more(
    client: &Client,
    actions_run: Option<&ActionsRun>,
    additions: Vec<Addition<'_>>,
) -> bool {
    let batcher = &Batcher::new(client);
    let reader = &facts::Reader::new(batcher, actions_run);
    let mut reads = Vec::new();
    for Addition { repo, pull, needs } in additions {
        // The first read has asked about conflicts twice, and a new answer now would change an order that was already chosen.
        let needs: PullNeeds =
            Box::new(move |pull, texts| &needs(pull, texts) - &Needs::from([Fact::Conflict]));
        if pull.details.failures.is_empty() && !pull.lacks(&needs(pull, &Texts::default())).is_empty() {
            reads.push(async move { *pull = pull::read(reader, repo, pull.clone(), None, &needs).await });
        }
    }
    !batcher.run(join_all(reads)).await.is_empty()
}

/// The token's own login.
pub async fn viewer(client: &Client) -> Result<Login, Failure> {
    let batcher = &Batcher::new(client);
    batcher.run(index::viewer(batcher)).await
}

/// Adds to a policy from a local file the parent that it extends, if it has one.
pub async fn add_parent_policy(client: &Client, policy: &mut SourceFile) {
    if let Some(parent) = crate::policy::parent_of(policy) {
        let batcher = &Batcher::new(client);
        policy.parent = Some(Box::new(batcher.run(index::parent_policy(batcher, &parent)).await));
    }
}

/// The numbers of the open pull requests of `repo` that come from `owner`'s `branch`, or else of its newest.
pub async fn from_branch(
    client: &Client,
    repo: &RepoName,
    owner: &Name,
    branch: &str,
) -> Result<Vec<Number>, Failure> {
    let batcher = &Batcher::new(client);
    batcher.run(related::from_branch(batcher, repo, owner, branch)).await
}
