//! The deliveries that `--state` remembers. These types are the stored format.

use serde::{Deserialize, Serialize};

use super::invitation::{Invitation, Kind};
use crate::model::{Name, Number, Oid, RepoName, Snapshot, Time};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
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
}

impl History {
    /// Oldest first.
    pub fn deliveries(
        &self,
        repo: &RepoName,
        number: Number,
        head: &Oid,
    ) -> impl Iterator<Item = &Delivered> {
        self.deliveries.iter().filter(move |delivery| {
            delivery.number == number && delivery.repo == *repo && delivery.head == *head
        })
    }

    pub fn record(&mut self, invitation: &Invitation, at: Time) {
        let Invitation { repo, number, head, member, kind, .. } = invitation.clone();
        self.deliveries.push(Delivered { repo, number, head, member, kind, at });
    }

    /// Forgets pull requests that `snapshot` shows to have closed since they were delivered.
    pub fn prune(&mut self, snapshot: &Snapshot) {
        self.deliveries.retain(|delivery| {
            let listed = snapshot
                .repositories
                .iter()
                .find(|repository| repository.listed && repository.name == delivery.repo);
            delivery.at >= snapshot.swept_at
                || listed.is_none_or(|repository| {
                    repository.pull_requests.iter().any(|pull| pull.number == delivery.number)
                })
        });
    }
}
