//! What to read for an order: first enough to tell whether it is new, and then the rest, for those that will be delivered.

use super::build::{earlier_failure, has_earlier_work};
use super::{answered, checks};
use crate::analysis::{self, Context};
use crate::model::{Fact, Name, Needs, Overall, PullRequest, Waiting};
use crate::policy::Policy;
use crate::rules;

/// What a poll reads for `member`, or for anyone.
pub fn to_tell_news(policy: &Policy, pull: &PullRequest, member: Option<&Name>) -> Needs {
    let mut needs = rules::to_judge(policy, pull);
    // It is asked for beside the pull request's own checks, so that it costs no further request.
    if pull.status.checks.is_overall(Overall::Failure) {
        let context = Context::new(pull, policy, None, pull.details.read_at);
        let may_be_theirs = |member: &Name| {
            context.people.owners.contains(member)
                || (context.conversation.is_some()
                    && analysis::whose_move(&context, &[]).next.contains(member))
        };
        if member.is_none_or(may_be_theirs) {
            needs.insert(Fact::BaseChecks);
        }
    }
    needs
}

/// Everything that goes into the order.
pub fn to_write(policy: &Policy, pull: &PullRequest, member: Option<&Name>) -> Needs {
    let mut needs = to_tell_news(policy, pull, None);
    let context = Context::new(pull, policy, None, pull.details.read_at);
    needs.extend(checks::needs(&context));
    if context.conversation.is_none() {
        return needs;
    }
    let task = analysis::whose_move(&context, &[]).task;
    // With no reviewer yet, dispatch offers the review to someone.
    let is_for_review = task.is_review() || context.people.reviewers.is_empty();
    if is_for_review && !pull.draft {
        needs.insert(Fact::Files);
    }
    if task.waiting() == Waiting::Review && has_earlier_work(&context) {
        needs.insert(Fact::History);
        needs.extend(earlier_failure(&context, member).map(|_| Fact::Commits));
        needs.extend(answered::needs(&context, member));
    }
    needs
}
