//! One pull request's anchors, reviews and top-level comments, read back as far as they can matter.

use std::collections::HashSet;

use futures_util::future::{join, try_join};

use super::paging::{Page, bad_reply, left_out, read_on};
use super::{activity, threads};
use crate::github::queries::{self, comments, commits, conversation, reviews};
use crate::github::wire::{Batcher, Load};
use crate::model::{
    Actor, Anchors, Comment, Commit, Conversation, Failure, NodeId, Oid, ProblemKind, Review, ReviewState,
    Time, TopLevel,
};

/// Enough to reach the last commit on most pull requests.
const FIRST_COMMENTS: i64 = 8;
const FIRST_COMMITS: i64 = 5;

#[derive(Clone, Copy)]
pub struct Depth {
    pub history: bool,
    /// Also the push, the events, and every top-level comment, among which the gate finds its own.
    pub gate: bool,
}

pub struct Read {
    /// The head as it was when the conversation was read, which may be newer than the index's.
    pub head: Oid,
    pub reviewed_by: Vec<Actor>,
    pub conversation: Result<Conversation, Failure>,
}

struct Listed {
    id: NodeId,
    commit: Commit,
    merge: bool,
}

macro_rules! listed {
    ($facts:expr) => {{
        let facts = $facts;
        Listed {
            id: NodeId(facts.id),
            commit: Commit { oid: facts.oid, at: facts.committed_date },
            merge: facts.parents.total_count >= 2,
        }
    }};
}

