//! What a sweep concludes. These types are the JSON output, and their comments its schema's text.

use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Link, Name, Number, Oid, Problem, RepoName, Time};

/// A rule's id. More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RuleId {
    Unassigned,
    UnknownName,
    SelfReview,
    Misaddressed,
    UnaddressedFinding,
    StrangerUnprompted,
    UnpromptedRequest,
}

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How grave a review finding is, from P0, the worst, to P3, a nit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum Severity {
    P0,
    P1,
    P2,
    P3,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One thing that needs attention on one pull request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub rule: RuleId,
    /// A name or a comment's address, depending on the rule.
    pub subject: Option<String>,
    /// How many comments are behind it.
    pub count: usize,
    pub severity: Option<Severity>,
    /// Prose, which may change between releases.
    pub message: String,
    /// The message with the pull request and its head in front.
    pub line: String,
    pub urls: Vec<Link>,
    /// How many sweeps it has lasted.
    pub rounds: u32,
}

/// A finding with the pull request that it is on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Located {
    pub repo: RepoName,
    pub number: Number,
    #[serde(flatten)]
    pub finding: Finding,
}

/// A verdict on the current work.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Verdict {
    pub by: Name,
    pub pass: bool,
    pub at: Time,
}

/// Whose move it is.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Move {
    /// Empty when that could not be told.
    pub next: Vec<Name>,
    /// Prose, which may change between releases.
    pub why: String,
    pub since: Time,
}

/// One pull request, judged.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Judged {
    pub repo: RepoName,
    pub number: Number,
    pub title: String,
    pub url: Link,
    pub head: Oid,
    pub draft: bool,
    /// Whether auto-merge is enabled.
    pub armed: bool,
    /// False if it may have findings that could not be seen.
    pub complete: bool,
    pub owners: Vec<Name>,
    pub reviewers: Vec<Name>,
    pub verdicts: Vec<Verdict>,
    #[serde(flatten)]
    pub turn: Move,
    pub findings: Vec<Finding>,
}

impl Judged {
    pub fn has(&self, rule: RuleId) -> bool {
        self.findings.iter().any(|finding| finding.rule == rule)
    }

    /// Whether it may merge by itself over a finding that nobody answered.
    pub fn at_risk(&self) -> bool {
        self.armed && self.has(RuleId::UnaddressedFinding)
    }
}

/// What the run spent of the token's budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Cost {
    pub requests: u64,
    pub points: u64,
}

/// The output of `pr-sweep sweep --format json`. Fields may be added.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Report {
    pub version: u32,
    /// False if anything could not be read. No findings is an all-clear only when this is true.
    pub complete: bool,
    pub swept_at: Time,
    pub repositories: Vec<RepoName>,
    /// Every pull request swept, clean ones too, by repository and number.
    pub pull_requests: Vec<Judged>,
    /// Findings of the round before that have gone.
    pub resolved: Vec<Located>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    pub cost: Cost,
    #[serde(skip)]
    pub coverage: Coverage,
    /// Whether an earlier round came before this one.
    #[serde(skip)]
    pub continued: bool,
    /// Whether a pull request needs its repository's name to be told apart.
    #[serde(skip)]
    pub qualified: bool,
    /// Whether the pull requests are merged ones.
    #[serde(skip)]
    pub audit: bool,
}

impl Report {
    pub fn add_problem(&mut self, problem: impl Into<Problem>) {
        self.complete = false;
        self.problems.push(problem.into());
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.pull_requests.iter().flat_map(|pull| &pull.findings)
    }

    pub fn is_new(&self, finding: &Finding) -> bool {
        self.continued && finding.rounds == 1
    }
}

/// Where the absence of a finding means that there is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    /// Repositories whose open pull requests were all listed.
    pub listed: BTreeSet<RepoName>,
    /// Pull requests judged whole, or known to need no judging.
    pub settled: BTreeSet<(RepoName, Number)>,
    /// Pull requests that were skipped or not read whole.
    pub unsettled: BTreeSet<(RepoName, Number)>,
}

impl Coverage {
    pub fn knows(&self, repo: &RepoName, number: Number) -> bool {
        let pull = (repo.clone(), number);
        !self.unsettled.contains(&pull) && (self.listed.contains(repo) || self.settled.contains(&pull))
    }
}

/// The output of `pr-sweep diff --format json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diff {
    pub version: u32,
    pub new: Vec<Located>,
    pub resolved: Vec<Located>,
    pub persisting: Vec<Located>,
    /// Earlier findings on pull requests that the later sweep did not read.
    pub unknown: Vec<Located>,
    /// What the later sweep could not read, which may hide new findings.
    pub problems: Vec<Problem>,
}
