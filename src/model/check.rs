//! Check runs and commit statuses.

use serde::{Deserialize, Serialize};

use super::{EarlierFailures, Link, Login, NodeId, Readable, Time, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Checks {
    pub overall: Readable<Overall>,
    /// Read only where the overall state does not say enough. A token may be refused some checks and not others.
    #[serde(skip_serializing_if = "is_default")]
    pub list: Readable<Vec<Readable<Check>>>,
    /// Whether pr-sweep ran in Actions, where a check that it may not see could be its own job.
    #[serde(skip_serializing_if = "is_default")]
    pub seen_from_actions: bool,
    /// The names of jobs that several Actions runs have, where the token cannot tell whether those are of one workflow.
    #[serde(rename = "shadowed", skip_serializing_if = "is_default")]
    pub ambiguous: Vec<String>,
}

impl Checks {
    pub fn visible(&self) -> impl Iterator<Item = &Check> {
        self.list.items().iter().filter_map(Readable::known)
    }

    /// Whether the token was refused any of them.
    pub fn are_partly_hidden(&self) -> bool {
        self.overall.is_forbidden() || self.list.items().iter().any(Readable::is_forbidden)
    }

    pub fn is_overall(&self, state: Overall) -> bool {
        self.overall == Readable::Known(state)
    }
}

/// GitHub's own state for all of the head's checks. It includes superseded and cancelled runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Overall {
    None,
    Success,
    Pending,
    Failure,
}

/// A check run or a commit status: the newest of its name, app and workflow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub app: Option<Login>,
    pub outcome: Outcome,
    /// When it ended, or else started.
    pub at: Option<Time>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: bool,
    /// Whether it is named for pr-sweep, or is a job of the Actions run that pr-sweep was in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub own: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub url: Option<Link>,
    /// `None` for a commit status, and in a stored snapshot.
    #[serde(skip)]
    pub id: Option<NodeId>,
    #[serde(skip)]
    pub earlier_failures: EarlierFailures,
}

impl Check {
    /// Whether a check of this name runs pr-sweep, as the jobs of the example workflows do.
    pub fn is_named_for_pr_sweep(name: &str) -> bool {
        name.split(' ').next().is_some_and(|first_word| first_word.eq_ignore_ascii_case("pr-sweep"))
    }

    /// On another commit, pr-sweep's job was in another run, so only its name gives it away.
    pub fn is_own_on_another_commit(name: &str, run: Option<&ActionsRun>) -> bool {
        Self::is_named_for_pr_sweep(name) || run.and_then(|run| run.job.as_deref()) == Some(name)
    }

    /// Whether the two are runs of one check, perhaps on different commits.
    pub fn is_same_check(&self, other: &Self) -> bool {
        self.name == other.name && self.app == other.app
    }

    pub fn is_actions_job(&self) -> bool {
        self.app.as_ref().is_some_and(|app| app.is_actions())
    }

    /// The id by which gh finds its log, if it is a job of an Actions run.
    pub fn actions_job(&self) -> Option<u64> {
        if !self.is_actions_job() {
            return None;
        }
        let (_, id) = self.url.as_ref()?.as_str().rsplit_once("/job/")?;
        id.split(['?', '#']).next()?.parse().ok()
    }

    /// The id of the Actions run that the check's address leads to.
    pub fn actions_run(&self) -> Option<&str> {
        let (_, rest) = self.url.as_ref()?.as_str().split_once("/actions/runs/")?;
        rest.split('/').next()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    Failed,
    Running,
    /// It was cancelled, went stale, or waits for someone's approval.
    Cancelled,
    Neutral,
    Skipped,
}

/// A check on a commit other than the head.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastCheck {
    pub name: String,
    pub app: Option<Login>,
    pub outcome: Outcome,
    pub at: Option<Time>,
}

/// What each app last reported before the head, which shows the checks to expect on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierChecks {
    pub checks: Vec<PastCheck>,
    /// Whether they are those of the base's newest commit, because no earlier commit of the pull request has any.
    pub are_the_bases: bool,
}

/// The Actions run that pr-sweep is in.
#[derive(Clone, Debug, Default)]
pub struct ActionsRun {
    pub id: Option<String>,
    pub job: Option<String>,
    pub workflow: Option<String>,
}
