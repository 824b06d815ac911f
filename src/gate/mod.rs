//! May auto-merge be armed now? A pure function of the facts and the time that they were read.

use std::fmt;
use std::time::Duration;

use chrono::TimeDelta;
use serde::Serialize;

use crate::model::{
    Failure, Finding, Link, Name, Needs, Number, Oid, Problem, ProblemKind, PullRequest, RepoName, RuleId,
    Snapshot, State, Target, Time, VERSION,
};
use crate::policy::Policy;
use crate::rules::{self, Case, Place};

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

#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// `None` takes the policy's.
    pub period: Option<Duration>,
    pub head: Option<Oid>,
    pub require_verdict: bool,
    /// Whether this run has armed it, so that having merged is no reason to decline.
    pub armed: bool,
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
    problems: Vec<Problem>,
    #[serde(skip)]
    pub url: Option<Link>,
    #[serde(skip)]
    pub period: Duration,
}

impl Decision {
    /// A decision that rests on no facts.
    pub fn bare(target: Option<&Target>, reason: Reason) -> Self {
        let blank = Self {
            version: VERSION,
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

    fn because(self, reason: Reason) -> Self {
        Self { reason, clear: matches!(reason, Reason::QuietAndClean | Reason::Disabled), ..self }
    }
}

/// The facts that the gate needs under `policy`. Labels are never among them, so none can bypass it.
pub fn needs(policy: &Policy, require_verdict: bool) -> Needs {
    let needs = policy.needs();
    Needs { labels: false, requests: needs.requests && require_verdict, ..needs }
}

/// Decides on the one pull request in `facts`, as of the time of that snapshot.
pub fn decide(facts: &Snapshot, target: &Target, terms: &Terms) -> Decision {
    let mut decision =
        Decision { problems: facts.problems.clone(), ..Decision::bare(Some(target), Reason::Error) };
    let Some((repository, pull)) = facts.only_pull() else {
        if decision.problems.is_empty() {
            decision.fail(Failure::new(ProblemKind::NotFound, "the pull request was not read; run again"));
        }
        return decision;
    };
    (decision.repo, decision.head, decision.url) =
        (Some(repository.name.clone()), Some(pull.head.clone()), Some(pull.url.clone()));
    let policy = match Policy::read(&repository.policy) {
        Ok(policy) => policy,
        Err(failure) => {
            decision.fail(failure);
            return decision;
        }
    };
    pull.details.gaps(needs(&policy, terms.require_verdict)).into_iter().for_each(|gap| decision.fail(gap));
    decision.period = terms.period.unwrap_or(policy.quiet_period);

    let case = Case::new(pull, &policy, None);
    let mut verdict_missing = false;
    if !decision.period.is_zero() {
        let hits = rules::unaddressed_findings(&case).into_iter();
        decision.findings =
            hits.map(|hit| hit.into_finding(RuleId::UnaddressedFinding, None, pull)).collect();
        let remaining =
            TimeDelta::from_std(decision.period).unwrap_or_default() - (facts.swept_at - last_stir(&case));
        decision.remaining_seconds = (remaining.num_milliseconds().max(0) as u64).div_ceil(1000);
        if terms.require_verdict {
            decision.awaited = awaited(&case);
            verdict_missing = !decision.awaited.is_empty()
                || case.reviewers.iter().all(|reviewer| case.judges_own_work(reviewer));
        }
    }
    let reasons = [
        (!decision.problems.is_empty(), Reason::Error),
        (decision.period.is_zero(), Reason::Disabled),
        (!is_ready(pull, terms), Reason::NotReady),
        (head_moved(pull, terms), Reason::HeadMoved),
        (!decision.findings.is_empty(), Reason::Findings),
        (decision.remaining_seconds > 0, Reason::NotQuiet),
        (verdict_missing, Reason::NoVerdict),
    ];
    let reason =
        reasons.into_iter().find(|(applies, _)| *applies).map_or(Reason::QuietAndClean, |(_, reason)| reason);
    decision.because(reason)
}

/// Whether the pull request is one that could be armed. A disabled gate is clear without asking.
pub fn can_arm(pull: &PullRequest, terms: &Terms) -> bool {
    is_ready(pull, terms) && !head_moved(pull, terms)
}

fn is_ready(pull: &PullRequest, terms: &Terms) -> bool {
    !pull.draft && (pull.state == State::Open || (terms.armed && pull.state == State::Merged))
}

fn head_moved(pull: &PullRequest, terms: &Terms) -> bool {
    terms.head.as_ref().is_some_and(|expected| !expected.names(&pull.head))
}

/// The newest thing that restarts the quiet period.
fn last_stir(case: &Case<'_>) -> Time {
    let pull = case.pull;
    let Some(talk) = &case.talk else { return pull.updated_at };
    let unspoken = match &talk.conversation.activity {
        Some(activity) => activity.pushed_at.max(activity.event_at),
        // A sweep's snapshot has no push or events, but each of them moves `updatedAt`.
        None => Some(pull.updated_at),
    };
    let stirring = talk.remarks.iter().filter(|remark| {
        let chatter = case.policy.chatter.iter().any(|marker| remark.comment.body.contains(marker));
        !chatter && (remark.bot || matches!(remark.place, Place::Inline { .. }))
    });
    stirring
        .map(|remark| remark.dated())
        .chain(unspoken)
        .fold(pull.created_at.max(talk.conversation.anchors.authored.at), Time::max)
}

fn awaited(case: &Case<'_>) -> Vec<Name> {
    let verdicts = case.verdicts();
    case.reviewers
        .iter()
        .filter(|reviewer| !verdicts.iter().any(|verdict| verdict.pass && verdict.by == **reviewer))
        .cloned()
        .collect()
}

#[cfg(test)]
mod tests;
