//! Everything one sweep read. These types are the stored format: see docs/development/formats.md.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::{
    Failure, Finding, Fingerprint, Located, Name, Naming, NodeId, Number, Oid, Problem, PullRequest,
    RepoName, Resolution, SharedRead, Target, Time, is_default,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub swept_at: Time,
    pub scope: Scope,
    /// What was not read, apart from the failures that a pull request or file holds itself.
    pub problems: Vec<Problem>,
    pub rounds: Rounds,
    pub repositories: Vec<Repository>,
    /// Earlier facts that this sweep did not reach. They are kept for reuse and never judged.
    #[serde(default, skip_serializing_if = "is_default")]
    pub carried: Vec<PullRequest>,
    /// Only in the cache: stands for the token that these facts were read with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub read_with: Option<Fingerprint>,
    /// Only in the cache, and only if other processes may use this read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shared: Option<SharedRead>,
}

impl Snapshot {
    pub fn empty(swept_at: Time) -> Self {
        Self {
            swept_at,
            scope: Scope::default(),
            problems: Vec::new(),
            rounds: Rounds::default(),
            repositories: Vec::new(),
            carried: Vec::new(),
            read_with: None,
            shared: None,
        }
    }

    /// How to name its pull requests. This also goes by what was asked for, so that the names keep their
    /// form on a day when a repository cannot be read.
    pub fn naming(&self) -> Naming {
        let read = self.repositories.iter().map(|repository| &repository.name);
        let unread = self.problems.iter().filter_map(|problem| problem.repo.as_ref());
        match (Naming::among(read.chain(unread)), &self.scope.organizations[..]) {
            (_, [_, _, ..]) => Naming::Full,
            (Naming::Number, [_]) => Naming::Repository,
            (naming, _) => naming,
        }
    }

    /// The pull request, if there is exactly one, with its repository.
    pub fn only_pull(&self) -> Option<(&Repository, &PullRequest)> {
        let [repository] = &self.repositories[..] else { return None };
        let [pull] = &repository.pull_requests[..] else { return None };
        Some((repository, pull))
    }

    /// Every pull request with facts here, carried ones included.
    pub fn pulls(&self) -> impl Iterator<Item = &PullRequest> {
        self.repositories.iter().flat_map(Repository::all_pulls).chain(&self.carried)
    }

    /// Keeps for reuse those pull requests of `earlier` that this read did not reach.
    pub fn carry_over(&mut self, earlier: Snapshot) {
        self.carried.clear();
        let reached: HashSet<NodeId> = self.pulls().map(|pull| pull.id.clone()).collect();
        let unreached = earlier.into_pulls().filter(|pull| !reached.contains(&pull.id));
        // A merged one never goes stale, so without this a weekly run's file would grow for ever.
        let is_recent =
            |pull: &PullRequest| pull.merged_at.is_none_or(|at| (self.swept_at - at).num_days() <= 90);
        let is_unfinished = !self.problems.is_empty();
        self.carried = unreached
            .filter(|pull| pull.is_fresh(self.swept_at) && (is_unfinished || is_recent(pull)))
            .collect();
        self.carried.sort_by(|a, b| a.url.cmp(&b.url));
    }

    /// Makes these facts fit for reuse with `token`, which need not be the one that read them.
    pub fn hand_over_to(&mut self, token: Fingerprint) {
        if self.read_with == Some(token) {
            return;
        }
        let listed = self.repositories.iter_mut().flat_map(Repository::all_pulls_mut);
        for pull in listed.chain(&mut self.carried) {
            pull.details.forget_what_depends_on_the_token();
        }
    }

    /// Without the merged ones that a sweep reads for follow-ups, which are of no use once it stops listing them.
    pub fn into_pulls(self) -> impl Iterator<Item = PullRequest> {
        self.repositories.into_iter().flat_map(|repo| repo.pull_requests).chain(self.carried)
    }
}

/// What the sweep was asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub targets: Vec<Target>,
    pub organizations: Vec<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub skip_drafts: bool,
    /// An audit of this many merged pull requests in each repository.
    #[serde(default, skip_serializing_if = "is_default")]
    pub merged: Option<u32>,
    /// Whether the audit also reports the findings that came after each merge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub late: bool,
}

