//! From a decision to the writes that bring a pull request in line with it.

use super::decide::{Options, can_arm};
use super::decision::{Decision, Reason};
use crate::model::PullRequest;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Arm,
    Disarm,
    Comment,
}

/// The steps, most urgent first. `pull` is `None` if it could not be read.
pub fn reconcile(
    decision: &Decision,
    pull: Option<&PullRequest>,
    options: &Options,
    may_arm: bool,
) -> Vec<Step> {
    let mut steps = Vec::new();
    if !decision.is_clear() {
        steps.push(Step::Disarm);
    } else if may_arm && pull.is_some_and(|pull| can_arm(pull, options)) {
        steps.push(Step::Arm);
    }
    let has_comment = pull.and_then(PullRequest::gate_comment).is_some();
    if decision.reason() == Reason::Findings || (decision.reason() == Reason::QuietAndClean && has_comment) {
        steps.push(Step::Comment);
    }
    steps
}
