//! Reads a list on from its first page. Pages whose starts an earlier read knew need not wait for each other.

use futures_util::future::{join, join_all};

use crate::github::paging::{Cursors, Next};
use crate::model::{Failure, NodeId};

/// What the walk needs to remember of a page after its pull requests have been passed on to be read.
pub struct Seen {
    pub ids: Vec<NodeId>,
    pub next: Next,
    /// Why a pull request may be missing from it.
    pub failure: Option<Failure>,
}

#[derive(Default)]
pub struct Walk {
    /// The cursors that were followed.
    pub starts: Vec<String>,
    /// Why a pull request may be missing from the pages that were read.
    pub gaps: Vec<Failure>,
    /// Why the end was not reached.
    pub failure: Option<Failure>,
}

/// A page read ahead counts only if it starts where the one before it ends, or overlaps that one.
/// So a stale or failed guess costs a request, and never a pull request.
/// `ahead` holds those that are read already, each with its start, and `guesses` the starts of those that are not.
pub async fn read_on(
    first: Seen,
    mut ahead: Vec<(String, Seen)>,
    mut guesses: &[String],
    fetch: impl AsyncFn(String) -> Result<Seen, Failure>,
) -> Walk {
    let mut walk = Walk::default();
    let mut cursors = Cursors::default();
    let mut page = first;
    loop {
        walk.gaps.extend(page.failure);
        let cursor = match cursors.follow(page.next) {
            Ok(Some(cursor)) => cursor,
            end => return Walk { failure: end.err(), ..walk },
        };
        walk.starts.push(cursor.clone());

        // A page that ends with the same pull request as the last one adds nothing.
        let overlaps = |later: &Seen| later.ids.iter().rev().skip(1).any(|id| Some(id) == page.ids.last());
        if let Some(index) = ahead.iter().rposition(|(start, later)| *start == cursor || overlaps(later)) {
            page = ahead.remove(index).1;
            continue;
        }
        let others = std::mem::take(&mut guesses).iter().filter(|guess| **guess != cursor);
        let (next, guessed) = join(fetch(cursor.clone()), read_ahead(others, &fetch)).await;
        ahead.extend(guessed);
        page = match next {
            Ok(next) => next,
            Err(failure) => return Walk { failure: Some(failure), ..walk },
        };
    }
}

/// A page that fails is left out, and is asked for again when the walk reaches it.
pub async fn read_ahead<T>(
    starts: impl IntoIterator<Item = &String>,
    fetch: impl AsyncFn(String) -> Result<T, Failure>,
) -> Vec<(String, T)> {
    let reads = starts.into_iter().map(async |start| Some((start.clone(), fetch(start.clone()).await.ok()?)));
    join_all(reads).await.into_iter().flatten().collect()
}
