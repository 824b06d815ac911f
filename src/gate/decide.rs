//! May auto-merge be armed now? A pure function of the facts and the time that they were read.

use indexmap::IndexSet;

use super::decision::Decision;
use super::run::Run;
use super::{label, merging, needs, notes};
use crate::analysis::fixes::OpenFixes;
use crate::analysis::obstacles::{Caller, quiet};
use crate::analysis::{Context, Mode, Texts, review_bots};
use crate::model::{
    BlockerKind, CheckState, Failure, Files, Hold, MergeState, Name, Obstacle, ProblemKind, PullRequest,
    Reason, RepoName, Repository, RuleId, Side, Snapshot, Target, Task, Time,
};
use crate::policy::Policy;
use crate::rules::{self, Assessment};

/// Decides on the one pull request in `facts`, as of the time of that snapshot.
pub fn decide(facts: &Snapshot, target: &Target, run: &Run) -> Decision {
    let mut decision = match facts.only_pull() {
        Some((repository, pull)) => Judge::of(repository, run).decide(pull, facts.swept_at),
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

/// Holds what all of one repository's decisions share, so that a pass takes time in proportion to its size.
pub struct Judge<'a> {
    repo: RepoName,
    policy: Result<Policy, Failure>,
    fixes: OpenFixes,
    run: &'a Run,
}

impl<'a> Judge<'a> {
    pub fn of(repository: &Repository, run: &'a Run) -> Self {
        let policy = run.options.policy(repository);
        Self { repo: repository.name.clone(), policy, fixes: OpenFixes::of(repository), run }
    }

    pub fn decide(&self, pull: &PullRequest, now: Time) -> Decision {
        let target = Target { repo: self.repo.clone(), number: Some(pull.number) };
        let mut decision = Decision::bare(Some(&target), Reason::Error);
        decision.head = Some(pull.head.clone());
        decision.url = Some(pull.url.clone());
        decision.title = pull.title.clone();
        decision.was_armed = pull.armed;
        decision.conflict = pull.status.conflict;
        decision.edits_a_workflow = pull.details.files.known().is_some_and(Files::include_a_workflow);
        match &self.policy {
            Ok(policy) => {
                let context = Context::new(Mode::of(pull), pull, policy, now, &Texts::default());
                let assessment = rules::assess(context.with_other_pulls(&self.fixes), Caller::Gate, false);
                weigh(assessment, self.run, &mut decision);
                for gap in pull.gaps(&needs::required(policy, pull, &self.run.options)) {
                    decision.fail(gap);
                }
            }
            Err(failure) => decision.fail(failure.clone()),
        }
        decision
    }
}

fn weigh(assessment: Assessment<'_>, run: &Run, decision: &mut Decision) {
    let (context, pull) = (&assessment.context, assessment.context.pull);
    decision.period = context.policy.quiet_period;
    decision.checks = context.checks.clone();
    decision.warnings = notes::about_the_set_up(&assessment, run);
    let is_off = decision.period.is_zero();
    let refusal = run.refusal(pull).filter(|_| !is_off || run.options.label.is_some());
    if run.options.lacks_label(pull) {
        return decision.set_reason(refusal.unwrap_or(Reason::Ineligible));
    }

    let mut obstacles = assessment.found.obstacles.clone();
    obstacles.extend(label::stopped_by_another(context, run));
    obstacles.extend(merging::obstacles(context, run));
    obstacles.retain(|obstacle| obstacle.hold != Hold::No);
    let (mut holding, mut left_to_github): (Vec<Obstacle>, Vec<Obstacle>) =
        obstacles.into_iter().partition(|obstacle| is_enforced(obstacle, context, run));
    holding.sort_by_key(Obstacle::reason);
    let reason = refusal.or(holding.first().and_then(Obstacle::reason));
    decision.set_reason(reason.unwrap_or(if is_off { Reason::Disabled } else { Reason::QuietAndClean }));

    // Declining disables auto-merge, so there is no point in reporting that auto-merge was stuck.
    decision.blockers = assessment.turn.blockers.clone();
    if reason.is_some() && context.checks.state != CheckState::Running {
        decision.blockers.retain(|blocker| blocker.kind != BlockerKind::Stuck);
        left_to_github.retain(|obstacle| obstacle.task != Task::Unblock(BlockerKind::Stuck));
    }
    left_to_github.retain(|obstacle| {
        obstacle.task.blocker().is_some()
            || obstacle.task == Task::ResolveConflict
            || (obstacle.task == Task::FixChecks && context.checks.state == CheckState::Failing)
    });
    decision.awaited = awaited(context, &holding);
    if let Some(quiet) = holding.iter().find(|obstacle| obstacle.task == Task::WaitForQuiet) {
        decision.remaining_seconds =
            quiet::time_left(context, quiet.since).num_milliseconds().unsigned_abs().div_ceil(1000);
    }
    (decision.holding, decision.left_to_github) = (holding, left_to_github);
    if !is_off {
        decision.notes = notes::about_the_pull_request(&assessment);
        let hits = assessment.hits.into_iter().filter(|(rule, _)| *rule == RuleId::UnaddressedFinding);
        decision.findings = hits.map(|(rule, hit)| hit.into_finding(rule, None, pull)).collect();
    }
}

/// Whether the gate declines for the obstacle, or leaves it to GitHub.
fn is_enforced(obstacle: &Obstacle, context: &Context<'_>, run: &Run) -> bool {
    let (pull, options) = (context.pull, &run.options);
    let is_about_the_conversation = matches!(
        obstacle.reason(),
        Some(Reason::Findings | Reason::ChangesRequested | Reason::ReviewRunning | Reason::NotReviewed)
    );
    if context.policy.quiet_period.is_zero() && (options.label.is_none() || is_about_the_conversation) {
        return false;
    }
    match obstacle.hold {
        Hold::No | Hold::ByGitHub => false,
        Hold::Always(Reason::Blocked) => {
            options.label.is_some() || options.merge_if_ready || options.require_verdict
        }
        Hold::Always(Reason::ChangesRequested) => {
            let is_blocked = matches!(run.merge_state(pull), MergeState::Blocked | MergeState::Behind);
            options.label.is_some()
                || !is_blocked
                || obstacle.next.iter().any(|name| !context.objectors().contains(name))
        }
        Hold::Always(_) => true,
        Hold::UnlessGitHubWaits(Reason::Checks) => options.merge_if_ready && run.could_merge_now(pull),
        Hold::UnlessGitHubWaits(_) => run.could_merge_now(pull),
    }
}

/// The reviewers and bots whose word the gate waits for.
fn awaited(context: &Context<'_>, holding: &[Obstacle]) -> Vec<Name> {
    let mut awaited = IndexSet::new();
    for obstacle in holding {
        match obstacle.reason() {
            Some(Reason::NotReviewed) => awaited.extend(review_bots::read(context).missing),
            Some(Reason::ChangesRequested | Reason::NoVerdict) if obstacle.side == Side::Reviewer => {
                awaited.extend(obstacle.next.iter().cloned());
            }
            _ => {}
        }
    }
    awaited.into_iter().collect()
}
