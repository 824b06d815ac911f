//! The facts about a pull request that cost more than listing it does, and so are read only where needed.

use std::collections::BTreeSet;

use chrono::TimeDelta;

use super::{
    Failure, Files, Login, NodeId, Oid, Parent, ProblemKind, PullRequest, Readable, Reference, Team, Time,
};

pub type Needs = BTreeSet<Fact>;

/// Each prints as what a problem calls it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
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
    /// The threads from before that commit which are neither resolved nor outdated.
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
    Suites,
    #[strum(to_string = "the review decision")]
    ReviewDecision,
    #[strum(to_string = "changed files")]
    Files,
    #[strum(to_string = "every changed path")]
    AllFiles,
    /// Whether a file has changed since an earlier commit.
    #[strum(to_string = "a comparison of files")]
    Comparison(Oid, String),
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
    #[strum(to_string = "the base branch's checks")]
    BaseChecks,
    /// Why the check with this id and name failed.
    #[strum(to_string = "a check's failure")]
    CheckFailure(NodeId, String),
    #[strum(to_string = "a team's members")]
    TeamMembers(Team),
}

impl Fact {
    /// Whether snapshots of the first edition could hold it.
    fn is_of_the_first_edition(&self) -> bool {
        !matches!(self, Self::OpenThreads | Self::Permission(_) | Self::OpenFixes)
    }

    /// Whether it changes without moving `updatedAt`.
    pub fn is_live(&self) -> bool {
        matches!(
            self,
            Self::CheckList
                | Self::Conflict
                | Self::Parent
                | Self::Reactions
                | Self::MergeState
                | Self::MergeSettings
                | Self::Requirements
                | Self::Suites
                | Self::ReviewDecision
                | Self::Dependency(_)
                | Self::OpenFixes
                | Self::MergedFixes
                | Self::BaseChecks
                | Self::CheckFailure(..)
                | Self::TeamMembers(_)
                | Self::Permission(_)
        )
    }
}

impl PullRequest {
    pub fn has(&self, fact: &Fact) -> bool {
        let details = &self.details;
        let conversation = details.conversation.as_ref();
        let status = self.status.as_ref();
        match fact {
            Fact::EarlierComments => {
                conversation.is_some_and(|conversation| conversation.earlier_comments || conversation.history)
            }
            Fact::Commits => details.commits.is_some(),
            Fact::CheckList => status.is_some_and(|status| status.checks.list.is_some()),
            Fact::Conflict => status.is_some_and(|status| status.conflict.is_some()),
            Fact::Parent => status.is_some_and(|status| status.parent != Parent::Unread),
            Fact::Reactions => {
                status.is_some_and(|status| status.reactions.is_some() || status.reactions_are_hidden)
            }
            Fact::MergeState => status.is_some_and(|status| status.merge_state.is_some()),
            Fact::MergeSettings => status.is_some_and(|status| status.merge_settings.is_some()),
            Fact::Requirements => status.is_some_and(|status| status.requirements.is_some()),
            Fact::Suites => status.is_some_and(|status| status.suites.is_some()),
            Fact::ReviewDecision => status.is_some_and(|status| status.review_decision.is_some()),
            Fact::Dependency(named) => {
                status.is_some_and(|status| status.dependencies.contains_key(&named.to_string()))
            }
            Fact::Permission(login) => status.is_some_and(|status| status.collaborators.contains_key(login)),
            Fact::OpenFixes => status.is_some_and(|status| status.open_fixes.is_some()),
            Fact::MergedFixes => status.is_some_and(|status| status.merged_fixes.is_some()),
            Fact::BaseChecks => status.is_some_and(|status| status.base_checks.is_some()),
            Fact::CheckFailure(id, _) => status.is_some_and(|status| status.check_failures.contains_key(id)),
            Fact::TeamMembers(team) => status.is_some_and(|status| status.teams.contains_key(team)),
            Fact::CommitDate(oid) => details.commit_dates.contains_key(oid),
            Fact::Files => details.files.is_some(),
            Fact::AllFiles => details.all_files.is_some(),
            Fact::Comparison(commit, path) => details.comparison(commit, path).is_some(),
            Fact::Conversation => conversation.is_some(),
            Fact::OpenThreads => {
                conversation.is_some_and(|conversation| conversation.holds_every_open_thread())
            }
            Fact::Labels => details.labels.is_some(),
            Fact::Requests => details.requested.is_some(),
            Fact::ReviewedBy => details.reviewed_by.is_some(),
            Fact::History => conversation.is_some_and(|conversation| conversation.history),
            Fact::Activity => conversation.is_some_and(|conversation| conversation.activity.is_some()),
        }
    }

    pub fn lacks(&self, needs: &Needs) -> Needs {
        needs.iter().filter(|fact| !self.has(fact)).cloned().collect()
    }

    /// Every reason why the facts do not support a whole answer.
    pub fn gaps(&self, needs: &Needs) -> Vec<Failure> {
        if !self.details.failures.is_empty() {
            return self.details.failures.clone();
        }
        let mut lacking = self.lacks(needs);
        // What an earlier release never read is unknown, which is no problem.
        lacking.retain(|fact| self.details.is_current_edition() || fact.is_of_the_first_edition());
        // Release 0.1 saved the decision only where the base's rules showed that reviews were required.
        lacking.remove(&Fact::ReviewDecision);
        let lacking = lacking.first().map(|facts| {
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
            && self.head == listed.head
            && self.updated_at == listed.updated_at
            // `updatedAt` can move a few seconds before the change behind it is visible.
            && self.details.read_at - self.updated_at >= TimeDelta::minutes(1)
            && self.is_fresh(listed.details.read_at)
            && self.gaps(&Needs::new()).is_empty()
            // An earlier release read less of a conversation.
            && self.details.is_current_edition()
            && self.details.conversation.is_some()
    }

    /// Its list of files, if that still holds for `listed`.
    pub fn files_for(&self, listed: &PullRequest) -> Option<&Readable<Files>> {
        let base = |pull: &'_ PullRequest| pull.status.as_ref().map(|status| status.base.clone());
        let is_same_change = self.head == listed.head && base(self) == base(listed);
        self.details.files.as_ref().filter(|files| is_same_change && files.known().is_some())
    }

    /// Some changes never move `updatedAt`, so an open pull request's details are not trusted for more than a day.
    pub fn is_fresh(&self, now: Time) -> bool {
        let longest = if self.merged_at.is_some() { TimeDelta::MAX } else { TimeDelta::days(1) };
        (TimeDelta::zero()..longest).contains(&(now - self.details.read_at))
    }
}
