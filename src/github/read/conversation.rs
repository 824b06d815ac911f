//! One pull request's conversation: the newest of everything, and then only what can still matter.

use futures_util::future::{join3, try_join};

use super::comments::CommentPage;
use super::{anchors, comments, events, reviews, threads};
use crate::github::wire::Batcher;
use crate::model::{
    Actor, Anchors, Conversation, Fact, Failure, Needs, NodeId, Oid, PullRequest, Review, Time,
};

/// The facts that say how far a conversation is read.
pub const DEPTHS: [Fact; 3] = [Fact::Conversation, Fact::History, Fact::Activity];

pub struct Read {
    /// The head as it was when the conversation was read, which may be newer than the index's.
    head: Oid,
    reviewed_by: Vec<Actor>,
    conversation: Result<Conversation, Failure>,
}

impl Read {
    pub fn store_in(self, pull: &mut PullRequest) {
        pull.head = self.head;
        pull.details.reviewed_by = Some(self.reviewed_by);
        match self.conversation {
            Ok(conversation) => pull.details.conversation = Some(conversation),
            Err(failure) => pull.details.add_failure(failure),
        }
    }
}

pub async fn read(batcher: &Batcher<'_>, id: &NodeId, needs: &Needs) -> Result<Read, Failure> {
    let all_comments = needs.contains(&Fact::History) || needs.contains(&Fact::Activity);
    let (head, newest, reviews) = join3(
        anchors::read(batcher, id),
        comments::newest(batcher, id, all_comments),
        reviews::all(batcher, id),
    )
    .await;
    let (head, newest, reviews) = (head?, newest?, reviews?);
    let reviewed_by = reviews::authors(&reviews);
    let conversation = match head.anchors {
        Ok((anchors, authored)) => read_back(batcher, id, needs, anchors, &authored, newest, reviews).await,
        Err(failure) => Err(failure),
    };
    Ok(Read { head: head.oid, reviewed_by, conversation })
}

async fn read_back(
    batcher: &Batcher<'_>,
    id: &NodeId,
    needs: &Needs,
    anchors: Anchors,
    authored: &NodeId,
    newest: CommentPage,
    mut reviews: Vec<Review>,
) -> Result<Conversation, Failure> {
    let mut conversation = Conversation {
        anchors,
        history: needs.contains(&Fact::History),
        activity: None,
        comments: Vec::new(),
        reviews: Vec::new(),
        threads: Vec::new(),
    };
    if needs.contains(&Fact::Activity) {
        conversation.activity = Some(events::activity(batcher, id, authored).await?);
    }
    let horizon = (!conversation.history).then(|| horizon(&conversation, &reviews));
    reviews.retain(|review| Some(review.comment.last_written()) >= horizon);
    let top_level = comments::read(batcher, id, newest, horizon.filter(|_| conversation.activity.is_none()));
    let (comments, threads) = try_join(top_level, threads::read(batcher, id, &reviews)).await?;
    Ok(Conversation { comments, reviews, threads, ..conversation })
}

/// Nothing said before this time can matter. A commit dated in the future must not move it past its own reviews.
fn horizon(conversation: &Conversation, reviews: &[Review]) -> Time {
    let anchors = &conversation.anchors;
    let on_current_work = reviews.iter().filter(|review| anchors.is_on_current_work(&review.comment));
    on_current_work
        .map(|review| review.comment.at)
        .fold(conversation.authored_at().min(anchors.head().at), Time::min)
}
