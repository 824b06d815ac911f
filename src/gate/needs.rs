//! Which facts the gate reads.

use super::options::Options;
use crate::model::{Fact, Needs, Overall, PullRequest, ReviewState};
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
    let is_labelled = options.label.is_none() || (pull.has(Fact::Labels) && !options.lacks_label(pull));
    let Some(policy) = policy.filter(|_| is_labelled) else { return needs };

    needs.extend(required(policy, pull, options));
    needs.extend(rules::to_judge_review(policy, pull));
    needs.extend([Fact::Activity, Fact::Parent, Fact::Reactions]);
    if !policy.hold_labels.is_empty() {
        needs.insert(Fact::Labels);
    }
    if pull.status.as_ref().is_some_and(|status| status.checks.overall != Overall::None) {
        needs.insert(Fact::CheckList);
    }
    let mut reviews = pull.details.conversation.iter().flat_map(|conversation| &conversation.reviews);
    if options.may_arm() || reviews.any(|review| review.state == ReviewState::ChangesRequested) {
        needs.insert(Fact::Mergeability);
    }
    needs
}

/// What even a snapshot must hold for there to be an answer.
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
