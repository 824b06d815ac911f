//! Work that merges onto a red base hides the next break, so only the repair goes through.

use super::definition::Definition;
use crate::analysis::base;
use crate::analysis::context::Context;
use crate::analysis::obstacles::search::{Hidden, Search, some_of};
use crate::analysis::obstacles::who::Who;
use crate::model::{BaseFailure, BlockerKind, Conversation, Fact, Hold, Obstacle, Outcome, Reason, Task};

pub const BLOCKER: Definition = Definition {
    kind: BlockerKind::RedBase,
    when: "The base branch is red in a check that counts for this pull request. One that was pushed since the break, and passes that check, is not blocked.",
    next: "The owners of the pull request that broke the base mend it. If that is not known, the escalation names or the maintainers do.",
    step: "mend the base",
    hold: Hold::Always(Reason::Blocked),
    find,
};

fn find(search: &mut Search<'_, '_>, _: &Conversation) {
    let context = search.context;
    search.look_at(Fact::Base, &search.status.base_history, Hidden::Base);
    if base::red(context.pull, context.policy, context.now).is_empty() {
        return;
    }
    search.requirements();
    let mut red = context.red_base();
    if red.is_empty() {
        return;
    }
    search.need(Fact::CheckList);
    search.suites_of_the_head();
    // A merge queue tests the merge itself, so there it only explains a failure that the head shares.
    let has_queue = search.has_merge_queue();
    red.retain(|failure| if has_queue { context.shares(failure) } else { !is_spared(context, failure) });

    let Some(first) = red.iter().min_by_key(|failure| (failure.suspect.is_some(), failure.since)) else {
        return;
    };
    let (task, who, remedy) = if red.iter().all(|failure| may_be_the_repair(context, failure)) {
        (Task::WaitForRepairChecks, Who::Nobody, "It clears if this pull request passes that check.")
    } else if first.suspect.is_some() {
        (
            Task::WaitForBase,
            Who::Nobody,
            "Leave this one alone: the owners of that pull request are to mend the base.",
        )
    } else {
        let remedy =
            "Mend the base in a new pull request, or run its check again if the failure is only flaky.";
        (Task::Unblock(BlockerKind::RedBase), context.base_keepers(), remedy)
    };
    let names: Vec<&String> = red.iter().map(|failure| &failure.check.name).collect();
    let mut cause = format!("{} is red in {}", some_of(&[&search.status.base]), some_of(&names));
    cause.extend(first.suspect.map(|suspect| format!(" since {suspect} merged")));
    let hold = if has_queue { Hold::UnlessGitHubWaits(Reason::Checks) } else { BLOCKER.hold };
    let blocker = BLOCKER.found(context, who, cause, remedy).at(first.check.url.as_ref()).since(first.since);
    search.add(Obstacle { task, hold, ..blocker });
}

fn own_outcomes(context: &Context<'_>, failure: &BaseFailure) -> Vec<Outcome> {
    let own = context.counted_checks.iter().filter(|check| check.is_same_check(&failure.check));
    own.map(|check| check.outcome).collect()
}

/// Whether the head skipped the check, or passed it on top of the break.
fn is_spared(context: &Context<'_>, failure: &BaseFailure) -> bool {
    let is_on_top = context.pushed_at() > failure.since;
    let own = own_outcomes(context, failure);
    let is_fine = |outcome: &Outcome| match outcome {
        Outcome::Skipped | Outcome::Neutral => true,
        Outcome::Passed => is_on_top,
        Outcome::Failed | Outcome::Running | Outcome::Cancelled => false,
    };
    !own.is_empty() && own.iter().all(is_fine)
}

fn may_be_the_repair(context: &Context<'_>, failure: &BaseFailure) -> bool {
    let own = own_outcomes(context, failure);
    let is_unfinished = own.is_empty() || own.contains(&Outcome::Running);
    context.pushed_at() > failure.since && is_unfinished && !own.contains(&Outcome::Failed)
}
