//! The rules, and the engine that runs them over a snapshot.
//!
//! The audience rules have two limits. Names are text and not logins, so a name is a claim and never
//! proof of identity. And nothing here can see chat, or whether anyone read a mention, so no rule
//! reports silence.

mod case;
mod engine;
mod talk;
mod turn;
mod verdicts;

mod misaddressed;
mod self_review;
mod stranger_unprompted;
mod unaddressed_finding;
mod unassigned;
mod unknown_name;
mod unprompted_request;

pub use case::Case;
pub use engine::{check_member, judge, judge_with};
pub use talk::Place;
pub use turn::Stage;
pub use unaddressed_finding::detect as unaddressed_findings;

use crate::model::{Finding, Link, PullRequest, RepoName, RuleId, Severity, Time};
use crate::text::inert;

/// Every rule, in the order in which findings are listed.
pub const RULES: &[Rule] = &[
    unassigned::RULE,
    unknown_name::RULE,
    self_review::RULE,
    misaddressed::RULE,
    unaddressed_finding::RULE,
    stranger_unprompted::RULE,
    unprompted_request::RULE,
];

/// A check with its documentation, which `explain` prints and docs/rules.md is made from.
pub struct Rule {
    pub id: RuleId,
    pub what: &'static str,
    pub why: &'static str,
    pub fix: &'static str,
    check: fn(&Case<'_>) -> Vec<Hit>,
}

/// What a rule reports, before it is tied to a pull request.
#[derive(Clone, Debug, Default)]
pub struct Hit {
    pub subject: Option<String>,
    pub severity: Option<Severity>,
    pub message: String,
    /// The comments behind it.
    pub urls: Vec<Link>,
    /// When the first of them appeared.
    pub at: Option<Time>,
}

impl Hit {
    fn about(subject: &impl ToString, message: String) -> Self {
        Self { subject: Some(subject.to_string()), message, ..Self::default() }
    }

    /// `repo` is given when the line must tell several repositories apart.
    pub fn into_finding(self, rule: RuleId, repo: Option<&RepoName>, pull: &PullRequest) -> Finding {
        const LONGEST_MESSAGE: usize = 400;
        let message = inert::excerpt(&self.message, LONGEST_MESSAGE);
        let repo = repo.map(RepoName::to_string).unwrap_or_default();
        Finding {
            rule,
            subject: self.subject,
            count: self.urls.len().max(1),
            severity: self.severity,
            line: format!("{repo}{} @{}: {message}", pull.number, pull.head.short()),
            message,
            urls: self.urls,
            rounds: 1,
        }
    }
}
