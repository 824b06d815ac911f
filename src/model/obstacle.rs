//! Something that stands between a pull request and its merge. The comments on the JSON's types are its schema's text.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::{BlockerKind, Link, Name, Side, Task, Time};

/// Whose move, work orders and the gate all read one list of these.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// What must be done about it.
    pub task: Task,
    pub side: Side,
    /// Empty where no member has the move.
    pub next: Vec<Name>,
    pub cover: Cover,
    pub since: Time,
    pub hold: Hold,
    /// What is in the way, in our own words. It never gives a time, so that the gate's comment can stay as it is.
    pub cause: String,
    /// The rest of the cause, which can hold text from GitHub.
    pub detail: String,
    /// What releases it. It holds no text from GitHub.
    pub remedy: &'static str,
    pub url: Option<Link>,
}

/// Who was called in, because a move is overdue or is that of someone who is away.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cover {
    /// Those whose move it would be if they were not away.
    pub away: Vec<Name>,
    /// Those who have the move only to give it to someone else, or to ask after it.
    pub helpers: Vec<Name>,
}

impl Cover {
    /// Adds to `next` those of `helpers` who do not have the move already.
    pub fn call_in(&mut self, mut helpers: Vec<Name>, next: &mut Vec<Name>) {
        helpers.retain(|helper| !next.contains(helper));
        next.extend_from_slice(&helpers);
        self.helpers.append(&mut helpers);
    }
}

/// Whether the gate declines for an obstacle, and with which reason.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hold {
    /// It only says whose move it is.
    No,
    /// GitHub never merges over it, so the gate only reports it.
    ByGitHub,
    /// GitHub waits for it, but not for every token, nor under every branch's rules.
    UnlessGitHubWaits(Reason),
    Always(Reason),
}

/// In the order in which they decide. More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, strum::EnumIter)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Error,
    Disabled,
    NotReady,
    HeadMoved,
    Ineligible,
    Held,
    Findings,
    ChangesRequested,
    Stacked,
    Blocked,
    ReviewRunning,
    NotQuiet,
    QuietCap,
    NotReviewed,
    NoVerdict,
    Checks,
    Turn,
    #[serde(rename = "quiet+clean")]
    QuietAndClean,
}

/// Whose move it is: the first obstacle's, if there is one.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub task: Task,
    pub side: Side,
    /// Empty where no member has the move.
    pub next: Vec<Name>,
    pub cover: Cover,
    pub since: Time,
    /// What is in the way, where that says more than the task. It can hold text from GitHub.
    pub cause: String,
    /// Listed only if the pull request is otherwise ready to merge.
    pub blockers: Vec<Blocker>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Blocker {
    pub kind: BlockerKind,
    /// Prose: what is in the way, and what will clear it.
    pub message: String,
    pub url: Option<Link>,
    /// The first half of the message. It can hold text from GitHub, and never a time.
    #[serde(skip)]
    pub cause: String,
    /// The second half, which holds no text from GitHub.
    #[serde(skip)]
    pub remedy: &'static str,
}

impl From<Obstacle> for Move {
    fn from(Obstacle { task, side, next, cover, since, cause, detail, .. }: Obstacle) -> Self {
        let cause = if cause.is_empty() || detail.is_empty() { cause } else { format!("{cause} {detail}") };
        Self { task, side, next, cover, since, cause, blockers: Vec::new() }
    }
}

impl Move {
    /// Whether `member` has the move only to give it to someone else or to ask after it. With `None`, whether all do.
    pub fn is_to_step_in(&self, member: Option<&Name>) -> bool {
        member.map_or(self.is_left_to_helpers(), |member| self.cover.helpers.contains(member))
    }

    /// Whether none of those who have the move can make it themselves.
    pub fn is_left_to_helpers(&self) -> bool {
        let is_covered = !self.cover.away.is_empty() || !self.cover.helpers.is_empty();
        is_covered && self.next.iter().all(|name| self.cover.helpers.contains(name))
    }
}

impl Obstacle {
    /// Those who must act, whether or not they are away.
    pub fn awaited(&self) -> impl Iterator<Item = &Name> {
        self.next.iter().filter(|name| !self.cover.helpers.contains(name)).chain(&self.cover.away)
    }

    pub fn since(self, since: impl Into<Option<Time>>) -> Self {
        Self { since: since.into().unwrap_or(self.since), ..self }
    }

    pub fn at(self, url: Option<&Link>) -> Self {
        Self { url: url.cloned(), ..self }
    }

    pub fn because(self, cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), ..self }
    }

    pub fn naming(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// Has the gate decline for it until `remedy` is done.
    pub fn holds(self, reason: Reason, remedy: &'static str) -> Self {
        Self { hold: Hold::Always(reason), remedy, ..self }
    }

    /// The reason that the gate gives if it declines for this.
    pub fn reason(&self) -> Option<Reason> {
        match self.hold {
            Hold::Always(reason) | Hold::UnlessGitHubWaits(reason) => Some(reason),
            Hold::No | Hold::ByGitHub => None,
        }
    }

    /// What is in the way, and what releases it.
    pub fn message(&self) -> String {
        format!("{}. {}", format!("{} {}", self.cause, self.detail).trim(), self.remedy)
    }

    pub fn blocker(&self) -> Option<Blocker> {
        let (kind, cause, remedy) = (self.task.blocker()?, self.detail.clone(), self.remedy);
        Some(Blocker { kind, message: self.message(), url: self.url.clone(), cause, remedy })
    }

    /// Whether it goes away with time, though nobody does anything.
    pub fn clears_by_itself(&self) -> bool {
        matches!(
            self.task,
            Task::WaitForQuiet
                | Task::WaitForBot
                | Task::WaitForChecks
                | Task::WaitForRepairChecks
                | Task::WaitForTurn
        ) && !matches!(self.reason(), Some(Reason::QuietCap | Reason::NotReviewed))
    }

    /// Whether a pass of the gate will clear it by updating the branch.
    pub fn is_left_to_an_update(&self) -> bool {
        matches!(self.task, Task::WaitForUpdate(_))
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
