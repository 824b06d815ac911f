//! The facts that change without moving a pull request's `updatedAt`, and so are never reused.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    BaseChanges, BaseHistory, BaseRules, Check, CheckFailure, Checks, Dependency, EarlierChecks, Fingerprint,
    Fix, FormerParent, Login, MergeSettings, MergeState, NodeId, Number, Oid, Readable, ReviewDecision,
    Suites, Team, Time, is_default,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Status {
    /// Only where the details are reused, and so were read earlier than this.
    #[serde(skip_serializing_if = "is_default")]
    pub read_at: Option<Time>,
    pub branch: String,
    pub base: String,
    #[serde(skip_serializing_if = "is_default")]
    pub fork: bool,
    /// Whether its author is an owner, member or collaborator of the repository.
    #[serde(skip_serializing_if = "is_default")]
    pub insider: bool,
    /// Whether the repository is its author's personal one.
    #[serde(skip_serializing_if = "is_default")]
    pub own_repository: bool,
    /// `None` while GitHub has not worked it out.
    pub conflict: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub queued: bool,
    /// Who enabled auto-merge, or put it in the merge queue.
    #[serde(skip_serializing_if = "is_default")]
    pub armed_by: Option<Login>,
    #[serde(skip_serializing_if = "is_default")]
    pub armed_at: Option<Time>,
    /// Only a hint of how long the conversation will take to read, so it is not stored.
    #[serde(skip)]
    pub comment_count: Option<usize>,
    /// The open pull request whose branch is this one's base.
    pub parent: Readable<Option<Number>>,
    pub checks: Checks,
    #[serde(skip_serializing_if = "is_default")]
    pub reactions: Readable<Vec<Reaction>>,
    #[serde(skip_serializing_if = "is_default")]
    pub former_parents: Vec<FormerParent>,
    #[serde(skip_serializing_if = "is_default")]
    pub base_rules: BaseRules,
    #[serde(skip_serializing_if = "is_default")]
    pub base_history: Readable<BaseHistory>,
    #[serde(skip_serializing_if = "is_default")]
    pub base_changes: Readable<BaseChanges>,
    /// Stands for the base's tip, the time of the push and the files that `base_changes` was worked out from.
    #[serde(skip_serializing_if = "is_default")]
    pub base_changes_key: Option<Fingerprint>,
    /// By commit.
    #[serde(skip_serializing_if = "is_default")]
    pub suites: BTreeMap<Oid, Readable<Suites>>,
    /// When each Actions run on the head began that has no job yet.
    #[serde(skip_serializing_if = "is_default")]
    pub queued_runs: Readable<Vec<Time>>,
    #[serde(skip_serializing_if = "is_default")]
    pub earlier_checks: Readable<EarlierChecks>,
    #[serde(skip_serializing_if = "is_default")]
    pub review_decision: Readable<ReviewDecision>,
    #[serde(skip_serializing_if = "is_default")]
    pub merge_state: Readable<MergeState>,
    /// By `OWNER/REPO#N`, or by `#N` for one in the same repository.
    #[serde(skip_serializing_if = "is_default")]
    pub dependencies: BTreeMap<String, Dependency>,
    /// Whether each login that was asked about has the triage role or a higher one.
    #[serde(skip_serializing_if = "is_default")]
    pub collaborators: BTreeMap<Login, Readable<bool>>,
    /// The open pull requests that fix one of its issues, and are older or supersede it. Those in the same snapshot may be left out.
    #[serde(skip_serializing_if = "is_default")]
    pub open_fixes: Readable<Vec<Fix>>,
    /// The pull requests that fix one of its issues, and have merged since it was opened.
    #[serde(skip_serializing_if = "is_default")]
    pub merged_fixes: Readable<Vec<Fix>>,
    #[serde(skip_serializing_if = "is_default")]
    pub merge_settings: Readable<MergeSettings>,
    #[serde(skip_serializing_if = "is_default")]
    pub base_results: Readable<Vec<Check>>,
    #[serde(skip_serializing_if = "is_default")]
    pub teams: BTreeMap<Team, Readable<Vec<Login>>>,
    /// It is read for an order that is about to be delivered, and is never stored.
    #[serde(skip)]
    pub check_failures: BTreeMap<NodeId, Readable<CheckFailure>>,
}

/// A reaction to the pull request itself, which is how some bots say that they are at work or content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reaction {
    pub login: Login,
    pub emoji: Emoji,
    pub at: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Emoji {
    Eyes,
    ThumbsUp,
}
