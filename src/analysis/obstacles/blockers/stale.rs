//! Checks that ran on an older base. Two pull requests that each passed can break the base together.

use super::definition::Definition;
use super::files::every_path;
use super::update;
use crate::analysis::obstacles::search::{Hidden, Search, some_of};
use crate::analysis::retest::{Merges, telling_files};
use crate::model::{BaseChanges, BlockerKind, CheckState, Conversation, Fact, Hold, Readable, Reason};
use crate::policy::Retest;

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::Stale,
    when: "Since the pull request was pushed, its base has changed one of its files, so its checks are out of date. The policy's `retest` can widen that to any commit, or turn it off.",
    next: "The owners update the branch, unless `update_branch` has the gate do so.",
    step: "update the branch",
    hold: Hold::Always(Reason::Blocked),
    find,
};

fn find(search: &mut Search<'_, '_>, conversation: &Conversation) {
    let (context, status) = (search.context, search.status);
    if context.policy.retest == Retest::Never || context.checks.state == CheckState::None {
        return;
    }
    let Some(history) = search.look_at(Fact::Base, &status.base_history, Hidden::Base) else { return };
    let has_moved = history.moved_at > Some(context.pushed_at());
    let just_merged = context.merged_in_this_pass;
    if !has_moved && just_merged.is_none() {
        return;
    }
    search.suites_of_the_head();
    if search.has_merge_queue() {
        return;
    }
    let change = match context.policy.retest {
        Retest::Overlap => shared_files(search, has_moved, just_merged),
        _ => Some("has moved on".into()),
    };
    let Some(change) = change else { return };
    // Only the list shows whether any of its checks counts.
    search.need(Fact::CheckList);
    let cause = format!("{} {change} since this pull request was tested", some_of(&[&status.base]));
    let blocker = update::blocker(&BLOCKER, search, conversation, cause);
    search.add(blocker);
}

/// What the base has done to the pull request's files, in words. `None` if nothing.
fn shared_files(
    search: &mut Search<'_, '_>,
    has_moved: bool,
    just_merged: Option<&Merges>,
) -> Option<String> {
    const TOO_MANY: &str = "has changed too much to compare";
    let (context, status) = (search.context, search.status);
    let paths = match every_path(search) {
        Readable::Known(files) => telling_files(files),
        Readable::Forbidden if search.is_for_the_gate() => None,
        _ => return None,
    };
    let Some(mut paths) = paths else {
        return Some("has moved on, and may have changed any of its many files,".into());
    };
    if paths.is_empty() {
        return None;
    }
    let mut on_base: &[String] = &[];
    // The push must be dated first, because the answer is kept for the rest of the read.
    if has_moved && !context.pull.misses(&Fact::Suites(context.pull.head.clone())) {
        let fact = Fact::BaseChanges(context.pushed_at(), paths.clone());
        match search.look_at(fact, &status.base_changes, Hidden::Base) {
            Some(BaseChanges::Files(changed)) => on_base = changed,
            Some(BaseChanges::TooMany) => return Some(TOO_MANY.into()),
            None => {}
        }
    }
    paths.retain(|path| on_base.contains(path) || just_merged.is_some_and(|merges| merges.change(path)));
    if !paths.is_empty() {
        return Some(format!("has changed {}", some_of(&paths)));
    }
    just_merged.is_some_and(Merges::has_unlisted_files).then(|| TOO_MANY.into())
}
