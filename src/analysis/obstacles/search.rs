//! What a search for obstacles looks at, and what it gives.

use std::collections::BTreeSet;

use crate::analysis::context::Context;
use crate::analysis::needs;
use crate::model::{Fact, Needs, Obstacle, Readable, Requirements, RuleId, Status, Suites, Task};
use crate::text::inert;

#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    Sweep,
    /// The gate lets code in, so it looks for every obstacle, and files or permissions that it cannot read block.
    Gate,
}

/// A kind of fact that the token was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Hidden {
    #[strum(
        to_string = "the token may not read every check, so a failure or a blocker may be missed; grant it checks: read and statuses: read"
    )]
    Checks,
    #[strum(
        to_string = "the token cannot tell whether a job was run again or is another workflow's job of the same name, so both count; grant it actions: read"
    )]
    Workflows,
    #[strum(
        to_string = "the token may not read all that the base branch requires, so a blocker may be missed; grant it contents: read"
    )]
    Requirements,
    #[strum(
        to_string = "the token may not read the base branch's commits, so a red base or stale checks may be missed; grant it contents: read"
    )]
    Base,
    #[strum(
        to_string = "the token may not read which files changed, so review_paths cannot be checked; grant it contents: read"
    )]
    Files,
    #[strum(
        to_string = "the token cannot tell whether a commenter is a collaborator; use one with push access, or put people on the roster"
    )]
    Permissions,
}

#[derive(Debug, Default)]
pub struct Found {
    pub obstacles: Vec<Obstacle>,
    /// Every fact that was looked at, whether or not it had been read.
    pub needs: Needs,
    pub hidden: BTreeSet<Hidden>,
    /// What is no obstacle, but is worth knowing.
    pub notes: Vec<String>,
}

pub struct Search<'r, 'a> {
    pub context: &'r Context<'a>,
    pub status: &'a Status,
    /// The rules that have reported something.
    pub fired: &'r [RuleId],
    pub caller: Caller,
    pub found: Found,
}

impl<'r, 'a> Search<'r, 'a> {
    pub fn new(context: &'r Context<'a>, fired: &'r [RuleId], caller: Caller) -> Self {
        let status = &context.pull.status;
        let mut found = Found { needs: needs::of_every_judgement(context), ..Found::default() };
        found.hidden.extend(status.checks.are_partly_hidden().then_some(Hidden::Checks));
        found.hidden.extend(status.base_history.is_forbidden().then_some(Hidden::Base));
        let is_any_ambiguous =
            context.counted_checks.iter().any(|check| status.checks.ambiguous.contains(&check.name));
        found.hidden.extend(is_any_ambiguous.then_some(Hidden::Workflows));
        Self { context, status, fired, caller, found }
    }

    /// Notes that `fact` is looked at, and returns whether it has been read.
    pub fn need(&mut self, fact: Fact) -> bool {
        let is_read = self.context.pull.has(&fact);
        self.found.needs.insert(fact);
        is_read
    }

    /// The value of a fact, if it was read and the token was allowed to see it.
    pub fn look_at<T>(&mut self, fact: Fact, value: &'a Readable<T>, hidden: Hidden) -> Option<&'a T> {
        self.need(fact);
        self.found.hidden.extend(value.is_forbidden().then_some(hidden));
        value.known()
    }

    pub fn suites_of_the_head(&mut self) -> Option<&'a Suites> {
        let head = &self.context.pull.head;
        let suites = self.status.suites.get(head).unwrap_or(&Readable::Unread);
        self.look_at(Fact::Suites(head.clone()), suites, Hidden::Checks)
    }

    pub fn requirements(&mut self) -> Option<Requirements> {
        self.found.hidden.extend(self.status.base_rules.are_partly_hidden().then_some(Hidden::Requirements));
        self.need(Fact::Requirements).then(|| self.status.base_rules.required())
    }

    pub fn has_merge_queue(&mut self) -> bool {
        self.need(Fact::MergeSettings);
        self.status.queued || self.status.merge_settings.known().is_some_and(|settings| settings.has_queue)
    }

    pub fn is_for_the_gate(&self) -> bool {
        self.caller == Caller::Gate
    }

    pub fn add(&mut self, obstacle: Obstacle) {
        self.found.obstacles.push(obstacle);
    }

    pub fn has_found(&self, task: Task) -> bool {
        self.found.obstacles.iter().any(|obstacle| obstacle.task == task)
    }
}

/// The first few of some names from GitHub, and a count of the rest.
pub fn some_of<S: AsRef<str>>(names: &[S]) -> String {
    const MOST: usize = 3;
    let shown: Vec<String> = names.iter().take(MOST).map(|name| inert::excerpt(name.as_ref(), 80)).collect();
    match names.len().saturating_sub(MOST) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
