//! Whether the label that asks for a merge still stands.

use super::run::Run;
use crate::analysis::Context;
use crate::analysis::obstacles::Who;
use crate::model::{EventKind, Files, Obstacle, Reason, Task};

const DISARMED_BY_GITHUB: &str =
    "Deal with GitHub's reason, and then take the gate's label off and add it again.";
const DISARMED_BY_GITHUB_OVER_A_WORKFLOW: &str = "It edits a workflow, so give the gate an app's token with the `workflows` permission, \
    and then take the gate's label off and add it again. Or merge it by hand.";

/// The next pass must not undo someone's "Disable auto-merge", or feed a merge queue what it has just dropped.
pub fn stopped_by_another(context: &Context<'_>, run: &Run) -> Option<Obstacle> {
    const AGAIN: &str = "Push a commit, or take the gate's label off and add it again.";
    if run.options.label.is_none() || context.pull.armed || context.pull.merged_at.is_some() {
        return None;
    }
    let conversation = context.conversation?;
    let last = conversation.events().rfind(|event| match &event.kind {
        // GitHub does this in the name of whoever armed it.
        EventKind::Disarmed { reason: Some(_) } => true,
        EventKind::Disarmed { reason: None } | EventKind::Dequeued { .. } => {
            event.actor.is_none() || event.actor != run.state.viewer
        }
        EventKind::Labelled { label } => run.options.is_label(label),
        kind => *kind == EventKind::Armed,
    })?;
    if last.at <= conversation.last_pushed_at().max(conversation.anchors.head().at) {
        return None;
    }
    let held =
        |who, cause, remedy| context.obstacle(Task::LiftHold, who).because(cause).holds(Reason::Held, remedy);
    match &last.kind {
        EventKind::Disarmed { reason: Some(reason) } => {
            // GitHub's own words seldom name this cause.
            let edits_a_workflow = context.pull.details.files.known().is_some_and(Files::include_a_workflow);
            let remedy =
                if edits_a_workflow { DISARMED_BY_GITHUB_OVER_A_WORKFLOW } else { DISARMED_BY_GITHUB };
            Some(held(Who::Maintainers, "GitHub turned auto-merge off:", remedy).naming(reason))
        }
        EventKind::Disarmed { reason: None } => {
            let login = last.actor.as_ref().map_or("a deleted account", |login| login.as_str());
            Some(held(Who::Maintainers, "auto-merge was turned off by", AGAIN).naming(login))
        }
        EventKind::Dequeued { .. } => Some(held(Who::Owners, "it was taken out of the merge queue", AGAIN)),
        _ => None,
    }
}
