//! Reads failure texts, files and earlier threads, but only for the work orders that will be delivered.

use std::collections::HashMap;
use std::rc::Rc;

use super::environment;
use super::load::Loaded;
use super::source::Source;
use crate::analysis::obstacles::Caller;
use crate::github::{self, Addition};
use crate::model::{Name, Number, RepoName};
use crate::orders::{self, Shell};
use crate::policy::Policy;
use crate::rules;

/// The pull requests whose orders are wanted, each with the members who will get one.
pub type Chosen = HashMap<(RepoName, Number), Vec<Name>>;

/// Returns whether there was anything to read.
pub async fn read(loaded: &mut Loaded, chosen: &Chosen) -> bool {
    let Some(client) = &loaded.client else { return false };
    let mut additions = Vec::new();
    for repository in &mut loaded.snapshot.repositories {
        // A broken policy is reported when it is judged, and gives no orders.
        let Ok(policy) = Policy::of(repository).map(Rc::new) else { continue };
        for pull in repository.pull_requests.iter_mut().chain(&mut repository.merged) {
            let Some(members) = chosen.get(&(repository.name.clone(), pull.number)).cloned() else {
                continue;
            };
            let policy = policy.clone();
            let needs: github::PullNeeds = Box::new(move |pull, texts| {
                let assessment = rules::assess_so_far(pull, &policy, texts, Caller::Sweep);
                members.iter().flat_map(|member| orders::to_write(&assessment, Some(member))).collect()
            });
            additions.push(Addition { repo: &repository.name, pull, needs: Rc::new(needs) });
        }
    }
    github::fetch_more(client, environment::actions_run().as_ref(), additions).await
}

/// What the commands of an order need. The demo's orders have none, since its repository does not exist.
pub fn shell(source: &Source) -> Option<Shell> {
    if source.is_demo() {
        return None;
    }
    let mut gate_flags = Vec::new();
    if let Some(address) = &source.connection.api_url {
        gate_flags.extend(["--api-url".into(), address.clone()]);
    }
    if let Some(path) = source.policy.as_ref().and_then(|file| file.absolute_path()) {
        gate_flags.extend(["--policy".into(), path.display().to_string()]);
    }
    Some(Shell { gate_flags })
}
