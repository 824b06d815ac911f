//! The deliveries that `--state` remembers. These types are the stored format.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::invitation::{Invitation, Kind};
use crate::model::{Name, NodeId, Number, Oid, RepoName, Repository, Snapshot, Time};
use crate::orders::{self, Conflicts};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct History {
    by_pull: BTreeMap<(RepoName, Number), Vec<Delivered>>,
    pub conflicts: Conflicts,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    deliveries: Vec<Delivered>,
    #[serde(default, skip_serializing_if = "Conflicts::is_empty")]
    conflicts: Conflicts,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delivered {
    repo: RepoName,
    number: Number,
    head: Oid,
    pub member: Name,
    pub kind: Kind,
    pub at: Time,
    /// The pull request's id, which stays the same if its repository is renamed. Early releases stored none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<NodeId>,
    /// The items of the work order that it stands for. Earlier releases stored none, so their orders count as new once.
    #[serde(default, skip_serializing_if = "orders::Delivered::is_empty")]
    pub items: orders::Delivered,
}

impl Delivered {
    pub fn new(invitation: &Invitation, at: Time) -> Self {
        Self {
            repo: invitation.repo.clone(),
            number: invitation.number,
            head: invitation.head.clone(),
            member: invitation.member.clone(),
            kind: invitation.kind,
            at,
            id: Some(invitation.id.clone()),
            items: invitation.items.clone(),
        }
    }
}

impl History {
    pub fn deliveries(&self, repo: &RepoName, number: Number, head: &Oid) -> Vec<&Delivered> {
        let all = self.by_pull.get(&(repo.clone(), number)).into_iter().flatten();
        all.filter(|delivery| delivery.head == *head).collect()
    }

    /// Takes the place of the same invitation's earlier delivery.
    pub fn record(&mut self, new: Delivered) {
        let all = self.by_pull.entry((new.repo.clone(), new.number)).or_default();
        all.retain(|old| (old.kind, &old.member, &old.head) != (new.kind, &new.member, &new.head));
        all.push(new);
    }

    pub fn deliveries_mut(
        &mut self,
        repo: &RepoName,
        number: Number,
    ) -> impl Iterator<Item = &mut Delivered> {
        self.by_pull.get_mut(&(repo.clone(), number)).into_iter().flatten()
    }

    /// Follows renamed repositories, and forgets pull requests that have closed since they were delivered.
    pub fn update(&mut self, snapshot: &Snapshot) {
        let mut names = HashMap::new();
        let mut ids = HashMap::new();
        for repository in &snapshot.repositories {
            for pull in repository.all_pulls() {
                names.insert((&pull.id, pull.number), &repository.name);
                ids.insert((repository.name.clone(), pull.number), &pull.id);
            }
        }
        let listed: HashSet<&RepoName> = snapshot
            .repositories
            .iter()
            .filter(|repository| repository.listed)
            .map(|repository| &repository.name)
            .collect();

        let Stored { mut deliveries, conflicts } = Stored::from(std::mem::take(self));
        deliveries.retain_mut(|delivery| {
            if let Some(name) = delivery.id.as_ref().and_then(|id| names.get(&(id, delivery.number)).copied())
            {
                delivery.repo = name.clone();
            }
            let id = ids.get(&(delivery.repo.clone(), delivery.number));
            delivery.id = delivery.id.take().or(id.copied().cloned());
            let was_named_and_closed = |repository: &Repository| {
                repository.name == delivery.repo && repository.closed.contains(&delivery.number)
            };
            if id.is_none()
                && (listed.contains(&delivery.repo) || snapshot.repositories.iter().any(was_named_and_closed))
            {
                // Its order has gone, so it is news if the pull request is reopened.
                delivery.items = orders::Delivered::default();
            }
            id.is_some() || delivery.at >= snapshot.swept_at || !listed.contains(&delivery.repo)
        });
        *self = Stored { deliveries, conflicts }.into();
    }
}

impl From<Stored> for History {
    fn from(stored: Stored) -> Self {
        let mut history = Self { conflicts: stored.conflicts, ..Self::default() };
        for delivery in stored.deliveries {
            history.by_pull.entry((delivery.repo.clone(), delivery.number)).or_default().push(delivery);
        }
        history
    }
}

impl From<History> for Stored {
    fn from(history: History) -> Self {
        Self { deliveries: history.by_pull.into_values().flatten().collect(), conflicts: history.conflicts }
    }
}
