//! The deliveries that `--state` remembers. These types are the stored format.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::invitation::{Invitation, Kind};
use crate::model::{Fingerprint, Name, NodeId, Number, Oid, RepoName, Snapshot, Time};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct History(BTreeMap<(RepoName, Number), Vec<Delivered>>);

#[derive(Serialize, Deserialize)]
struct Stored {
    deliveries: Vec<Delivered>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delivered {
    repo: RepoName,
    number: Number,
    head: Oid,
    pub member: Name,
    pub kind: Kind,
    pub at: Time,
    /// The pull request's, which outlasts the renaming of its repository. Early releases stored none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<NodeId>,
    /// Stands for the work order that went with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Fingerprint>,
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
            order: invitation.order.as_ref().map(|order| order.fingerprint),
        }
    }
}

impl History {
    pub fn deliveries(&self, repo: &RepoName, number: Number, head: &Oid) -> Vec<&Delivered> {
        let all = self.0.get(&(repo.clone(), number)).into_iter().flatten();
        all.filter(|delivery| delivery.head == *head).collect()
    }

    /// Takes the place of the same invitation's earlier delivery.
    pub fn record(&mut self, new: Delivered) {
        let all = self.0.entry((new.repo.clone(), new.number)).or_default();
        all.retain(|old| (old.kind, &old.member, &old.head) != (new.kind, &new.member, &new.head));
        all.push(new);
    }

    /// Follows renamed repositories, and forgets pull requests that have closed since they were delivered.
    pub fn update(&mut self, snapshot: &Snapshot) {
        let mut names = HashMap::new();
        let mut ids = HashMap::new();
        for repository in &snapshot.repositories {
            for pull in &repository.pull_requests {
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

        let mut deliveries = Stored::from(std::mem::take(self)).deliveries;
        deliveries.retain_mut(|delivery| {
            if let Some(name) = delivery.id.as_ref().and_then(|id| names.get(&(id, delivery.number)).copied())
            {
                delivery.repo = name.clone();
            }
            let id = ids.get(&(delivery.repo.clone(), delivery.number));
            delivery.id = delivery.id.take().or(id.copied().cloned());
            id.is_some() || delivery.at >= snapshot.swept_at || !listed.contains(&delivery.repo)
        });
        *self = Stored { deliveries }.into();
    }
}

impl From<Stored> for History {
    fn from(stored: Stored) -> Self {
        let mut history = Self::default();
        for delivery in stored.deliveries {
            history.0.entry((delivery.repo.clone(), delivery.number)).or_default().push(delivery);
        }
        history
    }
}

impl From<History> for Stored {
    fn from(history: History) -> Self {
        Self { deliveries: history.0.into_values().flatten().collect() }
    }
}
