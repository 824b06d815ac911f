//! Which facts the gate reads.

use super::options::Options;
use crate::analysis::Context;
use crate::analysis::blockers::{self, Caller};
use crate::model::{Fact, Needs, Overall, PullRequest};
use crate::policy::Policy;
use crate::rules;

/// What to read next. With no usable policy, the label still says whether it is ours to disarm.
pub fn to_read(policy: Option<&Policy>, pull: &PullRequest, options: &Options) -> Needs {
    let mut needs = Needs::new();
    if options.label.is_some() {
        needs.insert(Fact::Labels);
        if options.lacks_label(pull) && pull.armed {
            needs.insert(Fact::Activity);
        }
    }
    let is_labelled = options.label.is_none() || (pull.has(&Fact::Labels) && !options.lacks_label(pull));
    if !is_labelled {
        return needs;
    }
    let Some(policy) = policy else { return needs };

    needs.extend(required(policy, pull, options));
    needs.extend([Fact::Activity, Fact::Parent, Fact::Reactions, Fact::MergeState, Fact::MergeSettings]);
    if options.label.is_some() {
        // Its comment says whether the pull request edits a workflow, which takes a permission of its own to merge.
        needs.insert(Fact::Files);
    }
    if !policy.hold_labels.is_empty() || policy.may_have_owner_label {
        needs.insert(Fact::Labels);
    }
    if !pull.status.checks.is_overall(Overall::None) {
        needs.insert(Fact::CheckList);
    }
    let context = Context::audit(pull, policy, pull.details.read_at);
    needs.extend(rules::to_judge_findings(&context));
    needs.extend(blockers::find(&context, Caller::Gate { label: options.label.as_deref() }).needs);
    needs
}

/// The facts without which there is no decision, even when replaying a snapshot.
pub fn required(policy: &Policy, pull: &PullRequest, options: &Options) -> Needs {
    if options.lacks_label(pull) {
        return Needs::new();
    }
    let mut needs = policy.needs();
    needs.remove(&Fact::EarlierComments);
    if options.label.is_some() {
        needs.insert(Fact::Labels);
    } else {
        needs.remove(&Fact::Labels);
    }
    if !options.needs_verdict(pull) {
        needs.remove(&Fact::Requests);
    }
    needs
}
