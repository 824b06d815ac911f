//! What the default branch requires, and whether a pull request meets it.

use std::collections::HashMap;

use serde_json::json;

use super::Pull;
use super::graph::{Resolved, leaf, list, listed, maybe, object, record, unmodelled};

#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub checks: Vec<&'static str>,
    pub approvals: usize,
    pub resolved_threads: bool,
    /// Only a ruleset can narrow these. Empty allows all.
    pub merge_methods: Vec<&'static str>,
    /// Whether a ruleset says all this, and no branch protection.
    pub as_ruleset: bool,
    /// Whether the token may bypass the branch's protection, and so is shown no required approvals.
    pub hides_approvals: bool,
    /// Whether `reviewDecision` is null even so, as it can be under a ruleset.
    pub gives_no_decision: bool,
}

impl Rules {
    pub fn review_decision(&self, pull: &Pull) -> Option<&'static str> {
        let opinions = pull.reviews.iter().filter(|review| review.state != "COMMENTED");
        let last: HashMap<_, _> = opinions.map(|review| (&review.author, review.state)).collect();
        let decision = if last.values().any(|state| *state == "CHANGES_REQUESTED") {
            "CHANGES_REQUESTED"
        } else if last.values().filter(|state| **state == "APPROVED").count() < self.approvals {
            "REVIEW_REQUIRED"
        } else {
            "APPROVED"
        };
        (self.approvals > 0).then_some(decision)
    }

    pub fn let_merge(&self, pull: &Pull) -> bool {
        let checks = &pull.commits.last().unwrap().checks;
        let has_passed = |name: &&str| {
            checks.iter().rfind(|check| check.name == *name).is_some_and(|check| check.state == "SUCCESS")
        };
        let meets_them = self.checks.iter().all(has_passed)
            && (self.approvals == 0 || self.review_decision(pull) == Some("APPROVED"))
            && !(self.resolved_threads && pull.threads.iter().any(|thread| thread.resolved_by.is_none()));
        pull.mergeable && !pull.behind && (meets_them || pull.bypasses_rules)
    }

    pub fn protection(&self) -> Resolved<'_> {
        let fields = json!({
            "requiredApprovingReviewCount": if self.hides_approvals { 0 } else { self.approvals },
            "requiresConversationResolution": self.resolved_threads,
            "requiresCodeOwnerReviews": false, "requiresLinearHistory": false,
        });
        maybe((!self.as_ruleset).then_some(fields), |fields| {
            object("RefUpdateRule", move |field, _| match field {
                "requiredStatusCheckContexts" => list(self.checks.iter().map(leaf)),
                _ => leaf(&fields[field]),
            })
        })
    }

    pub fn ruleset(&self, args: &serde_json::Value) -> Resolved<'_> {
        let kinds = ["REQUIRED_STATUS_CHECKS", "PULL_REQUEST"].into_iter().filter(|_| self.as_ruleset);
        listed(kinds, args, move |kind| {
            let parameters = if kind == "PULL_REQUEST" {
                "PullRequestParameters"
            } else {
                "RequiredStatusChecksParameters"
            };
            object("RepositoryRule", move |field, _| match field {
                "type" => leaf(kind),
                _ => object(parameters, move |field, _| self.parameter(field)),
            })
        })
    }

    fn parameter(&self, field: &str) -> Resolved<'_> {
        match field {
            "requiredStatusChecks" => list(
                self.checks.iter().map(|name| record("StatusCheckConfiguration", json!({ "context": name }))),
            ),
            "strictRequiredStatusChecksPolicy" => leaf(true),
            "requiredApprovingReviewCount" => leaf(self.approvals),
            "requiredReviewThreadResolution" => leaf(self.resolved_threads),
            "allowedMergeMethods" => {
                maybe(self.merge_methods.first(), |_| list(self.merge_methods.iter().map(leaf)))
            }
            _ => unmodelled("RuleParameters", field),
        }
    }
}
