//! `gate`: decide on one pull request, and perhaps act on the decision.

mod request;
mod run;

use std::time::Duration;

pub use self::request::{Acting, Request};
use super::source::Source;
use crate::gate::{self, Decision, Reason};
use crate::model::{Failure, Number, ProblemKind, Target};

pub async fn run(source: &Source, request: &Request) -> Decision {
    let mut known = None;
    let decided = async {
        if !source.is_live() {
            let facts = source.replayed();
            let failures = facts.problems.iter().map(|problem| problem.failure.clone());
            let (target, _) =
                one_pull_request(&facts.scope.targets, failures.filter(|_| facts.only_pull().is_none()))?;
            return Ok(gate::decide(&facts, &target, &request.options));
        }
        let (found, failures) = source.targets.resolve(Some(&source.connection.endpoint()?), None);
        let (target, number) = one_pull_request(&found, failures)?;
        let target = known.insert(target);
        if request.options.period == Some(Duration::ZERO) && request.acting.is_none() {
            return Ok(Decision::bare(Some(target), Reason::Disabled));
        }
        // The gate may spend the points that other commands keep for it.
        let client = source.connection.client(0)?;
        Ok(run::run(source, request, &client, target, number).await)
    };
    decided.await.unwrap_or_else(|failure| {
        let mut decision = Decision::bare(known.as_ref(), Reason::Error);
        decision.fail(failure);
        decision
    })
}

fn one_pull_request(
    targets: &[Target],
    failures: impl IntoIterator<Item = Failure>,
) -> Result<(Target, Number), Failure> {
    match (failures.into_iter().next(), targets) {
        (Some(failure), _) => Err(failure),
        (None, [target @ Target { number: Some(number), .. }]) => Ok((target.clone(), *number)),
        _ => {
            Err(Failure::new(ProblemKind::Target, "the gate needs one pull request; name it as OWNER/REPO#N"))
        }
    }
}
