//! A branch that its base requires to be up to date.

use super::definition::Definition;
use crate::analysis::obstacles::search::{Hidden, Search, Who};
use crate::model::{BlockerKind, Conversation, Fact, Hold, MergeState, Reason};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Behind,
    when: "The base branch requires pull requests to be up to date, and this one is behind.",
    next: "The owners update the branch.",
    step: "update the branch",
    hold: Hold::UnlessGitHubWaits(Reason::Blocked),
    find,
};

fn find(search: &mut Search<'_, '_>, _: &Conversation) {
    let status = search.status;
    let may_matter = search
        .requirements()
        .is_some_and(|required| required.up_to_date || status.base_rules.are_partly_hidden());
    if !may_matter || status.queued {
        return;
    }
    if search.look_at(Fact::MergeState, &status.merge_state, Hidden::Requirements)
        == Some(&MergeState::Behind)
    {
        let cause = "it is behind its base, which requires an up-to-date branch";
        search.add(BLOCKER.found(search.context, Who::Owners, cause, "Update the branch."));
    }
}
