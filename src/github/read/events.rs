//! A pull request's timeline, and when a commit was pushed.

use crate::github::paging::{left_out, read_on, unless_forbidden};
use crate::github::wire::{Batcher, Load, Priority};
use crate::model::{Event, EventKind, Failure, Login, NodeId, Oid, Readable, RepoName, Suites, Time};

operations!("graphql/events.graphql": Events, CheckSuites);

use events::{EventPageNodes as Item, PullRequestTimelineItemsItemType as Type};

/// GitHub has been seen to lose events from 50 timelines in a request, and never from 40.
const TIMELINES_PER_REQUEST: usize = 40;

/// Oldest first. No number of timelines is known to be safe, so a `thorough` read has a request to itself,
/// and adds labels and disarms.
pub async fn read(batcher: &Batcher<'_>, pull: &NodeId, thorough: bool) -> Result<Vec<Event>, Failure> {
    let fetch = async |before| {
        let variables = events::Variables { id: pull.0.clone(), types: types(thorough), last: 100, before };
        let load = Load {
            max_timelines: Some(if thorough { 1 } else { TIMELINES_PER_REQUEST }),
            priority: Priority::FirstLook,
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
    let mut types = vec![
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
    ];
    if thorough {
        types.extend([Type::LABELED_EVENT, Type::UNLABELED_EVENT, Type::AUTO_MERGE_DISABLED_EVENT]);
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

pub async fn suites(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    commit: &Oid,
) -> Result<Readable<Suites>, Failure> {
    let fetch = async |after| {
        let variables = check_suites::Variables {
            owner: repo.owner().to_string(),
            name: repo.name().to_string(),
            oid: commit.clone(),
            after,
        };
        let mut answer = batcher.ask::<CheckSuites>(variables, Load::detail(20, 1).low_priority()).await?;
        // A private app's name is hidden, and the rest of its suite is whole.
        answer.errors.allow_forbidden("app");
        let object = answer.whole()?.repository.ok_or_else(left_out)?.object;
        page!(
            node!(object, check_suites::CheckSuitesRepositoryObject::Commit)?
                .check_suites
                .ok_or_else(left_out)?
        )
    };
    let read = async {
        let all = read_on(fetch(None).await?, |_| false, &fetch).await?;
        // Another app's check that asks for action gives its suite the same conclusion.
        let awaiting = all.iter().filter(|suite| {
            matches!(suite.conclusion, Some(check_suites::CheckConclusionState::ACTION_REQUIRED))
                && suite.app.as_ref().is_some_and(|app| app.slug == "github-actions")
        });
        Ok(Suites {
            pushed_at: all.iter().map(|suite| suite.created_at).min(),
            awaiting_approval: awaiting.map(|suite| suite.created_at).collect(),
        })
    };
    unless_forbidden(read.await)
}

/// `None` if the commit has no check suite that the token can read.
pub async fn pushed_at(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    commit: &Oid,
) -> Result<Option<Time>, Failure> {
    Ok(suites(batcher, repo, commit).await?.known().and_then(|suites| suites.pushed_at))
}
