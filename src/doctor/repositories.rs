//! Whether each target can be seen, and whether its policy reads.

use std::collections::HashMap;

use super::checkup::{Check, Id, Status};
use crate::model::{Failure, Problem, RepoName, Repository};
use crate::policy::{self, Policy, Routing, draft};
use crate::text::phrase::count;

/// `descriptions` has those of the latest pull requests, for each repository that has no policy.
pub fn checks(
    repositories: &[Repository],
    problems: &[Problem],
    descriptions: &HashMap<&RepoName, Result<Vec<String>, Failure>>,
) -> Vec<Check> {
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
        let (status, message) = match (Policy::of(repository), descriptions.get(&repository.name)) {
            (Ok(_), Some(latest)) => without_a_policy(&repository.name, latest),
            (Ok(policy), None) => (Status::Ok, describe(repository, &policy)),
            (Err(failure), _) => (Status::Fail, failure.message),
        };
        checks.push(Check::new(Id::Policy, Some(&repository.name), status, message));
    }
    checks
}

const FROM_GITHUB: &str = "Owners and reviewers come from GitHub's own assignments.";

fn without_a_policy(repo: &RepoName, descriptions: &Result<Vec<String>, Failure>) -> (Status, String) {
    let descriptions = match descriptions {
        Ok(descriptions) => descriptions,
        Err(failure) => {
            return (
                Status::Warn,
                format!(
                    "There is no policy, and the descriptions that would show whether it needs one could not be read: {failure}"
                ),
            );
        }
    };
    match descriptions.iter().filter(|text| !draft::names_in(text).is_empty()).count() {
        0 => (Status::Ok, format!("There is no policy, and none is needed. {FROM_GITHUB}")),
        named => {
            let message = format!(
                "There is no policy, so the Owner: and Reviewer: lines on {named} of its latest {} are ignored. \
                 Run `pr-sweep init {repo}` to draft one from them.",
                count(descriptions.len(), "pull request")
            );
            (Status::Warn, message)
        }
    }
}

fn describe(repository: &Repository, policy: &Policy) -> String {
    let routing = match policy.routing {
        Routing::Body => "Owners and reviewers come from each pull request's description.",
        Routing::Github => FROM_GITHUB,
    };
    let parent =
        policy::parent_of(&repository.policy).map(|parent| format!(", extends {parent}")).unwrap_or_default();
    format!("The policy is valid{parent} and has {}. {routing}", count(policy.roster.len(), "member"))
}
