//! One pull request's conversation: the newest of everything, and then only what can still matter.

use std::collections::{HashMap, HashSet};

use futures_util::future::{join4, try_join, try_join3};

use super::comments::CommentPage;
use super::inline::ReviewDates;
use super::rebases::Comparer;
use super::reviews::AllReviews;
use super::{anchors, comments, events, reviews, threads};
use crate::github::wire::Batcher;
use crate::model::{
    Activity, Anchors, Conversation, Fact, Failure, Needs, NodeId, Oid, Overall, PullRequest, RepoName,
    Review, ReviewAuthor, ReviewState, Time, TopLevel,
};

/// The facts that say how far a conversation is read.
pub const DEPTHS: [Fact; 5] =
    [Fact::Conversation, Fact::OpenThreads, Fact::EarlierComments, Fact::History, Fact::Activity];

pub struct Read {
    /// The head as it was when the conversation was read, which may be newer than the index's.
    head: Oid,
    reviewed_by: Vec<ReviewAuthor>,
    conversation: Result<Conversation, Failure>,
}

impl Read {
    pub fn store_in(self, pull: &mut PullRequest) {
        if pull.head != self.head {
            // What the index said of checks and conflicts was of the head before.
            let status = pull.status_mut();
            status.checks.overall = Overall::Pending;
            status.conflict = None;
            status.suites = None;
            status.merge_state = None;
            pull.details.files = None;
            pull.details.all_files = None;
            pull.details.comparisons.clear();
        }
        pull.head = self.head;
        pull.details.reviewed_by = Some(self.reviewed_by);
        match self.conversation {
            Ok(conversation) => pull.details.conversation = Some(conversation),
            Err(failure) => pull.details.add_failure(failure),
        }
    }
}

pub struct Reader<'a> {
    pub batcher: &'a Batcher<'a>,
    pub repo: &'a RepoName,
    pub id: &'a NodeId,
    pub needs: &'a Needs,
}

impl Reader<'_> {
    pub async fn read(&self) -> Result<Read, Failure> {
        let Self { batcher, id, .. } = *self;
        let (head, newest, reviews, events) = join4(
            anchors::read(batcher, id),
            comments::newest(batcher, id, self.needs_all_comments()),
            reviews::all(batcher, id),
            events::read(batcher, id, self.needs.contains(&Fact::Activity)),
        )
        .await;
        let (head, newest, AllReviews { reviews, authors }) = (head?, newest?, reviews?);
        let conversation = async {
            let start = Conversation {
                anchors: head.anchors?,
                history: self.needs.contains(&Fact::History),
                earlier_comments: self.needs.contains(&Fact::EarlierComments),
                open_threads: self.needs.contains(&Fact::OpenThreads),
                activity: None,
                events: Some(events?),
                rebased: Vec::new(),
                comments: Vec::new(),
                reviews: Vec::new(),
                threads: Vec::new(),
                unread_threads: Vec::new(),
            };
            Box::pin(self.read_back(start, newest, reviews)).await
        };
        Ok(Read { conversation: conversation.await, head: head.oid, reviewed_by: authors })
    }

    fn needs_all_comments(&self) -> bool {
        [Fact::EarlierComments, Fact::History, Fact::Activity].iter().any(|fact| self.needs.contains(fact))
    }

    async fn read_back(
        &self,
        mut conversation: Conversation,
        newest: CommentPage,
        mut reviews: Vec<Review>,
    ) -> Result<Conversation, Failure> {
        let Self { batcher, repo, id, .. } = *self;
        if self.needs.contains(&Fact::Activity) {
            conversation.activity = Some(self.activity(&conversation.anchors).await?);
        }
        let comparer = Comparer { batcher, repo };
        if let Some(first_said) = first_said(&newest, &reviews) {
            conversation.rebased = comparer.same_heads(id, &conversation, first_said).await?;
        }

        let horizon = if conversation.history { Time::MIN_UTC } else { horizon(&conversation, &reviews) };
        let is_recent = |review: &Review| review.comment.last_written() >= horizon;
        // A change request outlasts commits, until a review or a comment replaces it.
        let comments_from = oldest_change_request(&reviews).map_or(horizon, |at| at.min(horizon));
        let objectors: HashSet<_> = reviews
            .iter()
            .filter(|review| review.state == ReviewState::ChangesRequested)
            .map(|review| review.comment.author.clone())
            .collect();
        // Every inline comment belongs to a review, so there are no earlier threads without an earlier review.
        let may_have_earlier_threads = !reviews.iter().all(is_recent);
        let dates = ReviewDates::of(&reviews);
        let holds_every_comment = !newest.next.more
            && newest.items.iter().all(|(_, top)| top.comment.last_written() >= comments_from);
        if holds_every_comment && !reviews.iter().any(|review| !is_recent(review) && says_something(review)) {
            conversation.earlier_comments = true;
        }
        reviews.retain(|review| {
            is_recent(review)
                || (review.state != ReviewState::Commented && objectors.contains(&review.comment.author))
                || (conversation.earlier_comments && says_something(review))
        });

        // Every reply has a review of its own, so a whole history is cheaper to read by thread than by review.
        let by_thread = conversation.history && !reviews.is_empty();
        let recent: Vec<&Review> = reviews.iter().filter(|review| !by_thread && is_recent(review)).collect();
        let top_level =
            comments::read(batcher, id, newest, Some(comments_from).filter(|_| !self.needs_all_comments()));
        let states = async {
            if by_thread || may_have_earlier_threads {
                threads::states(batcher, id).await
            } else {
                Ok(Vec::new())
            }
        };
        (conversation.threads, conversation.unread_threads, conversation.comments) =
            try_join3(threads::read(batcher, id, &recent, &dates), states, top_level).await?;
        let read: HashSet<&NodeId> = conversation.threads.iter().flat_map(|thread| &thread.id).collect();
        conversation.unread_threads.retain(|thread| !read.contains(&thread.id));
        if by_thread {
            let all = std::mem::take(&mut conversation.unread_threads);
            threads::read_whole(batcher, &mut conversation, all, &dates).await?;
        } else if conversation.open_threads {
            threads::read_open_ones(batcher, &mut conversation, &dates).await?;
        }
        conversation.reviews = reviews;
        comparer.note_changed_paths(&mut conversation).await?;
        Ok(conversation)
    }

    async fn activity(&self, anchors: &Anchors) -> Result<Activity, Failure> {
        let pushed_at = events::pushed_at(self.batcher, self.repo, &anchors.authored.oid).await?;
        let newest_pushed_at = match anchors.newest_own() {
            newest if *newest == anchors.authored => pushed_at,
            newest => events::pushed_at(self.batcher, self.repo, &newest.oid).await?,
        };
        Ok(Activity { pushed_at, newest_pushed_at })
    }
}

