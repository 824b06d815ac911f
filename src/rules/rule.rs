//! What a rule is, and what it gives.

use crate::analysis::Context;
use crate::model::{Finding, Link, Location, Move, Name, PullRequest, RepoName, RuleId, Severity};
use crate::text::inert;

/// A check with its documentation, which `explain` prints and docs/reference/rules.md is made from.
pub struct Rule {
    pub id: RuleId,
    pub what: &'static str,
    pub why: &'static str,
    pub fix: &'static str,
    pub(super) check: Check,
}

/// A rule's function, by what it needs to see.
pub(super) enum Check {
    /// One pull request.
    PullRequest(fn(&Context<'_>) -> Vec<Hit>),
    /// One pull request and whose move it is. The other rules help to decide that, so these run last.
    Move(fn(&Context<'_>, &Move) -> Vec<Hit>),
}

/// What a rule reports, before it is tied to a pull request.
#[derive(Clone, Debug, Default)]
pub struct Hit {
    pub subject: Option<String>,
    pub severity: Option<Severity>,
    pub by: Option<Name>,
    pub location: Option<Location>,
    pub message: String,
    /// The comments behind it.
    pub urls: Vec<Link>,
}

impl Hit {
    pub(super) fn about(subject: &impl ToString, message: String) -> Self {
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
            by: self.by,
            location: self.location,
            line: format!("{repo}{} @{}: {message}", pull.number, pull.head.short()),
            message,
            urls: self.urls,
            rounds: 1,
        }
    }
}
