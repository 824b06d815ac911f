//! Inline comments, read through their reviews or their threads, and grouped into threads.

use std::collections::HashMap;

use futures_util::future::try_join_all;
use indexmap::IndexMap;
use serde::Deserialize;

use crate::github::paging::{Page, left_out, read_on};
use crate::github::wire::{Batcher, Load};
use crate::model::{Comment, Failure, Inline, Link, NodeId, Oid, Review, Thread, ThreadState, Time};

operations!("graphql/threads.graphql": InlineComments, ThreadComments);

const IDS_PER_QUERY: usize = 25;

// The two operations share this fragment, so both are read into the types of one.
use inline_comments::{InlinePage, InlinePageNodes as Node};

#[derive(Clone, Copy)]
enum Through {
    Reviews,
    Threads,
}

/// When each review appeared, and the commit that it was made on.
pub struct ReviewDates(HashMap<NodeId, (Time, Option<Oid>)>);

impl ReviewDates {
    pub fn of(reviews: &[Review]) -> Self {
        let comments = reviews.iter().map(|review| &review.comment);
        Self(comments.map(|review| (review.id.clone(), (review.at, review.commit.clone()))).collect())
    }
}

/// The threads that these reviews opened or replied in, each with only those comments, by its address.
pub async fn of_reviews(
    batcher: &Batcher<'_>,
    reviews: &[&Review],
    dates: &ReviewDates,
) -> Result<IndexMap<Link, Thread>, Failure> {
    let ids: Vec<&NodeId> = reviews.iter().map(|review| &review.comment.id).collect();
    let mut threads = IndexMap::new();
    for node in read(batcher, Through::Reviews, &ids).await?.into_iter().flatten() {
        add(&mut threads, node, dates);
    }
    Ok(threads)
}

/// All the comments of one thread, which cannot be dated until the reviews have been read.
pub struct UndatedThread(Vec<Node>);

/// The comments of each of these threads, in the order of the ids.
pub async fn of_threads(batcher: &Batcher<'_>, ids: &[&NodeId]) -> Result<Vec<UndatedThread>, Failure> {
    Ok(read(batcher, Through::Threads, ids).await?.into_iter().map(UndatedThread).collect())
}

impl UndatedThread {
    /// `None` if none of its comments is visible.
    pub fn dated(self, dates: &ReviewDates) -> Option<Thread> {
        let mut threads = IndexMap::new();
        self.0.into_iter().for_each(|node| add(&mut threads, node, dates));
        // If its first comment was deleted, the rest can look like several threads.
        threads.into_values().reduce(|mut first: Thread, later| {
            first.comments.extend(later.comments);
            first
        })
    }
}

fn add(threads: &mut IndexMap<Link, Thread>, node: Node, dates: &ReviewDates) {
    let review = NodeId(node.pull_request_review.map(|review| review.id).unwrap_or_default());
    let (reviewed_at, reviewed_commit) = dates.0.get(&review).cloned().unzip();
    // Nothing is visible before its review is. With neither date, it is still pending.
    let Some(at) = node.published_at.max(reviewed_at) else { return };
    // A reply has its thread's commit, and its review has the head of its time.
    let own_commit = node.original_commit.map(|commit| commit.oid);
    let commit = if node.reply_to.is_some() { reviewed_commit.flatten().or(own_commit) } else { own_commit };
    let url = node.reply_to.map_or_else(|| node.url.clone(), |first| first.url);
    let author = actor!(node.author, inline_comments::InlinePageNodesAuthorOn);
    let altered_by = actor!(node.editor, inline_comments::InlinePageNodesEditorOn)
        .filter(|editor| Some(editor) != author.as_ref())
        .map(|editor| editor.login);
    let comment = Comment {
        id: NodeId(node.id),
        url: node.url,
        at,
        edited_at: node.last_edited_at,
        commit,
        hidden: node.is_minimized,
        altered: altered_by.is_some(),
        altered_by,
        author,
        body: node.body.into(),
    };
    // An outdated thread has only the lines that it was made on.
    let (start, end) = match node.line {
        Some(line) => (node.start_line, Some(line)),
        None => (node.original_start_line, node.original_line),
    };
    let line: Option<u32> = end.and_then(|line| line.try_into().ok());
    let start_line = start.and_then(|start| start.try_into().ok()).filter(|start| Some(*start) < line);
    let thread = threads.entry(url.clone()).or_insert_with(|| Thread {
        id: None,
        url,
        path: node.path,
        line,
        start_line,
        hunk: last_lines(&node.diff_hunk, line.zip(start_line).map_or(1, |(end, start)| end - start + 1)),
        state: ThreadState::default(),
        comments: Vec::new(),
    });
    thread.comments.push(Inline { comment, review });
}

/// The lines that a comment covers, and a few before them. A hunk can be a whole new file.
fn last_lines(hunk: &str, covered: u32) -> String {
    const CONTEXT: u32 = 5;
    const LONGEST_LINE: usize = 300;
    let mut lines = Vec::new();
    let (mut wanted, mut context) = (covered, CONTEXT);
    for line in hunk.lines().rev() {
        if wanted > 0 {
            // A removed line among the covered ones has no number in the new file.
            wanted -= u32::from(covered == 1 || !line.starts_with('-'));
        } else if context > 0 {
            context -= 1;
        } else {
            break;
        }
        lines.push(&line[..line.floor_char_boundary(LONGEST_LINE)]);
    }
    lines.reverse();
    lines.join("\n")
}

/// All the comments of each id, in the order of the ids.
async fn read(batcher: &Batcher<'_>, through: Through, ids: &[&NodeId]) -> Result<Vec<Vec<Node>>, Failure> {
    let first_pages =
        try_join_all(ids.chunks(IDS_PER_QUERY).map(|ids| pages(batcher, through, ids, None))).await?;
    let mut all = Vec::new();
    for (id, first) in ids.iter().zip(first_pages.into_iter().flatten()) {
        let more = async |after| pages(batcher, through, &[id], after).await?.pop().ok_or_else(left_out);
        all.push(read_on(first, |_| false, more).await?);
    }
    Ok(all)
}

/// One page for each id.
async fn pages(
    batcher: &Batcher<'_>,
    through: Through,
    ids: &[&NodeId],
    after: Option<String>,
) -> Result<Vec<Page<Node>>, Failure> {
    #[derive(Deserialize)]
    struct Holder {
        comments: InlinePage,
    }
    let count = ids.len();
    let ids = ids.iter().map(|id| id.0.clone()).collect();
    let answer = match through {
        Through::Reviews => {
            let variables = inline_comments::Variables { ids, first: 100, after };
            batcher
                .ask_as::<InlineComments, Vec<Option<Holder>>>(variables, Load::detail(8 * count, count))
                .await
        }
        Through::Threads => {
            let variables = thread_comments::Variables { ids, first: 100, after };
            batcher
                .ask_as::<ThreadComments, Vec<Option<Holder>>>(variables, Load::detail(14 * count, count))
                .await
        }
    };
    let mut holders = answer?.whole()?.into_iter();
    (0..count).map(|_| page!(holders.next().flatten().ok_or_else(left_out)?.comments)).collect()
}
