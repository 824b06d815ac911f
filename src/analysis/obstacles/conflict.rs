//! Merge conflicts.

use super::search::Search;
use super::who::Who;
use crate::model::{Fact, Hold, Obstacle, Task};

pub fn find(search: &mut Search<'_, '_>) {
    if search.status.conflict == Some(true) {
        let obstacle =
            search.context.obstacle(Task::ResolveConflict, Who::Owners).because("it conflicts with its base");
        search.add(Obstacle { hold: Hold::ByGitHub, remedy: "Resolve the conflict, and push.", ..obstacle });
    }
}

pub fn not_worked_out(search: &mut Search<'_, '_>) {
    if search.context.pull.misses(&Fact::Conflict) {
        search.add(search.context.obstacle(Task::WaitForMergeability, Who::Nobody));
    }
}
