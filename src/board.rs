//! Every open pull request in one group, by who must act.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use strum::IntoEnumIterator;

use crate::analysis::Context;
use crate::model::{
    EventKind, Failure, Name, Number, ProblemKind, PullReport, RepoName, Report, Side, Snapshot, Task, Time,
    Waiting,
};
use crate::policy::any_label;
use crate::rules;

/// In the order in which they are shown. More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, strum::EnumIter)]
#[serde(rename_all = "kebab-case")]
pub enum GroupId {
    /// Not one of the groups, which hold only open pull requests.
    #[schemars(skip)]
    #[strum(disabled)]
    FollowUps,
    Merge,
    Maintainers,
    Reviewers,
    Owners,
    Machines,
    Apps,
    Drafts,
    Dormant,
}

impl GroupId {
    /// Whether it is only counted until someone asks for it.
    pub fn is_folded(self) -> bool {
        matches!(self, Self::Apps | Self::Drafts | Self::Dormant)
    }
}

pub struct Board {
    /// Every group, empty ones too.
    pub groups: Vec<Group>,
    /// The merged pull requests that have findings to answer.
    pub follow_ups: Group,
    /// Without its open pull requests, which are in the groups.
    pub report: Report,
    pub member: Option<Name>,
    pub options: Options,
    /// How many open pull requests the member and the label leave out.
    pub left_out: usize,
}

pub struct Group {
    pub id: GroupId,
    /// Longest wait first.
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub pull: PullReport,
    pub author: Option<Name>,
}

#[derive(Clone)]
pub struct Options {
    /// With nothing from a person for this long, a pull request is dormant.
    pub active: Duration,
    pub label: Option<String>,
}

impl Options {
    pub const DEFAULT_ACTIVE: Duration = Duration::from_hours(30 * 24);
}

/// What the board needs of a pull request that its report does not hold.
#[derive(Default)]
struct Traits {
    is_dormant: bool,
    is_apps: bool,
}

/// A snapshot that has been judged, and not yet narrowed to a member or grouped.
pub struct Judged {
    pub report: Report,
    traits: HashMap<(RepoName, Number), Traits>,
}

pub fn judge(snapshot: &Snapshot, options: &Options) -> Judged {
    let mut traits = HashMap::new();
    let mut report = rules::judge_with(snapshot, |context, judged| {
        let idle = last_touched(context).and_then(|at| (context.now - at).to_std().ok());
        let found = Traits {
            is_dormant: judged.complete && idle > Some(options.active),
            is_apps: !context.routes_by_body() && context.people.is_apps(),
        };
        traits.insert((judged.repo.clone(), judged.number), found);
    });
    rules::overlaps::add(snapshot, &mut report);
    Judged { report, traits }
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

impl Judged {
    pub fn arrange(self, snapshot: &Snapshot, member: Option<Name>, options: Options) -> Board {
        let Self { mut report, mut traits } = self;
        let open = report.pull_requests.len();
        let mut facts = HashMap::new();
        for repository in &snapshot.repositories {
            facts.extend(repository.all_pulls().map(|pull| ((repository.name.clone(), pull.number), pull)));
        }
        let mut groups: BTreeMap<GroupId, Vec<Entry>> = GroupId::iter().map(|id| (id, Vec::new())).collect();
        let mut follow_ups = Vec::new();
        for pull in [std::mem::take(&mut report.pull_requests), std::mem::take(&mut report.follow_ups)]
            .into_iter()
            .flatten()
        {
            let key = (pull.repo.clone(), pull.number);
            let Some(read) = facts.get(&key) else { continue };
            // A red base holds up every pull request, whatever its suspect's labels.
            let label = options.label.as_ref().filter(|_| pull.turn.task != Task::MendBase);
            match (label, read.details.labels.known()) {
                (Some(label), Some(labels)) if !any_label(labels, std::slice::from_ref(label)) => continue,
                (Some(_), None) if pull.complete => {
                    let message = "the snapshot has no labels for this pull request, so --label cannot be applied; read GitHub instead of the snapshot";
                    report.add_problem(
                        Failure::new(ProblemKind::Snapshot, message).in_pull(&pull.repo, pull.number),
                    );
                }
                _ => {}
            }
            if member.as_ref().is_some_and(|member| !is_for(&pull, member)) {
                continue;
            }
            let entry = Entry { pull, author: read.author_login().map(|login| login.name().clone()) };
            if entry.pull.is_follow_up() {
                report.follow_ups.push(entry.pull.clone());
                follow_ups.extend((!entry.pull.findings.is_empty()).then_some(entry));
            } else {
                let id = group_of(&entry.pull, &traits.remove(&key).unwrap_or_default());
                groups.entry(id).or_default().push(entry);
            }
        }
        for entries in groups.values_mut().chain([&mut follow_ups]) {
            entries.sort_by_key(|entry| entry.pull.turn.since);
        }
        Board {
            left_out: open - groups.values().map(Vec::len).sum::<usize>(),
            groups: groups.into_iter().map(|(id, entries)| Group { id, entries }).collect(),
            follow_ups: Group { id: GroupId::FollowUps, entries: follow_ups },
            report,
            member,
            options,
        }
    }
}

/// Includes the moves that fall to unnamed maintainers, since the member may be one of them.
fn is_for(pull: &PullReport, member: &Name) -> bool {
    pull.is_move_of(member) || (pull.turn.side == Side::Maintainer && pull.turn.next.is_empty())
}

fn group_of(pull: &PullReport, traits: &Traits) -> GroupId {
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

impl Board {
    /// What a view shows, in its order: the follow-ups, and then the groups. None is empty.
    pub fn sections(&self) -> impl Iterator<Item = &Group> {
        [&self.follow_ups].into_iter().chain(&self.groups).filter(|group| !group.entries.is_empty())
    }

    /// The pull requests that could merge over a finding at any moment. They are shown even if their group is folded.
    pub fn at_risk(&self) -> impl Iterator<Item = &PullReport> {
        self.groups
            .iter()
            .flat_map(|group| &group.entries)
            .map(|entry| &entry.pull)
            .filter(|pull| pull.at_risk())
    }

    pub fn len(&self) -> usize {
        self.groups.iter().map(|group| group.entries.len()).sum()
    }
}
