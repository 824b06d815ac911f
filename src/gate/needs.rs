//! Which facts the gate reads.

use super::options::Options;
use crate::analysis::obstacles::Caller;
use crate::analysis::{CurrentWork, Texts};
use crate::model::{Fact, Needs, Overall, PullRequest};
use crate::policy::Policy;
use crate::rules;

/// What to read next. With no usable policy, the label still says whether it is ours to disarm.
pub fn to_read(policy: Option<&Policy>, pull: &PullRequest, texts: &Texts, options: &Options) -> Needs {
    let mut needs = Needs::new();
    if options.label.is_some() {
        needs.insert(Fact::Labels);
        if options.lacks_label(pull) && pull.armed {
            needs.insert(Fact::Activity);
        }
    }
    let is_labelled = options.label.is_none() || (pull.has(&Fact::Labels) && !options.lacks_label(pull));
    let (Some(policy), true) = (policy, is_labelled) else { return needs };

    needs.extend(rules::assess_so_far(pull, policy, texts, Caller::Gate).found.needs);
    needs.extend(CurrentWork::of(pull).into_iter().flat_map(CurrentWork::needs));
    // The files tell whether it edits a workflow, which takes a permission of its own to merge.
    needs.extend([
        Fact::Activity,
        Fact::Labels,
        Fact::Reactions,
        Fact::MergeState,
        Fact::MergeSettings,
        Fact::Files,
    ]);
    if !pull.status.checks.is_overall(Overall::None) {
        needs.insert(Fact::CheckList);
    }
    needs
}

/// The facts without which there is no decision, even when replaying a snapshot.
pub fn required(policy: &Policy, pull: &PullRequest, options: &Options) -> Needs {
    if options.lacks_label(pull) {
        return Needs::new();
    }
    let mut needs = policy.needs();
    needs.retain(|fact| !matches!(fact, Fact::EarlierComments | Fact::Labels));
    needs.extend(options.label.is_some().then_some(Fact::Labels));
    needs
}
