//! One work order. These types are JSON output, and their comments its schema's text.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{
    Blocker, CheckSummary, Fingerprint, Link, Location, Name, Number, Oid, RepoName, RuleId, Severity, Side,
    Time, Waiting,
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
    pub checks: CheckSummary,
    /// What keeps it from merging, once nothing else is open.
    pub blockers: Vec<Blocker>,
    /// Those of every rule. Review findings come last, the gravest first.
    pub findings: Vec<OrderFinding>,
    /// The comment to answer, when it waits for a reply or an escalation.
    pub last_word: Option<Quote>,
    /// When it waits for a review: the newest failing verdict on earlier work by an awaited reviewer.
    pub earlier: Option<Earlier>,
    /// Why a verdict or an `Ack:` does not count, and what was left out to fit the budget.
    pub notes: Vec<String>,
    /// The same for as long as the order is not new.
    #[serde(skip)]
    pub fingerprint: Fingerprint,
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
