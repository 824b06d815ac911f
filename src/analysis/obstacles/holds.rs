//! The marks by which people say that a pull request is not to merge yet.

use super::search::Search;
use super::who::Who;
use crate::model::{Fact, Reason, Task};
use crate::text::stops;

pub fn draft(search: &mut Search<'_, '_>) {
    let context = search.context;
    if context.pull.draft {
        search.add(context.obstacle(Task::FinishDraft, Who::Owners));
    } else if stops::is_a_hold(&context.pull.title) {
        let obstacle =
            context.obstacle(Task::ChangeTitle, Who::Owners).because("its title says that it is not ready");
        search.add(
            obstacle
                .holds(Reason::Held, "Take \"WIP\" or \"Do not merge\" out of the title when it may merge."),
        );
    }
}

pub fn owner_label(search: &mut Search<'_, '_>) {
    let context = search.context;
    if context.policy.may_have_owner_label && !context.pull.draft {
        search.need(Fact::Labels);
    }
    if let Some(label) = context.policy.owner_label(context.pull.details.labels.items()) {
        let obstacle =
            context.obstacle(Task::AnswerLabel, Who::Owners).because("it has the label").naming(label);
        search
            .add(obstacle.holds(Reason::Held, "Do what the reviewers asked, and then take that label off."));
    }
}

pub fn hold_label(search: &mut Search<'_, '_>) {
    let context = search.context;
    if context.policy.may_have_hold_label {
        search.need(Fact::Labels);
    }
    if let Some(label) = context.policy.hold_label(context.pull.details.labels.items()) {
        let obstacle =
            context.obstacle(Task::LiftHold, Who::Maintainers).because("it has the label").naming(label);
        search.add(obstacle.holds(Reason::Held, "Take that label off when it may merge."));
    }
}
