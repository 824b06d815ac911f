//! Blockers that come from other pull requests.

use super::search::{Search, Who, some_of};
use crate::analysis::collisions;
use crate::model::{Blocker, BlockerKind, Dependency, EventKind, Fact, FormerParent, State};
use crate::text::references;

/// Each dependency costs a look-up, and anyone who opens a pull request can list them.
const MOST_DEPENDENCIES: usize = 50;

/// Work that merges into the branch of a pull request that has gone never reaches the default branch.
pub fn dead_base(search: &mut Search<'_, '_>) {
    search.need(Fact::Parent);
    let reopened = search.conversation.last_event(|kind| *kind == EventKind::Reopened);
    let opened_at = reopened.map_or(search.context.pull.created_at, |event| event.at);
    let is_dead = |parent: &&FormerParent| parent.is_tip || parent.closed_at.is_none_or(|at| at >= opened_at);
    let Some(parent) = search.status.former_parents.iter().rfind(is_dead) else { return };
    let fate = if parent.merged { "has merged" } else { "was closed" };
    let cause = format!(
        "its base, {}, is the branch of {}, which {fate}",
        some_of(&[&search.status.base]),
        parent.number
    );
    let remedy = "Change its base to the branch that the work should reach.";
    search.add(
        Blocker::new(BlockerKind::Base, cause, remedy).at(Some(&parent.url)),
        Who::Owners,
        parent.closed_at,
    );
}

pub fn dependencies(search: &mut Search<'_, '_>) {
    const REMOVE: &str = "Correct that line of the description, or remove it.";
    let named = references::dependencies(&search.context.body);
    if named.len() > MOST_DEPENDENCIES {
        let cause = format!("its description names more than {MOST_DEPENDENCIES} dependencies");
        return search.add(
            Blocker::new(BlockerKind::Depends, cause, "Remove those that have merged."),
            Who::Owners,
            None,
        );
    }
    let mut awaited = Vec::new();
    for reference in named {
        let found = search.status.dependencies.get(&reference.to_string());
        let blocker = |fate: &str, remedy| {
            Blocker::new(BlockerKind::Depends, format!("it depends on {reference}, which {fate}"), remedy)
        };
        match found {
            Some(Dependency::PullRequest { url, .. }) if *url == search.context.pull.url => {}
            Some(Dependency::PullRequest { state: State::Open, url }) => {
                awaited.push(
                    blocker("is still open", "This clears when that pull request merges.").at(Some(url)),
                );
            }
            Some(Dependency::PullRequest { state: State::Closed, url }) => {
                search.add(blocker("was closed without merging", REMOVE).at(Some(url)), Who::Owners, None);
            }
            Some(Dependency::Unseen) => search.add(blocker("cannot be seen", REMOVE), Who::Owners, None),
            Some(Dependency::PullRequest { state: State::Merged, .. } | Dependency::Issue) | None => {}
        }
        search.need(Fact::Dependency(reference));
    }
    // These come last, so that a dependency which the owners must mend decides whose move it is.
    for blocker in awaited {
        search.add(blocker, Who::Nobody, None);
    }
}

pub fn duplicates(search: &mut Search<'_, '_>) {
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
    let others: Vec<_> = merged.chain(&context.older_fixes).cloned().collect();
    for collision in collisions::with(context, &others) {
        let blocker = Blocker::new(BlockerKind::Duplicate, collision.describe(context), REMEDY);
        search.add(blocker.at(Some(&collision.other.url)), Who::Owners, collision.other.merged_at);
    }
}
