//! Top-level comments, newest first by their last edit, back to a horizon.

use std::collections::HashSet;

use super::paging::{Page, read_on};
use crate::github::queries::{self, comments};
use crate::github::wire::{Batcher, Load};
use crate::model::{Failure, NodeId, Time, TopLevel};

/// Enough to reach the last commit on most pull requests.
pub const FEW: i64 = 8;

type CommentPage = Page<(Time, TopLevel)>;

/// Each comment with the `updatedAt` that orders it.
macro_rules! comment_page {
    ($module:ident, $connection:expr) => {
        page!($connection).map(|page| {
            page.map(|node| {
                use $crate::model::{Comment, TopLevel};
                use $module::CommentAuthorAssociation::{COLLABORATOR, MEMBER, OWNER};
                let author = actor!(node.author, $module::CommentPageNodesAuthorOn);
                let editor = actor!(node.editor, $module::CommentPageNodesEditorOn);
                let top = TopLevel {
                    insider: matches!(node.author_association, OWNER | MEMBER | COLLABORATOR),
                    own: node.viewer_did_author,
                    altered: editor.is_some() && editor != author,
                    comment: Comment {
                        id: NodeId(node.id),
                        url: node.url,
                        author,
                        at: node.published_at.unwrap_or(node.created_at),
                        edited_at: node.last_edited_at,
                        commit: None,
                        hidden: node.is_minimized,
                        body: node.body,
                    },
                };
                (node.updated_at, top)
            })
        })
    };
}

/// The comments written or edited since `horizon`, or all of them, oldest first.
pub async fn read(
    batcher: &Batcher<'_>,
    id: &NodeId,
    newest: CommentPage,
    horizon: Option<Time>,
) -> Result<Vec<TopLevel>, Failure> {
    let fetch = async |first: i64, after: Option<String>| {
        let data = batcher
            .ask::<queries::Comments>(
                comments::Variables { id: id.0.clone(), first, after },
                Load::detail(60, 1),
            )
            .await?
            .whole()?;
        comment_page!(comments, node!(data.node, comments::CommentsNode::PullRequest)?.comments)
    };
    let reached = |all: &[(Time, TopLevel)]| all.last().is_some_and(|(updated, _)| Some(*updated) < horizon);
    // An edit moves a comment to the front, past a cursor. So start again with a full page, which
    // is usually the whole list, and if it was not, look at the front once more.
    let start = if newest.next.more && !reached(&newest.items) { fetch(100, None).await? } else { newest };
    let single = start.items.len();
    let mut all = read_on(start, reached, async |after| fetch(100, after).await).await?;
    if all.len() > single {
        all.splice(..0, fetch(FEW, None).await?.items);
    }
    let mut seen = HashSet::new();
    all.retain(|(_, top)| seen.insert(top.comment.id.clone()) && Some(top.comment.last_written()) >= horizon);
    let mut comments: Vec<TopLevel> = all.into_iter().rev().map(|(_, top)| top).collect();
    comments.sort_by_key(|top| top.comment.at);
    Ok(comments)
}
