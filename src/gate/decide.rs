//! May auto-merge be armed now? A pure function of the facts and the time that they were read.

use indexmap::IndexSet;

use super::decision::Decision;
use super::run::Run;
use super::{label, lineup, merging, needs, notes};
use crate::analysis::fixes::OpenFixes;
use crate::analysis::obstacles::{Caller, quiet};
use crate::analysis::{Context, Mode, Texts, checks, review_bots};
use crate::model::{
    BlockerKind, Failure, Files, Hold, Name, Obstacle, ProblemKind, PullRequest, Reason, RepoName,
    Repository, RuleId, Side, Snapshot, State, Target, Task, Time,
};
use crate::policy::Policy;
use crate::rules::{self, Assessment};

/// Decides on the one pull request in `facts`, as of the time of that snapshot.
pub fn decide(facts: &Snapshot, target: &Target, run: &Run) -> Decision {
    let mut decision = match facts.only_pull() {
        Some((repository, pull)) => Judge::of(repository, run).decide(pull, facts.swept_at, run),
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
pub struct Judge {
    repo: RepoName,
    policy: Result<Policy, Failure>,
    fixes: OpenFixes,
    /// Whether the policy asks for updates of branches, and the token cannot make them.
    pub cannot_update: bool,
}

impl Judge {
    pub fn of(repository: &Repository, run: &Run) -> Self {
        let mut policy = run.options.policy(repository);
        let mut cannot_update = false;
        if let Ok(policy) = &mut policy
            && !run.can_update_branches()
        {
            cannot_update = std::mem::take(&mut policy.update_branch);
        }
        Self { repo: repository.name.clone(), policy, fixes: OpenFixes::of(repository), cannot_update }
    }

    pub fn decide(&self, pull: &PullRequest, now: Time, run: &Run) -> Decision {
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
                let mut context = Context::new(Mode::of(pull), pull, policy, now, &Texts::default());
                context.merged_in_this_pass = run.state.lineup.merged_into(&pull.status.base);
                let assessment = rules::assess(context.with_other_pulls(&self.fixes), Caller::Gate, false);
                weigh(assessment, run, &mut decision);
                for gap in pull.gaps(&needs::required(policy, pull, &run.options)) {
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
    decision.is_by_label = run.options.label.is_some();
    if run.options.opts_out() {
        return decision.set_reason(Reason::Disabled);
    }
    let refusal = run.refusal(pull);
    if run.options.lacks_label(pull) {
        return decision.set_reason(refusal.unwrap_or(Reason::Ineligible));
    }

    let mut obstacles = assessment.found.obstacles.clone();
    obstacles.extend(label::obstacles(context, &assessment.found.obstacles, run));
    obstacles.extend(merging::obstacles(context, run));
    obstacles.extend(run.state.lineup.turn(context, &assessment.found.obstacles));
    let in_the_way: Vec<&Obstacle> = obstacles.iter().filter(|obstacle| obstacle.hold != Hold::No).collect();
    if refusal.is_none() {
        decision.place = lineup::place(context, &in_the_way, run.could_merge_now(pull));
    }
    let (mut holding, mut left_to_github): (Vec<Obstacle>, Vec<Obstacle>) =
        obstacles.into_iter().partition(|obstacle| is_enforced(obstacle, context, run));
    holding.sort_by_key(Obstacle::reason);
    decision
        .set_reason(refusal.or(holding.first().and_then(Obstacle::reason)).unwrap_or(Reason::QuietAndClean));
    left_to_github.retain(|obstacle| {
        let is_held_for =
            holding.iter().any(|held| held.task == obstacle.task && held.detail == obstacle.detail);
        obstacle.hold != Hold::No && !obstacle.clears_by_itself() && !is_held_for
    });

    decision.blockers = assessment.turn.blockers.clone();
    // Declining disables auto-merge, so there is no point in reporting that auto-merge was stuck.
    let is_stuck = |obstacle: &Obstacle| {
        obstacle.task == Task::Unblock(BlockerKind::Stuck) && obstacle.hold == Hold::ByGitHub
    };
    if !decision.is_clear() && left_to_github.iter().any(is_stuck) {
        decision.blockers.retain(|blocker| blocker.kind != BlockerKind::Stuck);
        left_to_github.retain(|obstacle| !is_stuck(obstacle));
    }
    decision.awaited = awaited(context, &holding);
    if let Some(quiet) = holding.iter().find(|obstacle| obstacle.task == Task::WaitForQuiet) {
        decision.remaining_seconds =
            quiet::time_left(context, quiet.since).num_milliseconds().unsigned_abs().div_ceil(1000);
    }
    (decision.holding, decision.left_to_github) = (holding, left_to_github);
    decision.notes = notes::about_the_pull_request(&assessment);
    let hits = assessment.hits.into_iter().filter(|(rule, _)| *rule == RuleId::UnaddressedFinding);
    decision.findings = hits.map(|(rule, hit)| hit.into_finding(rule, None, pull)).collect();
}

/// Whether the gate declines for the obstacle, or leaves it to GitHub. No flag has a say in this.
fn is_enforced(obstacle: &Obstacle, context: &Context<'_>, run: &Run) -> bool {
    match obstacle.hold {
        Hold::No | Hold::ByGitHub => false,
        Hold::Always(_) => true,
        Hold::UnlessGitHubWaits(reason) => {
            // Auto-merge waits only for required checks.
            let is_unguarded =
                reason == Reason::Checks && !checks::are_any_required(context.pull, context.policy);
            context.pull.state == State::Open && (is_unguarded || run.could_merge_now(context.pull))
        }
    }
}

/// The reviewers and bots whose word the gate waits for.
fn awaited(context: &Context<'_>, holding: &[Obstacle]) -> Vec<Name> {
    let mut awaited = IndexSet::new();
    for obstacle in holding {
        match obstacle.reason() {
            Some(Reason::NotReviewed) => awaited.extend(review_bots::read(context).missing),
            Some(Reason::ChangesRequested | Reason::NoVerdict) if obstacle.side == Side::Reviewer => {
                awaited.extend(obstacle.awaited().cloned());
            }
            _ => {}
        }
    }
    awaited.into_iter().collect()
}
