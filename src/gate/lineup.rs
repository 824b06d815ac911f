//! What a pass carries forward as it goes from the oldest pull request to the newest: what has merged, and who is next.

use std::collections::HashMap;

use crate::analysis::obstacles::Who;
use crate::analysis::{Context, Merges};
use crate::model::{BlockerKind, CheckState, Obstacle, PullRequest, Reason, Task};

/// For one repository.
#[derive(Clone, Debug, Default)]
pub struct Lineup {
    /// Whether the pass sees every labelled pull request. Without that, it cannot tell whose turn it is.
    pub takes_turns: bool,
    /// Both are by base branch.
    merged: HashMap<String, Merges>,
    next_to_merge: HashMap<String, Merges>,
}

/// What became of a pull request, as far as the later ones are concerned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Place {
    Merged,
    /// It will merge once some machine has finished.
    NextToMerge,
    /// Only an update of its branch is in the way.
    DueAnUpdate,
    #[default]
    Aside,
}

impl Lineup {
    pub fn new(takes_turns: bool) -> Self {
        Self { takes_turns, ..Self::default() }
    }

    pub fn add(&mut self, pull: &PullRequest, place: Place) {
        let group = match place {
            Place::Merged => &mut self.merged,
            Place::NextToMerge if self.takes_turns => &mut self.next_to_merge,
            _ => return,
        };
        group.entry(pull.status.base.clone()).or_default().add(pull);
    }

    /// Whether it could change the decision on `pull`.
    pub fn bears_on(&self, pull: &PullRequest) -> bool {
        self.merged.contains_key(&pull.status.base) || self.next_to_merge.contains_key(&pull.status.base)
    }

    pub(super) fn merged_into(&self, base: &str) -> Option<&Merges> {
        self.merged.get(base)
    }

    /// Testing this one now would be wasted if an older one is about to merge and make it stale.
    pub(super) fn turn(&self, context: &Context<'_>, found: &[Obstacle]) -> Option<Obstacle> {
        let (pull, status) = (context.pull, &context.pull.status);
        let ahead = self.next_to_merge.get(&status.base)?;
        if status.merge_settings.known().is_some_and(|settings| settings.has_queue) {
            return None;
        }
        let is_behind = found.iter().any(|obstacle| obstacle.task.blocker() == Some(BlockerKind::Behind));
        let has_checks = context.checks.state != CheckState::None;
        let older = if is_behind {
            ahead.first()
        } else {
            ahead.colliding_with(pull, context.policy.retest).filter(|_| has_checks)
        }?;
        let obstacle = context
            .obstacle(Task::WaitForTurn, Who::Nobody)
            .because(format!("it waits its turn behind {older}"));
        Some(obstacle.holds(Reason::Turn, "It goes on once that one has merged, or is held."))
    }
}

/// `in_the_way` holds all that keeps it from merging, whether the gate or GitHub enforces it.
pub(super) fn place(context: &Context<'_>, in_the_way: &[&Obstacle], could_merge_now: bool) -> Place {
    if in_the_way.is_empty() {
        return if context.pull.armed && could_merge_now { Place::NextToMerge } else { Place::Aside };
    }
    let head = context.conversation.and_then(|conversation| conversation.anchors.later.last());
    let was_updated = head.is_some_and(|commit| !commit.empty);
    let is_a_short_wait = |obstacle: &&Obstacle| match obstacle.task {
        Task::WaitForChecks => true,
        Task::WaitForBot | Task::WaitForQuiet => was_updated,
        _ => false,
    };
    if in_the_way.iter().all(is_a_short_wait) {
        Place::NextToMerge
    } else if in_the_way.iter().all(|obstacle| obstacle.is_left_to_an_update()) {
        Place::DueAnUpdate
    } else {
        Place::Aside
    }
}
