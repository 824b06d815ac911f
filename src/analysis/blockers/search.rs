//! What a search for blockers looks at, and what it gives.

use std::collections::BTreeSet;

use crate::analysis::checks;
use crate::analysis::context::Context;
use crate::model::{Blocker, Conversation, Fact, Name, Needs, Readable, Requirements, Status, Time};
use crate::text::inert;

#[derive(Clone, Copy, PartialEq)]
pub enum Caller<'a> {
    Sweep,
    /// The gate lets code in, so files or permissions that it cannot read block.
    Gate {
        label: Option<&'a str>,
    },
}

/// Whose move a blocker is.
#[derive(Clone, Debug, PartialEq)]
pub enum Who {
    Owners,
    Maintainers,
    Reviewers(Vec<Name>),
    Nobody,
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
        to_string = "the token may not read which files changed, so review_paths cannot be checked; grant it contents: read"
    )]
    Files,
    #[strum(
        to_string = "the token cannot tell whether a commenter is a collaborator; use one with push access, or put people on the roster"
    )]
    Permissions,
}

impl Hidden {
    /// What was refused of the checks, which are read whether or not blockers are looked for.
    pub fn in_status(context: &Context<'_>) -> Vec<Self> {
        let mut hidden = Vec::new();
        if context.pull.status.checks.are_partly_hidden() {
            hidden.push(Self::Checks);
        }
        if checks::are_ambiguous(context.pull, context.policy) {
            hidden.push(Self::Workflows);
        }
        hidden
    }
}

#[derive(Debug)]
pub struct Found {
    pub blocker: Blocker,
    pub who: Who,
    /// `None` where GitHub does not date it.
    pub since: Option<Time>,
}

#[derive(Debug, Default)]
pub struct Blockers {
    /// In the order of their kinds.
    pub found: Vec<Found>,
    /// Whether a required check has not reported, and still may.
    pub awaits_a_check: bool,
    /// Every fact that was looked at, whether or not it had been read.
    pub needs: Needs,
    pub hidden: BTreeSet<Hidden>,
}

impl Blockers {
    pub fn list(&self) -> Vec<Blocker> {
        self.found.iter().map(|found| found.blocker.clone()).collect()
    }
}

pub struct Search<'r, 'a> {
    pub context: &'r Context<'a>,
    pub conversation: &'a Conversation,
    pub status: &'a Status,
    pub caller: Caller<'r>,
    pub blockers: Blockers,
}

impl<'a> Search<'_, 'a> {
    /// Notes that `fact` is looked at, and returns whether it has been read.
    pub fn need(&mut self, fact: Fact) -> bool {
        let is_read = self.context.pull.has(&fact);
        self.blockers.needs.insert(fact);
        is_read
    }

    /// The value of a fact, if it was read and the token was allowed to see it.
    pub fn look_at<T>(&mut self, fact: Fact, value: &'a Readable<T>, hidden: Hidden) -> Option<&'a T> {
        self.need(fact);
        if value.is_forbidden() {
            self.blockers.hidden.insert(hidden);
        }
        value.known()
    }

    pub fn requirements(&mut self) -> Option<Requirements> {
        if self.status.base_rules.are_partly_hidden() {
            self.blockers.hidden.insert(Hidden::Requirements);
        }
        self.need(Fact::Requirements).then(|| self.status.base_rules.required())
    }

    pub fn is_for_the_gate(&self) -> bool {
        self.caller != Caller::Sweep
    }

    pub fn add(&mut self, blocker: Blocker, who: Who, since: Option<Time>) {
        self.blockers.found.push(Found { blocker, who, since });
    }
}

/// The first few of some names from GitHub, and a count of the rest.
pub fn some_of(names: &[&str]) -> String {
    const MOST: usize = 3;
    let shown: Vec<String> = names.iter().take(MOST).map(|name| inert::excerpt(name, 80)).collect();
    match names.len().saturating_sub(MOST) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
