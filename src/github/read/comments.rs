//! Top-level comments, newest first by their last edit, back to a horizon.

use std::collections::HashSet;

use crate::github::paging::{Page, read_on};
use crate::github::wire::{Batcher, Load};
use crate::model::{Comment, Failure, NodeId, Time, TopLevel};

operations!("graphql/conversation.graphql": Comments);

/// Enough to reach the last commit on most pull requests.
const FEW: i64 = 8;
const FULL_PAGE: i64 = 100;

/// Each comment with the `updatedAt` that orders it.
pub type CommentPage = Page<(Time, TopLevel)>;

pub async fn newest(batcher: &Batcher<'_>, id: &NodeId, full_page: bool) -> Result<CommentPage, Failure> {
    fetch(batcher, id, if full_page { FULL_PAGE } else { FEW }, None).await
}

pub struct CommentsRead {
    /// Oldest first.
    pub list: Vec<TopLevel>,
    /// Whether the pull request is known to have no others.
    pub is_whole: bool,
}

impl CommentsRead {
    pub fn written_since(mut self, horizon: Time) -> Vec<TopLevel> {
        self.list.retain(|top| top.comment.last_written() >= horizon);
        self.list
    }
}

/// Reads on from the `newest` page until it has every comment that was written or edited since `horizon`.
pub async fn read(
    batcher: &Batcher<'_>,
    id: &NodeId,
    newest: CommentPage,
    horizon: Time,
) -> Result<CommentsRead, Failure> {
    // Stopping early is safe only if GitHub really did sort the list as it was asked to.
    let reached = |all: &[(Time, TopLevel)]| {
        all.last().is_some_and(|(updated, _)| *updated < horizon) && all.is_sorted_by(|a, b| a.0 >= b.0)
    };
    // An edit moves a comment to the front, past a cursor. So start again with a full page, which
    // is usually the whole list, and if it was not, look at the front once more.
    let is_short = newest.next.more && !reached(&newest.items);
    let start = if is_short { fetch(batcher, id, FULL_PAGE, None).await? } else { newest };
    let (first_page_size, is_whole) = (start.items.len(), !start.next.more);
    let mut all = read_on(start, reached, async |after| fetch(batcher, id, FULL_PAGE, after).await).await?;
    if all.len() > first_page_size {
        all.splice(..0, fetch(batcher, id, FEW, None).await?.items);
    }
    let mut seen = HashSet::new();
    all.retain(|(_, top)| seen.insert(top.comment.id.clone()));
    let mut list: Vec<TopLevel> = all.into_iter().rev().map(|(_, top)| top).collect();
    list.sort_by_key(|top| top.comment.at);
    Ok(CommentsRead { list, is_whole })
}

async fn fetch(
    batcher: &Batcher<'_>,
    id: &NodeId,
    first: i64,
    after: Option<String>,
) -> Result<CommentPage, Failure> {
    let load = Load::detail(if first == FEW { 20 } else { 60 }, 1);
    let data = batcher
        .ask::<Comments>(comments::Variables { id: id.0.clone(), first, after }, load)
        .await?
        .whole()?;
    let connection = node!(data.node, comments::CommentsNode::PullRequest)?.comments;
    Ok(page!(connection)?.map(|node| (node.updated_at, top_level(node))))
}

fn top_level(node: comments::CommentPageNodes) -> TopLevel {
    let author = actor!(node.author, comments::CommentPageNodesAuthorOn);
    let altered_by = actor!(node.editor, comments::CommentPageNodesEditorOn)
        .filter(|editor| Some(editor) != author.as_ref())
        .map(|editor| editor.login);
    TopLevel {
        insider: node.author_association.is_insider(),
        own: node.viewer_did_author,
        comment: Comment {
            altered: altered_by.is_some(),
            altered_by,
            id: NodeId(node.id),
            url: node.url,
            author,
            at: node.published_at.unwrap_or(node.created_at),
            edited_at: node.last_edited_at,
            commit: None,
            hidden: node.is_minimized,
            body: node.body.into(),
        },
    }
}
