//! The gate's answer.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use crate::model::{Failure, Finding, Link, Name, Number, OUTPUT_VERSION, Oid, Problem, RepoName, Target};

/// `--wait` gives up after this many periods, or a chatty bot could hold a runner for ever.
const MOST_PERIODS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Error,
    Disabled,
    NotReady,
    HeadMoved,
    Findings,
    NotQuiet,
    QuietCap,
    NoVerdict,
    #[serde(rename = "quiet+clean")]
    QuietAndClean,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What `--apply` did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Armed,
    /// It could merge right now, so GitHub would not arm it.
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

/// The output of `pr-sweep gate --format json`.
#[derive(Clone, Debug, Serialize)]
pub struct Decision {
    version: u32,
    pub repo: Option<RepoName>,
    pub number: Option<Number>,
    pub head: Option<Oid>,
    clear: bool,
    reason: Reason,
    pub remaining_seconds: u64,
    pub findings: Vec<Finding>,
    /// With `--require-verdict`, the reviewers who have not passed the current work.
    pub awaited: Vec<Name>,
    pub actions: Vec<Action>,
    pub(super) problems: Vec<Problem>,
    #[serde(skip)]
    pub url: Option<Link>,
    #[serde(skip)]
    pub period: Duration,
}

impl Decision {
    /// A decision that rests on no facts.
    pub fn bare(target: Option<&Target>, reason: Reason) -> Self {
        let blank = Self {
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
            problems: Vec::new(),
            url: None,
            period: Duration::ZERO,
        };
        blank.because(reason)
    }

    pub fn reason(&self) -> Reason {
        self.reason
    }

    pub fn is_clear(&self) -> bool {
        self.clear
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Any problem makes the whole decision an error.
    pub fn fail(&mut self, failure: Failure) {
        if self.problems.iter().all(|known| known.failure != failure) {
            self.problems.push(Problem { repo: self.repo.clone(), number: self.number, failure });
        }
        (self.clear, self.reason) = (false, Reason::Error);
    }

    /// How long `--wait` sleeps next, having slept for `waited`. At the cap it declines instead.
    pub fn next_wait(&mut self, waited: Duration) -> Option<Duration> {
        let allowance = (self.period * MOST_PERIODS).saturating_sub(waited);
        if self.reason == Reason::NotQuiet && allowance.is_zero() {
            self.reason = Reason::QuietCap;
        }
        (self.reason == Reason::NotQuiet).then(|| Duration::from_secs(self.remaining_seconds).min(allowance))
    }

    pub(super) fn because(self, reason: Reason) -> Self {
        Self { reason, clear: matches!(reason, Reason::QuietAndClean | Reason::Disabled), ..self }
    }
}
