//! A pull request as it was read.

use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{
    Actor, Comment, Commit, Comparison, Comparisons, Conversation, FactKind, Failure, Files, Link, Login,
    Name, NodeId, Number, Oid, Patches, ProblemKind, Readable, RepoName, State, Status, Team, Time, TopLevel,
    is_default,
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub merged_by: Option<Actor>,
    pub body: String,
    /// The parts of `body` that review bots wrote, each as its bot's comment.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocks: Vec<super::Comment>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: Status,
    pub details: Details,
}

/// The facts that cost more than the index does, and stand while `updatedAt` does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub read_at: Time,
    /// The facts that the release which saved it did not read. They stay unknown, which is no problem.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unsaved: BTreeSet<FactKind>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub labels: Readable<Vec<String>>,
    /// Requested people and teams, and assignees.
    #[serde(default, skip_serializing_if = "is_default")]
    pub requested: Readable<Vec<Name>>,
    /// The people, teams and bots whose review is still requested.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pending: Vec<Actor>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub assignees: Vec<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reviewed_by: Readable<Vec<ReviewAuthor>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub conversation: Readable<Conversation>,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub commits: Readable<Vec<Commit>>,
    /// The dates of some commits that are not in `commits`. `None` means that GitHub no longer has the commit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub commit_dates: BTreeMap<Oid, Option<Time>>,
    /// The first hundred changed files.
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: Readable<Files>,
    /// Every path, the old ones of renamed files too. Read only where `files` is not whole.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_files: Readable<Files>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comparisons: Comparisons,
    /// By commit. `None` means that GitHub has none to give.
    #[serde(default, skip_serializing_if = "is_default")]
    pub patches: BTreeMap<Oid, Option<Patches>>,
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
    /// How the blob at the head compares with the blob in `commit`, if that was read.
    pub fn comparison(&self, commit: &Oid, path: &str) -> Option<Comparison> {
        if self.unsaved.contains(&FactKind::Comparison) {
            return Some(Comparison::CommitGone);
        }
        self.comparisons.get(commit)?.get(path).copied()
    }

    /// The commits that are not merges, oldest first.
    pub fn own_commits(&self) -> impl DoubleEndedIterator<Item = &Commit> + Clone {
        self.commits.items().iter().filter(|commit| !commit.merge)
    }

    pub fn unread(read_at: Time) -> Self {
        Self { read_at, ..Self::default() }
    }

    /// Another token may be allowed what this one was refused, and takes other comments for its own gate's.
    pub(super) fn forget_what_depends_on_the_token(&mut self) {
        for files in [&mut self.files, &mut self.all_files].into_iter().filter(|files| files.is_forbidden()) {
            *files = Readable::Unread;
        }
        if self.requested.items().iter().any(|name| Team::of(name) == Some(Team::Hidden)) {
            self.requested = Readable::Unread;
        }
        let is_by_a_bot = |top: &TopLevel| top.comment.author.as_ref().is_some_and(|author| author.bot);
        let mut comments = self.conversation.known().into_iter().flat_map(|talk| &talk.comments);
        if comments.any(|top| top.has_gate_marker() && !is_by_a_bot(top)) {
            self.conversation = Readable::Unread;
        }
    }

    pub fn add_failure(&mut self, failure: Failure) {
        if !self.failures.contains(&failure) {
            self.failures.push(failure);
        }
    }

    /// Commit dates are set by the client, and one in the future would hide what is said before it.
    pub(super) fn future_commit(&self) -> Option<Failure> {
        let anchors = &self.conversation.known()?.anchors;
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

    /// The first is the one that the gate keeps. There are more only if two runs each posted one.
    pub fn gate_comments(&self) -> impl Iterator<Item = &Comment> {
        self.details.conversation.known().into_iter().flat_map(Conversation::gate_comments)
    }

    pub fn parent(&self) -> Option<Number> {
        *self.status.parent.known()?
    }

    pub fn is_armed_by(&self, login: Option<&Login>) -> bool {
        self.armed && login.is_some() && self.status.armed_by.as_ref() == login
    }

    /// Two deleted accounts are never the same person.
    pub fn is_by(&self, login: Option<&Login>) -> bool {
        login.is_some() && login == self.author_login()
    }

    pub fn author_login(&self) -> Option<&Login> {
        self.author.as_ref().map(|author| &author.login)
    }
}
