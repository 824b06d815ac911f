//! What to read of a merged pull request.

use crate::analysis::Context;
use crate::model::{Fact, Needs, Oid, PullRequest};
use crate::policy::Policy;
use crate::rules;

/// Every finding counts, answered or not, so the whole conversation is read.
pub fn needs(policy: &Policy, pull: &PullRequest) -> Needs {
    let mut needs = rules::to_judge(policy, pull);
    needs.extend([Fact::History, Fact::EarlierComments, Fact::Commits]);
    let context = Context::audit(pull, policy, pull.details.read_at);
    for finding in &context.review_findings.all {
        let earlier_commit = finding.comment.commit.as_ref().filter(|commit| **commit != pull.head);
        if let Some((commit, thread)) = earlier_commit.zip(finding.thread) {
            needs.insert(Fact::Comparison(commit.clone(), thread.path.clone()));
        }
    }
    if let Some((conversation, listed)) = context.conversation.zip(pull.details.commits.known()) {
        let reviewed = conversation.reviews.iter().filter_map(|review| review.comment.commit.as_ref());
        let is_undated = |oid: &&Oid| {
            !conversation.anchors.is_current(oid) && listed.iter().all(|commit| commit.oid != **oid)
        };
        needs.extend(reviewed.filter(is_undated).cloned().map(Fact::CommitDate));
    }
    needs
}