/// Each comment with the `updatedAt` that orders it.
macro_rules! comment_page {
    ($module:ident, $connection:expr) => {
        page!($connection).map(|page| {
            page.map(|node| {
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

/// A pending review becomes `None`.
macro_rules! review_page {
    ($module:ident, $connection:expr) => {
        page!($connection).map(|page| {
            page.map(|node| {
                use $module::PullRequestReviewState as State;
                let state = match node.state {
                    State::PENDING => return None,
                    State::APPROVED => ReviewState::Approved,
                    State::CHANGES_REQUESTED => ReviewState::ChangesRequested,
                    State::DISMISSED => ReviewState::Dismissed,
                    State::COMMENTED | State::Other(_) => ReviewState::Commented,
                };
                let comment =
                    node.submitted_at.ok_or_else(|| bad_reply("GitHub gave a review no date")).map(|at| {
                        Comment {
                            id: NodeId(node.id),
                            url: node.url,
                            author: actor!(node.author, $module::ReviewPageNodesAuthorOn),
                            at,
                            edited_at: node.last_edited_at,
                            commit: node.commit.map(|commit| commit.oid),
                            hidden: node.is_minimized,
                            body: node.body,
                        }
                    });
                Some(comment.map(|comment| Review { comment, state }))
            })
        })
    };
}

type ReviewPage = Page<Option<Result<Review, Failure>>>;
type CommentPage = Page<(Time, TopLevel)>;

pub async fn read(batcher: &Batcher<'_>, id: &NodeId, depth: Depth) -> Result<Read, Failure> {
    let first_comments = if depth.gate || depth.history { 100 } else { FIRST_COMMENTS };
    let variables = conversation::Variables { id: id.0.clone(), comments: first_comments, reviews: 100 };
    let mut answer = batcher.ask::<queries::Conversation>(variables, Load::detail(55, 2)).await?;
    // The branch may be in a fork that the token cannot see. The commit list has the head too.
    answer.errors.allow_forbidden("headRef");
    let node = node!(answer.whole()?.node, conversation::ConversationNode::PullRequest)?;
    let head = node.head_ref_oid;
    let tip = node!(
        node.head_ref.and_then(|branch| branch.target),
        conversation::ConversationNodeOnPullRequestHeadRefTarget::Commit
    );
    let newest = comment_page!(conversation, node.comments)?;

    let tip = tip.ok().map(|facts| listed!(facts));
    let (anchored, reviews) = join(
        anchors(batcher, id, &head, tip),
        all_reviews(batcher, id, review_page!(conversation, node.reviews.ok_or_else(left_out)?)?),
    )
    .await;
    let mut reviews = reviews?;
    let reviewed_by = authors(&reviews);
    let conversation = async {
        let (anchors, authored) = anchored?;
        let activity = if depth.gate { Some(activity::read(batcher, id, &authored).await?) } else { None };
        let mut talk = Conversation {
            anchors,
            history: depth.history,
            activity,
            comments: Vec::new(),
            reviews: Vec::new(),
            threads: Vec::new(),
        };
        let horizon = (!depth.history).then(|| horizon(&talk, &reviews));
        reviews.retain(|review| Some(review.comment.last_written()) >= horizon);
        let top_level = top_level(batcher, id, newest, horizon.filter(|_| !depth.gate));
        (talk.comments, talk.threads) = try_join(top_level, threads::read(batcher, id, &reviews)).await?;
        Ok(Conversation { reviews, ..talk })
    };
    Ok(Read { conversation: conversation.await, head, reviewed_by })
}

/// Who has reviewed, without the rest of the conversation.
pub async fn reviewed_by(batcher: &Batcher<'_>, id: &NodeId) -> Result<Vec<Actor>, Failure> {
    Ok(authors(&all_reviews(batcher, id, review_page(batcher, id, None).await?).await?))
}

fn authors(reviews: &[Review]) -> Vec<Actor> {
    let mut seen = HashSet::new();
    reviews
        .iter()
        .filter_map(|review| review.comment.author.as_ref())
        .filter(|author| seen.insert(&author.login))
        .cloned()
        .collect()
}

/// Nothing said before this time can matter. A commit dated in the future must not move it past its own reviews.
fn horizon(talk: &Conversation, reviews: &[Review]) -> Time {
    let on_current_work =
        |comment: &&Comment| comment.commit.as_ref().is_some_and(|oid| talk.anchors.is_current(oid));
    let reviewed =
        reviews.iter().map(|review| &review.comment).filter(on_current_work).map(|comment| comment.at);
    reviewed.fold(talk.authored_at().min(talk.anchors.head().at), Time::min)
}

/// The anchors, and the id of the last authored commit.
async fn anchors(
    batcher: &Batcher<'_>,
    id: &NodeId,
    head: &Oid,
    tip: Option<Listed>,
) -> Result<(Anchors, NodeId), Failure> {
    let fetch = async |before: Option<String>| {
        let last = if before.is_some() { 100 } else { FIRST_COMMITS };
        let variables = commits::Variables { id: id.0.clone(), last, before };
        let data = batcher
            .ask::<queries::Commits>(variables, Load::detail(20 + 3 * last as usize, 1))
            .await?
            .whole()?;
        let node = node!(data.node, commits::CommitsNode::PullRequest)?;
        page_back!(node.commits).map(|page| page.map(|node| listed!(node.commit)))
    };
    // The head need not be listed last.
    let not_head = |listed: &Listed| listed.commit.oid != *head;
    let newest_first = match tip {
        Some(tip) if !not_head(&tip) && !tip.merge => vec![tip],
        _ => {
            read_on(
                fetch(None).await?,
                |all| all.iter().skip_while(|listed| not_head(listed)).any(|listed| !listed.merge),
                fetch,
            )
            .await?
        }
    };
    let mut merges = Vec::new();
    for listed in newest_first.into_iter().skip_while(not_head) {
        if !listed.merge {
            merges.reverse();
            return Ok((Anchors { authored: listed.commit, merges }, listed.id));
        }
        merges.push(listed.commit);
    }
    let cause = if merges.is_empty() {
        "its head is not among its commits, or it has none"
    } else {
        "it has only merge commits"
    };
    Err(Failure::new(
        ProblemKind::Anchor,
        format!("{cause}, so its comments cannot be dated; push a commit or close it"),
    ))
}

/// Reviews are listed by when they were drafted, so a new one can be anywhere in the list.
async fn all_reviews(batcher: &Batcher<'_>, id: &NodeId, first: ReviewPage) -> Result<Vec<Review>, Failure> {
    let all = read_on(first, |_| false, async |after| review_page(batcher, id, after).await).await?;
    let mut reviews = all.into_iter().flatten().collect::<Result<Vec<Review>, Failure>>()?;
    reviews.sort_by_key(|review| review.comment.at);
    Ok(reviews)
}

async fn review_page(
    batcher: &Batcher<'_>,
    id: &NodeId,
    after: Option<String>,
) -> Result<ReviewPage, Failure> {
    let load = Load::detail(if after.is_some() { 130 } else { 35 }, 1);
    let data = batcher
        .ask::<queries::Reviews>(reviews::Variables { id: id.0.clone(), first: 100, after }, load)
        .await?
        .whole()?;
    review_page!(reviews, node!(data.node, reviews::ReviewsNode::PullRequest)?.reviews.ok_or_else(left_out)?)
}

/// The comments written or edited since `horizon`, or all of them, oldest first.
async fn top_level(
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
        all.splice(..0, fetch(FIRST_COMMENTS, None).await?.items);
    }
    let mut seen = HashSet::new();
    all.retain(|(_, top)| seen.insert(top.comment.id.clone()) && Some(top.comment.last_written()) >= horizon);
    let mut comments: Vec<TopLevel> = all.into_iter().rev().map(|(_, top)| top).collect();
    comments.sort_by_key(|top| top.comment.at);
    Ok(comments)
}
