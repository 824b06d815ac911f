//! May auto-merge be armed now? A pure function of the facts and the time that they were read.

use std::time::Duration;

use chrono::TimeDelta;

use super::decision::{Decision, Reason};
use crate::model::{
    Fact, Failure, Needs, Oid, ProblemKind, PullRequest, RuleId, Snapshot, State, Target, Time,
};
use crate::policy::Policy;
use crate::rules::{self, Context};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `None` takes the policy's.
    pub period: Option<Duration>,
    pub head: Option<Oid>,
    pub require_verdict: bool,
    /// Whether this run has armed it, so that having merged is no reason to decline.
    pub armed: bool,
}

/// The facts that the gate needs under `policy`. Labels are never among them, so none can bypass it.
pub fn needs(policy: &Policy, require_verdict: bool) -> Needs {
    let mut needs = policy.needs();
    needs.remove(&Fact::Labels);
    if !require_verdict {
        needs.remove(&Fact::Requests);
    }
    needs
}

/// Decides on the one pull request in `facts`, as of the time of that snapshot.
pub fn decide(facts: &Snapshot, target: &Target, options: &Options) -> Decision {
    let mut decision = Decision::bare(Some(target), Reason::Error);
    decision.problems = facts.problems.clone();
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
    pull.gaps(&needs(&policy, options.require_verdict)).into_iter().for_each(|gap| decision.fail(gap));
    decision.period = options.period.unwrap_or(policy.quiet_period);

    let context = Context::new(pull, &policy, None, facts.swept_at);
    let mut verdict_missing = false;
    if !decision.period.is_zero() {
        let hits = rules::unaddressed_findings(&context).into_iter();
        decision.findings =
            hits.map(|hit| hit.into_finding(RuleId::UnaddressedFinding, None, pull)).collect();
        let remaining = TimeDelta::from_std(decision.period).unwrap_or_default()
            - (facts.swept_at - last_activity(&context));
        decision.remaining_seconds = (remaining.num_milliseconds().max(0) as u64).div_ceil(1000);
        if options.require_verdict {
            decision.awaited = context.awaited().into_iter().collect();
            verdict_missing = !decision.awaited.is_empty()
                || context.people.reviewers.iter().all(|reviewer| context.judges_own_work(reviewer));
        }
    }
    let reasons = [
        (!decision.problems.is_empty(), Reason::Error),
        (decision.period.is_zero(), Reason::Disabled),
        (!is_ready(pull, options), Reason::NotReady),
        (head_moved(pull, options), Reason::HeadMoved),
        (!decision.findings.is_empty(), Reason::Findings),
        (decision.remaining_seconds > 0, Reason::NotQuiet),
        (verdict_missing, Reason::NoVerdict),
    ];
    let reason =
        reasons.into_iter().find(|(applies, _)| *applies).map_or(Reason::QuietAndClean, |(_, reason)| reason);
    decision.because(reason)
}

/// Whether the pull request is one that could be armed. A disabled gate is clear without asking.
pub fn can_arm(pull: &PullRequest, options: &Options) -> bool {
    is_ready(pull, options) && !head_moved(pull, options)
}

fn is_ready(pull: &PullRequest, options: &Options) -> bool {
    !pull.draft && (pull.state == State::Open || (options.armed && pull.state == State::Merged))
}

fn head_moved(pull: &PullRequest, options: &Options) -> bool {
    options.head.as_ref().is_some_and(|expected| !expected.names(&pull.head))
}

/// A sweep's snapshot has no pushes, but each of them moves `updatedAt`.
fn last_activity(context: &Context<'_>) -> Time {
    let seen = rules::quiet::last_activity(context);
    if context.pull.has(Fact::Activity) { seen } else { seen.max(context.pull.updated_at) }
}
