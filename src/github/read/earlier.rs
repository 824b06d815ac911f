//! Adds the top-level comments and reviews from before the last commit to a conversation that was read without them.

use std::cell::RefCell;
use std::collections::HashSet;

use futures_util::future::try_join;

use super::comments::CommentsRead;
use super::{comments, reviews};
use crate::github::wire::Batcher;
use crate::model::{Conversation, Failure, NodeId, Review, Time, TopLevel};

/// What reading a conversation fetched anyway. If the pull request turns out to need it, it is not fetched twice.
#[derive(Default)]
pub struct Unused {
    reviews: RefCell<Option<Vec<Review>>>,
    comments: RefCell<Option<Vec<TopLevel>>>,
}

impl Unused {
    pub fn set_aside(&self, reviews: &[Review], comments: &CommentsRead) {
        self.reviews.replace(Some(reviews.iter().filter(|review| !review.is_wrapper()).cloned().collect()));
        self.comments.replace(comments.is_whole.then(|| comments.list.clone()));
    }
}

pub struct EarlierComments {
    comments: Vec<TopLevel>,
    reviews: Vec<Review>,
}

impl EarlierComments {
    pub async fn read(batcher: &Batcher<'_>, id: &NodeId, unused: &Unused) -> Result<Self, Failure> {
        let comments = async {
            if let Some(comments) = unused.comments.take() {
                return Ok(comments);
            }
            let newest = comments::newest(batcher, id, true).await?;
            Ok(comments::read(batcher, id, newest, Time::MIN_UTC).await?.list)
        };
        let reviews = async {
            match unused.reviews.take() {
                Some(reviews) => Ok(reviews),
                None => reviews::all(batcher, id, None).await.map(|all| all.reviews),
            }
        };
        let (comments, reviews) = try_join(comments, reviews).await?;
        Ok(Self { comments, reviews })
    }

    pub fn store_in(self, conversation: &mut Conversation) {
        let known: HashSet<NodeId> =
            conversation.reviews.iter().map(|review| review.comment.id.clone()).collect();
        let is_missing = |review: &Review| !known.contains(&review.comment.id) && !review.is_wrapper();
        conversation.reviews.extend(self.reviews.into_iter().filter(is_missing));
        conversation.reviews.sort_by_key(|review| review.comment.at);
        conversation.comments = self.comments;
        conversation.earlier_comments = true;
    }
}
