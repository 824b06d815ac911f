//! Where the facts come from: live GitHub, stored snapshots or the demo. Each gives a [`Snapshot`].

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use chrono::{SubsecRound, Utc};

use super::connect::{self, Api, GATE_RESERVE};
use super::console::Console;
use super::files;
use super::targets::Targets;
use crate::github::{Plan, Purpose};
use crate::model::{Cost, Failure, NodeId, Problem, ProblemKind, PullRequest, Scope, Snapshot, SourceFile};
use crate::rounds;
use crate::text::saved;

const DEMO: &str = include_str!("../../fixtures/demo.json");
const MAX_SNAPSHOT_BYTES: u64 = 512 << 20;

#[derive(Debug, Default, clap::Args)]
pub struct Replay {
    /// Read a saved snapshot instead of GitHub; repeat it to merge several
    #[arg(long, value_name = "SNAPSHOT")]
    from: Vec<PathBuf>,
    /// Read a built-in team's pull requests instead of GitHub
    #[arg(long, conflicts_with = "from")]
    demo: bool,
}

impl Replay {
    pub fn is_on(&self) -> bool {
        self.demo || !self.from.is_empty()
    }
}

#[derive(Debug, Default, clap::Args)]
pub struct PolicyOverride {
    /// Use this policy for every repository [default: each one's .github/agent/review-policy.json]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
}

impl PolicyOverride {
    pub fn read(&self) -> Option<SourceFile> {
        self.policy.as_deref().map(files::source_file)
    }
}

/// The arguments of a command that reads what a sweep reads.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct SourceArgs {
    #[command(flatten)]
    pub replay: Replay,
    #[command(flatten)]
    policy: PolicyOverride,
    /// Use this trust ledger for every repository [default: each one's .github/agent/trust-ledger.json]
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
    #[command(flatten)]
    pub api: Api,
}

impl SourceArgs {
    pub fn source<'a>(&'a self, targets: &'a Targets) -> Source<'a> {
        Source {
            targets,
            replay: &self.replay,
            policy: self.policy.read(),
            ledger: self.ledger.as_deref().map(files::source_file),
            api: &self.api,
        }
    }
}

pub struct Source<'a> {
    pub targets: &'a Targets,
    pub replay: &'a Replay,
    pub policy: Option<SourceFile>,
    pub ledger: Option<SourceFile>,
    pub api: &'a Api,
}

impl Source<'_> {
    /// Never fails: what could not be read is among the snapshot's problems.
    pub async fn load(
        &self,
        purpose: Purpose,
        earlier: &mut HashMap<NodeId, PullRequest>,
        console: &Console,
    ) -> (Snapshot, Cost) {
        if self.replay.is_on() {
            return (self.replayed(), Cost::default());
        }
        let mut snapshot = nothing();
        let read = async {
            let (targets, failures) = self.targets.resolve(Some(&self.api.endpoint()?), None);
            snapshot.problems.extend(failures.into_iter().map(Problem::from));
            let organizations = self.targets.organizations.clone();
            snapshot.scope =
                Scope { targets: targets.clone(), organizations: organizations.clone(), ..Scope::default() };
            if targets.is_empty() && organizations.is_empty() {
                return Ok(Cost::default());
            }
            let client = self.api.client(GATE_RESERVE, console)?;
            let plan = Plan {
                purpose,
                targets,
                organizations,
                policy: self.policy.clone(),
                ledger: self.ledger.clone(),
            };
            let fetched = connect::fetch(&client, &plan, earlier, console).await;
            (snapshot.swept_at, snapshot.repositories) = (fetched.at, fetched.repositories);
            snapshot.problems.extend(fetched.problems);
            Ok(client.cost())
        };
        let cost =
            read.await.map_err(|failure: Failure| snapshot.problems.push(failure.into())).unwrap_or_default();
        snapshot.problems.sort();
        (snapshot, cost)
    }

    pub fn replayed(&self) -> Snapshot {
        let mut failures = Vec::new();
        let demo = self
            .replay
            .demo
            .then(|| saved::versioned(DEMO).map_err(|cause| unusable(Path::new("the demo"), &cause)));
        let stored = self.replay.from.iter().map(|path| read_snapshot(path)).chain(demo);
        let stored = stored.filter_map(|read| read.map_err(|failure| failures.push(failure)).ok()).collect();
        let mut snapshot = rounds::merge(stored).unwrap_or_else(nothing);

        if !self.targets.is_empty() && failures.is_empty() {
            let only = snapshot.repositories.first().filter(|_| snapshot.repositories.len() == 1);
            let (targets, unresolved) = self.targets.resolve(None, only.map(|repository| &repository.name));
            rounds::narrow(&mut snapshot, &targets, &self.targets.organizations);
            failures = unresolved;
        }
        snapshot.problems.extend(failures.into_iter().map(Problem::from));
        for repository in &mut snapshot.repositories {
            self.policy.iter().for_each(|policy| repository.policy = policy.clone());
            self.ledger.iter().for_each(|ledger| repository.ledger = ledger.clone());
        }
        snapshot
    }
}

fn nothing() -> Snapshot {
    Snapshot::empty(Utc::now().trunc_subsecs(0))
}

pub fn read_snapshot(path: &Path) -> Result<Snapshot, Failure> {
    let text = files::read(path, MAX_SNAPSHOT_BYTES).map_err(|cause| unusable(path, &cause))?;
    saved::versioned(&text).map_err(|cause| {
        unusable(
            path,
            &format!(
                "cannot be used as a snapshot: {cause}. It was left as it is; move it away to start afresh"
            ),
        )
    })
}

pub fn unusable(path: &Path, cause: &str) -> Failure {
    Failure::new(ProblemKind::Snapshot, format!("{}: {cause}", path.display()))
}
