//! The facts about a pull request that cost more than listing it does, and so are read only where needed.

use std::collections::BTreeSet;

use chrono::TimeDelta;

use super::{Comparison, Failure, Login, NodeId, Oid, ProblemKind, PullRequest, Reference, Team, Time};

pub type Needs = BTreeSet<Fact>;

/// Each prints as what a problem calls it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumDiscriminants)]
#[strum_discriminants(
    name(FactKind),
    derive(PartialOrd, Ord, serde::Serialize, serde::Deserialize, strum::EnumIter),
    serde(rename_all = "kebab-case")
)]
pub enum Fact {
    /// What was said since the last authored commit.
    #[strum(to_string = "comments")]
    Conversation,
    #[strum(to_string = "labels")]
    Labels,
    #[strum(to_string = "review requests")]
    Requests,
    #[strum(to_string = "reviews")]
    ReviewedBy,
    /// The threads from before that commit which are neither outdated nor resolved by a second party.
    #[strum(to_string = "open threads on earlier work")]
    OpenThreads,
    /// Everything said before that commit too.
    #[strum(to_string = "earlier review threads")]
    History,
    /// The push, the events, and every top-level comment, among which a gate finds its own.
    #[strum(to_string = "pushes and events")]
    Activity,
    /// Top-level comments and reviews from before the last authored commit, without their threads.
    #[strum(to_string = "earlier comments")]
    EarlierComments,
    #[strum(to_string = "the list of commits")]
    Commits,
    #[strum(to_string = "the list of checks")]
    CheckList,
    /// Whether there is a conflict, asked a second time because GitHub works that out on demand.
    #[strum(to_string = "conflicts")]
    Conflict,
    #[strum(to_string = "stacked pull requests")]
    Parent,
    #[strum(to_string = "reactions")]
    Reactions,
    #[strum(to_string = "the merge state")]
    MergeState,
    #[strum(to_string = "the repository's merge settings")]
    MergeSettings,
    #[strum(to_string = "the base branch's rules")]
    Requirements,
    #[strum(to_string = "check suites")]
    Suites(Oid),
    #[strum(to_string = "the runs that wait for a runner")]
    QueuedRuns,
    #[strum(to_string = "the checks of earlier commits")]
    EarlierChecks,
    #[strum(to_string = "the review decision")]
    ReviewDecision,
    #[strum(to_string = "changed files")]
    Files,
    #[strum(to_string = "every changed path")]
    AllFiles,
    /// Whether a file has changed since an earlier commit.
    #[strum(to_string = "a comparison of files")]
    Comparison(Oid, String),
    #[strum(to_string = "a commit's patches")]
    Patches(Oid),
    /// The date of a commit that is not in the list, because it is a merge or was force-pushed away.
    #[strum(to_string = "the date of a commit")]
    CommitDate(Oid),
    #[strum(to_string = "the state of a dependency")]
    Dependency(Reference),
    #[strum(to_string = "a commenter's permission")]
    Permission(Login),
    #[strum(to_string = "other open fixes of its issues")]
    OpenFixes,
    #[strum(to_string = "merged fixes of its issues")]
    MergedFixes,
    #[strum(to_string = "the base branch's last commits")]
    Base,
    /// Which of these files the base has changed since this time.
    #[strum(to_string = "what the base branch has changed")]
    BaseChanges(Time, Vec<String>),
    /// Each check's newest result on the base, passing ones too.
    #[strum(to_string = "the base branch's checks")]
    BaseResults,
    /// Why the check with this id and name failed.
    #[strum(to_string = "a check's failure")]
    CheckFailure(NodeId, String),
    #[strum(to_string = "a team's members")]
    TeamMembers(Team),
}

impl Fact {
    /// Whether it changes without moving `updatedAt`, and so is never reused.
    pub fn is_live(&self) -> bool {
        match self {
            Self::CheckList
            | Self::Conflict
            | Self::Parent
            | Self::Reactions
            | Self::MergeState
            | Self::MergeSettings
            | Self::Requirements
            | Self::Suites(_)
            | Self::QueuedRuns
            | Self::EarlierChecks
            | Self::ReviewDecision
            | Self::Dependency(_)
            | Self::OpenFixes
            | Self::MergedFixes
            | Self::Base
            | Self::BaseChanges(..)
            | Self::BaseResults
            | Self::CheckFailure(..)
            | Self::TeamMembers(_)
            | Self::Permission(_) => true,
            Self::Conversation
            | Self::Labels
            | Self::Requests
            | Self::ReviewedBy
            | Self::OpenThreads
            | Self::History
            | Self::Activity
            | Self::EarlierComments
            | Self::Commits
            | Self::Files
            | Self::AllFiles
            | Self::Comparison(..)
            | Self::Patches(_)
            | Self::CommitDate(_) => false,
        }
    }
}

