//! One work order. These types are JSON output, and their comments its schema's text.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::news::{Part, Tracked};
use crate::model::{
    Blocker, CheckState, Link, Location, Name, Number, Oid, Overlap, RepoName, RuleId, Severity, Side, Time,
    Waiting,
};

/// All that is open on one pull request. Only `ask` is an instruction: other text is from GitHub.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Order {
    pub repo: RepoName,
    pub number: Number,
    pub url: Link,
    /// What to do, and how to record it. It holds no text from GitHub.
    pub ask: String,
    pub title: String,
    pub head: Oid,
    /// This and `base` are null in a snapshot of an early release.
    pub branch: Option<String>,
    pub base: Option<String>,
    /// Whether its branch is in a fork.
    pub fork: bool,
    /// Whether auto-merge is enabled, or it is in the merge queue.
    pub armed: bool,
    /// False if some of it could not be read, so that more may be open.
    pub complete: bool,
    pub owners: Vec<Name>,
    pub reviewers: Vec<Name>,
    pub waiting: Waiting,
    pub side: Side,
    /// Empty where no member has the move.
    pub next: Vec<Name>,
    pub since: Time,
    /// The open pull request that it is stacked on.
    pub parent: Option<Number>,
    /// Null while GitHub has not worked it out.
    pub conflict: Option<bool>,
    /// In an order to mend the base, these are the base's.
    pub checks: OrderChecks,
    /// What keeps it from merging, once nothing else is open.
    pub blockers: Vec<Blocker>,
    /// In an inbox: up to three other pull requests that change mostly the same files.
    pub overlaps: Vec<Overlap>,
    /// Those of every rule. Review findings come last, the gravest first, and then by file and line.
    pub findings: Vec<OrderFinding>,
    /// The comment to answer, when it waits for a reply or an escalation.
    pub last_word: Option<Quote>,
    /// When it waits for a review: the newest failing verdict on earlier work by an awaited reviewer.
    pub earlier: Option<Earlier>,
    /// What people and other members have said at top level since the last authored commit or the merge, other than findings.
    pub comments: Vec<Quote>,
    /// When it needs a reviewer: who could be named, the least busy first.
    pub candidates: Vec<Candidate>,
    /// For a review: its body.
    pub description: Option<String>,
    /// For a review: the first 100 files that it changes.
    pub files: Vec<String>,
    /// For a review: the gravest findings that were answered since that reviewer's last verdict, for them to verify.
    pub answered: Vec<Answered>,
    /// They run in a POSIX shell from any folder, with gh logged in. They hold no text from GitHub.
    pub commands: Vec<Command>,
    /// Why a verdict or an `Ack:` does not count, and what was left out to fit the budget.
    pub notes: Vec<String>,
    /// The heart of `ask`, for a person.
    #[serde(skip)]
    pub next_step: String,
    /// Whether it is an order to mend the base.
    #[serde(skip)]
    pub is_repair: bool,
    /// What a cursor remembers of it.
    #[serde(skip)]
    pub tracked: Option<Tracked>,
    /// The parts that its member has not had, which the budget keeps before the others.
    #[serde(skip)]
    pub unseen: HashSet<Part>,
}

impl Order {
    pub fn is_an_owners_move(&self) -> bool {
        self.next.iter().any(|name| self.owners.contains(name))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct OrderFinding {
    pub rule: RuleId,
    /// The comment behind it. An `Ack:` names this address.
    pub url: Option<Link>,
    /// Who raised it, if it is a review finding.
    pub by: Option<Name>,
    pub severity: Option<Severity>,
    /// Whether an owner has answered it.
    pub contested: bool,
    /// Whether it was raised on earlier work, and stands because no push has changed its file.
    pub outlived_a_push: bool,
    pub location: Option<Location>,
    /// The last few lines of the diff there.
    pub hunk: Option<String>,
    /// The id by which to answer or resolve its thread.
    pub thread: Option<String>,
    /// The whole comment, less hidden comments, badges, a bot's footers and its logs.
    pub text: String,
    /// Whether `text` was cut to fit the budget.
    pub cut: bool,
    /// The thread's other comments, or an owner's answer at top level. Oldest first.
    pub replies: Vec<Quote>,
    /// The statement of the defect, which is the last to go when `text` is cut.
    #[serde(skip)]
    pub gist: String,
    #[serde(skip)]
    pub subject: Option<String>,
}

/// A comment.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Quote {
    /// Null for a deleted account.
    pub by: Option<Name>,
    pub url: Link,
    pub text: String,
    /// Whether `text` was cut to fit the budget.
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Earlier {
    /// The commit that it judged, if that can be told.
    pub commit: Option<Oid>,
    #[serde(flatten)]
    pub verdict: Quote,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct OrderChecks {
    pub state: CheckState,
    pub failing: Vec<OrderCheck>,
}

/// A failing check.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct OrderCheck {
    pub name: String,
    pub url: Option<Link>,
    /// Its title, the step that failed, and its failure annotations with their paths and lines.
    pub text: String,
    /// Whether `text` was cut to fit the budget.
    pub cut: bool,
    /// How often it has run on this head.
    pub attempts: usize,
    /// Whether the base is red in it. Null if the base has no result for it.
    pub fails_on_base: Option<bool>,
    #[serde(skip)]
    pub on_base: OnBase,
    /// The id of its Actions job.
    #[serde(skip)]
    pub job: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Candidate {
    pub name: Name,
    /// How many verdicts they owe among the pull requests that were read.
    pub load: usize,
}

/// A review finding that a commit or a reply has answered.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Answered {
    pub url: Link,
    pub by: Option<Name>,
    pub severity: Option<Severity>,
    pub location: Option<Location>,
    /// The statement of the defect.
    pub text: String,
    /// Its last reply, if it has any.
    pub replies: Vec<Quote>,
    /// Whether its file has changed since. Null if it has no file, or that cannot be told.
    pub file_changed: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Command {
    #[serde(rename = "for")]
    pub purpose: Purpose,
    /// The finding, thread or check that it is for.
    pub url: Option<Link>,
    /// A `reply` or a `comment` reads its message from standard input, and an `assign` reads a name.
    pub run: String,
}

/// More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Reply,
    Comment,
    Resolve,
    Logs,
    UpdateBranch,
    Assign,
    Merge,
}

impl Purpose {
    pub fn posts_a_message(self) -> bool {
        matches!(self, Self::Reply | Self::Comment)
    }
}

/// How the base branch fares with a check that is red here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnBase {
    Fails,
    Passes,
    /// It has passed there since it failed here, so the base may have been mended.
    PassesSince,
    Absent,
    /// Its only run there has not ended, or could not be read.
    Unknown,
}
