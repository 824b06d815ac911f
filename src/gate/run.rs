//! One run of the gate on one pull request: what was asked, and what the run has learnt since.

use super::lineup::Lineup;
use super::options::Options;
use crate::model::{Login, MergeState, Oid, PullRequest, Reason, State};

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub options: Options,
    pub state: RunState,
}

/// What a run knows that a fresh read of the pull request would not tell it.
#[derive(Clone, Debug, Default)]
pub struct RunState {
    /// The token's login.
    pub viewer: Option<Login>,
    /// The head that this run first read or acted on.
    pub head: Option<Oid>,
    /// Whether this run has armed the pull request, so that its having merged is no reason to decline.
    pub armed: bool,
    /// Whether GitHub has refused to arm the pull request because it could merge now.
    pub refused_as_ready: bool,
    /// Whether GitHub has refused it as part of one of its own stacks.
    pub refused_as_stacked: bool,
    /// In a pass, what became of the older pull requests.
    pub lineup: Lineup,
}

impl From<&Options> for Run {
    fn from(options: &Options) -> Self {
        Self { options: options.clone(), state: RunState::default() }
    }
}

impl Run {
    /// The reason to decline that comes before any obstacle, if this is not the pull request that was asked for.
    pub(super) fn refusal(&self, pull: &PullRequest) -> Option<Reason> {
        if !self.is_open(pull) {
            Some(Reason::NotReady)
        } else if self.has_moved(pull) {
            Some(Reason::HeadMoved)
        } else {
            self.options.lacks_label(pull).then_some(Reason::Ineligible)
        }
    }

    /// A push by Actions' own token starts no checks, so the updated branch could never merge.
    pub fn can_update_branches(&self) -> bool {
        !self.state.viewer.as_ref().is_some_and(Login::is_actions)
    }

    fn is_open(&self, pull: &PullRequest) -> bool {
        let merged_by_this_run = self.state.armed && pull.state == State::Merged;
        !pull.draft && (pull.state == State::Open || merged_by_this_run)
    }

    fn has_moved(&self, pull: &PullRequest) -> bool {
        let expected = self.options.expected_head.as_ref().or(self.state.head.as_ref());
        expected.is_some_and(|expected| !expected.names(&pull.head))
    }

    pub(super) fn merge_state(&self, pull: &PullRequest) -> MergeState {
        let read = pull.status.merge_state.known().copied().unwrap_or(MergeState::Unknown);
        let is_mergeable = matches!(read, MergeState::Clean | MergeState::Unstable);
        // GitHub's refusal to arm it is newer evidence than a merge state that may be out of date.
        if self.state.refused_as_ready && !is_mergeable { MergeState::Unstable } else { read }
    }

    pub(super) fn could_merge_now(&self, pull: &PullRequest) -> bool {
        pull.state == State::Open
            && matches!(self.merge_state(pull), MergeState::Clean | MergeState::Unstable)
    }
}
