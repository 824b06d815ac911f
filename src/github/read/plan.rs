//! Describes which pull requests and facts to fetch.

use crate::analysis::Texts;
use crate::model::{ActionsRun, Name, Needs, Period, PullRequest, Repository, SourceFile, State, Target};

/// Which pull requests of each repository.
#[derive(Clone, Debug, PartialEq)]
pub enum Select {
    Open,
    /// The open ones with this label.
    Labelled(String),
    /// Those named by number, whatever their state.
    Named,
    /// This many, by when they merged.
    LastMerged(usize),
    MergedIn(Period),
    /// None: only the policy and the ledger.
    Nothing,
}

/// The facts to read for a pull request. It is asked again after each read, since one fact can call for another.
pub type PullNeeds = Box<dyn Fn(&PullRequest, &Texts) -> Needs>;

pub struct Plan<'a> {
    pub targets: Vec<Target>,
    pub organizations: Vec<Name>,
    pub select: Select,
    /// Files that stand in for every repository's own.
    pub policy: Option<SourceFile>,
    pub ledger: Option<SourceFile>,
    /// Whether a partial result is useless, in which case a refused request is not split to find the query at fault.
    pub all_or_nothing: bool,
    /// Whether the read is repeated by the minute, so that points matter more than seconds.
    pub is_poll: bool,
    /// Whether to read the token's own login.
    pub viewer: bool,
    /// The run whose jobs are marked among the checks.
    pub actions_run: Option<ActionsRun>,
    /// Asked once for each repository, when its files are known.
    pub needs: &'a dyn Fn(&Repository) -> PullNeeds,
    /// With this, the merged pull requests that may need a follow-up are read beside the open ones, and it says what to read of them.
    pub follow_ups: Option<&'a dyn Fn(&Repository) -> PullNeeds>,
}

impl Plan<'_> {
    pub(super) fn follows_up(&self, pull: &PullRequest) -> bool {
        self.follow_ups.is_some() && pull.state == State::Merged
    }
}
