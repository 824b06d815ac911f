//! Gets the facts that a command wants: by a read of its own, from another process's, or from a stored snapshot.

use chrono::Utc;

use super::connection::GATE_RESERVE;
use super::source::{Source, now};
use super::wanted::{Reuse, Wanted};
use super::{environment, sharing};
use crate::github::{self, Client, Plan, Select};
use crate::model::{
    Failure, Fingerprint, Login, Pace, Problem, Progress, Report, Scope, SharedRead, Snapshot, Target,
};
use crate::store::{Cache, Kept};

pub(super) struct Loaded {
    pub snapshot: Snapshot,
    pub viewer: Option<Login>,
    /// For reading more within the same limits. `None` if nothing was read from GitHub.
    pub client: Option<Client>,
    pub pace: Pace,
    pub notes: Vec<String>,
}

impl Loaded {
    pub fn without_github(snapshot: Snapshot) -> Self {
        let pace = Pace { began: Utc::now(), points_spent: 0, points_left: None };
        Self { snapshot, viewer: None, client: None, pace, notes: Vec::new() }
    }

    /// Adds what reading cost, and what there is to say about it.
    pub fn account_in(&self, report: &mut Report) {
        report.cost = self.client.as_ref().map(Client::cost).unwrap_or_default();
        report.notes.extend(self.notes.iter().cloned());
    }

    async fn read(&mut self, client: &Client, plan: &Plan<'_>, earlier: Option<&Snapshot>) {
        let began = Utc::now();
        let fetched = github::fetch(client, plan, earlier).await;
        self.snapshot.swept_at = fetched.at;
        self.snapshot.repositories = fetched.repositories;
        self.snapshot.problems = fetched.problems;
        self.viewer = fetched.viewer;
        self.pace = Pace { began, points_spent: client.cost().points, points_left: client.points_left() };
    }

    fn keep_in(&mut self, cache: Result<Cache, Failure>, client: &Client, key: Option<Fingerprint>) {
        if self.snapshot.repositories.is_empty() {
            return;
        }
        let key = key.filter(|_| sharing::is_fit_to_share(&self.snapshot));
        self.snapshot.shared =
            key.map(|key| SharedRead { key, pace: self.pace, viewer: self.viewer.clone() });
        self.snapshot.read_with = Some(client.fingerprint());
        if let Err(failure) = cache.and_then(|cache| cache.write(&self.snapshot)) {
            self.notes.push(format!(
                "nothing was cached, so the next run will have to read everything again: {failure}"
            ));
        }
    }
}

impl Source {
    /// Never fails: what could not be read is among the snapshot's problems.
    pub(super) async fn load(&self, wanted: Wanted<'_>) -> Loaded {
        if !self.is_live() {
            let is_of_a_period = matches!(wanted.select, Select::MergedIn(_));
            return Loaded::without_github(if is_of_a_period {
                self.replayed_period()
            } else {
                self.replayed()
            });
        }
        let mut loaded = Loaded::without_github(Snapshot::empty(now()));
        let mut failures = Vec::new();
        if let Err(failure) = self.fetch(&wanted, &mut loaded, &mut failures).await {
            failures.push(failure);
        }
        loaded.snapshot.problems.extend(failures.into_iter().map(Problem::from));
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
            is_poll: wanted.last_read.is_some(),
            viewer: wanted.viewer,
            actions_run: environment::actions_run(),
            needs: wanted.needs,
            follow_ups: wanted.follow_ups,
        }
    }

    /// `unresolved` gets the targets that name nothing. They are this caller's own, so they stay out of the cache.
    async fn fetch(
        &self,
        wanted: &Wanted<'_>,
        loaded: &mut Loaded,
        unresolved: &mut Vec<Failure>,
    ) -> Result<(), Failure> {
        let endpoint = self.connection.endpoint()?;
        let targets;
        (targets, *unresolved) = self.targets.resolve(Some(&endpoint), None);
        let organizations = self.targets.organizations.clone();
        loaded.snapshot.scope =
            Scope { targets: targets.clone(), organizations: organizations.clone(), ..Scope::default() };
        if targets.is_empty() && organizations.is_empty() {
            return Ok(());
        }
        let client = self.connection.client(GATE_RESERVE)?;
        let plan = Plan { organizations, ..self.plan(targets, wanted) };
        (self.connection.observer)(Progress::ReadStarted);
        match wanted.reuse {
            Reuse::Nothing => loaded.read(&client, &plan, None).await,
            Reuse::Snapshot(earlier) => loaded.read(&client, &plan, Some(earlier)).await,
            Reuse::SharedRead | Reuse::Cache { .. } => {
                let kept =
                    if matches!(wanted.select, Select::MergedIn(_)) { Kept::Merged } else { Kept::Open };
                let cache = Cache::open(endpoint.url.as_str(), &loaded.snapshot.scope, kept);
                self.read_through(cache, &client, &plan, wanted, loaded).await;
            }
        }
        (self.connection.observer)(Progress::ReadEnded);
        loaded.client = Some(client);
        Ok(())
    }

    /// Callers with the same key take turns. The first reads GitHub, and the rest find its read in the cache.
    async fn read_through(
        &self,
        cache: Result<Cache, Failure>,
        client: &Client,
        plan: &Plan<'_>,
        wanted: &Wanted<'_>,
        loaded: &mut Loaded,
    ) {
        let began_after = wanted.last_read.unwrap_or(loaded.pace.began);
        let key = sharing::key(client, plan, &loaded.snapshot.scope, wanted.reuse);
        let usable = cache.as_ref().ok().filter(|_| !matches!(wanted.reuse, Reuse::Cache { refresh: true }));
        let _turn = match usable.zip(key) {
            Some((cache, key)) => cache.wait_for_turn(key, self.connection.timeout).await,
            None => None,
        };
        let mut cached = usable.and_then(|cache| cache.read(client.fingerprint()));
        let shared = cached.as_mut().and_then(|cached| cached.shared.take());

        if let Some(read) = shared.filter(|read| sharing::will_do(read, key, began_after))
            && let Some(cached) = cached
        {
            loaded.snapshot = Snapshot { scope: loaded.snapshot.scope.clone(), ..cached };
            (loaded.viewer, loaded.pace) = (read.viewer, read.pace);
            if sharing::add_what_is_missing(client, plan, &mut loaded.snapshot, &mut loaded.viewer).await {
                loaded.keep_in(cache, client, key);
            }
            return;
        }
        let earlier = cached.filter(|_| !matches!(wanted.reuse, Reuse::SharedRead));
        loaded.read(client, plan, earlier.as_ref()).await;
        if let Some(earlier) = earlier {
            loaded.snapshot.carry_over(earlier);
        }
        loaded.keep_in(cache, client, key);
    }
}
