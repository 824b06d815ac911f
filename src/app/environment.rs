//! Environment variables.

use crate::model::ActionsRun;

/// A variable's value. An empty one is unset, which is how a workflow passes a missing secret.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub fn in_actions() -> bool {
    variable("GITHUB_ACTIONS").as_deref() == Some("true")
}

pub fn actions_run() -> Option<ActionsRun> {
    in_actions().then(|| ActionsRun { id: variable("GITHUB_RUN_ID"), job: variable("GITHUB_JOB") })
}
