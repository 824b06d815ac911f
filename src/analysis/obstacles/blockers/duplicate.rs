//! Another pull request that fixes the same issue.

use super::definition::Definition;
use crate::analysis::collisions;
use crate::analysis::obstacles::search::Search;
use crate::analysis::obstacles::who::Who;
use crate::model::{BlockerKind, Conversation, Fact, Hold, Reason};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Duplicate,
    when: "The pull request fixes the same issue, on the same base, as one that is older and open, that says it supersedes this one, or that has merged since this one was opened.",
    next: "The owners close it. If both are wanted, they name the other in its description, as in `Follows #12`.",
    step: "settle a duplicate",
    hold: Hold::Always(Reason::Blocked),
    find,
};

fn find(search: &mut Search<'_, '_>, _: &Conversation) {
    const REMEDY: &str =
        "Close this one, or if both are wanted, name the other in its description, as in \"Follows #N\".";
    let context = search.context;
    if context.fix.is_none() {
        return;
    }
    // The open ones are read first, so that one which merges between the two reads is in the second.
    if search.need(Fact::OpenFixes) {
        search.need(Fact::MergedFixes);
    }
    let merged = search.status.merged_fixes.items().iter();
    let others: Vec<_> = merged.chain(&context.open_fixes).cloned().collect();
    for collision in collisions::with(context, &others) {
        let blocker = BLOCKER.found(context, Who::Owners, collision.describe(context), REMEDY);
        search.add(blocker.at(Some(&collision.other.url)).since(collision.other.merged_at));
    }
}
