//! What has happened to each pull request since the round before.

use std::collections::{BTreeMap, BTreeSet};

use super::memory::Memory;
use crate::model::{
    ChangeKind, Number, PullReport, RepoName, Report, Repository, Scope, Snapshot, State, StoredChange,
    StoredMove, Target, Time,
};

/// What became of the pull requests that are no longer open.
#[derive(Default)]
pub struct Departed {
    pub repositories: Vec<Repository>,
    /// Those that GitHub no longer has.
    pub deleted: Vec<(RepoName, Number)>,
    /// Those that could not be read, which the next round asks about again.
    pub unread: Vec<(RepoName, Number)>,
}

/// The pull requests that were open in `earlier`, and are known not to be `now`.
pub fn departures(earlier: &Snapshot, now: &Snapshot) -> Vec<Target> {
    let memory = Memory::new(earlier, now);
    let has_left = |item: &StoredMove| {
        let repository = now.repositories.iter().find(|repository| repository.name == item.repo);
        repository.is_some_and(|repository| repository.listed || repository.closed.contains(&item.number))
            && !memory.is_reached(&item.repo, item.number)
    };
    memory
        .moves()
        .into_iter()
        .filter(has_left)
        .map(|item| Target { repo: item.repo, number: Some(item.number) })
        .collect()
}

impl Departed {
    /// The merged pull requests, to be judged as they stood when they merged.
    pub(super) fn merged(&self, now: Time) -> Snapshot {
        let mut repositories = self.repositories.clone();
        for repository in &mut repositories {
            repository.pull_requests.retain(|pull| pull.state == State::Merged);
        }
        Snapshot {
            repositories,
            scope: Scope { merged: Some(1), ..Scope::default() },
            ..Snapshot::empty(now)
        }
    }
}

pub fn stored(pull: &PullReport) -> StoredMove {
    StoredMove {
        repo: pull.repo.clone(),
        number: pull.number,
        head: pull.head.clone(),
        waiting: pull.complete.then(|| pull.turn.task.waiting().to_string()),
        next: pull.turn.next.clone(),
        unseen_since: None,
    }
}

/// Where every pull request stands now, and what has changed.
pub fn compare(
    memory: &Memory<'_>,
    report: &Report,
    departed: &Departed,
) -> (Vec<StoredMove>, Vec<StoredChange>) {
    let mut before: BTreeMap<_, _> =
        memory.moves().into_iter().map(|item| ((item.repo.clone(), item.number), item)).collect();
    let mut changes = opened(memory);
    changes.retain(|(repo, number, _)| !before.contains_key(&(repo.clone(), *number)));
    let mut moves = Vec::new();
    for pull in &report.pull_requests {
        let mut now = stored(pull);
        if let Some(before) = before.remove(&(pull.repo.clone(), pull.number)) {
            if before.head != now.head {
                changes.insert((pull.repo.clone(), pull.number, ChangeKind::Pushed));
            }
            if now.waiting.is_none() {
                now = StoredMove { head: now.head, unseen_since: None, ..before };
            } else if before.waiting.is_some() && (&before.waiting, &before.next) != (&now.waiting, &now.next)
            {
                changes.insert((pull.repo.clone(), pull.number, ChangeKind::Moved));
            }
        }
        moves.push(now);
    }
    for mut item in before.into_values().filter(|item| !report.coverage.knows(&item.repo, item.number)) {
        if memory.keeps(&item.repo, item.number, &mut item.unseen_since) {
            moves.push(item);
        }
    }
    moves.sort_by(|a, b| (&a.repo, a.number).cmp(&(&b.repo, b.number)));

    changes.extend(departed.deleted.iter().map(|(repo, number)| (repo.clone(), *number, ChangeKind::Closed)));
    for repository in &departed.repositories {
        for pull in repository.pull_requests.iter().filter(|pull| pull.state != State::Open) {
            let kind = if pull.state == State::Merged { ChangeKind::Merged } else { ChangeKind::Closed };
            changes.insert((repository.name.clone(), pull.number, kind));
        }
    }
    let changes = changes.into_iter().map(|(repo, number, kind)| StoredChange {
        repo,
        number,
        change: kind.to_string(),
    });
    (moves, changes.collect())
}

/// A pull request that the previous round did not have counts as opened only if that round would have listed it.
fn opened(memory: &Memory<'_>) -> BTreeSet<(RepoName, Number, ChangeKind)> {
    let known: std::collections::HashSet<_> = memory.earlier.pulls().map(|pull| &pull.id).collect();
    let mut opened = BTreeSet::new();
    for repository in &memory.now.repositories {
        let was_listed =
            memory.earlier.repositories.iter().any(|before| before.id == repository.id && before.listed);
        for pull in repository.pull_requests.iter().filter(|pull| !known.contains(&pull.id)) {
            if was_listed || pull.created_at > memory.earlier.swept_at {
                opened.insert((repository.name.clone(), pull.number, ChangeKind::Opened));
            }
        }
    }
    opened
}
