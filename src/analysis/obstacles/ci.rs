//! Checks that are red, or have not finished.

use super::absent;
use super::search::{Search, some_of};
use super::who::Who;
use crate::analysis::checks;
use crate::model::{CheckState, Hold, Obstacle, Outcome, Reason, Task};

const HOLD: Hold = Hold::UnlessGitHubWaits(Reason::Checks);

pub fn failing(search: &mut Search<'_, '_>) {
    let context = search.context;
    if context.checks.state != CheckState::Failing {
        return;
    }
    let mut failed = context.counted_checks.clone();
    failed.retain(|check| check.outcome == Outcome::Failed);
    let shared_with_the_base = failed.extract_if(.., |check| context.is_base_red_in(check)).count();
    // The blocker `red-base` holds a pull request that fails only what its base fails.
    if shared_with_the_base > 0 && failed.is_empty() {
        return;
    }
    let names: Vec<&String> = failed.iter().map(|check| &check.name).collect();
    let obstacle = context
        .obstacle(Task::FixChecks, Who::Owners)
        .since(failed.iter().filter_map(|check| check.at).min())
        .because(if names.is_empty() { "a check is failing" } else { "checks fail:" })
        .naming(some_of(&names));
    search.add(Obstacle { hold: HOLD, remedy: checks::RUN_AGAIN, ..obstacle });
}

pub fn running(search: &mut Search<'_, '_>) {
    let (context, absent) = (search.context, absent::find(search));
    let obstacle = context.obstacle(Task::WaitForChecks, Who::Nobody);
    let obstacle = if context.checks.state == CheckState::Running {
        obstacle.because("checks are running")
    } else if absent.is_awaited() {
        obstacle.because("checks have yet to begin")
    } else {
        return;
    };
    search.add(Obstacle { hold: HOLD, remedy: "It clears when they have passed.", ..obstacle });
}
