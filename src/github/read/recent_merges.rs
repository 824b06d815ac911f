//! Lists the pull requests that merged lately, since one of them may need a follow-up.
//!
//! GitHub has no order by merge date. So the list is read by last update, until that is older than any merge of interest.

use super::index::{self, Entries};
use super::pages::{self, Seen};
use crate::github::wire::{Batcher, Lane};
use crate::model::{Failure, Problem, PullRequest, RepoName, Time};

/// Every sweep pays for the first page, and in most repositories it reaches back far enough.
const FIRST_PAGE: usize = 10;
const LATER_PAGE: usize = 50;

/// The page has room for the merges that were `expected` too. `lane` is that of the requests which it is to share.
pub async fn first_page(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    expected: usize,
    lane: Lane,
) -> Result<Entries, Failure> {
    index::merged_page(batcher, repo, (FIRST_PAGE + expected).min(index::FULL_PAGE), None, lane).await
}

/// Hands on each pull request that has merged `since` that time. Returns why any may be missing.
pub async fn list(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    since: Time,
    first: Result<Entries, Failure>,
    hand_on: impl Fn(Vec<PullRequest>),
) -> Vec<Problem> {
    let problem = |failure: Failure| {
        let message =
            format!("the latest merges could not all be listed, so a follow-up may be missing: {failure}");
        Failure::new(failure.kind, message).in_repo(repo)
    };
    let first = match first {
        Ok(first) => first,
        Err(failure) => return vec![problem(failure)],
    };
    let take = |Entries { mut pulls, mut next, failure, undecoded }| {
        let ids = pulls.iter().map(|pull| pull.id.clone()).collect();
        next.more &= pulls.last().is_none_or(|last| last.updated_at >= since);
        pulls.retain(|pull| pull.merged_at >= Some(since));
        hand_on(pulls);
        Seen { ids, next, failure: failure.or(undecoded.into_iter().next().map(|(_, failure)| failure)) }
    };
    let page =
        async |after| index::merged_page(batcher, repo, LATER_PAGE, after, Lane::Detail).await.map(take);
    let mut walk = pages::read_on(take(first), Vec::new(), &[], async |after| page(Some(after)).await).await;
    // Whatever was touched during the scan has moved to its front.
    if !walk.starts.is_empty() && walk.failure.is_none() {
        match first_page(batcher, repo, 0, Lane::Detail).await {
            Ok(front) => walk.gaps.extend(take(front).failure),
            Err(failure) => walk.failure = Some(failure),
        }
    }
    walk.gaps.into_iter().chain(walk.failure).map(problem).collect()
}
