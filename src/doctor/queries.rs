//! What came of trying every query: those that broke, and the permissions behind those that were refused.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::checkup::{Check, Id, Status};
use crate::model::{Probes, ProblemKind, QueryFault, RepoName};
use crate::text::phrase;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Permission {
    PullRequests,
    Contents,
    Reactions,
    Checks,
    Actions,
    Issues,
    Teams,
    Collaborators,
}

impl Permission {
    /// `None` for a private app's name, which no permission shows and nothing needs.
    fn behind(fault: &QueryFault) -> Option<Self> {
        let has = |fields: &[&str]| fault.field.split(['.', '[']).any(|step| fields.contains(&step));
        if has(&["app"]) {
            return None;
        }
        Some(if fault.query == "Collaborator" {
            Self::Collaborators
        } else if fault.query.starts_with("Team") || has(&["requestedReviewer"]) {
            Self::Teams
        } else if has(&["workflowRun", "steps"]) {
            Self::Actions
        } else if (fault.query.starts_with("Check") && !has(&["commits"]))
            || has(&["statusCheckRollup", "sampleChecks", "attempts"])
        {
            Self::Checks
        } else if fault.query == "Reactions" {
            Self::Reactions
        } else if has(&["issueOrPullRequest"]) {
            Self::Issues
        } else if has(&[
            "commits",
            "commit",
            "originalCommit",
            "headRef",
            "files",
            "object",
            "old",
            "new",
            "policy",
            "ledger",
        ]) || has(&["ref", "logged", "protected", "ruled", "defaultBranchRef", "gatedBranch"])
        {
            Self::Contents
        } else {
            Self::PullRequests
        })
    }

    fn advice(self) -> (Status, &'static str) {
        match self {
            Self::PullRequests => (
                Status::Fail,
                "The token cannot read all of a pull request, so nothing can be judged. Grant it pull-requests: read, or the scope repo, and authorize it for any SAML organization.",
            ),
            Self::Contents => (
                Status::Fail,
                "The token cannot read commits and files, so neither the policy nor a review can be judged. Grant it contents: read.",
            ),
            Self::Reactions => (
                Status::Fail,
                "The token cannot read reactions, by which some review bots say that they are at work, so the gate will fail. Grant it issues: read.",
            ),
            Self::Checks => (
                Status::Warn,
                "The token cannot read every check, so a failure can be missed. Grant it checks: read and statuses: read. A fine-grained personal token cannot read check runs, so use an app's or a classic one.",
            ),
            Self::Actions => (
                Status::Warn,
                "The token cannot read workflow runs, so a job that failed or was cancelled still counts after a later run of it has passed. Grant it actions: read.",
            ),
            Self::Issues => (
                Status::Warn,
                "The token cannot read issues, so a pull request that is blocked by one stays blocked. Grant it issues: read.",
            ),
            Self::Teams => (
                Status::Warn,
                "The token cannot read teams, so a request to a team is in nobody's inbox. Grant it the scope read:org, or an app members: read. A workflow's own token never can.",
            ),
            Self::Collaborators => (
                Status::Warn,
                "The token cannot tell whether a commenter is a collaborator. Use one with push access, or put people on the roster.",
            ),
        }
    }
}

pub fn checks(repo: &RepoName, probes: &Probes) -> Vec<Check> {
    let check = |id, status, message: &str| Check::new(id, Some(repo), status, message);
    let (refused, broken): (Vec<&QueryFault>, Vec<&QueryFault>) =
        probes.faults.iter().partition(|fault| fault.failure.kind == ProblemKind::Forbidden);
    let mut checks = Vec::new();
    // An outage fails every query in the same words.
    let mut by_cause = IndexMap::<&str, IndexMap<&str, &str>>::new();
    for fault in &broken {
        by_cause.entry(&fault.failure.message).or_default().entry(fault.query).or_insert(&fault.field);
    }
    for (cause, queries) in by_cause {
        let names: Vec<String> = queries.iter().map(|(query, field)| format!("{query}{field}")).collect();
        let noun = if names.len() == 1 { "query" } else { "queries" };
        checks.push(check(
            Id::Queries,
            Status::Fail,
            &format!("The {noun} {} failed: {cause}", phrase::listing(&names)),
        ));
    }
    let untried = match &probes.without_sample[..] {
        [] => String::new(),
        kinds => {
            let kinds: Vec<String> = kinds.iter().map(|kind| format!("no {kind}")).collect();
            format!(
                " The token found {} on the last ten pull requests, so those parts were not tried.",
                phrase::listing(&kinds)
            )
        }
    };
    if broken.is_empty() {
        checks.push(check(
            Id::Queries,
            Status::Ok,
            &format!(
                "GitHub took all {} read queries, and every answer was understood.{untried}",
                probes.sent
            ),
        ));
    }
    let missing: BTreeSet<Permission> = refused.into_iter().filter_map(Permission::behind).collect();
    for (status, advice) in missing.iter().map(|permission| permission.advice()) {
        checks.push(check(Id::Permissions, status, advice));
    }
    if broken.iter().any(|fault| fault.failure.kind != ProblemKind::BadReply) {
        checks.push(check(
            Id::Permissions,
            Status::Warn,
            "Some queries got no answer, so not every permission was tried. Run again.",
        ));
    } else if missing.is_empty() {
        checks.push(check(Id::Permissions, Status::Ok, "The token was refused nothing that was tried."));
    }
    checks
}