impl PullRequest {
    /// Whether the fact was read, or the token was refused it.
    pub fn has(&self, fact: &Fact) -> bool {
        let (details, status) = (&self.details, &self.status);
        let conversation = details.conversation.known();
        match fact {
            Fact::Conversation => conversation.is_some(),
            Fact::EarlierComments => conversation.is_some_and(|talk| talk.earlier_comments || talk.history),
            Fact::OpenThreads => {
                conversation.is_some_and(|talk| talk.holds_every_open_thread(self.author_login()))
            }
            Fact::History => conversation.is_some_and(|talk| talk.history),
            Fact::Activity => conversation.is_some_and(|talk| talk.activity.is_some()),
            Fact::Labels => !details.labels.is_unread(),
            Fact::Requests => !details.requested.is_unread(),
            Fact::ReviewedBy => !details.reviewed_by.is_unread(),
            Fact::Commits => !details.commits.is_unread(),
            Fact::CommitDate(oid) => details.commit_dates.contains_key(oid),
            Fact::Files => !details.files.is_unread(),
            Fact::AllFiles => !details.all_files.is_unread(),
            Fact::Comparison(commit, path) => details.comparison(commit, path).is_some(),
            Fact::CheckList => !status.checks.list.is_unread(),
            Fact::Conflict => status.conflict.is_some(),
            Fact::Parent => !status.parent.is_unread(),
            Fact::Reactions => !status.reactions.is_unread(),
            Fact::MergeState => !status.merge_state.is_unread(),
            Fact::MergeSettings => !status.merge_settings.is_unread(),
            Fact::Requirements => !status.base_rules.protection.is_unread(),
            Fact::Suites(commit) => status.suites.contains_key(commit),
            Fact::QueuedRuns => !status.queued_runs.is_unread(),
            Fact::EarlierChecks => !status.earlier_checks.is_unread(),
            Fact::Patches(commit) => details.patches.contains_key(commit),
            Fact::ReviewDecision => !status.review_decision.is_unread(),
            Fact::Dependency(named) => status.dependencies.contains_key(&named.to_string()),
            Fact::Permission(login) => status.collaborators.contains_key(login),
            Fact::OpenFixes => !status.open_fixes.is_unread(),
            Fact::MergedFixes => !status.merged_fixes.is_unread(),
            Fact::Base => !status.base_history.is_unread(),
            Fact::BaseChanges(..) => !status.base_changes.is_unread(),
            Fact::BaseResults => !status.base_results.is_unread(),
            Fact::CheckFailure(id, _) => status.check_failures.contains_key(id),
            Fact::TeamMembers(team) => status.teams.contains_key(team),
        }
    }

    /// Whether the fact is missing, though the release that read the pull request could have had it.
    pub fn misses(&self, fact: &Fact) -> bool {
        !self.has(fact) && !self.details.unsaved.contains(&fact.into())
    }

    pub fn lacks(&self, needs: &Needs) -> Needs {
        needs.iter().filter(|fact| !self.has(fact)).cloned().collect()
    }

    /// Every reason why the facts do not support a whole answer.
    pub fn gaps(&self, needs: &Needs) -> Vec<Failure> {
        if !self.details.failures.is_empty() {
            return self.details.failures.clone();
        }
        let lacking = needs.iter().find(|fact| self.misses(fact)).map(|facts| {
            let message = format!(
                "the policy needs {facts}, which the snapshot does not hold; save it again under this policy"
            );
            Failure::new(ProblemKind::Snapshot, message)
        });
        lacking.into_iter().chain(self.details.future_commit()).collect()
    }

    /// Whether these details still hold for `listed`, the same pull request as the index has it now.
    pub fn vouches_for(&self, listed: &PullRequest) -> bool {
        self.id == listed.id
            // After a rename, every comment has a new address.
            && self.url == listed.url
            && (&self.head, self.state) == (&listed.head, listed.state)
            && self.updated_at == listed.updated_at
            // `updatedAt` can move a few seconds before the change behind it is visible.
            && self.details.read_at - self.updated_at >= TimeDelta::minutes(1)
            && self.is_fresh(listed.details.read_at)
            && self.gaps(&Needs::new()).is_empty()
            && self.details.unsaved.is_empty()
            && self.has(&Fact::Conversation)
    }

    pub fn is_same_change(&self, other: &PullRequest) -> bool {
        self.head == other.head && self.status.base == other.status.base
    }

    /// Takes over what an earlier read learnt of the same commits, which no comment can change.
    pub fn keep_what_commits_settle(&mut self, earlier: &PullRequest) {
        if !self.is_same_change(earlier) {
            return;
        }
        if earlier.details.files.known().is_some() {
            self.details.files = earlier.details.files.clone();
        }
        self.details.comparisons = earlier.details.comparisons.clone();
        for by_path in self.details.comparisons.values_mut() {
            by_path.retain(|_, found| *found != Comparison::CommitGone);
        }
        self.details.comparisons.retain(|_, by_path| !by_path.is_empty());
    }

    /// Some changes never move `updatedAt`, so an open pull request's details are not trusted for more than a day.
    pub fn is_fresh(&self, now: Time) -> bool {
        let longest = if self.merged_at.is_some() { TimeDelta::MAX } else { TimeDelta::days(1) };
        (TimeDelta::zero()..longest).contains(&(now - self.details.read_at))
    }
}
