//! Reads what became of the pull requests that have left the list since the round before.

use super::load::Loaded;
use super::source::Source;
use super::wanted::{Wanted, by_assessment};
use crate::github::{self, Select};
use crate::model::{Needs, ProblemKind, Snapshot, State};
use crate::rounds::{self, Departed};

/// A failure is added to the problems of `loaded`.
pub async fn read(source: &Source, earlier: &Snapshot, loaded: &mut Loaded) -> Departed {
    let mut departed = Departed::default();
    let targets = rounds::departures(earlier, &loaded.snapshot);
    if targets.is_empty() {
        return departed;
    }
    let Some(client) = &loaded.client else { return departed };
    // Only a pull request that merged can have merged over a finding.
    let needs = by_assessment(|assessment| {
        if assessment.context.pull.state == State::Merged { assessment.to_read() } else { Needs::new() }
    });
    let plan = source.plan(targets, &Wanted { select: Select::Named, ..Wanted::open(&needs) });
    let mut fetched = github::fetch(client, &plan, None).await;

    for repository in &mut fetched.repositories {
        // If its commits cannot be dated now they never will be, so that must not be reported in every round.
        let is_unread = |pull: &mut crate::model::PullRequest| {
            pull.details.failures.iter().any(|failure| failure.kind != ProblemKind::Anchor)
        };
        for pull in repository.pull_requests.extract_if(.., is_unread) {
            fetched.problems.extend(
                pull.details
                    .failures
                    .into_iter()
                    .map(|failure| failure.in_pull(&repository.name, pull.number)),
            );
        }
    }
    for problem in fetched.problems {
        let pull = problem.repo.clone().zip(problem.number);
        if problem.failure.kind == ProblemKind::NotFound {
            departed.deleted.extend(pull);
        } else {
            departed.unread.extend(pull);
            loaded.snapshot.problems.push(problem);
        }
    }
    Departed { repositories: fetched.repositories, ..departed }
}
