//! What a sweep concludes.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    BlockerKind, Finding, Link, Located, Move, Name, Naming, Number, Oid, Overlap, Problem, RedBase,
    RepoName, RuleId, Side, Task, Time, Waiting,
};

/// The version of every JSON output. Each stored format has one of its own.
pub const OUTPUT_VERSION: u32 = 1;

/// A verdict on the current work.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Verdict {
    pub by: Name,
    pub pass: bool,
    pub at: Time,
}

/// The head's checks that count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct CheckSummary {
    pub state: CheckState,
    pub failing: Vec<FailingCheck>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CheckState {
    Passing,
    Failing,
    Running,
    None,
    #[default]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct FailingCheck {
    pub name: String,
    pub url: Option<Link>,
}

/// Something that happened to a pull request since the round before.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Change {
    pub repo: RepoName,
    pub number: Number,
    pub change: ChangeKind,
}

/// More may be added.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    JsonSchema,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ChangeKind {
    Opened,
    Pushed,
    Moved,
    Merged,
    Closed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// Who called, and how their comment begins.
    pub text: String,
    pub url: Link,
}

/// One pull request, judged.
#[derive(Clone, Debug, PartialEq)]
pub struct PullReport {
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
    /// Whether its description says who owns and reviews it, as in a team that has a driver.
    pub routes_by_body: bool,
    pub owners: Vec<Name>,
    pub reviewers: Vec<Name>,
    pub verdicts: Vec<Verdict>,
    pub turn: Move,
    /// The call for help, if the move is to answer one.
    pub call: Option<Call>,
    /// The members of the teams whose move it is, as far as they were read.
    pub team_members: Vec<Name>,
    /// Whether the move is a team's whose members are not known.
    pub has_unknown_team: bool,
    /// `None` in a snapshot of an early release.
    pub branch: Option<String>,
    pub base: Option<String>,
    pub parent: Option<Number>,
    pub conflict: Option<bool>,
    pub checks: CheckSummary,
    pub findings: Vec<Finding>,
    /// `None` unless they were asked for.
    pub overlaps: Option<Vec<Overlap>>,
}

impl PullReport {
    /// Whether the move is `member`'s, or that of a team which they are in.
    pub fn is_move_of(&self, member: &Name) -> bool {
        self.turn.next.contains(member) || self.team_members.contains(member)
    }

    /// Whether the move falls to maintainers whom the policy does not name.
    pub fn is_any_maintainers_move(&self) -> bool {
        self.turn.side == Side::Maintainer && self.turn.next.is_empty()
    }

    pub fn has(&self, rule: RuleId) -> bool {
        self.findings.iter().any(|finding| finding.rule == rule)
    }

    pub fn is_follow_up(&self) -> bool {
        self.turn.task.waiting() == Waiting::FollowUp
    }

    /// Whether a member has called for help, or a review goes round in circles.
    pub fn calls_for_help(&self) -> bool {
        let is_an_earlier_call =
            self.turn.task == Task::Unblock(BlockerKind::Remark) && self.turn.side == Side::Maintainer;
        self.turn.task.waiting() == Waiting::Escalation || is_an_earlier_call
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

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// False if anything could not be read. No findings is an all-clear only when this is true.
    pub complete: bool,
    pub swept_at: Time,
    pub repositories: Vec<RepoName>,
    /// Every pull request swept, clean ones too, by repository and number.
    pub pull_requests: Vec<PullReport>,
    /// Merged pull requests that are still someone's move.
    pub follow_ups: Vec<PullReport>,
    pub bases: Vec<RedBase>,
    /// Findings of the round before that have gone.
    pub resolved: Vec<Located>,
    pub changes: Vec<Change>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    /// Says where there is no roster. A board, an inbox and the statistics need none, so they leave these out.
    pub routing_notes: Vec<String>,
    /// Why a verdict or an `Ack:` on some pull request does not count.
    pub pull_notes: Vec<String>,
    pub cost: Cost,
    pub coverage: Coverage,
    /// Whether an earlier round came before this one.
    pub continued: bool,
    pub naming: Naming,
    /// Whether the pull requests are merged ones.
    pub audit: bool,
    /// The pull requests that were asked for by number.
    pub named: BTreeSet<(RepoName, Number)>,
}

impl Report {
    pub fn add_problem(&mut self, problem: impl Into<Problem>) {
        self.complete = false;
        self.problems.push(problem.into());
    }

    /// False if a failed read may have left out a pull request altogether.
    pub fn is_all_listed(&self) -> bool {
        let is_of_a_listed_one = |problem: &Problem| match (&problem.repo, problem.number) {
            (Some(repo), Some(number)) => self.coverage.unsettled.contains(&(repo.clone(), number)),
            (Some(repo), None) => self.coverage.listed.contains(repo),
            (None, _) => false,
        };
        self.problems.iter().all(is_of_a_listed_one)
    }

    pub fn all_notes(&self) -> Vec<String> {
        [&self.routing_notes[..], &self.notes[..], &self.pull_notes[..]].concat()
    }

    /// The note on a pull request that was named, and is not of the kind that was asked for.
    pub fn left_out(&self, repo: &RepoName, number: Number) -> String {
        format!("{repo}{number} is not {}, so it was left out", if self.audit { "merged" } else { "open" })
    }

    /// The follow-ups that have findings. Any other is the suspect of a red base, and is shown with that.
    pub fn follow_ups_for_findings(&self) -> impl Iterator<Item = &PullReport> {
        self.follow_ups.iter().filter(|pull| !pull.findings.is_empty())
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
