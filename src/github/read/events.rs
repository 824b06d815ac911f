//! A pull request's timeline.

use crate::github::paging::read_on;
use crate::github::wire::{Batcher, Load};
use crate::model::{Event, EventKind, Failure, Login, NodeId};

operations!("graphql/events.graphql": Events);

use events::{EventPageNodes as Item, PullRequestTimelineItemsItemType as Type};

/// GitHub has been seen to lose events from 50 timelines in a request, and never from 40.
const TIMELINES_PER_REQUEST: usize = 40;

/// Oldest first. No number of timelines is known to be safe, so a `thorough` read has a request to itself.
pub async fn read(batcher: &Batcher<'_>, pull: &NodeId, thorough: bool) -> Result<Vec<Event>, Failure> {
    let fetch = async |before| {
        let variables = events::Variables { id: pull.0.clone(), types: types(), last: 100, before };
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

fn types() -> Vec<Type> {
    vec![
        Type::READY_FOR_REVIEW_EVENT,
        Type::HEAD_REF_FORCE_PUSHED_EVENT,
        Type::REVIEW_REQUESTED_EVENT,
        Type::REOPENED_EVENT,
        Type::BASE_REF_CHANGED_EVENT,
        Type::AUTO_MERGE_ENABLED_EVENT,
        Type::AUTO_SQUASH_ENABLED_EVENT,
        Type::AUTO_REBASE_ENABLED_EVENT,
        Type::ADDED_TO_MERGE_QUEUE_EVENT,
        Type::REMOVED_FROM_MERGE_QUEUE_EVENT,
        Type::LABELED_EVENT,
        Type::UNLABELED_EVENT,
        Type::AUTO_MERGE_DISABLED_EVENT,
    ]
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
        Item::BaseRefChangedEvent(event) => (event.created_at, EventKind::BaseChanged),
        Item::LabeledEvent(event) => {
            let by = actor!(event.actor, events::EventPageNodesOnLabeledEventActorOn);
            actor = by.filter(|by| !by.bot).map(|by| by.login);
            (event.created_at, EventKind::Labelled { label: event.label.name })
        }
        Item::UnlabeledEvent(event) => (event.created_at, EventKind::Unlabelled { label: event.label.name }),
        Item::AutoMergeEnabledEvent(event) => (event.created_at, EventKind::Armed),
        Item::AutoSquashEnabledEvent(event) => (event.created_at, EventKind::Armed),
        Item::AutoRebaseEnabledEvent(event) => (event.created_at, EventKind::Armed),
        Item::AddedToMergeQueueEvent(event) => (event.created_at, EventKind::Armed),
        Item::AutoMergeDisabledEvent(event) => {
            actor = event.actor.map(|actor| Login::new(&actor.login));
            let code = event.reason_code.filter(|code| !code.eq_ignore_ascii_case("manually_disabled"));
            (event.created_at, EventKind::Disarmed { reason: code.map(|code| event.reason.unwrap_or(code)) })
        }
        Item::RemovedFromMergeQueueEvent(event) => {
            actor = event.actor.map(|actor| Login::new(&actor.login));
            (event.created_at, EventKind::Dequeued { reason: event.reason })
        }
        _ => return None,
    };
    Some(Event { at, actor, kind })
}
