//! When the current work arrived on GitHub. Whoever commits chooses a commit's date, and may push it long after.
//!
//! A force push that changes no file is no new work, so the work is as old as the first head that had it. GitHub
//! makes check suites only for the newest commit of a push, so a commit with none came with the next that has one.

use crate::model::{Anchors, Commit, Conversation, EventKind, Fact, Needs, PullRequest, Status, Time};

#[derive(Clone, Copy)]
pub struct CurrentWork<'a> {
    conversation: &'a Conversation,
    status: &'a Status,
}

impl<'a> CurrentWork<'a> {
    pub fn of(pull: &'a PullRequest) -> Option<Self> {
        Some(Self { conversation: pull.details.conversation.known()?, status: &pull.status })
    }

    /// The heads that are known to hold this same work, newest first.
    pub fn versions(self) -> impl Iterator<Item = &'a Anchors> {
        let rebased = self.conversation.rebased.iter().take_while(|old| old.proven);
        [&self.conversation.anchors].into_iter().chain(rebased.map(|old| &old.anchors))
    }

    fn first_version(self) -> &'a Anchors {
        self.versions().last().unwrap_or(&self.conversation.anchors)
    }

    /// When the first of `commits`, which are oldest first, was pushed. `None` if nothing that was read dates it.
    pub fn pushed_at(self, commits: &[&Commit]) -> Option<Time> {
        let read = commits.iter().map_while(|commit| self.status.suites.get(&commit.oid));
        read.filter_map(|suites| suites.known()?.pushed_at).next()
    }

    /// What [`Self::pushed_at`] looks at.
    pub fn needs_to_date(self, commits: &[&Commit]) -> Needs {
        let first = commits.first().and_then(|commit| self.status.suites.get(&commit.oid)?.known());
        let count = if first.is_some_and(|suites| suites.pushed_at.is_none()) { commits.len() } else { 1 };
        commits.iter().take(count).map(|commit| Fact::Suites(commit.oid.clone())).collect()
    }

    /// What [`Self::arrived_at`] looks at.
    pub fn needs(self) -> Needs {
        self.needs_to_date(&self.first_version().commits())
    }

    /// Its push where that is known, and otherwise its commit's date.
    pub fn arrived_at(self) -> Time {
        let first = self.first_version();
        let replaced =
            self.conversation.rebased.iter().find(|old| old.anchors == *first).map(|old| old.replaced_at);
        let forced = self.conversation.events().rfind(|event| {
            matches!(event.kind, EventKind::ForcePushed { .. }) && replaced.is_none_or(|at| event.at < at)
        });
        let pushed = self.pushed_at(&first.commits()).unwrap_or(first.authored.at);
        forced.map_or(pushed, |event| event.at.max(pushed))
    }

    /// Whether GitHub's own records show that it was there by this time.
    pub fn was_pushed_before(self, at: Time) -> bool {
        self.versions().filter_map(|version| self.pushed_at(&version.commits())).any(|pushed| pushed < at)
    }

    pub fn is_dated(self) -> bool {
        self.was_pushed_before(Time::MAX_UTC)
    }

    /// Whether someone who acted at this time had this work, on this base, before them.
    pub fn was_seen_at(self, at: Time) -> bool {
        self.arrived_at() < at && self.conversation.base_changed_at() < Some(at)
    }
}
