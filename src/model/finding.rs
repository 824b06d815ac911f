//! What a rule reports. These types are JSON output, and their comments its schema's text.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Link, Name, Number, RepoName, Thread};

/// A rule's id. More may be added.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum RuleId {
    Unassigned,
    UnknownName,
    SelfReview,
    Misaddressed,
    UnaddressedFinding,
    LateFinding,
    Duplicate,
    StrangerUnprompted,
    UnpromptedRequest,
    ReviewLoop,
    Overdue,
}

impl RuleId {
    /// Whether its findings are a reviewer's, and have a comment's address as their subject.
    pub fn is_review_finding(self) -> bool {
        matches!(self, Self::UnaddressedFinding | Self::LateFinding)
    }
}

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How grave a review finding is, from P0, the worst, to P3, a nit.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, strum::EnumString,
)]
#[strum(ascii_case_insensitive)]
pub enum Severity {
    P0,
    P1,
    P2,
    P3,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One thing that needs attention on one pull request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Finding")]
pub struct Finding<Rule = RuleId> {
    pub rule: Rule,
    /// A name or a comment's address, depending on the rule.
    pub subject: Option<String>,
    /// How many comments are behind it.
    pub count: usize,
    pub severity: Option<Severity>,
    /// Who raised it, if it is a review finding.
    pub by: Option<Name>,
    /// Where, if it is an inline one.
    pub location: Option<Location>,
    /// Prose, which may change between releases.
    pub message: String,
    /// The message with the pull request and its head in front.
    pub line: String,
    pub urls: Vec<Link>,
    /// How many sweeps it has lasted.
    pub rounds: u32,
}

impl<Rule> Finding<Rule> {
    /// Converts between a finding as it is reported and as it is stored, which differ only in the type of the rule.
    pub fn with_rule<Other>(self, rule: Other) -> Finding<Other> {
        let Self { subject, count, severity, by, location, message, line, urls, rounds, .. } = self;
        Finding { rule, subject, count, severity, by, location, message, line, urls, rounds }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub path: String,
    /// Null for a comment on a whole file.
    pub line: Option<u32>,
    /// The first line, if it covers several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_line: Option<u32>,
}

/// As in `src/a.rs:38-40`.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.start_line, self.line) {
            (Some(first), Some(last)) => write!(f, "{}:{first}-{last}", self.path),
            (None, Some(line)) => write!(f, "{}:{line}", self.path),
            (_, None) => f.write_str(&self.path),
        }
    }
}

impl From<&Thread> for Location {
    fn from(thread: &Thread) -> Self {
        Self { path: thread.path.clone(), line: thread.line, start_line: thread.start_line }
    }
}

/// A finding with the pull request that it is on.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Located {
    pub repo: RepoName,
    pub number: Number,
    #[serde(flatten)]
    pub finding: Finding,
    /// Whether its pull request merged while it was still unaddressed.
    pub merged_over: bool,
    /// Why it has gone. It is absent if the finding is still open, or if the reason is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolution: Option<Resolution>,
}

/// Why a finding of an earlier round has gone. More may be added.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Resolution {
    /// A commit or an owner's reply has answered the review finding.
    Answered,
    /// Its thread was resolved, or an `Ack:` named it.
    Acknowledged,
    /// Whoever raised the review finding has taken it back, or has approved.
    Withdrawn,
    /// Its comment was deleted.
    Deleted,
    /// What another rule reported is no longer so.
    Cleared,
    /// Its pull request is no longer open.
    Closed,
    /// Its pull request merged while the review finding was unaddressed.
    MergedOver,
}
