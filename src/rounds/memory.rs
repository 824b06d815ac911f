//! What an earlier round remembers, under today's names for its repositories.

use std::collections::{BTreeSet, HashMap};

use chrono::TimeDelta;

use crate::model::{Number, RepoName, Snapshot, StoredFinding, StoredMove, Time};

/// A pull request that no round has read for this long is forgotten.
const LONGEST_UNSEEN: TimeDelta = TimeDelta::days(30);

pub struct Memory<'a> {
    pub earlier: &'a Snapshot,
    pub now: &'a Snapshot,
    new_names: HashMap<&'a RepoName, &'a RepoName>,
    /// The pull requests that this round read, and the repositories that it read or tried to.
    reached: BTreeSet<(&'a RepoName, Option<Number>)>,
}

impl<'a> Memory<'a> {
    pub fn new(earlier: &'a Snapshot, now: &'a Snapshot) -> Self {
        let by_id: HashMap<_, _> =
            now.repositories.iter().map(|repository| (&repository.id, &repository.name)).collect();
        let renamed = earlier
            .repositories
            .iter()
            .filter_map(|repository| Some((&repository.name, *by_id.get(&repository.id)?)));
        let mut reached: BTreeSet<_> =
            now.problems.iter().filter_map(|problem| Some((problem.repo.as_ref()?, None))).collect();
        for repository in &now.repositories {
            reached.insert((&repository.name, None));
            reached.extend(repository.pull_requests.iter().map(|pull| (&repository.name, Some(pull.number))));
        }
        Self { earlier, now, new_names: renamed.collect(), reached }
    }

    pub fn name_now(&self, repo: &RepoName) -> RepoName {
        self.new_names.get(repo).copied().unwrap_or(repo).clone()
    }

    pub fn is_reached(&self, repo: &RepoName, number: Number) -> bool {
        self.reached.contains(&(repo, Some(number)))
    }

    pub fn findings(&self) -> Vec<StoredFinding> {
        self.renamed(&self.earlier.rounds.open)
    }

    pub fn follow_ups(&self) -> Vec<StoredFinding> {
        self.renamed(&self.earlier.rounds.follow_ups)
    }

    fn renamed(&self, findings: &[StoredFinding]) -> Vec<StoredFinding> {
        findings
            .iter()
            .map(|item| StoredFinding { repo: self.name_now(&item.repo), ..item.clone() })
            .collect()
    }

    /// An early release stored no moves, but its snapshot has the heads.
    pub fn moves(&self) -> Vec<StoredMove> {
        let mut moves = self.earlier.rounds.moves.clone();
        if moves.is_empty() {
            for repository in &self.earlier.repositories {
                for pull in repository.pull_requests.iter().filter(|pull| !pull.details.unsaved.is_empty()) {
                    moves.push(StoredMove {
                        repo: repository.name.clone(),
                        number: pull.number,
                        head: pull.head.clone(),
                        waiting: None,
                        next: Vec::new(),
                        unseen_since: None,
                    });
                }
            }
        }
        moves.into_iter().map(|item| StoredMove { repo: self.name_now(&item.repo), ..item }).collect()
    }

    /// Whether to go on remembering something about a pull request, and since when no round has reached it.
    pub fn keeps(&self, repo: &RepoName, number: Number, unseen_since: &mut Option<Time>) -> bool {
        if self.is_reached(repo, number) {
            *unseen_since = None;
            return true;
        }
        // Its organization was listed whole without it, so it was archived, deleted or moved.
        let has_left = self.now.scope.organizations.contains(repo.owner())
            && !self.reached.contains(&(repo, None))
            && self.now.problems.iter().all(|problem| problem.repo.is_some());
        !has_left && self.now.swept_at - *unseen_since.get_or_insert(self.now.swept_at) < LONGEST_UNSEEN
    }
}
