//! One pull request's conversation: a first query, and then only what can still matter.

use futures_util::future::{join, try_join};

use super::{activity, anchors, comments, reviews, threads};
use crate::github::queries::{self, conversation};
use crate::github::wire::{Batcher, Load};
use crate::model::{Actor, Comment, Conversation, Failure, NodeId, Oid, Review, Time};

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

pub async fn read(batcher: &Batcher<'_>, id: &NodeId, depth: Depth) -> Result<Read, Failure> {
    let first_comments = if depth.gate || depth.history { 100 } else { comments::FEW };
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
        anchors::read(batcher, id, &head, tip),
        reviews::all(batcher, id, review_page!(conversation, node.reviews)?),
    )
    .await;
    let mut reviews = reviews?;
    let reviewed_by = reviews::authors(&reviews);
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
        let top_level = comments::read(batcher, id, newest, horizon.filter(|_| !depth.gate));
        (talk.comments, talk.threads) = try_join(top_level, threads::read(batcher, id, &reviews)).await?;
        Ok(Conversation { reviews, ..talk })
    };
    Ok(Read { conversation: conversation.await, head, reviewed_by })
}

/// Nothing said before this time can matter. A commit dated in the future must not move it past its own reviews.
fn horizon(talk: &Conversation, reviews: &[Review]) -> Time {
    let on_current_work = |comment: &&Comment| talk.anchors.is_on_current_work(comment);
    let reviewed =
        reviews.iter().map(|review| &review.comment).filter(on_current_work).map(|comment| comment.at);
    reviewed.fold(talk.authored_at().min(talk.anchors.head().at), Time::min)
}
