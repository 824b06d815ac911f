//! A pull request as it was read.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{
    Actor, Comment, Commit, Comparison, Comparisons, Conversation, Failure, Files, Link, Login,
    MergeSettings, MergeState, Name, NodeId, Number, Oid, Parent, ProblemKind, Readable, RepoName, State,
    Status, Team, Time, TopLevel, is_default,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PullRequest {
    pub number: Number,
    pub id: NodeId,
    pub url: Link,
    pub title: String,
    /// `None` is a deleted account.
    pub author: Option<Actor>,
    pub state: State,
    pub draft: bool,
    pub armed: bool,
    pub head: Oid,
    pub created_at: Time,
    pub updated_at: Time,
    #[serde(default, skip_serializing_if = "is_default")]
    pub merged_at: Option<Time>,
    pub body: String,
    /// Snapshots of early releases have none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: Option<Status>,
    pub details: Details,
}

/// The facts that cost more than the index does, and stand while `updatedAt` does. `None` means not read, never empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub read_at: Time,
    /// Rises when a release starts to read new facts. What an earlier edition never held is unknown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edition: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub labels: Option<Vec<String>>,
    /// Requested people and teams, and assignees.
    #[serde(default, skip_serializing_if = "is_default")]
    pub requested: Option<Vec<Name>>,
    /// The people, teams and bots whose review is still requested.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pending: Vec<Actor>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub assignees: Vec<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reviewed_by: Option<Vec<ReviewAuthor>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub conversation: Option<Conversation>,
    /// The commits that are not merges, oldest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub commits: Option<Vec<Commit>>,
    /// The dates of some commits that are not in `commits`. `None` means that GitHub no longer has the commit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub commit_dates: std::collections::BTreeMap<Oid, Option<Time>>,
    /// The first hundred changed files.
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: Option<Readable<Files>>,
    /// Every path, the old ones of renamed files too. Read only where `files` is not whole.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_files: Option<Readable<Files>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comparisons: Comparisons,
    /// Why something that was wanted is missing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failures: Vec<Failure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewAuthor {
    #[serde(flatten)]
    pub actor: Actor,
    /// True if they are not an owner, member or collaborator, and cannot push.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outsider: bool,
}

impl Details {
    const EDITION: u32 = 1;

    pub fn is_current_edition(&self) -> bool {
        self.edition >= Self::EDITION
    }

    /// How the file at the head compares with the file in `commit`, if that was read.
    pub fn comparison(&self, commit: &Oid, path: &str) -> Option<Comparison> {
        self.comparisons.get(commit)?.get(path).copied()
    }

    pub fn unread(read_at: Time) -> Self {
        let failures = Vec::new();
        Self {
            read_at,
            edition: Self::EDITION,
            files: None,
            all_files: None,
            commit_dates: Default::default(),
            comparisons: Comparisons::new(),
            labels: None,
            requested: None,
            pending: Vec::new(),
            assignees: Vec::new(),
            reviewed_by: None,
            conversation: None,
            commits: None,
            failures,
        }
    }

    /// Another token may be allowed what this one was refused, and takes other comments for its own gate's.
    pub(super) fn forget_what_depends_on_the_token(&mut self) {
        self.files.take_if(|files| *files == Readable::Forbidden);
        self.all_files.take_if(|files| *files == Readable::Forbidden);
        self.requested.take_if(|names| names.iter().any(|name| Team::of(name) == Some(Team::Hidden)));
        self.conversation.take_if(|conversation| {
            let is_by_a_bot = |top: &TopLevel| top.comment.author.as_ref().is_some_and(|author| author.bot);
            conversation.comments.iter().any(|top| top.has_gate_marker() && !is_by_a_bot(top))
        });
    }

    pub fn add_failure(&mut self, failure: Failure) {
        if !self.failures.contains(&failure) {
            self.failures.push(failure);
        }
    }

    /// Commit dates are set by the client, and one in the future would hide what is said before it.
    pub(super) fn future_commit(&self) -> Option<Failure> {
        let anchors = &self.conversation.as_ref()?.anchors;
        let ahead = [&anchors.authored, anchors.head()]
            .into_iter()
            .find(|commit| commit.at - self.read_at > TimeDelta::minutes(5))?;
        let message = format!(
            "commit {} is dated in the future ({}); correct the committer's clock and amend it",
            ahead.oid.short(),
            ahead.at
        );
        Some(Failure::new(ProblemKind::Anchor, message))
    }
}

impl PullRequest {
    /// The repository that it is in, as its address has it.
    pub fn repository(&self) -> Option<RepoName> {
        let mut segments = self.url.as_str().rsplit('/').skip(2);
        let (name, owner) = (segments.next()?, segments.next()?);
        format!("{owner}/{name}").parse().ok()
    }

    pub fn gate_comment(&self) -> Option<&Comment> {
        self.details.conversation.as_ref()?.gate_comment()
    }

    pub fn parent(&self) -> Option<Number> {
        if let Parent::Is(number) = self.status.as_ref()?.parent { Some(number) } else { None }
    }

    pub fn merge_settings(&self) -> Option<&MergeSettings> {
        self.status.as_ref()?.merge_settings.as_ref()?.known()
    }

    pub fn merge_state(&self) -> MergeState {
        let read = self.status.as_ref().and_then(|status| status.merge_state.as_ref()?.known());
        read.copied().unwrap_or(MergeState::Unknown)
    }

    pub fn is_queued(&self) -> bool {
        self.status.as_ref().is_some_and(|status| status.queued)
    }

    pub fn conflict(&self) -> Option<bool> {
        self.status.as_ref()?.conflict
    }

    pub fn is_armed_by(&self, login: Option<&Login>) -> bool {
        let by = self.status.as_ref().and_then(|status| status.armed_by.as_ref());
        self.armed && by.is_some() && by == login
    }

    pub fn is_fork(&self) -> bool {
        self.status.as_ref().is_some_and(|status| status.fork)
    }

    pub fn status_mut(&mut self) -> &mut Status {
        self.status.get_or_insert_default()
    }

    /// Two deleted accounts are never the same person.
    pub fn is_by(&self, login: Option<&Login>) -> bool {
        login.is_some() && login == self.author_login()
    }

    pub fn author_login(&self) -> Option<&Login> {
        self.author.as_ref().map(|author| &author.login)
    }
}
