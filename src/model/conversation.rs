//! What was said on a pull request, and the two commits that date it.

use serde::{Deserialize, Serialize};

use super::{Actor, Link, Name, NodeId, Oid, Time, is_default};

/// The first line of the comment that the gate keeps.
pub const GATE_MARKER: &str = "<!-- pr-sweep:gate -->";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commit {
    pub oid: Oid,
    pub at: Time,
}

/// The current work: the last authored commit, and the merges from there up to the head.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchors {
    pub authored: Commit,
    #[serde(default, skip_serializing_if = "is_default")]
    pub merges: Vec<Commit>,
}

impl Anchors {
    pub fn head(&self) -> &Commit {
        self.merges.last().unwrap_or(&self.authored)
    }

    /// Whether `oid` names the last authored commit or a later one.
    pub fn is_current(&self, oid: &Oid) -> bool {
        oid.names(&self.authored.oid) || self.merges.iter().any(|merge| oid.names(&merge.oid))
    }

    /// Whether GitHub ties `comment` to a current commit. The reader keeps, and the rules count, the same ones.
    pub fn is_on_current_work(&self, comment: &Comment) -> bool {
        comment.commit.as_ref().is_some_and(|oid| self.is_current(oid))
    }
}

/// A top-level comment, a review's body or an inline comment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    pub id: NodeId,
    pub url: Link,
    /// `None` is a deleted account.
    pub author: Option<Actor>,
    /// When it became visible.
    pub at: Time,
    #[serde(default, skip_serializing_if = "is_default")]
    pub edited_at: Option<Time>,
    /// The commit it was made on. Top-level comments have none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub commit: Option<Oid>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    pub body: String,
}

impl Comment {
    pub fn login(&self) -> Option<&Name> {
        self.author.as_ref().map(|author| &author.login)
    }

    pub fn last_written(&self) -> Time {
        self.edited_at.map_or(self.at, |edited| edited.max(self.at))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TopLevel {
    #[serde(flatten)]
    pub comment: Comment,
    /// By an owner, member or collaborator of the repository.
    #[serde(default, skip_serializing_if = "is_default")]
    pub insider: bool,
    /// By the login whose token read it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub own: bool,
    /// Last edited by someone other than its author, as anyone with write access can do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub altered: bool,
}

impl TopLevel {
    pub fn has_gate_marker(&self) -> bool {
        self.comment.body.trim_start().starts_with(GATE_MARKER)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReviewState {
    Approved,
    ChangesRequested,
    Commented,
    Dismissed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    #[serde(flatten)]
    pub comment: Comment,
    pub state: ReviewState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inline {
    #[serde(flatten)]
    pub comment: Comment,
    /// The review that carried it.
    pub review: NodeId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    /// `None` if GitHub listed no thread for these comments, which then count as unresolved.
    pub id: Option<NodeId>,
    /// The address of its first comment, which may be too old to be among `comments`.
    pub url: Link,
    pub path: String,
    pub resolved_by: Option<Name>,
    pub comments: Vec<Inline>,
}

/// What only the gate reads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    /// The first check suite of the last authored commit, where the token can read one.
    pub pushed_at: Option<Time>,
    /// The newest ready-for-review, reopen or force-push event.
    pub event_at: Option<Time>,
}

/// Everything said since the current work began, oldest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conversation {
    pub anchors: Anchors,
    /// Whether everything said earlier is here too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub history: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub activity: Option<Activity>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comments: Vec<TopLevel>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reviews: Vec<Review>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub threads: Vec<Thread>,
}

impl Conversation {
    /// When the last authored commit was made, and no later than its push where that is known.
    pub fn authored_at(&self) -> Time {
        let committed = self.anchors.authored.at;
        let pushed = self.activity.as_ref().and_then(|activity| activity.pushed_at);
        pushed.map_or(committed, |pushed| pushed.min(committed))
    }

    /// The comment that this token's gate keeps. Anyone can paste the marker, so it must be our own.
    pub fn gate_comment(&self) -> Option<&Comment> {
        self.comments.iter().find(|top| top.own && top.has_gate_marker()).map(|top| &top.comment)
    }
}
