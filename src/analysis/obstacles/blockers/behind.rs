//! A branch that its base requires to be up to date.

use super::definition::Definition;
use super::update;
use crate::analysis::obstacles::search::{Hidden, Search};
use crate::model::{BlockerKind, Conversation, Fact, Hold, MergeState, Reason};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Behind,
    when: "The base branch requires pull requests to be up to date, and this one is behind.",
    next: "The owners update the branch, unless `update_branch` has the gate do so.",
    step: "update the branch",
    hold: Hold::UnlessGitHubWaits(Reason::Blocked),
    find,
};

fn find(search: &mut Search<'_, '_>, conversation: &Conversation) {
    let status = search.status;
    let may_matter = search
        .requirements()
        .is_some_and(|required| required.up_to_date || status.base_rules.are_partly_hidden());
    if !may_matter || status.queued {
        return;
    }
    let state = search.look_at(Fact::MergeState, &status.merge_state, Hidden::Requirements);
    // Only a ruleset says for certain that it is strict, and that has no effect unless it requires a check.
    let is_strict = status
        .base_rules
        .rulesets
        .known()
        .is_some_and(|required| required.up_to_date && !required.checks.is_empty());
    if state == Some(&MergeState::Behind) || (is_strict && search.context.merged_in_this_pass.is_some()) {
        let cause = "it is behind its base, which requires an up-to-date branch";
        let blocker = update::blocker(&BLOCKER, search, conversation, cause.into());
        search.add(blocker);
    }
}
