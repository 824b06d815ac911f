//! A description that does not name a valid owner and reviewer.

use super::search::Search;
use super::who::Who;
use crate::model::{RuleId, Side, Task};

pub fn find(search: &mut Search<'_, '_>) {
    let context = search.context;
    let task = search.fired.iter().find_map(|rule| match rule {
        RuleId::Unassigned if context.people.owners.is_empty() => Some(Task::NameOwner),
        RuleId::Unassigned => Some(Task::NameReviewer),
        RuleId::UnknownName => Some(Task::CorrectName),
        RuleId::SelfReview => Some(Task::NameAnotherReviewer),
        _ => None,
    });
    if context.routes_by_body()
        && let Some(task) = task
    {
        let who = Who::Named(Side::Owner, context.name_fixers());
        search.add(context.obstacle(task, who).since(context.pull.created_at));
    }
}
