//! A review that goes round in circles, or a call for help.

use super::search::Search;
use super::who::Who;
use crate::model::{RuleId, Side, Task};

pub fn find(search: &mut Search<'_, '_>) {
    let context = search.context;
    if context.routes_by_body() && search.fired.contains(&RuleId::ReviewLoop) {
        let failed = context.all_verdicts.failures.last().map(|index| context.comments[*index].dated());
        let who = Who::Named(Side::Maintainer, context.helpers());
        search.add(context.obstacle(Task::BreakLoop, who).since(failed));
    }
    let Some(last) = context.last_word() else { return };
    let called = context.called_for_help(last);
    if !called.is_empty() {
        search.add(
            context.obstacle(Task::AnswerCall, Who::named(Side::Maintainer, called)).since(last.comment.at),
        );
    }
}
