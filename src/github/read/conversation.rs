//! Reads one pull request's conversation: first the newest of everything, and then only what can still matter.

use std::collections::{HashMap, HashSet};

use futures_util::future::{join5, try_join3};

use super::comments::CommentPage;
use super::earlier::Unused;
use super::inline::ReviewDates;
use super::patches::KnownPatches;
use super::rebases::{self, Comparer};
use super::reviews::AllReviews;
use super::threads::ThreadList;
use super::{anchors, comments, events, reviews, suites, threads};
use crate::github::wire::Batcher;
use crate::model::{
    Activity, Anchors, Comment, Conversation, Fact, Failure, Login, Needs, NodeId, Oid, Overall, PullRequest,
    Readable, RepoName, Review, ReviewAuthor, ReviewState, State, ThreadState, Time,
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
            pull.status.checks.overall = Readable::Known(Overall::Pending);
            pull.status.conflict = None;
            pull.status.merge_state = Readable::Unread;
            pull.details.files = Readable::Unread;
            pull.details.all_files = Readable::Unread;
            pull.details.comparisons.clear();
        }
        pull.head = self.head;
        pull.details.reviewed_by = Readable::Known(self.reviewed_by);
        match self.conversation {
            Ok(conversation) => pull.details.conversation = Readable::Known(conversation),
            Err(failure) => pull.details.add_failure(failure),
        }
    }
}

pub struct Reader<'a> {
    pub batcher: &'a Batcher<'a>,
    pub repo: &'a RepoName,
    pub id: &'a NodeId,
    pub author: Option<&'a Login>,
    pub blocks: &'a [Comment],
    pub patches: &'a KnownPatches<'a>,
    pub state: State,
    pub needs: &'a Needs,
    pub comment_count: Option<usize>,
    /// Receives what was fetched but is too old to keep.
    pub unused: &'a Unused,
}

