//! A pull request's comments and reviews, and the commits against which they are dated.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Actor, Event, EventKind, Link, Login, NodeId, Oid, Time, is_default};

/// The first line of the comment that the gate keeps.
pub const GATE_MARKER: &str = "<!-- pr-sweep:gate -->";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commit {
    pub oid: Oid,
    pub at: Time,
    /// Its author date, if that is earlier, as it is after a rebase.
    #[serde(default, skip_serializing_if = "is_default")]
    pub written_at: Option<Time>,
    /// Whether it is an ordinary commit that changes no file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub empty: bool,
    /// Only in the list of all commits. Among [`Anchors::later`], whatever is not empty is a merge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub merge: bool,
}

/// One version of the work: its last authored commit, and the merges and empty commits from there to its head.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchors {
    pub authored: Commit,
    #[serde(rename = "merges", default, skip_serializing_if = "is_default")]
    pub later: Vec<Commit>,
}

impl Anchors {
    pub fn head(&self) -> &Commit {
        self.later.last().unwrap_or(&self.authored)
    }

    /// Oldest first.
    pub fn commits(&self) -> Vec<&Commit> {
        [&self.authored].into_iter().chain(&self.later).collect()
    }

    /// The newest commit that is not a merge.
    pub fn newest_own(&self) -> &Commit {
        self.later.iter().rfind(|commit| commit.empty).unwrap_or(&self.authored)
    }

    /// Whether `oid` names the last authored commit or a later one.
    pub fn is_current(&self, oid: &Oid) -> bool {
        oid.names(&self.authored.oid) || self.later.iter().any(|later| oid.names(&later.oid))
    }

    /// Whether GitHub ties `comment` to a current commit. The reader keeps, and the rules count, the same ones.
    pub fn is_on_current_work(&self, comment: &Comment) -> bool {
        comment.commit.as_ref().is_some_and(|oid| self.is_current(oid))
    }
}

/// A head that a force push replaced without changing any of the pull request's files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rebased {
    pub anchors: Anchors,
    pub replaced_at: Time,
    /// Whether it is also known that no file was dropped. A finding stands without that, and a pass does not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub proven: bool,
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
    /// Last edited by someone other than its author, as anyone with write access can do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub altered: bool,
    /// Who that was.
    #[serde(default, skip_serializing_if = "is_default")]
    pub altered_by: Option<Login>,
    /// Shared, because a repeat sweep holds each reused comment in both the old snapshot and the new one.
    pub body: Arc<str>,
}

