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
