//! All of a pull request's reviews. They are listed by when they were drafted, so a new one can be anywhere.

use futures_util::future::{OptionFuture, join};
use indexmap::{IndexMap, IndexSet};

use super::paging::{Next, Page, Trail};
use crate::github::queries::{Reviews, reviews};
use crate::github::wire::{Batcher, Load};
use crate::model::{Actor, Failure, NodeId, Review};

const FULL_PAGE: usize = 100;

pub struct ReviewPage {
    /// A pending review is `None`.
    pub page: Page<(NodeId, Option<Result<Review, Failure>>)>,
    pub previous: Next,
    pub total: usize,
}

macro_rules! review_page {
    ($module:ident, $connection:expr) => {
        $connection.ok_or_else($crate::github::read::paging::left_out).and_then(|connection| {
            use $crate::model::{Comment, NodeId, Review, ReviewState};
            use $module::PullRequestReviewState as State;
            let previous = previous!(connection.page_info);
            let total = connection.total_count.try_into().unwrap_or(0);
            let page = page!(connection)?.map(|node| {
                let id = NodeId(node.id);
                let state = match node.state {
                    State::PENDING => return (id, None),
                    State::APPROVED => ReviewState::Approved,
                    State::CHANGES_REQUESTED => ReviewState::ChangesRequested,
                    State::DISMISSED => ReviewState::Dismissed,
                    State::COMMENTED | State::Other(_) => ReviewState::Commented,
                };
                let undated = || $crate::github::read::paging::bad_reply("GitHub gave a review no date");
                let comment = node.submitted_at.ok_or_else(undated).map(|at| Comment {
                    id: id.clone(),
                    url: node.url,
                    author: actor!(node.author, $module::ReviewPageNodesAuthorOn),
                    at,
                    edited_at: node.last_edited_at,
                    commit: node.commit.map(|commit| commit.oid),
                    hidden: node.is_minimized,
                    body: node.body,
                });
                (id, Some(comment.map(|comment| Review { comment, state })))
            });
            Ok($crate::github::read::reviews::ReviewPage { page, previous, total })
        })
    };
}

/// Every review, oldest first. A long list is read from both ends until they meet, in half the round trips.
pub async fn all(batcher: &Batcher<'_>, pull: &NodeId, first: ReviewPage) -> Result<Vec<Review>, Failure> {
    let ReviewPage { page: Page { items, mut next }, total, .. } = first;
    let (mut front, mut back) = (IndexMap::<_, _>::from_iter(items), Vec::new());
    let (mut forward, mut backward, mut before) = (Trail::default(), Trail::default(), None);
    while let Some(after) = forward.follow(next)? {
        // One more than is unread, since only an overlap proves that nothing lies between.
        let wanted = total.saturating_sub(front.len() + back.len()) + 1;
        let from_back = wanted.saturating_sub(FULL_PAGE).min(FULL_PAGE);
        let size = if back.is_empty() { FULL_PAGE } else { wanted.min(FULL_PAGE) };
        let ahead = fetch(batcher, pull, End::Front(Some(after)), size);
        let behind = OptionFuture::from(
            (from_back > 0).then(|| fetch(batcher, pull, End::Back(before.take()), from_back)),
        );
        let (ahead, behind) = join(ahead, behind).await;
        let ahead = ahead?.page;
        front.extend(ahead.items);
        next = ahead.next;
        if let Some(behind) = behind.transpose()? {
            back.splice(..0, behind.page.items);
            before = backward.follow(behind.previous)?;
        }
        if back.iter().any(|(id, _)| front.contains_key(id)) {
            break;
        }
    }
    front.extend(back);
    let mut reviews = front.into_values().flatten().collect::<Result<Vec<Review>, Failure>>()?;
    reviews.sort_by_key(|review| review.comment.at);
    Ok(reviews)
}

/// Who has reviewed, for when the rest of the conversation is not wanted.
pub async fn reviewed_by(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Vec<Actor>, Failure> {
    let first = fetch(batcher, pull, End::Front(None), FULL_PAGE).await?;
    Ok(authors(&all(batcher, pull, first).await?))
}

pub fn authors(reviews: &[Review]) -> Vec<Actor> {
    let all: IndexSet<&Actor> = reviews.iter().filter_map(|review| review.comment.author.as_ref()).collect();
    all.into_iter().cloned().collect()
}

/// An end of the list, with the cursor reached from it.
enum End {
    Front(Option<String>),
    Back(Option<String>),
}

async fn fetch(batcher: &Batcher<'_>, pull: &NodeId, end: End, size: usize) -> Result<ReviewPage, Failure> {
    // A first page is seldom full.
    let millis = if matches!(end, End::Front(None)) { 35 } else { 20 + size * 3 / 2 };
    let (id, size) = (pull.0.clone(), Some(size as i64));
    let variables = match end {
        End::Front(after) => reviews::Variables { id, first: size, after, last: None, before: None },
        End::Back(before) => reviews::Variables { id, first: None, after: None, last: size, before },
    };
    let data = batcher.ask::<Reviews>(variables, Load::detail(millis, 1)).await?.whole()?;
    review_page!(reviews, node!(data.node, reviews::ReviewsNode::PullRequest)?.reviews)
}
