//! What happens to a pull request without being a comment.

use futures_util::future::try_join;

use crate::github::paging::present;
use crate::github::wire::{Batcher, Load};
use crate::model::{Activity, Failure, NodeId, Time};

operations!("graphql/gate.graphql": Events, CheckSuites);

pub async fn activity(batcher: &Batcher<'_>, pull: &NodeId, authored: &NodeId) -> Result<Activity, Failure> {
    let (pushed_at, event_at) = try_join(pushed_at(batcher, authored), event_at(batcher, pull)).await?;
    Ok(Activity { pushed_at, event_at })
}

/// GitHub no longer gives a push's date, but a push makes the commit's first check suite.
async fn pushed_at(batcher: &Batcher<'_>, commit: &NodeId) -> Result<Option<Time>, Failure> {
    let mut answer = batcher
        .ask::<CheckSuites>(check_suites::Variables { commit: commit.0.clone() }, Load::detail(20, 1))
        .await?;
    answer.errors.allow_forbidden("checkSuites");
    let suites = node!(answer.whole()?.node, check_suites::CheckSuitesNode::Commit)?.check_suites;
    Ok(suites
        .and_then(|suites| suites.nodes)
        .into_iter()
        .flatten()
        .flatten()
        .map(|suite| suite.created_at)
        .min())
}

async fn event_at(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Option<Time>, Failure> {
    use events::EventsNodeOnPullRequestTimelineItemsNodes as Item;
    let data = batcher
        .ask::<Events>(events::Variables { id: pull.0.clone() }, Load::detail(30, 1))
        .await?
        .whole()?;
    let items = present(node!(data.node, events::EventsNode::PullRequest)?.timeline_items.nodes)?;
    let times = items.into_iter().filter_map(|item| match item {
        Item::ReadyForReviewEvent(event) => Some(event.created_at),
        Item::ReopenedEvent(event) => Some(event.created_at),
        Item::HeadRefForcePushedEvent(event) => Some(event.created_at),
        _ => None,
    });
    Ok(times.max())
}
