//! A pull request's timeline, and when a commit was pushed.

use crate::github::paging::{left_out, read_on};
use crate::github::wire::{Batcher, Load};
use crate::model::{Event, EventKind, Failure, Login, NodeId, Oid, RepoName, Time};

operations!("graphql/events.graphql": Events, CheckSuites);

use events::{EventPageNodes as Item, PullRequestTimelineItemsItemType as Type};

/// GitHub has been seen to lose events from 50 timelines in a request, and never from 40.
const TIMELINES_PER_REQUEST: usize = 40;

/// Oldest first. No number of timelines is known to be safe, so a `thorough` read has a request to itself,
/// and adds labels and auto-merge.
pub async fn read(batcher: &Batcher<'_>, pull: &NodeId, thorough: bool) -> Result<Vec<Event>, Failure> {
    let fetch = async |before| {
        let variables = events::Variables { id: pull.0.clone(), types: types(thorough), last: 100, before };
        let load = Load {
            max_timelines: Some(if thorough { 1 } else { TIMELINES_PER_REQUEST }),
            ..Load::detail(15, 1)
        };
        let mut answer = batcher.ask::<Events>(variables, load).await?;
        answer.errors.allow_forbidden("requestedReviewer");
        page!(backward node!(answer.whole()?.node, events::EventsNode::PullRequest)?.timeline_items)
    };
    let newest_first = read_on(fetch(None).await?, |_| false, fetch).await?;
    Ok(newest_first.into_iter().rev().filter_map(event).collect())
}

fn types(thorough: bool) -> Vec<Type> {
    let mut types =
        vec![Type::READY_FOR_REVIEW_EVENT, Type::HEAD_REF_FORCE_PUSHED_EVENT, Type::REVIEW_REQUESTED_EVENT];
    if thorough {
        types.extend([
            Type::REOPENED_EVENT,
            Type::LABELED_EVENT,
            Type::UNLABELED_EVENT,
            Type::AUTO_MERGE_ENABLED_EVENT,
            Type::AUTO_SQUASH_ENABLED_EVENT,
            Type::AUTO_REBASE_ENABLED_EVENT,
            Type::ADDED_TO_MERGE_QUEUE_EVENT,
            Type::AUTO_MERGE_DISABLED_EVENT,
            Type::REMOVED_FROM_MERGE_QUEUE_EVENT,
        ]);
    }
    types
}

fn event(item: Item) -> Option<Event> {
    use events::EventPageNodesOnReviewRequestedEventRequestedReviewer as Reviewer;
    let mut actor = None;
    let (at, kind) = match item {
        Item::ReadyForReviewEvent(event) => (event.created_at, EventKind::MarkedReady),
        Item::ReopenedEvent(event) => (event.created_at, EventKind::Reopened),
        Item::HeadRefForcePushedEvent(event) => {
            let before = event.before_commit.map(|commit| commit.oid);
            (
                event.created_at,
                EventKind::ForcePushed { before, after: event.after_commit.map(|commit| commit.oid) },
            )
        }
        Item::ReviewRequestedEvent(event) => {
            let reviewer = match event.requested_reviewer {
                Some(Reviewer::User(user)) => Some(Login::new(&user.login)),
                Some(Reviewer::Bot(bot)) => Some(Login::new(&bot.login)),
                _ => None,
            };
            (event.created_at, EventKind::ReviewRequested { reviewer })
        }
        Item::LabeledEvent(event) => (event.created_at, EventKind::Labelled { label: event.label.name }),
        Item::UnlabeledEvent(event) => (event.created_at, EventKind::Unlabelled { label: event.label.name }),
        Item::AutoMergeEnabledEvent(event) => (event.created_at, EventKind::Armed),
        Item::AutoSquashEnabledEvent(event) => (event.created_at, EventKind::Armed),
        Item::AutoRebaseEnabledEvent(event) => (event.created_at, EventKind::Armed),
        Item::AddedToMergeQueueEvent(event) => (event.created_at, EventKind::Armed),
        Item::AutoMergeDisabledEvent(event) => {
            actor = event.actor.map(|actor| Login::new(&actor.login));
            (event.created_at, EventKind::Disarmed)
        }
        Item::RemovedFromMergeQueueEvent(event) => {
            actor = event.actor.map(|actor| Login::new(&actor.login));
            (event.created_at, EventKind::Dequeued)
        }
        _ => return None,
    };
    Some(Event { at, actor, kind })
}

/// GitHub no longer gives a push's date, but a push makes the commit's first check suite.
pub async fn pushed_at(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    commit: &Oid,
) -> Result<Option<Time>, Failure> {
    let variables = check_suites::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        oid: commit.clone(),
    };
    let mut answer = batcher.ask::<CheckSuites>(variables, Load::detail(20, 1)).await?;
    answer.errors.allow_forbidden("checkSuites");
    let object = answer.whole()?.repository.ok_or_else(left_out)?.object;
    let suites = node!(object, check_suites::CheckSuitesRepositoryObject::Commit)?.check_suites;
    let suites = suites.and_then(|suites| suites.nodes).unwrap_or_default();
    Ok(suites.into_iter().flatten().map(|suite| suite.created_at).min())
}
