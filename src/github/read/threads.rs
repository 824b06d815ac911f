//! The inline comments of some reviews, grouped into threads, and who resolved each thread.

use std::collections::HashMap;

use futures_util::future::{try_join, try_join_all};
use indexmap::IndexMap;

use crate::github::paging::{Page, left_out, present, read_on};
use crate::github::wire::{Batcher, Load};
use crate::model::{
    Comment, Conversation, Failure, Inline, Link, Login, NodeId, Review, ReviewState, Thread, ThreadState,
    UnreadThread,
};

operations!("graphql/threads.graphql": InlineComments, Threads, AllThreads, ThreadStates);

/// A thread's state, from any of the queries that select it.
macro_rules! state {
    ($node:expr) => {
        ThreadState {
            resolved: $node.is_resolved,
            outdated: $node.is_outdated,
            resolved_by: $node.resolved_by.filter(|_| $node.is_resolved).map(|user| Login::new(&user.login)),
        }
    };
}

const REVIEWS_PER_QUERY: usize = 25;

type InlineNode = inline_comments::InlineCommentsNodesOnPullRequestReviewCommentsNodes;

struct Listed {
    id: NodeId,
    /// Its first comment's address. A thread can be empty.
    url: Option<Link>,
    state: ThreadState,
}

pub async fn read(batcher: &Batcher<'_>, pull: &NodeId, reviews: &[&Review]) -> Result<Vec<Thread>, Failure> {
    // Threads cost a point a hundred, and new ones are listed last. Unless all the reviews are
    // approvals some are likely, so a few are asked for at once, which saves a round trip.
    let likely = reviews.iter().filter(|review| review.state != ReviewState::Approved).count();
    let early = async {
        if likely == 0 { Ok(None) } else { thread_page(batcher, pull, likely + 2, None).await.map(Some) }
    };
    let comments = try_join_all(reviews.chunks(REVIEWS_PER_QUERY).map(|reviews| inline(batcher, reviews)));
    let (comments, early) = try_join(comments, early).await?;

    let mut found = IndexMap::<Link, Thread>::new();
    for (review, node) in comments.into_iter().flatten() {
        let url = node.reply_to.map_or_else(|| node.url.clone(), |first| first.url);
        let author =
            actor!(node.author, inline_comments::InlineCommentsNodesOnPullRequestReviewCommentsNodesAuthorOn);
        let editor =
            actor!(node.editor, inline_comments::InlineCommentsNodesOnPullRequestReviewCommentsNodesEditorOn);
        let comment = Comment {
            id: NodeId(node.id),
            url: node.url,
            // Nothing is visible before its review is.
            at: node.published_at.map_or(review.at, |published| published.max(review.at)),
            edited_at: node.last_edited_at,
            commit: node.original_commit.map(|commit| commit.oid),
            hidden: node.is_minimized,
            altered: editor.is_some() && editor != author,
            author,
            body: node.body,
        };
        let thread = found.entry(url.clone()).or_insert_with(|| Thread {
            id: None,
            url,
            path: node.path,
            line: node.line.or(node.original_line).and_then(|line| line.try_into().ok()),
            start_line: node.start_line.or(node.original_start_line).and_then(|line| line.try_into().ok()),
            hunk: last_lines(&node.diff_hunk),
            state: ThreadState::default(),
            comments: Vec::new(),
        });
        thread.comments.push(Inline { comment, review: review.id.clone() });
    }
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

/// A hunk runs from its start to the comment's line, which can be a whole new file.
fn last_lines(hunk: &str) -> String {
    const LINES: usize = 6;
    const LONGEST_LINE: usize = 300;
    let mut lines: Vec<&str> =
        hunk.lines().rev().take(LINES).map(|line| &line[..line.floor_char_boundary(LONGEST_LINE)]).collect();
    lines.reverse();
    lines.join("\n")
}

/// Every thread's state, without any comments.
pub async fn states(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Vec<UnreadThread>, Failure> {
    let fetch = async |after| {
        let variables = all_threads::Variables { id: pull.0.clone(), first: 100, after };
        let data = batcher.ask::<AllThreads>(variables, Load::detail(22, 1)).await?.whole()?;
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

/// Each inline comment with the review that carried it.
async fn inline<'a>(
    batcher: &Batcher<'_>,
    reviews: &[&'a Review],
) -> Result<Vec<(&'a Comment, InlineNode)>, Failure> {
    let mut all = Vec::new();
    for (review, first) in reviews.iter().zip(inline_pages(batcher, reviews, None).await?) {
        let more = async |after| {
            inline_pages(batcher, std::slice::from_ref(review), after).await?.pop().ok_or_else(left_out)
        };
        all.extend(read_on(first, |_| false, more).await?.into_iter().map(|node| (&review.comment, node)));
    }
    Ok(all)
}

/// One page for each review.
async fn inline_pages(
    batcher: &Batcher<'_>,
    reviews: &[&Review],
    after: Option<String>,
) -> Result<Vec<Page<InlineNode>>, Failure> {
    let ids = reviews.iter().map(|review| review.comment.id.0.clone()).collect();
    let load = Load::detail(8 * reviews.len(), reviews.len());
    let data = batcher
        .ask::<InlineComments>(inline_comments::Variables { ids, first: 100, after }, load)
        .await?
        .whole()?;
    let mut nodes = data.nodes.into_iter();
    reviews
        .iter()
        .map(|_| {
            page!(
                node!(nodes.next().flatten(), inline_comments::InlineCommentsNodes::PullRequestReview)?
                    .comments
            )
        })
        .collect()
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