impl Scope {
    /// The same for the same targets, in whatever order and case they were given.
    pub fn fingerprint(&self) -> Fingerprint {
        let targets = self.targets.iter().map(|target| target.to_string().to_lowercase());
        let names: BTreeSet<String> =
            targets.chain(self.organizations.iter().map(|login| login.key().to_owned())).collect();
        Fingerprint::of(names)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repository {
    pub name: RepoName,
    pub id: NodeId,
    pub policy: SourceFile,
    pub ledger: SourceFile,
    /// The labels that exist there. `None` if they are too many for one page, or were not read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub labels: Option<Vec<String>>,
    /// Whether the whole list was read, so that a pull request missing from it has closed.
    pub listed: bool,
    /// Pull requests that were asked for by number and are not open.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closed: Vec<Number>,
    /// The cursors at which later pages of the list began, so that the next read can ask for all at once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub page_starts: Vec<String>,
    pub pull_requests: Vec<PullRequest>,
    /// Beside the open ones: merged pull requests that may need a follow-up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub merged: Vec<PullRequest>,
    /// How far back the merges were listed. `None` if only those are here that were named, or broke a base.
    #[serde(default, skip_serializing_if = "is_default")]
    pub merged_since: Option<Time>,
}

impl Repository {
    pub fn all_pulls(&self) -> impl Iterator<Item = &PullRequest> {
        self.pull_requests.iter().chain(&self.merged)
    }

    pub fn all_pulls_mut(&mut self) -> impl Iterator<Item = &mut PullRequest> {
        self.pull_requests.iter_mut().chain(&mut self.merged)
    }
}

/// A policy or ledger as raw text, so that a later release reads it by its own rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    pub path: String,
    /// Given on the command line, for every repository.
    #[serde(default, skip_serializing_if = "is_default")]
    pub local: bool,
    pub content: Content,
    /// For a policy that extends another: that one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<Box<SourceFile>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Content {
    Missing,
    Text(String),
    /// The cause and the remedy.
    Unreadable(String),
}

impl SourceFile {
    pub const POLICY: &str = ".github/agent/review-policy.json";
    pub const LEDGER: &str = ".github/agent/trust-ledger.json";
    pub const MAX_BYTES: u64 = 1 << 20;

    /// What another repository's policy is called in a message.
    pub fn policy_in(repo: &RepoName) -> String {
        format!("{repo}:{}", Self::POLICY)
    }

    /// A local file's failure is the whole run's, so that it is reported once.
    pub fn problem(&self, failure: Failure, repo: &RepoName) -> Problem {
        if self.local { failure.into() } else { failure.in_repo(repo) }
    }
}

/// What one round hands to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rounds {
    /// Whether an earlier round came before, so that a count of 1 means new.
    pub continued: bool,
    /// Every finding not known to be gone, with its count.
    pub open: Vec<StoredFinding>,
    pub resolved: Vec<StoredFinding>,
    /// The findings of merged pull requests that are still to answer, with their counts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follow_ups: Vec<StoredFinding>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub moves: Vec<StoredMove>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub changes: Vec<StoredChange>,
}

/// A finding as a snapshot keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredFinding {
    pub repo: RepoName,
    pub number: Number,
    /// Its rule is kept as text, so that a rule from a later release does not make the file unreadable.
    #[serde(flatten)]
    pub finding: Finding<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub merged_over: bool,
    /// Why it has gone. It is kept as text, so that a value from a later release does not make the file unreadable.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resolution: Option<String>,
    /// The first of the rounds in a row that did not reach its pull request.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unseen_since: Option<Time>,
}

impl StoredFinding {
    pub fn new(repo: &RepoName, number: Number, finding: &Finding) -> Self {
        let finding = finding.clone().with_rule(finding.rule.to_string());
        Self { repo: repo.clone(), number, finding, merged_over: false, resolution: None, unseen_since: None }
    }

    /// `None` if this release does not have the finding's rule.
    pub fn into_located(self) -> Option<Located> {
        let rule = self.finding.rule.parse().ok()?;
        let finding = self.finding.with_rule(rule);
        let resolution = if self.merged_over {
            Some(Resolution::MergedOver)
        } else {
            self.resolution.and_then(|text| text.parse().ok())
        };
        Some(Located {
            repo: self.repo,
            number: self.number,
            finding,
            merged_over: self.merged_over,
            resolution,
        })
    }
}

/// Where a pull request stood when it was last read whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredMove {
    pub repo: RepoName,
    pub number: Number,
    pub head: Oid,
    /// As text, so that a value which this release lacks spoils nothing. `None` if it could not be told.
    pub waiting: Option<String>,
    pub next: Vec<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unseen_since: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredChange {
    pub repo: RepoName,
    pub number: Number,
    pub change: String,
}
