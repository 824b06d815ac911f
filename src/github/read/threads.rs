//! The inline comments of some reviews, grouped into threads, and who resolved each thread.

use std::collections::{HashMap, HashSet};

use futures_util::future::{try_join, try_join_all};

use super::inline::{self, ReviewDates, UndatedThread};
use crate::github::paging::{Page, left_out, present, read_on};
use crate::github::wire::{Batcher, Load};
use crate::model::{
    Conversation, Failure, Link, Login, NodeId, Review, ReviewState, Thread, ThreadState, UnreadThread,
};

operations!("graphql/threads.graphql": Threads, AllThreads, ThreadStates);

/// A thread's state, from any of the queries that select it.
macro_rules! state {
    ($node:expr) => {
        ThreadState {
            resolved: $node.is_resolved,
            outdated: $node.is_outdated,
            resolved_by: if $node.is_resolved {
                $node.resolved_by.map(|user| Login::new(&user.login))
            } else {
                None
            },
        }
    };
}

struct Listed {
    id: NodeId,
    /// Its first comment's address. A thread can be empty.
    url: Option<Link>,
    state: ThreadState,
}

/// The threads that these reviews opened or replied in, each with only those reviews' comments.
pub async fn of_reviews(
    batcher: &Batcher<'_>,
    pull: &NodeId,
    reviews: &[&Review],
    dates: &ReviewDates,
) -> Result<Vec<Thread>, Failure> {
    // Threads cost a point a hundred, and new ones are listed last. Unless all the reviews are
    // approvals some are likely, so a few are asked for at once, which saves a round trip.
    let likely = reviews.iter().filter(|review| review.state != ReviewState::Approved).count();
    let early = async {
        if likely == 0 { Ok(None) } else { thread_page(batcher, pull, likely + 2, None).await.map(Some) }
    };
    let (found, early) = try_join(inline::of_reviews(batcher, reviews, dates), early).await?;
    if found.is_empty() {
        return Ok(Vec::new());
    }

    let (first, total) = match early {
        Some(early) => early,
        None => thread_page(batcher, pull, found.len() + 2, None).await?,
    };
    let older = total.saturating_sub(first.items.len());
    let all_found = |all: &[Listed]| {
        all.iter().filter(|listed| listed.url.as_ref().is_some_and(|url| found.contains_key(url))).count()
            >= found.len()
    };
    let listed =
        read_on(first, all_found, async |before| Ok(thread_page(batcher, pull, older, before).await?.0))
            .await?;
    let mut by_url: HashMap<Link, Listed> =
        listed.into_iter().filter_map(|listed| Some((listed.url.clone()?, listed))).collect();
    let with_state = |thread: Thread| match by_url.remove(&thread.url) {
        Some(listed) => Thread { id: Some(listed.id), state: listed.state, ..thread },
        None => thread,
    };
    Ok(found.into_values().map(with_state).collect())
}

/// Every thread's state, and the comments of those that have been read in full.
#[derive(Default)]
pub struct ThreadList {
    states: Vec<UnreadThread>,
    comments: HashMap<NodeId, UndatedThread>,
}

