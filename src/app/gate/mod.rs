//! `gate`: decide on one pull request or on every labelled one, and perhaps act on the decisions.

mod executor;
mod one;
mod pass;
mod reader;
mod request;

use self::reader::Reader;
pub use self::request::Request;
use super::branch;
use super::source::Source;
use crate::gate::{self, Action, Decision, Judge, Options, Pass};
use crate::github::Writer;
use crate::model::{Failure, Problem, ProblemKind, Reason, Target};

/// The gate may spend the points that other commands keep for it.
const RESERVE: u32 = 0;

/// `source` with the pull request of the branch that is checked out as its target, if it has none.
pub async fn target(source: &Source) -> Result<Source, Failure> {
    branch::one_pull_request(source, needs_one).await
}

pub async fn one(source: &Source, request: &Request) -> Decision {
    let mut decision = if !source.targets.name_one_pull_request() {
        Decision::failed(None, needs_one())
    } else if source.is_live() {
        one_live(source, request).await
    } else {
        one_replayed(source, &request.options)
    };
    decision.notes.append(&mut decision.warnings);
    decision
}

async fn one_live(source: &Source, request: &Request) -> Decision {
    let (targets, failures) = resolve(source);
    let ([target @ Target { repo, number: Some(number) }], []) = (&targets[..], &failures[..]) else {
        return Decision::failed(None, failures.into_iter().next().unwrap_or_else(needs_one));
    };
    let options = &request.options;
    if options.opts_out() && !options.apply {
        return Decision::bare(Some(target), Reason::Disabled);
    }
    match source.connection.client(RESERVE) {
        Ok(client) => one::run(Reader { source, request, client: &client }, repo, *number).await,
        Err(failure) => Decision::failed(Some(target), failure),
    }
}

fn one_replayed(source: &Source, options: &Options) -> Decision {
    let facts = source.replayed();
    match (&facts.scope.targets[..], facts.problems.first()) {
        ([target @ Target { number: Some(_), .. }], _) => gate::decide(&facts, target, &options.into()),
        (_, Some(problem)) => Decision::failed(None, problem.failure.clone()),
        _ => Decision::failed(None, needs_one()),
    }
}

pub async fn pass(source: &Source, request: &Request, label: &str) -> Pass {
    if !source.is_live() {
        return pass_replayed(source, &request.options, label);
    }
    let (targets, failures) = resolve(source);
    let mut problems: Vec<Problem> = failures.into_iter().map(Problem::from).collect();
    if !targets.is_empty() || !source.targets.organizations.is_empty() {
        match source.connection.client(RESERVE) {
            Ok(client) => {
                return pass::run(Reader { source, request, client: &client }, label, targets, problems)
                    .await;
            }
            Err(failure) => problems.push(failure.into()),
        }
    }
    Pass::new(label, &[], Vec::new(), problems)
}

fn pass_replayed(source: &Source, options: &Options, label: &str) -> Pass {
    let facts = source.replayed();
    let (mut decisions, run) = (Vec::new(), options.into());
    for repository in &facts.repositories {
        let labelled = repository.pull_requests.iter().filter(|pull| !options.lacks_label(pull));
        let judge = Judge::of(repository, &run);
        decisions.extend(labelled.map(|pull| judge.decide(pull, facts.swept_at, &run)));
    }
    Pass::new(label, &facts.repositories, decisions, facts.problems)
}

/// If a clear decision could not be printed, turns it into an error and disables auto-merge, as for any other error.
pub async fn retract(source: &Source, request: &Request, decision: &mut Decision, failure: Failure) {
    let may_be_armed =
        decision.is_clear() && request.options.apply && !decision.actions.contains(&Action::Merged);
    decision.fail(failure);
    let (Some(repo), Some(number), true) = (decision.repo.clone(), decision.number, may_be_armed) else {
        return;
    };
    let disarm = async { Writer::new(&source.connection.client(RESERVE)?, repo, number).disarm().await };
    match disarm.await {
        Ok(was_armed) => decision.actions.extend(was_armed.then_some(Action::Disarmed)),
        Err(failure) => decision.fail(failure),
    }
}

fn resolve(source: &Source) -> (Vec<Target>, Vec<Failure>) {
    match source.connection.endpoint() {
        Ok(endpoint) => source.targets.resolve(Some(&endpoint), None),
        Err(failure) => (Vec::new(), vec![failure]),
    }
}

pub fn needs_one() -> Failure {
    let message =
        "the gate needs one pull request, named as OWNER/REPO#N; with --label it takes repositories too";
    Failure::new(ProblemKind::Target, message)
}
