//! May auto-merge be armed now? A pure function of the facts and the time that they were read.

use chrono::TimeDelta;
use indexmap::IndexSet;

use super::decision::{Decision, Reason};
use super::obstacle;
use super::run::Run;
use super::{needs, notes};
use crate::analysis::blockers::{self, Blockers, Caller};
use crate::analysis::fixes::OpenFixes;
use crate::analysis::{self, Context, Holds};
use crate::model::{
    BlockerKind, CheckState, Fact, Failure, Files, Name, ProblemKind, PullRequest, Repository, RuleId,
    Snapshot, Target, Time, Waiting,
};

use crate::rules;

/// Decides on the one pull request in `facts`, as of the time of that snapshot.
pub fn decide(facts: &Snapshot, target: &Target, run: &Run) -> Decision {
    let mut decision = match facts.only_pull() {
        Some((repository, pull)) => decide_on(repository, pull, facts.swept_at, run),
        None => Decision::bare(Some(target), Reason::Error),
    };
    for problem in &facts.problems {
        decision.fail(problem.failure.clone());
    }
    if decision.reason() == Reason::Error && decision.problems().is_empty() {
        decision.fail(Failure::new(ProblemKind::NotFound, "the pull request was not read; run again"));
    }
    decision
}

pub fn decide_on(repository: &Repository, pull: &PullRequest, now: Time, run: &Run) -> Decision {
    let target = Target { repo: repository.name.clone(), number: Some(pull.number) };
    let mut decision = Decision::bare(Some(&target), Reason::Error);
    decision.head = Some(pull.head.clone());
    decision.url = Some(pull.url.clone());
    decision.title = pull.title.clone();
    decision.was_armed = pull.armed;
    let files = pull.details.files.known();
    decision.edits_a_workflow = files.is_some_and(Files::include_a_workflow);
    match run.options.policy(repository) {
        Ok(policy) => {
            let others = OpenFixes::of(repository);
            weigh(&Context::audit(pull, &policy, now).among(&others), run, &mut decision);
            for gap in pull.gaps(&needs::required(&policy, pull, &run.options)) {
                decision.fail(gap);
            }
        }
        Err(failure) => decision.fail(failure),
    }
    decision
}

fn weigh(context: &Context<'_>, run: &Run, decision: &mut Decision) {
    let pull = context.pull;
    decision.period = context.policy.quiet_period;
    let is_off = decision.period.is_zero();
    let holds = Holds::of(context);
    let is_asked_for = !run.options.lacks_label(pull);
    let caller = Caller::Gate { label: run.options.label.as_deref() };
    let blockers = if is_asked_for { blockers::find(context, caller) } else { Blockers::default() };
    decision.blockers = blockers.list();
    decision.blocked_on = blockers.found.first().map(|found| found.who.clone());
    decision.conflict = pull.status.conflict;
    decision.checks = context.checks.clone();
    decision.owners = context.people.owners.iter().cloned().collect();
    if !is_off && is_asked_for {
        let hits = rules::unaddressed_findings(context).into_iter();
        decision.findings =
            hits.map(|hit| hit.into_finding(RuleId::UnaddressedFinding, None, pull)).collect();
        let remaining =
            TimeDelta::from_std(decision.period).unwrap_or_default() - (context.now - last_activity(context));
        decision.remaining_seconds = (remaining.num_milliseconds().max(0) as u64).div_ceil(1000);
        decision.notes = notes::about_the_pull_request(context, &holds.bots, &blockers);
    }
    decision.warnings = notes::about_the_set_up(context, &blockers, run);
    decision.next = who_answers(context);

    let mut obstacles = obstacle::all(context, &holds, &blockers, decision.remaining_seconds == 0, run);
    obstacles
        .retain(|obstacle| !is_off || (run.options.label.is_some() && !obstacle.is_about_the_conversation()));
    let awaited: IndexSet<&Name> = obstacles.iter().flat_map(|obstacle| obstacle.awaited()).collect();
    decision.awaited = awaited.into_iter().cloned().collect();
    match obstacles.into_iter().next() {
        Some(obstacle) => decision.decline(obstacle),
        None if is_off => decision.set_reason(Reason::Disabled),
        None => decision.set_reason(Reason::QuietAndClean),
    }
    // Declining disables auto-merge, so there is no point in reporting that auto-merge was stuck.
    if !decision.is_clear() && context.checks.state != CheckState::Running {
        decision.blockers.retain(|blocker| blocker.kind != BlockerKind::Stuck);
    }
}

/// The owners, unless they have contested every finding.
fn who_answers(context: &Context<'_>) -> Vec<Name> {
    let turn = analysis::whose_move(context, &[]);
    let is_contested = context.unaddressed().next().is_some()
        && matches!(turn.task.waiting(), Waiting::Reply | Waiting::Ack);
    if is_contested { turn.next } else { context.people.owners.iter().cloned().collect() }
}

/// A sweep's snapshot has no pushes, but each of them moves `updatedAt`.
fn last_activity(context: &Context<'_>) -> Time {
    let seen = analysis::quiet::last_activity(context);
    if context.pull.has(&Fact::Activity) { seen } else { seen.max(context.pull.updated_at) }
}
