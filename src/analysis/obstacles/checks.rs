//! Checks that are red, or have not finished.

use super::blockers::check;
use super::search::{Search, Who, some_of};
use crate::analysis::checks;
use crate::model::{CheckState, Hold, Obstacle, Outcome, Reason, Task};

const HOLD: Hold = Hold::UnlessGitHubWaits(Reason::Checks);

pub fn failing(search: &mut Search<'_, '_>) {
    let context = search.context;
    if context.checks.state != CheckState::Failing {
        return;
    }
    let mut failed = checks::counted(context.pull, context.policy);
    failed.retain(|check| check.outcome == Outcome::Failed);
    let names: Vec<&String> = failed.iter().map(|check| &check.name).collect();
    let obstacle = context
        .obstacle(Task::FixChecks, Who::Owners)
        .since(failed.iter().filter_map(|check| check.at).min())
        .because(if names.is_empty() { "a check is failing" } else { "checks fail:" })
        .naming(some_of(&names));
    search.add(Obstacle { hold: HOLD, remedy: checks::RUN_AGAIN, ..obstacle });
}

pub fn running(search: &mut Search<'_, '_>) {
    if search.context.checks.state == CheckState::Running || check::is_awaited(search) {
        let obstacle =
            search.context.obstacle(Task::WaitForChecks, Who::Nobody).because("checks are running");
        search.add(Obstacle { hold: HOLD, remedy: "It clears when they have passed.", ..obstacle });
    }
}
