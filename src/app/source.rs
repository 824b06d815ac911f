//! Where the facts come from: live GitHub, stored snapshots or the demo. Each gives a [`Snapshot`].

use std::path::PathBuf;

use chrono::{SubsecRound, Utc};

use super::connection::Connection;
use super::targets::Targets;
use crate::model::{
    Address, Failure, Naming, Problem, ProblemKind, Progress, Snapshot, SourceFile, Target, Time,
};
use crate::store::files;
use crate::{rounds, rules, store};

const DEMO: &str = include_str!("../../fixtures/demo.json");
const DEMO_MERGED: &str = include_str!("../../fixtures/demo-merged.json");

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
    pub policy: Option<LocalFile>,
    pub ledger: Option<LocalFile>,
    pub connection: Connection,
}

/// A file that is read afresh for each use, unless it is a pipe, which can be read only once.
#[derive(Clone)]
pub struct LocalFile {
    path: PathBuf,
    piped: Option<SourceFile>,
}

impl LocalFile {
    pub fn new(path: PathBuf) -> Self {
        Self { piped: (!path.is_file()).then(|| files::source_file(&path)), path }
    }

    /// The path by which another program finds it from any folder. A pipe has none.
    pub(super) fn absolute_path(&self) -> Option<PathBuf> {
        if self.piped.is_some() { None } else { std::path::absolute(&self.path).ok() }
    }

    fn read(&self) -> SourceFile {
        self.piped.clone().unwrap_or_else(|| files::source_file(&self.path))
    }
}

impl Source {
    pub fn is_live(&self) -> bool {
        self.origin == Origin::GitHub
    }

    pub fn is_demo(&self) -> bool {
        self.origin == Origin::Demo
    }

    pub fn pointed_at(&self, target: &Target) -> Self {
        let addresses = vec![Address::At { host: None, target: target.clone() }];
        Self { targets: Targets { addresses, ..Targets::default() }, ..self.clone() }
    }

    pub(super) fn policy_file(&self) -> Option<SourceFile> {
        self.policy.as_ref().map(LocalFile::read)
    }

    pub(super) fn ledger_file(&self) -> Option<SourceFile> {
        self.ledger.as_ref().map(LocalFile::read)
    }

    pub(super) fn replayed(&self) -> Snapshot {
        self.replay(DEMO)
    }

    /// As [`Self::replayed`], but the demo gives its merged pull requests.
    pub(super) fn replayed_period(&self) -> Snapshot {
        self.replay(DEMO_MERGED)
    }

    fn replay(&self, demo: &str) -> Snapshot {
        let reads = match &self.origin {
            Origin::Snapshots(paths) => paths.iter().map(|path| store::read_snapshot(path)).collect(),
            _ => vec![
                store::parse_snapshot(demo)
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
        let mut snapshot = rounds::merge(stored).unwrap_or_else(|| Snapshot::empty(now()));

        if !self.targets.is_empty() && failures.is_empty() {
            let only = if let [only] = &snapshot.repositories[..] { Some(only) } else { None };
            let mut given = self.targets.clone();
            if let ([first, ..], true) = (&snapshot.repositories[..], snapshot.naming() != Naming::Full) {
                given = given.under(first.name.owner());
            }
            let (targets, unresolved) = given.resolve(None, only.map(|repository| &repository.name));
            rounds::narrow(&mut snapshot, &targets, &self.targets.organizations);
            failures = unresolved;
        }
        snapshot.problems.extend(failures.into_iter().map(Problem::from));
        let (policy, ledger) = (self.policy_file(), self.ledger_file());
        for repository in &mut snapshot.repositories {
            if let Some(policy) = &policy {
                repository.policy = SourceFile { parent: repository.policy.parent.take(), ..policy.clone() };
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

pub(super) fn now() -> Time {
    Utc::now().trunc_subsecs(0)
}
