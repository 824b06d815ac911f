//! Whether a repository is ready for the gate.

use super::checkup::{Check, Id, Status};
use super::token::Token;
use crate::model::{GateSetup, Repository};
use crate::policy::Policy;

pub fn checks(repository: &Repository, setup: &GateSetup, label: &str, token: &Token) -> Vec<Check> {
    let repo = &repository.name;
    let check = |id, (status, message): (Status, &str)| Check::new(id, Some(repo), status, message);
    let missing_label = format!(
        "There is no label {label}, so no pull request can ask to be merged. Create it with `gh label create`."
    );
    let mut checks = vec![
        check(
            Id::Label,
            if setup.has_label { (Status::Ok, "The label exists.") } else { (Status::Fail, &missing_label) },
        ),
        check(Id::AutoMerge, auto_merge(setup)),
        check(Id::RequiredChecks, required_checks(setup)),
        check(Id::Write, write(setup, token)),
    ];
    // A policy that does not read has failed its own check.
    if Policy::of(repository).is_ok_and(|policy| policy.update_branch) {
        checks.push(check(Id::UpdateBranch, update_branch(setup, token)));
    }
    checks
}

fn update_branch(setup: &GateSetup, token: &Token) -> (Status, &'static str) {
    if token.login.is_actions() {
        return (
            Status::Fail,
            "The policy sets update_branch, but an update by a workflow's own token starts no checks. Give the gate an app's token.",
        );
    }
    match write(setup, token).0 {
        Status::Ok => (Status::Ok, "The token may update branches, and its updates start checks."),
        Status::Warn => (
            Status::Warn,
            "This token's updates start checks, but it may update a branch only if it has contents: write.",
        ),
        Status::Fail => {
            (Status::Fail, "The token's user may not update branches here. Give them the write role.")
        }
    }
}

fn auto_merge(setup: &GateSetup) -> (Status, &'static str) {
    if setup.allows_auto_merge {
        (Status::Ok, "Auto-merge is allowed.")
    } else {
        (
            Status::Warn,
            "Auto-merge is not allowed, so only --merge-if-ready can merge. Turn on \"Allow auto-merge\" in the repository's settings.",
        )
    }
}

fn required_checks(setup: &GateSetup) -> (Status, &'static str) {
    if !setup.base_rules.required().checks.is_empty() {
        (Status::Ok, "The default branch requires a check.")
    } else if setup.base_rules.are_partly_hidden() {
        (
            Status::Warn,
            "The token cannot tell whether the default branch requires a check. Grant it contents: read.",
        )
    } else {
        (
            Status::Warn,
            "The default branch requires no check, and auto-merge waits only for required ones. Require your tests in a ruleset.",
        )
    }
}

fn write(setup: &GateSetup, token: &Token) -> (Status, &'static str) {
    match (setup.role_may_merge, token.has_write_scope()) {
        (Some(false), _) => (
            Status::Fail,
            "The token's user may not merge here. Give them the write role, or use another token.",
        ),
        (Some(true), Some(true)) => {
            (Status::Ok, "The token's user has the write role, and the token has the scope repo.")
        }
        (_, Some(false)) => (
            Status::Warn,
            "The token lacks the scope repo, so it can merge only in a public repository, and only with public_repo. Add the scope.",
        ),
        (_, None) | (None, _) => (
            Status::Warn,
            "Whether this token may merge cannot be told without writing. Check that it has contents: write and pull-requests: write.",
        ),
    }
}
