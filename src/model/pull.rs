//! A pull request as it was read.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{Conversation, Failure, Link, Name, NodeId, Number, Oid, ProblemKind, Time, is_default};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Actor {
    pub login: Name,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bot: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Open,
    Closed,
    Merged,
}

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
    pub details: Details,
}

/// The facts that cost more than the index does. `None` means not read, never empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub read_at: Time,
    #[serde(default, skip_serializing_if = "is_default")]
    pub labels: Option<Vec<String>>,
    /// Requested people and teams, and assignees.
    #[serde(default, skip_serializing_if = "is_default")]
    pub requested: Option<Vec<Name>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reviewed_by: Option<Vec<Actor>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub conversation: Option<Conversation>,
    /// Why something that was wanted is missing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failures: Vec<Failure>,
}

/// The optional facts that a policy cannot judge without.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub labels: bool,
    pub requests: bool,
    /// Comments from before the last authored commit too.
    pub history: bool,
}

impl Details {
    pub fn unread(read_at: Time) -> Self {
        let failures = Vec::new();
        Self { read_at, labels: None, requested: None, reviewed_by: None, conversation: None, failures }
    }

    /// The first of the facts in `needs` that was not read.
    pub fn lacks(&self, needs: Needs) -> Option<&'static str> {
        let Some(conversation) = &self.conversation else { return Some("comments") };
        [
            (needs.labels && self.labels.is_none(), "labels"),
            (needs.requests && (self.requested.is_none() || self.reviewed_by.is_none()), "review requests"),
            (needs.history && !conversation.history, "earlier review threads"),
        ]
        .into_iter()
        .find_map(|(lacking, facts)| lacking.then_some(facts))
    }

    /// Every reason why these facts do not support a whole answer.
    pub fn gaps(&self, needs: Needs) -> Vec<Failure> {
        if !self.failures.is_empty() {
            return self.failures.clone();
        }
        let lacking = self.lacks(needs).map(|facts| {
            let message = format!(
                "the policy needs {facts}, which the snapshot does not hold; save it again under this policy"
            );
            Failure::new(ProblemKind::Snapshot, message)
        });
        lacking.into_iter().chain(self.future_commit()).collect()
    }

    /// Commit dates are set by the client, and one in the future would hide what is said before it.
    fn future_commit(&self) -> Option<Failure> {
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
    pub fn author_login(&self) -> Option<&Name> {
        self.author.as_ref().map(|author| &author.login)
    }

    /// Whether these details still hold for `listed`, the same pull request as the index has it now.
    pub fn vouches_for(&self, listed: &PullRequest, needs: Needs) -> bool {
        self.id == listed.id
            && self.head == listed.head
            && self.updated_at == listed.updated_at
            // `updatedAt` can move a few seconds before the change behind it is visible.
            && self.details.read_at - self.updated_at >= TimeDelta::minutes(1)
            && self.is_fresh(listed.details.read_at)
            && self.details.gaps(needs).is_empty()
    }

    /// Some changes never move `updatedAt`, so details are not trusted for more than a day.
    pub fn is_fresh(&self, now: Time) -> bool {
        (TimeDelta::zero()..TimeDelta::days(1)).contains(&(now - self.details.read_at))
    }
}
