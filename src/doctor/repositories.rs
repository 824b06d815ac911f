//! Whether each target can be seen, and whether its policy reads.

use super::checkup::{Check, Id, Status};
use crate::model::{Content, Problem, Repository};
use crate::policy::{self, Policy, Routing};
use crate::text::phrase::count;

pub fn checks(repositories: &[Repository], problems: &[Problem]) -> Vec<Check> {
    let mut checks = Vec::new();
    for problem in problems {
        checks.push(Check::new(
            Id::Repository,
            problem.repo.as_ref(),
            Status::Fail,
            &problem.failure.message,
        ));
    }
    for repository in repositories {
        checks.push(Check::new(Id::Repository, Some(&repository.name), Status::Ok, "The token can see it."));
        let (status, message) = match Policy::of(repository) {
            Ok(policy) => (Status::Ok, describe(repository, &policy)),
            Err(failure) => (Status::Fail, failure.message),
        };
        checks.push(Check::new(Id::Policy, Some(&repository.name), status, message));
    }
    checks
}

fn describe(repository: &Repository, policy: &Policy) -> String {
    let routing = match policy.routing {
        Routing::Body => "Owners and reviewers come from each pull request's description.",
        Routing::Github => "Owners and reviewers come from GitHub's own assignments.",
    };
    if repository.policy.content == Content::Missing {
        return format!("There is no policy, and none is needed. {routing}");
    }
    let parent =
        policy::parent_of(&repository.policy).map(|parent| format!(", extends {parent}")).unwrap_or_default();
    format!("The policy is valid{parent} and has {}. {routing}", count(policy.roster.len(), "member"))
}