impl Reader<'_> {
    pub async fn read(&self) -> Result<Read, Failure> {
        let Self { batcher, id, .. } = *self;
        let (head, newest, reviews, events, early_threads) = join5(
            anchors::read(batcher, id, self.state),
            comments::newest(batcher, id, self.needs_all_comments()),
            reviews::all(batcher, id, self.comment_count),
            events::read(batcher, id, self.needs.contains(&Fact::Activity)),
            self.early_threads(),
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
                reviewed_at: self.reviewed_at(&reviews),
                events: events?,
                rebased: Vec::new(),
                comments: Vec::new(),
                reviews: Vec::new(),
                threads: Vec::new(),
                unread_threads: Vec::new(),
            };
            Box::pin(self.read_back(start, newest, reviews, early_threads?)).await
        };
        Ok(Read { conversation: conversation.await, head: head.oid, reviewed_by: authors })
    }

    /// Reads whatever the count of comments suggests will be needed of the threads, which saves round trips.
    async fn early_threads(&self) -> Result<Option<ThreadList>, Failure> {
        // With this many, the reviews take several pages, and the threads' comments can be read meanwhile.
        const MANY: usize = 100;
        if self.comment_count == Some(0) {
            return Ok(None);
        }
        let mut list = ThreadList::read(self.batcher, self.id).await?;
        if self.comment_count > Some(MANY) {
            list.read_comments(self.batcher, |state| self.needs_whole_thread(state)).await?;
        }
        Ok(Some(list))
    }

    fn reviewed_at(&self, reviews: &[Review]) -> Option<Time> {
        let is_by_another_person = |review: &&Review| {
            let author = review.comment.author.as_ref();
            author.is_some_and(|author| !author.bot && Some(&author.login) != self.author)
        };
        reviews.iter().filter(is_by_another_person).map(|review| review.comment.at).max()
    }

    fn needs_whole_thread(&self, state: &ThreadState) -> bool {
        self.needs.contains(&Fact::History)
            || (self.needs.contains(&Fact::OpenThreads) && state.may_outlive_a_push(self.author))
    }

    fn needs_all_comments(&self) -> bool {
        [Fact::EarlierComments, Fact::History, Fact::Activity].iter().any(|fact| self.needs.contains(fact))
    }

    /// Fills in the comments, reviews and threads, as far back as they can matter.
    async fn read_back(
        &self,
        mut conversation: Conversation,
        newest: CommentPage,
        reviews: Vec<Review>,
        early_threads: Option<ThreadList>,
    ) -> Result<Conversation, Failure> {
        let Self { batcher, repo, id, .. } = *self;
        if self.needs.contains(&Fact::Activity) {
            conversation.activity = Some(self.activity(&conversation.anchors).await?);
        }
        if let Some(first_word_at) = rebases::first_word_at(&conversation, &newest, &reviews, self.blocks) {
            let comparer = Comparer { batcher, repo, patches: self.patches };
            conversation.rebased = comparer.same_heads(id, &conversation, first_word_at).await?;
        }

        let horizon = if conversation.history { Time::MIN_UTC } else { horizon(&conversation, &reviews) };
        let is_recent = |review: &Review| review.comment.last_written() >= horizon;
        // A change request outlasts commits, until a review or a comment replaces it.
        let comments_from = oldest_change_request(&reviews).map_or(horizon, |at| at.min(horizon));
        let has_only_recent_comments = !newest.next.more
            && newest.items.iter().all(|(_, top)| top.comment.last_written() >= comments_from);
        let has_only_recent_reviews = reviews.iter().all(|review| is_recent(review) || review.is_wrapper());
        conversation.earlier_comments |= has_only_recent_comments && has_only_recent_reviews;
        let comments_from = if self.needs_all_comments() { Time::MIN_UTC } else { comments_from };

        // Every inline comment belongs to a review, so there are no earlier threads without an earlier review.
        let needs_thread_list = reviews.iter().any(|review| conversation.history || !is_recent(review));
        let thread_list = async {
            let mut list = match (needs_thread_list, early_threads) {
                (false, _) => return Ok(ThreadList::default()),
                (true, Some(list)) => list,
                (true, None) => ThreadList::read(batcher, id).await?,
            };
            list.read_comments(batcher, |state| self.needs_whole_thread(state)).await?;
            Ok(list)
        };
        // Every reply has a review of its own, so a whole history is cheaper to read by thread than by review.
        let recent_reviews: Vec<&Review> =
            reviews.iter().filter(|review| !conversation.history && is_recent(review)).collect();
        let dates = ReviewDates::of(&reviews);
        let (recent_threads, thread_list, comments) = try_join3(
            threads::of_reviews(batcher, id, &recent_reviews, &dates),
            thread_list,
            comments::read(batcher, id, newest, comments_from),
        )
        .await?;
        (conversation.threads, conversation.unread_threads) = thread_list.with_recent(recent_threads, &dates);

        self.unused.set_aside(&reviews, &comments);
        conversation.comments = comments.written_since(comments_from);
        conversation.reviews = reviews_to_keep(reviews, horizon, conversation.earlier_comments);
        Ok(conversation)
    }

    async fn activity(&self, anchors: &Anchors) -> Result<Activity, Failure> {
        let push_of = async |commit| {
            let suites = suites::read(self.batcher, self.repo, commit, false).await?;
            Ok::<_, Failure>(suites.known().and_then(|suites| suites.pushed_at))
        };
        let pushed_at = push_of(&anchors.authored.oid).await?;
        let newest_pushed_at = match anchors.newest_own() {
            newest if *newest == anchors.authored => pushed_at,
            newest => push_of(&newest.oid).await?,
        };
        Ok(Activity { pushed_at, newest_pushed_at })
    }
}

/// The recent reviews, and the earlier ones that decide whether a change request still stands.
fn reviews_to_keep(mut reviews: Vec<Review>, horizon: Time, with_earlier_comments: bool) -> Vec<Review> {
    let change_requests = reviews.iter().filter(|review| review.state == ReviewState::ChangesRequested);
    let requesters: HashSet<_> = change_requests.map(|review| review.comment.author.clone()).collect();
    reviews.retain(|review| {
        review.comment.last_written() >= horizon
            || (review.state != ReviewState::Commented && requesters.contains(&review.comment.author))
            || (with_earlier_comments && !review.is_wrapper())
    });
    reviews
}

/// The time before which no comment can matter. It is never later than a review of a current commit, because a commit's date can be in the future.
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

/// When the oldest change request was made that its author has not replaced with a later review. `reviews` are oldest first.
fn oldest_change_request(reviews: &[Review]) -> Option<Time> {
    let opinions = reviews.iter().filter(|review| review.state != ReviewState::Commented);
    let last_of_each: HashMap<_, &Review> = opinions.map(|review| (&review.comment.author, review)).collect();
    let requests = last_of_each.into_values().filter(|review| review.state == ReviewState::ChangesRequested);
    requests.map(|review| review.comment.at).min()
}
