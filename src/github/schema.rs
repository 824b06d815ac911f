//! The scalars and enums of GitHub's schema that several operations share.

#![allow(clippy::upper_case_acronyms, reason = "the schema names its scalars")]

use serde::{Deserialize, Serialize};

pub type DateTime = crate::model::Time;
pub type GitObjectID = crate::model::Oid;
pub type URI = crate::model::Link;

// The derive does not tell cargo that it reads the schema.
const _: &str = include_str!("../../graphql/schema.graphql");

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum PullRequestState {
    Open,
    Merged,
    #[serde(other)]
    Closed,
}

impl From<PullRequestState> for crate::model::State {
    fn from(state: PullRequestState) -> Self {
        match state {
            PullRequestState::Open => Self::Open,
            PullRequestState::Merged => Self::Merged,
            PullRequestState::Closed => Self::Closed,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum IssueOrderField {
    CreatedAt,
    UpdatedAt,
}

#[derive(Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum OrderDirection {
    Asc,
    Desc,
}

pub type PullRequestMergeMethod = crate::model::MergeMethod;

#[derive(Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum CommentAuthorAssociation {
    Owner,
    Member,
    Collaborator,
    #[serde(other)]
    Outsider,
}

impl CommentAuthorAssociation {
    pub fn is_insider(&self) -> bool {
        !matches!(self, Self::Outsider)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum MergeableState {
    Mergeable,
    Conflicting,
    #[serde(other)]
    Unknown,
}

impl MergeableState {
    pub fn conflict(&self) -> Option<bool> {
        match self {
            Self::Mergeable => Some(false),
            Self::Conflicting => Some(true),
            Self::Unknown => None,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum StatusState {
    Success,
    #[serde(alias = "ERROR")]
    Failure,
    #[serde(other)]
    Pending,
}

impl From<StatusState> for crate::model::Overall {
    fn from(state: StatusState) -> Self {
        match state {
            StatusState::Success => Self::Success,
            StatusState::Failure => Self::Failure,
            StatusState::Pending => Self::Pending,
        }
    }
}

impl From<StatusState> for crate::model::Outcome {
    fn from(state: StatusState) -> Self {
        match state {
            StatusState::Success => Self::Passed,
            StatusState::Failure => Self::Failed,
            StatusState::Pending => Self::Running,
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum CheckConclusionState {
    Success,
    Failure,
    TimedOut,
    StartupFailure,
    Neutral,
    Skipped,
    ActionRequired,
    #[serde(other)]
    Cancelled,
}

/// A check run has no conclusion until it ends.
impl From<Option<CheckConclusionState>> for crate::model::Outcome {
    fn from(conclusion: Option<CheckConclusionState>) -> Self {
        use CheckConclusionState::*;
        match conclusion {
            None => Self::Running,
            Some(Success) => Self::Passed,
            Some(Failure | TimedOut | StartupFailure) => Self::Failed,
            Some(Neutral) => Self::Neutral,
            Some(Skipped) => Self::Skipped,
            Some(ActionRequired | Cancelled) => Self::Cancelled,
        }
    }
}
