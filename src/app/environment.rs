//! Environment variables.

use std::path::PathBuf;

use crate::model::ActionsRun;

/// A variable's value. An empty one is unset, which is how a workflow passes a missing secret.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub fn in_actions() -> bool {
    variable("GITHUB_ACTIONS").as_deref() == Some("true")
}

pub fn actions_run() -> Option<ActionsRun> {
    in_actions().then(|| ActionsRun {
        id: variable("GITHUB_RUN_ID"),
        job: variable("GITHUB_JOB"),
        workflow: variable("GITHUB_WORKFLOW"),
    })
}

/// Whether gh started it as an extension. Older versions set no variable, but the binary then has gh's name for it.
pub fn under_gh() -> bool {
    let program = std::env::args_os().next().map(PathBuf::from).unwrap_or_default();
    variable("GH_EXTENSION").is_some() || program.file_stem().is_some_and(|name| name == "gh-pr-sweep")
}
