//! Whatever was not read could be a red check, a label or a parent, so nothing further down the list is certain.

use super::search::Search;
use super::who::Who;
use crate::model::Task;

pub fn find(search: &mut Search<'_, '_>) {
    let pull = search.context.pull;
    let is_whole = pull.details.failures.is_empty() && search.context.knows_reviewers();
    if !is_whole || search.found.needs.iter().any(|fact| pull.misses(fact)) {
        search.add(search.context.obstacle(Task::Unreadable, Who::Nobody).since(pull.created_at));
    }
}
