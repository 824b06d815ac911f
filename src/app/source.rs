//! Where the facts come from: live GitHub, stored snapshots or the demo. Each gives a [`Snapshot`].

use std::path::PathBuf;

use chrono::{SubsecRound, Utc};

use super::connection::{Connection, GATE_RESERVE};
use super::targets::Targets;
use crate::github::{self, Plan, PullNeeds, Select};
use crate::model::{
    Cost, Failure, Needs, Problem, ProblemKind, Progress, PullRequest, Repository, Scope, Snapshot,
    SourceFile,
};
use crate::policy::Policy;
use crate::store::files;
use crate::{rounds, rules, store};

const DEMO: &str = include_str!("../../fixtures/demo.json");

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    GitHub,
    Snapshots(Vec<PathBuf>),
    Demo,
}

/// What to read, and where from.
#[derive(Clone)]
pub struct Source {
    pub targets: Targets,
    pub origin: Origin,
    /// Files that stand in for every repository's own.
    pub policy: Option<PathBuf>,
    pub ledger: Option<PathBuf>,
    pub connection: Connection,
}

/// What a use case wants of GitHub. A replay gives what it holds.
pub(super) struct Wanted<'a> {
    pub select: Select,
    pub needs: &'a dyn Fn(&Repository) -> PullNeeds,
    pub all_or_nothing: bool,
    /// Facts to reuse.
    pub earlier: Option<&'a Snapshot>,
}

impl<'a> Wanted<'a> {
    pub fn open(needs: &'a dyn Fn(&Repository) -> PullNeeds) -> Self {
        Self { select: Select::Open, needs, all_or_nothing: false, earlier: None }
    }
}

/// Needs that depend on a repository's policy. A broken one is reported when it is judged.
pub(super) fn by_policy(
    needs: impl Fn(&Policy, &PullRequest) -> Needs + Clone + 'static,
) -> impl Fn(&Repository) -> PullNeeds {
    move |repository| match Policy::read(&repository.policy) {
        Ok(policy) => {
            let needs = needs.clone();
            Box::new(move |pull| needs(&policy, pull))
        }
        Err(_) => Box::new(|_| Needs::new()),
    }
}

impl Source {
    pub(super) fn is_live(&self) -> bool {
        self.origin == Origin::GitHub
    }

    pub(super) fn policy_file(&self) -> Option<SourceFile> {
        self.policy.as_deref().map(files::source_file)
    }

    pub(super) fn ledger_file(&self) -> Option<SourceFile> {
        self.ledger.as_deref().map(files::source_file)
    }

    /// Never fails: what could not be read is among the snapshot's problems.
    pub(super) async fn load(&self, wanted: Wanted<'_>) -> (Snapshot, Cost) {
        if !self.is_live() {
            return (self.replayed(), Cost::default());
        }
        let mut snapshot = nothing();
        let cost = self.fetch(wanted, &mut snapshot).await.unwrap_or_else(|failure| {
            snapshot.problems.push(failure.into());
            Cost::default()
        });
        snapshot.problems.sort();
        self.explain(&snapshot);
        (snapshot, cost)
    }

    async fn fetch(&self, wanted: Wanted<'_>, snapshot: &mut Snapshot) -> Result<Cost, Failure> {
        let (targets, failures) = self.targets.resolve(Some(&self.connection.endpoint()?), None);
        snapshot.problems.extend(failures.into_iter().map(Problem::from));
        let organizations = self.targets.organizations.clone();
        snapshot.scope =
            Scope { targets: targets.clone(), organizations: organizations.clone(), ..Scope::default() };
        if targets.is_empty() && organizations.is_empty() {
            return Ok(Cost::default());
        }
        let client = self.connection.client(GATE_RESERVE)?;
        let plan = Plan {
            targets,
            organizations,
            select: wanted.select,
            policy: self.policy_file(),
            ledger: self.ledger_file(),
            all_or_nothing: wanted.all_or_nothing,
            needs: wanted.needs,
        };
        (self.connection.observer)(Progress::ReadStarted);
        let fetched = github::fetch(&client, &plan, wanted.earlier).await;
        (self.connection.observer)(Progress::ReadEnded);
        snapshot.swept_at = fetched.at;
        snapshot.repositories = fetched.repositories;
        snapshot.problems.extend(fetched.problems);
        Ok(client.cost())
    }

    pub(super) fn replayed(&self) -> Snapshot {
        let reads = match &self.origin {
            Origin::Snapshots(paths) => paths.iter().map(|path| store::read_snapshot(path)).collect(),
            _ => vec![
                store::parse_snapshot(DEMO)
                    .map_err(|cause| Failure::new(ProblemKind::Snapshot, format!("the demo: {cause}"))),
            ],
        };
        let mut stored = Vec::new();
        let mut failures = Vec::new();
        for read in reads {
            match read {
                Ok(snapshot) => stored.push(snapshot),
                Err(failure) => failures.push(failure),
            }
        }
        let mut snapshot = rounds::merge(stored).unwrap_or_else(nothing);

        if !self.targets.is_empty() && failures.is_empty() {
            let only = snapshot.repositories.first().filter(|_| snapshot.repositories.len() == 1);
            let (targets, unresolved) = self.targets.resolve(None, only.map(|repository| &repository.name));
            rounds::narrow(&mut snapshot, &targets, &self.targets.organizations);
            failures = unresolved;
        }
        snapshot.problems.extend(failures.into_iter().map(Problem::from));
        let (policy, ledger) = (self.policy_file(), self.ledger_file());
        for repository in &mut snapshot.repositories {
            if let Some(policy) = &policy {
                repository.policy = policy.clone();
            }
            if let Some(ledger) = &ledger {
                repository.ledger = ledger.clone();
            }
        }
        self.explain(&snapshot);
        snapshot
    }

    pub(super) fn explain(&self, snapshot: &Snapshot) {
        if self.connection.explain {
            rules::explain(snapshot)
                .iter()
                .for_each(|line| (self.connection.observer)(Progress::Explained(line)));
        }
    }
}

fn nothing() -> Snapshot {
    Snapshot::empty(Utc::now().trunc_subsecs(0))
}
