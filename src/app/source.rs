//! Where the facts come from: live GitHub, stored snapshots or the demo. Each gives a [`Snapshot`].

use std::path::PathBuf;

use chrono::{SubsecRound, Utc};

use super::connection::{Connection, GATE_RESERVE};
use super::environment;
use super::targets::Targets;
use crate::analysis::obstacles::Caller;
use crate::github::{self, Client, Plan, PullNeeds, Select};
use crate::model::{
    Address, Failure, Login, Naming, Needs, Problem, ProblemKind, Progress, Report, Repository, Scope,
    Snapshot, SourceFile, Target, Time,
};
use crate::policy::Policy;
use crate::rules::Assessment;
use crate::store::{Cache, Kept, files};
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

/// What a command wants to read from GitHub. A replayed snapshot gives only what it already holds.
pub(super) struct Wanted<'a> {
    pub select: Select,
    pub needs: &'a dyn Fn(&Repository) -> PullNeeds,
    /// What to read of the merged pull requests that may need a follow-up, if those are wanted.
    pub follow_ups: Option<&'a dyn Fn(&Repository) -> PullNeeds>,
    pub all_or_nothing: bool,
    pub reuse: Reuse<'a>,
    /// Whether to learn the token's login.
    pub viewer: bool,
}

/// Where facts that still hold may come from.
#[derive(Clone, Copy)]
pub(super) enum Reuse<'a> {
    Nothing,
    Snapshot(&'a Snapshot),
    /// The user's cache, which is then brought up to date. With `refresh` it is only written.
    Cache {
        refresh: bool,
    },
}

pub(super) struct Loaded {
    pub snapshot: Snapshot,
    pub viewer: Option<Login>,
    /// For reading more within the same limits. `None` if nothing was read from GitHub.
    pub client: Option<Client>,
    pub notes: Vec<String>,
}

impl Loaded {
    pub fn without_github(snapshot: Snapshot) -> Self {
        Self { snapshot, viewer: None, client: None, notes: Vec::new() }
    }

    /// Adds what reading cost, and what there is to say about it.
    pub fn account_in(&self, report: &mut Report) {
        report.cost = self.client.as_ref().map(Client::cost).unwrap_or_default();
        report.notes.extend(self.notes.iter().cloned());
    }
}

impl<'a> Wanted<'a> {
    pub fn open(needs: &'a dyn Fn(&Repository) -> PullNeeds) -> Self {
        let (select, reuse) = (Select::Open, Reuse::Nothing);
        Self { select, needs, follow_ups: None, all_or_nothing: false, reuse, viewer: false }
    }

    /// All that can be someone's move: the open pull requests, and the follow-ups.
    pub fn round(needs: &'a dyn Fn(&Repository) -> PullNeeds) -> Self {
        Self { follow_ups: Some(&for_a_follow_up), ..Self::open(needs) }
    }
}

fn for_a_follow_up(repository: &Repository) -> PullNeeds {
    by_assessment(rules::follow_ups::needs)(repository)
}

/// Chooses the facts to read by what is known so far. A broken policy is reported later, when the facts are judged.
pub(super) fn by_assessment(
    needs: impl Fn(&Assessment<'_>) -> Needs + Clone + 'static,
) -> impl Fn(&Repository) -> PullNeeds {
    move |repository| match Policy::of(repository) {
        Ok(policy) => {
            let needs = needs.clone();
            Box::new(move |pull, texts| needs(&rules::assess_so_far(pull, &policy, texts, Caller::Sweep)))
        }
        Err(_) => only_the_list(repository),
    }
}

/// Reads no more of a pull request than listing it gives.
pub(super) fn only_the_list(_: &Repository) -> PullNeeds {
    Box::new(|_, _| Needs::new())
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

    /// Never fails: what could not be read is among the snapshot's problems.
    pub(super) async fn load(&self, wanted: Wanted<'_>) -> Loaded {
        if !self.is_live() {
            let is_of_a_period = matches!(wanted.select, Select::MergedIn(_));
            return Loaded::without_github(self.replay(if is_of_a_period { DEMO_MERGED } else { DEMO }));
        }
        let mut loaded = Loaded::without_github(nothing());
        if let Err(failure) = self.fetch(wanted, &mut loaded).await {
            loaded.snapshot.problems.push(failure.into());
        }
        loaded.snapshot.problems.sort();
        self.explain(&loaded.snapshot);
        loaded
    }

    pub(super) fn plan<'a>(&self, targets: Vec<Target>, wanted: &Wanted<'a>) -> Plan<'a> {
        Plan {
            targets,
            organizations: Vec::new(),
            select: wanted.select.clone(),
            policy: self.policy_file(),
            ledger: self.ledger_file(),
            all_or_nothing: wanted.all_or_nothing,
            viewer: wanted.viewer,
            actions_run: environment::actions_run(),
            needs: wanted.needs,
            follow_ups: wanted.follow_ups,
        }
    }

    async fn fetch(&self, wanted: Wanted<'_>, loaded: &mut Loaded) -> Result<(), Failure> {
        let snapshot = &mut loaded.snapshot;
        let endpoint = self.connection.endpoint()?;
        let (targets, failures) = self.targets.resolve(Some(&endpoint), None);
        snapshot.problems.extend(failures.into_iter().map(Problem::from));
        let organizations = self.targets.organizations.clone();
        snapshot.scope =
            Scope { targets: targets.clone(), organizations: organizations.clone(), ..Scope::default() };
        if targets.is_empty() && organizations.is_empty() {
            return Ok(());
        }
        let client = self.connection.client(GATE_RESERVE)?;
        let plan = Plan { organizations, ..self.plan(targets, &wanted) };
        let kept = if matches!(wanted.select, Select::MergedIn(_)) { Kept::Merged } else { Kept::Open };
        let cache = Cache::open(endpoint.url.as_str(), &snapshot.scope, kept);
        let cached = match (wanted.reuse, &cache) {
            (Reuse::Cache { refresh: false }, Ok(cache)) => cache.read(client.fingerprint()),
            _ => None,
        };
        let earlier =
            if let Reuse::Snapshot(earlier) = wanted.reuse { Some(earlier) } else { cached.as_ref() };
        (self.connection.observer)(Progress::ReadStarted);
        let fetched = github::fetch(&client, &plan, earlier).await;
        (self.connection.observer)(Progress::ReadEnded);
        snapshot.swept_at = fetched.at;
        snapshot.repositories = fetched.repositories;
        snapshot.problems.extend(fetched.problems);
        if matches!(wanted.reuse, Reuse::Cache { .. }) && !snapshot.repositories.is_empty() {
            cached.into_iter().for_each(|cached| snapshot.carry_over(cached));
            snapshot.read_with = Some(client.fingerprint());
            if let Err(failure) = cache.and_then(|cache| cache.write(snapshot)) {
                loaded.notes.push(format!(
                    "nothing was cached, so the next run will have to read everything again: {failure}"
                ));
            }
        }
        loaded.viewer = fetched.viewer;
        loaded.client = Some(client);
        Ok(())
    }

    pub(super) fn replayed(&self) -> Snapshot {
        self.replay(DEMO)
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
        let mut snapshot = rounds::merge(stored).unwrap_or_else(nothing);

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

fn nothing() -> Snapshot {
    Snapshot::empty(now())
}

pub(super) fn now() -> Time {
    Utc::now().trunc_subsecs(0)
}
