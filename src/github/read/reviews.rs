//! All of a pull request's reviews. They are listed by when they were drafted, so a new one can be anywhere.

use std::collections::HashSet;

use futures_util::future::{OptionFuture, join};
use indexmap::{IndexMap, IndexSet};

use crate::github::paging::{Cursors, Next, Page, bad_reply, left_out};
use crate::github::wire::{Batcher, Load};
use crate::model::{Actor, Comment, Failure, NodeId, Review, ReviewAuthor, ReviewState};

operations!("graphql/conversation.graphql": Reviews);

const FULL_PAGE: usize = 100;

struct ReviewPage {
    page: Page<(NodeId, reviews::ReviewPageNodes)>,
    previous: Next,
    total: usize,
}

pub struct AllReviews {
    /// Oldest first.
    pub reviews: Vec<Review>,
    pub authors: Vec<ReviewAuthor>,
}

type Nodes = IndexMap<NodeId, reviews::ReviewPageNodes>;

/// A long list is read from both ends until they meet, in half the round trips.
/// Every inline reply has a review of its own, so the pull request's `comment_count` hints at the list's length.
async fn read_nodes(batcher: &Batcher<'_>, pull: &NodeId, comment_count: usize) -> Result<Nodes, Failure> {
    let mut front = Nodes::new();
    let mut back = Vec::new();
    let (mut forward, mut backward) = (Cursors::default(), Cursors::default());
    let (mut after, mut before) = (None, None);
    let mut front_size = FULL_PAGE;
    let mut back_size = if comment_count > 2 * FULL_PAGE { FULL_PAGE } else { 0 };
    let mut expected = comment_count;
    loop {
        let ahead = fetch(batcher, pull, End::Front(after), front_size, expected);
        let behind =
            (back_size > 0).then(|| fetch(batcher, pull, End::Back(before.take()), back_size, expected));
        let (ahead, behind) = join(ahead, OptionFuture::from(behind)).await;
        let ReviewPage { page, total, .. } = ahead?;
        front.extend(page.items);
        if let Some(behind) = behind.transpose()? {
            back.splice(..0, behind.page.items);
            before = backward.follow(behind.previous)?;
        }
        after = forward.follow(page.next)?;
        let have_met = back.iter().any(|(id, _)| front.contains_key(id));
        if after.is_none() || have_met {
            front.extend(back);
            return Ok(front);
        }
        // One more than is unread, since only an overlap proves that nothing lies between.
        let wanted = total.saturating_sub(front.len() + back.len()) + 1;
        back_size = wanted.saturating_sub(FULL_PAGE).min(FULL_PAGE);
        front_size = if back.is_empty() { FULL_PAGE } else { wanted.min(FULL_PAGE) };
        expected = total;
    }
}

pub async fn all(
    batcher: &Batcher<'_>,
    pull: &NodeId,
    comment_count: Option<usize>,
) -> Result<AllReviews, Failure> {
    let nodes = read_nodes(batcher, pull, comment_count.unwrap_or(0)).await?;
    let mut reviews = Vec::new();
    let mut insiders = HashSet::new();
    for node in nodes.into_values() {
        let is_insider = node.author_association.is_insider() || node.author_can_push_to_repository;
        let Some(review) = review(node).transpose()? else { continue };
        if is_insider {
            insiders.extend(review.comment.author.clone());
        }
        reviews.push(review);
    }
    reviews.sort_by_key(|review| review.comment.at);
    let actors: IndexSet<&Actor> =
        reviews.iter().filter_map(|review| review.comment.author.as_ref()).collect();
    let authors = actors
        .into_iter()
        .map(|actor| ReviewAuthor { outsider: !insiders.contains(actor), actor: actor.clone() });
    Ok(AllReviews { authors: authors.collect(), reviews })
}

/// `None` for a pending review.
fn review(node: reviews::ReviewPageNodes) -> Option<Result<Review, Failure>> {
    use reviews::PullRequestReviewState as State;
    let state = match node.state {
        State::PENDING => return None,
        State::APPROVED => ReviewState::Approved,
        State::CHANGES_REQUESTED => ReviewState::ChangesRequested,
        State::DISMISSED => ReviewState::Dismissed,
        State::COMMENTED | State::Other(_) => ReviewState::Commented,
    };
    let Some(at) = node.submitted_at else { return Some(Err(bad_reply("GitHub gave a review no date"))) };
    let author = actor!(node.author, reviews::ReviewPageNodesAuthorOn);
    let altered_by = actor!(node.editor, reviews::ReviewPageNodesEditorOn)
        .filter(|editor| Some(editor) != author.as_ref())
        .map(|editor| editor.login);
    let comment = Comment {
        id: NodeId(node.id),
        url: node.url,
        altered: altered_by.is_some(),
        altered_by,
        author,
        at,
        edited_at: node.last_edited_at,
        commit: node.commit.map(|commit| commit.oid),
        hidden: node.is_minimized,
        body: node.body.into(),
    };
    Some(Ok(Review { comment, state }))
}

/// An end of the list, with the cursor reached from it.
enum End {
    Front(Option<String>),
    Back(Option<String>),
}

async fn fetch(
    batcher: &Batcher<'_>,
    pull: &NodeId,
    end: End,
    size: usize,
    expected: usize,
) -> Result<ReviewPage, Failure> {
    let load = Load::detail(20 + expected.min(size), 1);
    let (id, size) = (pull.0.clone(), Some(size as i64));
    let variables = match end {
        End::Front(after) => reviews::Variables { id, first: size, after, last: None, before: None },
        End::Back(before) => reviews::Variables { id, first: None, after: None, last: size, before },
    };
    let data = batcher.ask::<Reviews>(variables, load).await?.whole()?;
    let connection = node!(data.node, reviews::ReviewsNode::PullRequest)?.reviews.ok_or_else(left_out)?;
    let info = &connection.page_info;
    Ok(ReviewPage {
        previous: Next { more: info.has_previous_page, cursor: info.start_cursor.clone() },
        total: connection.total_count.try_into().unwrap_or(0),
        page: page!(connection)?.map(|node| (NodeId(node.id.clone()), node)),
    })
}