impl ThreadList {
    /// Reads only the states.
    pub async fn read(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Self, Failure> {
        Ok(Self { states: states(batcher, pull).await?, comments: HashMap::new() })
    }

    /// Reads the comments of each `wanted` thread, unless they have been read already.
    pub async fn read_comments(
        &mut self,
        batcher: &Batcher<'_>,
        wanted: impl Fn(&ThreadState) -> bool,
    ) -> Result<(), Failure> {
        let is_due =
            |thread: &&UnreadThread| wanted(&thread.state) && !self.comments.contains_key(&thread.id);
        let ids: Vec<&NodeId> = self.states.iter().filter(is_due).map(|thread| &thread.id).collect();
        let found = inline::of_threads(batcher, &ids).await?;
        self.comments.extend(ids.into_iter().cloned().zip(found));
        Ok(())
    }

    /// Merges in the threads of recent reviews. Returns the threads with comments, and then the rest.
    pub fn with_recent(
        mut self,
        mut recent: Vec<Thread>,
        dates: &ReviewDates,
    ) -> (Vec<Thread>, Vec<UnreadThread>) {
        recent.retain(|thread| !thread.id.as_ref().is_some_and(|id| self.comments.contains_key(id)));
        let recent_ids: HashSet<NodeId> = recent.iter().filter_map(|thread| thread.id.clone()).collect();
        let (mut threads, mut unread) = (recent, Vec::new());
        for listed in self.states {
            if let Some(undated) = self.comments.remove(&listed.id) {
                // A thread with no visible comment is in a pending review, and is left out.
                let thread = undated.dated(dates);
                threads.extend(thread.map(|thread| Thread {
                    id: Some(listed.id),
                    state: listed.state,
                    ..thread
                }));
            } else if !recent_ids.contains(&listed.id) {
                unread.push(listed);
            }
        }
        (threads, unread)
    }
}

/// Every thread's state, without any comments.
async fn states(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Vec<UnreadThread>, Failure> {
    let fetch = async |after| {
        let variables = all_threads::Variables { id: pull.0.clone(), first: 100, after };
        let data = batcher.ask::<AllThreads>(variables, Load::detail(16, 1)).await?.whole()?;
        page!(node!(data.node, all_threads::AllThreadsNode::PullRequest)?.all_threads)
    };
    let nodes = read_on(fetch(None).await?, |_| false, fetch).await?;
    Ok(nodes.into_iter().map(|node| UnreadThread { state: state!(node), id: NodeId(node.id) }).collect())
}

/// Reads the threads' resolution again. It changes without moving the pull request's `updatedAt`.
pub async fn refresh(batcher: &Batcher<'_>, conversation: &mut Conversation) -> Result<(), Failure> {
    let mut known: Vec<(&NodeId, &mut ThreadState)> = Vec::new();
    for thread in &mut conversation.threads {
        known.push((thread.id.as_ref().ok_or_else(left_out)?, &mut thread.state));
    }
    known.extend(conversation.unread_threads.iter_mut().map(|thread| (&thread.id, &mut thread.state)));
    let one_query = async |chunk: &mut [(&NodeId, &mut ThreadState)]| {
        let variables =
            thread_states::Variables { threads: chunk.iter().map(|(id, _)| id.0.clone()).collect() };
        let data = batcher.ask::<ThreadStates>(variables, Load::detail(1 + chunk.len(), 0)).await?.whole()?;
        let mut nodes = data.nodes.into_iter();
        for (_, state) in chunk {
            let node =
                node!(nodes.next().flatten(), thread_states::ThreadStatesNodes::PullRequestReviewThread)?;
            **state = state!(node);
        }
        Ok(())
    };
    try_join_all(known.chunks_mut(100).map(one_query)).await.map(drop)
}

/// Threads from the end of the list, and how many there are in all.
async fn thread_page(
    batcher: &Batcher<'_>,
    pull: &NodeId,
    last: usize,
    before: Option<String>,
) -> Result<(Page<Listed>, usize), Failure> {
    let last = last.clamp(1, 100);
    let variables = threads::Variables { id: pull.0.clone(), last: last as i64, before };
    let data = batcher.ask::<Threads>(variables, Load::detail(20 + 4 * last, 1 + last)).await?.whole()?;
    let connection = node!(data.node, threads::ThreadsNode::PullRequest)?.review_threads;
    let total = connection.total_count.try_into().unwrap_or(0);
    let page = page!(backward connection)?.map(|node| Listed {
        state: state!(node),
        id: NodeId(node.id),
        // One that cannot be matched counts as unresolved, which is the safe side.
        url: present(node.comments.nodes).ok().and_then(|mut first| first.pop()).map(|first| first.url),
    });
    Ok((page, total))
}
