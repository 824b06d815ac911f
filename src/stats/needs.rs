//! What to read of a merged pull request.

use crate::analysis::{Context, late};
use crate::model::{Fact, Needs, Oid};

/// What statistics need beyond an audit. Every finding counts, answered or not, so the whole conversation is read.
pub fn needs(context: &Context<'_>) -> Needs {
    let pull = context.pull;
    let mut needs = late::whole_history(context);
    if let Some((conversation, listed)) = context.conversation.zip(pull.details.commits.known()) {
        let reviewed = conversation.reviews.iter().filter_map(|review| review.comment.commit.as_ref());
        let is_undated = |oid: &&Oid| {
            !conversation.anchors.is_current(oid)
                && listed.iter().all(|commit| commit.merge || commit.oid != **oid)
        };
        needs.extend(reviewed.filter(is_undated).cloned().map(Fact::CommitDate));
    }
    needs
}
