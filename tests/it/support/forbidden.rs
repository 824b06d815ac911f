//! What the fake can refuse to the token.

/// Each is named for the field, type or REST resource that is refused, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum Forbidden {
    #[strum(serialize = "CheckRun")]
    CheckRun,
    CheckSuites,
    ClosedByPullRequestsReferences,
    Collaborators,
    Comments,
    Commits,
    #[strum(serialize = "disablePullRequestAutoMerge")]
    Disarming,
    Files,
    History,
    IssueOrPullRequest,
    Object,
    Organization,
    Reactions,
    RefUpdateRule,
    ReviewRequests,
    StatusCheckRollup,
    #[strum(serialize = "StatusContext")]
    StatusContext,
    /// The name of a team whose review is requested.
    Teams,
    TimelineItems,
    #[strum(serialize = "updatePullRequestBranch")]
    Updating,
    WorkflowRun,
}

impl super::World {
    pub fn forbids(&self, name: &str) -> bool {
        self.forbidden.iter().any(|forbidden| <&str>::from(forbidden) == name)
    }
}
