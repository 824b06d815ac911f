//! The gate's answer. The comments on these types are the text of its schema.

use std::fmt;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::obstacle::Obstacle;
use crate::analysis::blockers::Who;
use crate::model::{
    Blocker, BlockerKind, CheckState, CheckSummary, Failure, Finding, Link, Name, Number, OUTPUT_VERSION,
    Oid, Problem, RepoName, Target,
};

/// `--wait` gives up after this many periods, or a chatty bot could hold a runner for ever.
const MOST_PERIODS: u32 = 3;
/// How often `--wait` polls a check or a review bot, whose end cannot be predicted.
const POLL: Duration = Duration::from_secs(30);

/// More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema, strum::EnumIter)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Error,
    Disabled,
    NotReady,
    HeadMoved,
    Ineligible,
    Held,
    Findings,
    ChangesRequested,
    Stacked,
    Blocked,
    ReviewRunning,
    NotQuiet,
    QuietCap,
    NotReviewed,
    NoVerdict,
    Checks,
    #[serde(rename = "quiet+clean")]
    QuietAndClean,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl From<&Obstacle> for Reason {
    fn from(obstacle: &Obstacle) -> Self {
        match obstacle {
            Obstacle::NotReady => Self::NotReady,
            Obstacle::HeadMoved => Self::HeadMoved,
            Obstacle::Unlabelled => Self::Ineligible,
            Obstacle::HoldLabel(_)
            | Obstacle::OwnerLabel(_)
            | Obstacle::DisarmedBy(_)
            | Obstacle::DisarmedByGitHub(_)
            | Obstacle::DroppedByQueue => Self::Held,
            Obstacle::Findings => Self::Findings,
            Obstacle::ChangesRequested(_) => Self::ChangesRequested,
            Obstacle::Stacked(_) | Obstacle::InGitHubStack => Self::Stacked,
            Obstacle::Blocked(blocker, _) => match blocker.kind {
                BlockerKind::Base => Self::Stacked,
                BlockerKind::Check => Self::Checks,
                _ => Self::Blocked,
            },
            Obstacle::ReviewRunning(_) => Self::ReviewRunning,
            Obstacle::NotQuiet => Self::NotQuiet,
            Obstacle::NeverQuiet => Self::QuietCap,
            Obstacle::NotReviewed(_) => Self::NotReviewed,
            Obstacle::NoVerdict(_) => Self::NoVerdict,
            Obstacle::FailingChecks(_)
            | Obstacle::CancelledChecks(_)
            | Obstacle::RunningChecks
            | Obstacle::ForkWithoutChecks
            | Obstacle::UnreadableChecks => Self::Checks,
        }
    }
}

/// What `--apply` did, or would do. `ready` is that it could merge right now, so that GitHub would not arm it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Armed,
    Ready,
    Merged,
    Disarmed,
    Commented,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The output of `pr-sweep gate --format json` for one pull request.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Decision {
    version: u32,
    /// This, `number` and `head` are null if they were never learnt.
    pub repo: Option<RepoName>,
    pub number: Option<Number>,
    pub head: Option<Oid>,
    clear: bool,
    reason: Reason,
    pub remaining_seconds: u64,
    pub findings: Vec<Finding>,
    /// The reviewers and bots whose word it waits for.
    pub awaited: Vec<Name>,
    /// What still keeps it from merging, also when the gate is clear.
    pub blockers: Vec<Blocker>,
    /// Null while GitHub has not worked it out.
    pub conflict: Option<bool>,
    pub checks: CheckSummary,
    /// What a dry run would have done with `--apply`.
    pub planned: Vec<Action>,
    pub actions: Vec<Action>,
    problems: Vec<Problem>,
    pub notes: Vec<String>,
    #[serde(skip)]
    pub url: Option<Link>,
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pub period: Duration,
    #[serde(skip)]
    obstacle: Option<Obstacle>,
    /// Who must answer the findings.
    #[serde(skip)]
    pub next: Vec<Name>,
    #[serde(skip)]
    pub owners: Vec<Name>,
    /// Whose move the first blocker is.
    #[serde(skip)]
    pub blocked_on: Option<Who>,
    #[serde(skip)]
    pub was_armed: bool,
    /// What GitHub said when it refused to arm or merge it.
    #[serde(skip)]
    pub refusal: Option<String>,
    #[serde(skip)]
    pub edits_a_workflow: bool,
    /// Notes on the token and the repository, which a pass gives once for all.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Decision {
    /// A decision that rests on no facts.
    pub fn bare(target: Option<&Target>, reason: Reason) -> Self {
        let mut decision = Self {
            version: OUTPUT_VERSION,
            repo: target.map(|target| target.repo.clone()),
            number: target.and_then(|target| target.number),
            head: None,
            clear: false,
            reason,
            remaining_seconds: 0,
            findings: Vec::new(),
            awaited: Vec::new(),
            actions: Vec::new(),
            blockers: Vec::new(),
            conflict: None,
            checks: CheckSummary::default(),
            planned: Vec::new(),
            owners: Vec::new(),
            blocked_on: None,
            problems: Vec::new(),
            notes: Vec::new(),
            url: None,
            title: String::new(),
            period: Duration::ZERO,
            obstacle: None,
            next: Vec::new(),
            was_armed: false,
            refusal: None,
            edits_a_workflow: false,
            warnings: Vec::new(),
        };
        decision.set_reason(reason);
        decision
    }

    pub fn failed(target: Option<&Target>, failure: Failure) -> Self {
        let mut decision = Self::bare(target, Reason::Error);
        decision.fail(failure);
        decision
    }

    pub fn reason(&self) -> Reason {
        self.reason
    }

    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.obstacle.as_ref()
    }

    pub fn is_clear(&self) -> bool {
        self.clear
    }

    /// Whether something will keep it from merging even if it is armed.
    pub fn cannot_merge_yet(&self) -> bool {
        self.conflict == Some(true) || self.checks.state == CheckState::Failing || !self.blockers.is_empty()
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Any problem makes the whole decision an error.
    pub fn fail(&mut self, failure: Failure) {
        if self.problems.iter().all(|known| known.failure != failure) {
            self.problems.push(Problem { repo: self.repo.clone(), number: self.number, failure });
        }
        self.set_reason(Reason::Error);
    }

    /// How long `--wait` sleeps next, having slept for `waited`. `None` if waiting is no use, or has reached its cap.
    pub fn next_wait(&mut self, waited: Duration) -> Option<Duration> {
        let wanted = match self.obstacle.as_ref()? {
            Obstacle::NotQuiet => Duration::from_secs(self.remaining_seconds),
            Obstacle::ReviewRunning(_) | Obstacle::RunningChecks => POLL.min(self.period / 2),
            _ => return None,
        };
        let allowance = (self.period * MOST_PERIODS).saturating_sub(waited);
        if allowance.is_zero() && self.reason == Reason::NotQuiet {
            self.decline(Obstacle::NeverQuiet);
        }
        Some(wanted.min(allowance)).filter(|wait| !wait.is_zero())
    }

    pub(super) fn decline(&mut self, obstacle: Obstacle) {
        self.set_reason(Reason::from(&obstacle));
        self.obstacle = Some(obstacle);
    }

    pub(super) fn set_reason(&mut self, reason: Reason) {
        self.reason = reason;
        self.clear = matches!(reason, Reason::QuietAndClean | Reason::Disabled);
        self.obstacle = None;
    }
}
