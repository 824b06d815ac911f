//! A last word that is addressed to an owner.

use super::search::Search;
use super::who::Who;
use crate::model::Task;

pub fn find(search: &mut Search<'_, '_>) {
    let (context, people) = (search.context, &search.context.people);
    let Some(last) = context.last_word() else { return };
    let mentions_an_owner = last.mentions.iter().any(|name| people.owners.contains(name));
    if mentions_an_owner && !people.is_owner(last) && !last.is_verdict() && !last.is_only_praise {
        search.add(context.obstacle(Task::AnswerQuestion, Who::Owners).since(last.comment.at));
    }
}
