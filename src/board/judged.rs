//! Judges a snapshot, and finds each pull request's place on the board.

use std::collections::HashMap;
use std::time::Duration;

use super::filter::Filter;
use super::grouped::{Board, Entry, Group};
use super::place::{GroupId, Place};
use crate::analysis::Context;
use crate::model::{
    EventKind, Failure, ProblemKind, PullReport, PullRequest, Report, Side, Snapshot, Task, Time, Waiting,
};
use crate::rules;

pub const DEFAULT_ACTIVE: Duration = Duration::from_hours(30 * 24);

/// A snapshot that has been judged, and not yet narrowed or sorted.
pub struct Judged {
    pub report: Report,
    /// With nothing from a person for this long, a pull request is dormant.
    pub active: Duration,
    /// One for each of the report's pull requests, and then one for each of its follow-ups.
    places: Vec<Place>,
}

/// What the choice of a group needs that a pull request's report does not hold.
#[derive(Default)]
struct Traits {
    is_dormant: bool,
    is_apps: bool,
}

/// `visit` is shown each pull request while its text is still parsed.
pub fn judge(
    snapshot: &Snapshot,
    active: Duration,
    mut visit: impl FnMut(&Context<'_>, &PullReport),
) -> Judged {
    let mut traits = HashMap::new();
    let mut report = rules::judge_every_move(snapshot, |context, judged| {
        let idle = last_touched(context).and_then(|at| (context.now - at).to_std().ok());
        let found = Traits {
            is_dormant: judged.complete && idle > Some(active),
            is_apps: !context.routes_by_body() && context.people.is_apps(),
        };
        traits.insert((judged.repo.clone(), judged.number), found);
        visit(context, judged);
    });
    rules::overlaps::add(snapshot, &mut report);

    let mut facts = HashMap::new();
    for repository in &snapshot.repositories {
        facts.extend(repository.all_pulls().map(|pull| ((&repository.name, pull.number), pull)));
    }
    let mut places = Vec::new();
    for pull in report.pull_requests.iter().chain(&report.follow_ups) {
        // A pull request whose policy is broken was not visited.
        let traits = traits.remove(&(pull.repo.clone(), pull.number)).unwrap_or_default();
        places.push(place_of(pull, facts.get(&(&pull.repo, pull.number)).copied(), &traits));
    }
    Judged { report, active, places }
}

/// Bots do not count, or a stale bot's reminders would make every pull request look active.
fn last_touched(context: &Context<'_>) -> Option<Time> {
    let conversation = context.conversation?;
    let spoken = context
        .comments
        .iter()
        .filter(|parsed| parsed.is_by_person_or_member())
        .map(|parsed| parsed.comment.at);
    let ready = conversation.last_event(|kind| *kind == EventKind::MarkedReady).map(|event| event.at);
    let pushed = [context.pull.created_at, conversation.anchors.head().at, conversation.last_pushed_at()];
    spoken.chain(ready).chain(pushed).max()
}

fn place_of(pull: &PullReport, facts: Option<&PullRequest>, traits: &Traits) -> Place {
    Place {
        group: group_of(pull, traits),
        since: pull.turn.since,
        author: facts.and_then(PullRequest::author_login).map(|login| login.name().clone()),
        labels: facts.and_then(|facts| facts.details.labels.known()).cloned(),
        movers: pull.turn.next.iter().chain(&pull.team_members).cloned().collect(),
        is_any_maintainers: pull.is_any_maintainers_move(),
        has_made_its_base_red: pull.turn.task == Task::MendBase,
    }
}

fn group_of(pull: &PullReport, traits: &Traits) -> GroupId {
    if pull.is_follow_up() {
        return if pull.findings.is_empty() { GroupId::Suspects } else { GroupId::FollowUps };
    }
    if pull.draft {
        return GroupId::Drafts;
    }
    if pull.turn.task.waiting() == Waiting::Merge {
        return GroupId::Merge;
    }
    if traits.is_dormant {
        return GroupId::Dormant;
    }
    if traits.is_apps {
        return GroupId::Apps;
    }
    match pull.turn.side {
        Side::Maintainer => GroupId::Maintainers,
        Side::Reviewer => GroupId::Reviewers,
        Side::Owner => GroupId::Owners,
        Side::None => GroupId::Machines,
    }
}

impl Judged {
    /// The open pull requests, and then the follow-ups.
    pub fn pulls(&self) -> impl Iterator<Item = (&PullReport, &Place)> {
        self.report.pull_requests.iter().chain(&self.report.follow_ups).zip(&self.places)
    }

    pub fn arrange(self, filter: Filter) -> Board {
        let Self { mut report, active, places } = self;
        let (open, merged) =
            (std::mem::take(&mut report.pull_requests), std::mem::take(&mut report.follow_ups));
        let open_count = open.len();
        let mut entries = Vec::new();
        for (pull, place) in open.into_iter().chain(merged).zip(places) {
            let needs_labels = !filter.labels.is_empty() && !place.has_made_its_base_red;
            if needs_labels && place.labels.is_none() && pull.complete {
                let message = "the snapshot has no labels for this pull request, so --label cannot be applied; read GitHub instead of the snapshot";
                report.add_problem(
                    Failure::new(ProblemKind::Snapshot, message).in_pull(&pull.repo, pull.number),
                );
            }
            entries.push(Entry { pull, place });
        }
        let groups = filter.arrange(entries, |entry| &entry.place);
        let groups = groups.into_iter().map(|(id, entries)| Group { id, entries }).collect();
        let board = Board { groups, report, filter, active, left_out: 0 };
        Board { left_out: open_count - board.len(), ..board }
    }
}
