//! Who brings a branch up to date: its owners, or the gate.

use super::definition::Definition;
use crate::analysis::obstacles::search::Search;
use crate::analysis::obstacles::who::Who;
use crate::model::{Conversation, Fact, Obstacle, Task};
use crate::policy::is_same_label;

/// A pull request that keeps losing the race would otherwise run CI for ever.
const MOST_IN_A_ROW: usize = 3;

/// A blocker that merging the base in will clear.
pub fn blocker(
    definition: &Definition,
    search: &mut Search<'_, '_>,
    conversation: &Conversation,
    cause: String,
) -> Obstacle {
    let context = search.context;
    if !is_left_to_the_gate(search) {
        return definition.found(
            context,
            Who::Owners,
            cause,
            "Update the branch, so that its checks run again.",
        );
    }
    let updates = conversation.anchors.later.iter().rev().take_while(|commit| !commit.empty).count();
    if updates >= MOST_IN_A_ROW {
        let remedy = "It has been updated three times in a row, so the gate leaves it. Update the branch by hand, and let nothing else merge first.";
        return definition.found(context, Who::Maintainers, cause, remedy);
    }
    let remedy = "Leave the branch alone: the gate updates it when its turn comes.";
    Obstacle {
        task: Task::WaitForUpdate(definition.kind),
        ..definition.found(context, Who::Nobody, cause, remedy)
    }
}

fn is_left_to_the_gate(search: &mut Search<'_, '_>) -> bool {
    let (pull, policy) = (search.context.pull, search.context.policy);
    if !policy.update_branch || pull.status.fork {
        return false;
    }
    search.need(Fact::Labels);
    let has_label = pull.details.labels.items().iter().any(|label| is_same_label(label, &policy.merge_label));
    !search.has_merge_queue() && has_label
}
