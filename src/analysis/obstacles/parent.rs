//! An open pull request that this one is stacked on.

use super::search::Search;
use super::who::Who;
use crate::model::{Reason, Task};

pub fn find(search: &mut Search<'_, '_>) {
    let context = search.context;
    if let Some(parent) = context.pull.parent() {
        let obstacle = context.obstacle(Task::WaitForParent, Who::Nobody).since(context.passed_at());
        let remedy = "Merge the pull request beneath it first, or change its base.";
        search.add(obstacle.because(format!("it is stacked on {parent}")).holds(Reason::Stacked, remedy));
    }
}
