//! When one process's read of GitHub will do for another, so that a team of agents polls as one.

use std::rc::Rc;

use chrono::Utc;

use super::wanted::Reuse;
use crate::github::{self, Addition, Client, Plan, Select};
use crate::model::{Fingerprint, Login, ProblemKind, Scope, SharedRead, Snapshot, Time};

/// Stands for all that decides what a read gives, other than which facts the caller needs.
/// Only reads of open pull requests are polled, so any other has no key.
pub fn key(client: &Client, plan: &Plan<'_>, scope: &Scope, reuse: Reuse<'_>) -> Option<Fingerprint> {
    let holds_only_new_facts = matches!(reuse, Reuse::SharedRead);
    let files = [&plan.policy, &plan.ledger].map(|file| file.as_ref().map(|file| &file.content));
    let rest = (plan.follow_ups.is_some(), &plan.actions_run, holds_only_new_facts);
    let parts =
        [client.fingerprint().to_string(), scope.fingerprint().to_string(), format!("{files:?} {rest:?}")];
    (plan.select == Select::Open).then(|| Fingerprint::of(parts))
}

/// Whether `read` is of the same things and late enough. One from the future means that the clock was set back.
pub fn will_do(read: &SharedRead, key: Option<Fingerprint>, began_after: Time) -> bool {
    Some(read.key) == key && began_after < read.pace.began && read.pace.began <= Utc::now()
}

/// A failure that may pass could be this process's own, as when it was given little time, so the others try for themselves.
pub fn is_fit_to_share(snapshot: &Snapshot) -> bool {
    use ProblemKind::{Auth, Interrupted, Network, RateLimit, Server};
    let pulls = snapshot.repositories.iter().flat_map(|repository| repository.all_pulls());
    let mut failures = pulls
        .flat_map(|pull| &pull.details.failures)
        .chain(snapshot.problems.iter().map(|problem| &problem.failure));
    !failures.any(|failure| matches!(failure.kind, Auth | Interrupted | Network | RateLimit | Server))
}

/// Reads what this plan needs and the other process's did not, such as a board's labels. Returns whether to store the result.
pub async fn add_what_is_missing(
    client: &Client,
    plan: &Plan<'_>,
    snapshot: &mut Snapshot,
    viewer: &mut Option<Login>,
) -> bool {
    let mut additions = Vec::new();
    for repository in &mut snapshot.repositories {
        let of_open = Rc::new((plan.needs)(repository));
        let of_merged = plan.follow_ups.map(|needs| Rc::new(needs(repository)));
        let repo = &repository.name;
        for pull in &mut repository.pull_requests {
            additions.push(Addition { repo, pull, needs: of_open.clone() });
        }
        for pull in &mut repository.merged {
            additions.extend(of_merged.clone().map(|needs| Addition { repo, pull, needs }));
        }
    }
    let has_added = github::fetch_more(client, plan.actions_run.as_ref(), additions).await;
    if !plan.viewer || viewer.is_some() {
        return has_added;
    }
    match github::viewer(client).await {
        Ok(login) => *viewer = Some(login),
        // Only this caller needs it, so the failure must not reach the cache.
        Err(failure) => {
            snapshot.problems.push(failure.into());
            return false;
        }
    }
    true
}
