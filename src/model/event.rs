//! What happens to a pull request without being a comment.

use serde::{Deserialize, Serialize};

use super::{Login, Oid, Time, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub at: Time,
    /// Read only where it matters who did it. For a label that was added, only a person is recorded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub actor: Option<Login>,
    #[serde(flatten)]
    pub kind: EventKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum EventKind {
    MarkedReady,
    Reopened,
    /// Someone chose another base. GitHub's own move, after a parent merges, is another event.
    BaseChanged,
    /// A commit is `None` if it is gone.
    ForcePushed {
        before: Option<Oid>,
        after: Option<Oid>,
    },
    /// `None` is a team.
    ReviewRequested {
        reviewer: Option<Login>,
    },
    Labelled {
        label: String,
    },
    Unlabelled {
        label: String,
    },
    /// Auto-merge was enabled, or it was put in the merge queue.
    Armed,
    Disarmed {
        /// Only if GitHub itself did it.
        #[serde(default, skip_serializing_if = "is_default")]
        reason: Option<String>,
    },
    Dequeued {
        #[serde(default, skip_serializing_if = "is_default")]
        reason: Option<String>,
    },
    #[serde(other)]
    Other,
}

impl Event {
    /// Whether the merge queue itself removed the pull request, without merging it.
    pub fn is_drop_by_the_queue(&self) -> bool {
        match &self.kind {
            EventKind::Dequeued { reason: Some(reason) } => {
                !["manual", "merged", "already_merged"].contains(&reason.to_lowercase().as_str())
            }
            EventKind::Dequeued { reason: None } => {
                self.actor.as_ref().is_none_or(|actor| actor.key() == "github-merge-queue")
            }
            _ => false,
        }
    }
}
