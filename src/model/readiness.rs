//! The facts that say whether a reviewed pull request can really merge.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Link, Number, Oid, Readable, State, Time, is_default};

/// A repository may use branch protection, rulesets or both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BaseRules {
    pub protection: Readable<Requirements>,
    pub rulesets: Readable<Requirements>,
}

impl BaseRules {
    pub fn are_partly_hidden(&self) -> bool {
        self.protection.is_forbidden() || self.rulesets.is_forbidden()
    }

    /// All that the base is known to require.
    pub fn required(&self) -> Requirements {
        let mut all = Requirements::default();
        for part in [&self.protection, &self.rulesets].into_iter().filter_map(Readable::known) {
            all.protected |= part.protected;
            all.checks.extend_from_slice(&part.checks);
            all.reviews |= part.reviews;
            all.approvals = all.approvals.max(part.approvals);
            all.resolved_threads |= part.resolved_threads;
            all.up_to_date |= part.up_to_date;
            all.forbidden_methods.extend_from_slice(&part.forbidden_methods);
        }
        all.checks.sort();
        all.checks.dedup();
        all
    }
}

/// What a base branch requires.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Requirements {
    /// Whether changes are expected to reach this branch through pull requests.
    #[serde(skip_serializing_if = "is_default")]
    pub protected: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub checks: Vec<String>,
    /// Whether any review can be required, such as a code owner's.
    #[serde(skip_serializing_if = "is_default")]
    pub reviews: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub approvals: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub resolved_threads: bool,
    /// Whether the branch may have to be up to date. Branch protection does not say, so any required check counts.
    #[serde(skip_serializing_if = "is_default")]
    pub up_to_date: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub forbidden_methods: Vec<MergeMethod>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReviewDecision {
    Satisfied,
    /// GitHub gives no decision where no review is required, but at times also where a ruleset requires one.
    Undecided,
    ReviewRequired,
    ChangesRequested,
}

/// Whether GitHub would let a pull request merge right now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MergeState {
    Clean,
    /// It could merge, though a check that is not required is red or running.
    Unstable,
    Behind,
    Blocked,
    Unknown,
}

/// How a repository lets pull requests merge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MergeSettings {
    pub auto_merge_allowed: bool,
    pub has_queue: bool,
    /// The methods that the repository allows, squash first.
    pub methods: Vec<MergeMethod>,
}

/// What a commit's check suites tell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Suites {
    /// GitHub no longer dates a push, but a push makes the commit's first check suite.
    #[serde(skip_serializing_if = "is_default")]
    pub pushed_at: Option<Time>,
    /// When each Actions run that awaits approval began.
    #[serde(skip_serializing_if = "is_default")]
    pub awaiting_approval: Vec<Time>,
    /// Whether an Actions run has not ended.
    #[serde(skip_serializing_if = "is_default")]
    pub has_unfinished_run: bool,
}

/// A merged or closed pull request whose branch is another one's base.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormerParent {
    pub number: Number,
    pub url: Link,
    pub merged: bool,
    pub closed_at: Option<Time>,
    /// Whether its head is still that branch's newest commit.
    pub is_tip: bool,
}

/// What a body's "Depends on" turned out to name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Dependency {
    PullRequest {
        state: State,
        url: Link,
    },
    OpenIssue {
        url: Link,
    },
    #[serde(rename = "issue")]
    ClosedIssue,
    /// It does not exist, or the token cannot see it.
    Unseen,
}

/// The paths that a pull request changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Files {
    pub paths: Vec<String>,
    /// Whether it changes more files than are listed.
    #[serde(skip_serializing_if = "is_default")]
    pub cut: bool,
    /// Whether it renames files whose old paths are not listed.
    #[serde(skip_serializing_if = "is_default")]
    pub lacks_old_paths: bool,
}

impl Files {
    pub fn is_whole(&self) -> bool {
        !self.cut && !self.lacks_old_paths
    }

    pub fn include_a_workflow(&self) -> bool {
        self.paths.iter().any(|path| path.starts_with(".github/workflows/"))
    }
}

/// How a file at the head compares with the same file in an earlier commit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    Same,
    Changed,
    CommitGone,
}

/// By the earlier commit, and then by path.
pub type Comparisons = BTreeMap<Oid, BTreeMap<String, Comparison>>;

/// How to merge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum MergeMethod {
    Squash,
    Merge,
    Rebase,
}