/// Whether a review is more than the wrapper of inline comments.
fn says_something(review: &Review) -> bool {
    review.state != ReviewState::Commented || !review.comment.body.is_empty()
}

/// The top-level comments and reviews of a conversation that has been read back only to its last commit.
pub struct EarlierComments {
    comments: Vec<TopLevel>,
    reviews: Vec<Review>,
}

impl EarlierComments {
    pub async fn read(batcher: &Batcher<'_>, id: &NodeId) -> Result<Self, Failure> {
        let (newest, all) = try_join(comments::newest(batcher, id, true), reviews::all(batcher, id)).await?;
        Ok(Self { comments: comments::read(batcher, id, newest, None).await?, reviews: all.reviews })
    }

    pub fn store_in(self, conversation: &mut Conversation) {
        let known: HashSet<NodeId> =
            conversation.reviews.iter().map(|review| review.comment.id.clone()).collect();
        let unknown = self.reviews.into_iter().filter(|review| !known.contains(&review.comment.id));
        conversation.reviews.extend(unknown.filter(says_something));
        conversation.reviews.sort_by_key(|review| review.comment.at);
        conversation.comments = self.comments;
        conversation.earlier_comments = true;
    }
}

/// No comment is older than this. `None` if there are none.
fn first_said(newest: &CommentPage, reviews: &[Review]) -> Option<Time> {
    if newest.next.more {
        return Some(Time::MIN_UTC);
    }
    let top_level = newest.items.iter().map(|(_, top)| top.comment.at);
    top_level.chain(reviews.iter().map(|review| review.comment.at)).min()
}

/// Nothing said before this time can matter. A commit dated in the future must not move it past its own reviews.
fn horizon(conversation: &Conversation, reviews: &[Review]) -> Time {
    let mut horizon = conversation.authored_at();
    for anchors in
        [&conversation.anchors].into_iter().chain(conversation.rebased.iter().map(|old| &old.anchors))
    {
        let reviewed = reviews.iter().filter(|review| anchors.is_on_current_work(&review.comment));
        let commits = anchors.authored.at.min(anchors.head().at);
        horizon = reviewed.map(|review| review.comment.at).fold(horizon.min(commits), Time::min);
    }
    horizon
}

/// The oldest that no later review of its author's has replaced. `reviews` are oldest first.
fn oldest_change_request(reviews: &[Review]) -> Option<Time> {
    let opinions = reviews.iter().filter(|review| review.state != ReviewState::Commented);
    let last_of_each: HashMap<_, &Review> = opinions.map(|review| (&review.comment.author, review)).collect();
    let requests = last_of_each.into_values().filter(|review| review.state == ReviewState::ChangesRequested);
    requests.map(|review| review.comment.at).min()
}