impl Comment {
    pub fn login(&self) -> Option<&Login> {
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

impl Review {
    /// Whether it exists only to carry inline comments.
    pub fn is_wrapper(&self) -> bool {
        self.state == ReviewState::Commented && self.comment.body.is_empty()
    }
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Option<u32>,
    /// The first line, if it covers several.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start_line: Option<u32>,
    /// The last few lines of the diff there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hunk: String,
    #[serde(flatten)]
    pub state: ThreadState,
    pub comments: Vec<Inline>,
}

impl Thread {
    /// Whether only its recent replies were read, though its earlier comments could still matter.
    fn needs_its_start(&self, author: Option<&Login>) -> bool {
        self.id.is_some() && !self.has_its_start() && self.state.may_outlive_a_push(author)
    }

    fn has_its_start(&self) -> bool {
        self.comments.iter().any(|inline| inline.comment.url == self.url)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ThreadState {
    /// `None` if it is not resolved, or the account that resolved it was deleted.
    pub resolved_by: Option<Login>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub resolved: bool,
    /// Whether the lines that it is on have changed since.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outdated: bool,
}

impl ThreadState {
    /// Earlier releases stored only who resolved a thread.
    pub fn is_resolved(&self) -> bool {
        self.resolved || self.resolved_by.is_some()
    }

    /// False if the thread is outdated, or was resolved by a known login other than the pull request's `author`.
    pub fn may_outlive_a_push(&self, author: Option<&Login>) -> bool {
        !self.outdated && (self.resolved_by.is_none() || self.resolved_by.as_ref() == author)
    }
}

/// A thread on earlier work whose comments were not read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnreadThread {
    pub id: NodeId,
    #[serde(flatten)]
    pub state: ThreadState,
}

/// What only the gate reads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    /// The first check suite of the last authored commit, where the token can read one.
    pub pushed_at: Option<Time>,
    /// The first check suite of the newest commit that is not a merge.
    #[serde(default)]
    pub newest_pushed_at: Option<Time>,
}

/// Everything said since the current work began, oldest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conversation {
    pub anchors: Anchors,
    /// Whether everything said earlier is here too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub history: bool,
    /// Whether the earlier top-level comments and reviews are here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub earlier_comments: bool,
    /// Whether the earlier threads that were still open are here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub open_threads: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub activity: Option<Activity>,
    /// The newest review by a person other than the author, which may be too old to be among `reviews`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reviewed_at: Option<Time>,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: Vec<Event>,
    /// Newest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rebased: Vec<Rebased>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comments: Vec<TopLevel>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reviews: Vec<Review>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub threads: Vec<Thread>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unread_threads: Vec<UnreadThread>,
}

impl Conversation {
    /// When the last authored commit was made, and no later than its push where that is known.
    pub fn authored_at(&self) -> Time {
        let committed = self.anchors.authored.at;
        let pushed = self.activity.as_ref().and_then(|activity| activity.pushed_at);
        pushed.map_or(committed, |pushed| pushed.min(committed))
    }

    /// The best estimate of when the newest commit that is not a merge was pushed.
    pub fn last_pushed_at(&self) -> Time {
        let forced =
            self.last_event(|kind| matches!(kind, EventKind::ForcePushed { .. })).map(|event| event.at);
        let pushed = self.activity.as_ref().and_then(|activity| activity.newest_pushed_at);
        forced.into_iter().chain(pushed).fold(self.anchors.newest_own().at, Time::max)
    }

    /// This becomes false when a thread whose comments were not read is reopened.
    pub fn holds_every_open_thread(&self, author: Option<&Login>) -> bool {
        let was_reopened = self.unread_threads.iter().any(|thread| thread.state.may_outlive_a_push(author));
        self.history
            || (self.open_threads
                && !was_reopened
                && !self.threads.iter().any(|thread| thread.needs_its_start(author)))
    }

    /// Whether everything that was ever said is here, as it also is where nothing was said before the last commit.
    pub fn is_whole(&self) -> bool {
        let are_threads_whole =
            self.unread_threads.is_empty() && self.threads.iter().all(Thread::has_its_start);
        self.history || (self.earlier_comments && are_threads_whole)
    }

    pub fn thread_states(&self) -> impl Iterator<Item = &ThreadState> {
        let unread = self.unread_threads.iter().map(|thread| &thread.state);
        self.threads.iter().map(|thread| &thread.state).chain(unread)
    }

    /// When someone last chose another base.
    pub fn base_changed_at(&self) -> Option<Time> {
        self.last_event(|kind| *kind == EventKind::BaseChanged).map(|event| event.at)
    }

    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.events.iter()
    }

    /// The heads that force pushes replaced.
    pub fn old_heads(&self) -> impl Iterator<Item = &Oid> {
        self.events().filter_map(|event| {
            if let EventKind::ForcePushed { before, .. } = &event.kind { before.as_ref() } else { None }
        })
    }

    pub fn last_event(&self, is_wanted: impl Fn(&EventKind) -> bool) -> Option<&Event> {
        self.events().rfind(|event| is_wanted(&event.kind))
    }

    /// The comments of this token's gate, oldest first. Anyone can paste the marker, so they must be our own.
    pub fn gate_comments(&self) -> impl Iterator<Item = &Comment> {
        self.comments.iter().filter(|top| top.own && top.has_gate_marker()).map(|top| &top.comment)
    }
}
