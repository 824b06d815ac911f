//! Whether the label that asks for a merge still stands. It stands only for what there was to see when it was added.

use super::run::Run;
use crate::analysis::obstacles::Who;
use crate::analysis::{Context, CurrentWork, Work, label_added};
use crate::model::{BlockerKind, EventKind, Files, Name, Obstacle, Reason, Side, State, Task, Time};

const ADD_IT_AGAIN: &str = "Take the gate's label off and add it again.";
const PASS_IT_AGAIN: &str = "A reviewer must pass the current work. Or, once someone has looked at it, take the gate's label off and add it again.";
const DISARMED_BY_GITHUB: &str =
    "Deal with GitHub's reason, and then take the gate's label off and add it again.";
const DISARMED_OVER_A_WORKFLOW: &str = "It edits a workflow, so give the gate an app's token with the `workflows` permission, \
    and then take the gate's label off and add it again. Or merge it by hand.";

/// `found` holds the obstacles that it has with or without the label.
pub fn obstacles(context: &Context<'_>, found: &[Obstacle], run: &Run) -> Vec<Obstacle> {
    if run.options.label.is_none() || context.pull.state != State::Open {
        return Vec::new();
    }
    let added_at = label_added(context.pull, context.policy).map(|event| event.at);
    let obstacles = [
        disarmed_by_another(context, added_at, run),
        dropped_by_the_queue(found, added_at),
        review_requested_since(context, added_at),
        unseen_fork(context).or_else(|| unseen_work(context, added_at)),
    ];
    obstacles.into_iter().flatten().collect()
}

/// The next pass must not undo someone's "Disable auto-merge".
fn disarmed_by_another(context: &Context<'_>, added_at: Option<Time>, run: &Run) -> Option<Obstacle> {
    let last = context.conversation?.events().rfind(|event| match &event.kind {
        // GitHub does this in the name of whoever armed it.
        EventKind::Disarmed { reason: Some(_) } | EventKind::Armed => true,
        EventKind::Disarmed { reason: None } | EventKind::Dequeued { .. } => {
            !event.is_drop_by_the_queue() && (event.actor.is_none() || event.actor != run.state.viewer)
        }
        _ => false,
    })?;
    if context.pull.armed || Some(last.at) < added_at {
        return None;
    }
    let login = last.actor.as_ref().map_or("a deleted account", |login| login.as_str());
    let (cause, detail, remedy) = match &last.kind {
        EventKind::Disarmed { reason: Some(reason) } => {
            // GitHub's own words seldom name this cause.
            let edits_a_workflow = context.pull.details.files.known().is_some_and(Files::include_a_workflow);
            let remedy = if edits_a_workflow { DISARMED_OVER_A_WORKFLOW } else { DISARMED_BY_GITHUB };
            ("GitHub turned auto-merge off:", reason.as_str(), remedy)
        }
        EventKind::Disarmed { reason: None } => ("auto-merge was turned off by", login, ADD_IT_AGAIN),
        EventKind::Dequeued { .. } => ("it was taken out of the merge queue by", login, ADD_IT_AGAIN),
        _ => return None,
    };
    Some(
        context
            .obstacle(Task::LiftHold, Who::Maintainers)
            .because(cause)
            .naming(detail)
            .holds(Reason::Held, remedy),
    )
}

/// Nor must it feed a merge queue what that has just dropped.
fn dropped_by_the_queue(found: &[Obstacle], added_at: Option<Time>) -> Option<Obstacle> {
    let dropped = found.iter().find(|obstacle| obstacle.task == Task::Unblock(BlockerKind::Queue))?;
    (Some(dropped.since) >= added_at).then(|| dropped.clone().holds(Reason::Held, dropped.remedy))
}

fn review_requested_since(context: &Context<'_>, added_at: Option<Time>) -> Option<Obstacle> {
    const REMEDY: &str =
        "They must review it. Or remove the request, or take the gate's label off and add it again.";
    let last_word = context.sign_offs.iter().map(|sign_off| sign_off.at).chain(added_at).max();
    let people = context.pull.details.pending.iter().filter(|actor| !context.policy.is_bot(actor));
    let asked: Vec<&Name> = people
        .map(|actor| actor.login.name())
        .filter(|name| context.requested_at(name) > last_word)
        .collect();
    if asked.is_empty() {
        return None;
    }
    let obstacle = context.obstacle(Task::Review, Who::named(Side::Reviewer, asked.clone()));
    Some(
        obstacle
            .because("since the label, a review was requested of")
            .naming(Name::join(asked))
            .holds(Reason::NoVerdict, REMEDY),
    )
}

/// A fork's author could push anything once the label is on.
fn unseen_fork(context: &Context<'_>) -> Option<Obstacle> {
    const REMEDY: &str = "A reviewer must pass the current work, or a maintainer must add the gate's label again once its checks have begun.";
    let pull = context.pull;
    // An outsider can name any reviewer in the description and sign a comment with that name, but cannot add a label.
    let is_labelled_by_another =
        label_added(pull, context.policy).is_some_and(|event| !pull.is_by(event.actor.as_ref()));
    let is_outsiders = is_labelled_by_another
        && !pull.status.insider
        && pull.author_login().is_none_or(|login| !context.people.has_standing(login));
    let is_passed = context.all_verdicts.current_passes().any(|pass| {
        let is_reviewers = pass
            .speaker
            .is_some_and(|name| context.people.reviewers.contains(name) && !context.judges_own_work(name));
        is_reviewers && !(is_outsiders && pull.is_by(pass.login))
    });
    if !pull.status.fork || is_passed || context.is_signed_off() {
        return None;
    }
    let obstacle = context.obstacle(Task::Review, Who::named(Side::Reviewer, &context.awaited()));
    Some(
        obstacle
            .because("it comes from a fork, and nobody has passed its current work")
            .holds(Reason::NoVerdict, REMEDY),
    )
}

/// Once anyone has passed it or signed it off, what comes after that and after the label needs another look.
fn unseen_work(context: &Context<'_>, added_at: Option<Time>) -> Option<Obstacle> {
    let work = CurrentWork::of(context.pull)?;
    let reopened_at = context.last_event_at(|kind| *kind == EventKind::Reopened);
    let passes =
        context.all_verdicts.passes.iter().filter(|pass| pass.has_standing && pass.is_by_person_or_member);
    let passes: Vec<_> =
        passes.filter(|pass| pass.speaker.is_some_and(|name| !context.judges_own_work(name))).collect();
    let is_passed = passes.iter().any(|pass| pass.work == Work::Current && Some(pass.at) > reopened_at);
    let is_labelled_since = added_at.is_some_and(|at| work.was_seen_at(at) && Some(at) > reopened_at);

    let signers = context.sign_offs.iter().map(|sign_off| (sign_off.by.name(), sign_off.at));
    let earlier: Vec<(&Name, Time)> =
        passes.iter().filter_map(|pass| Some((pass.speaker?, pass.at))).chain(signers).collect();
    let last = earlier.iter().map(|(_, at)| *at).max()?;
    if is_passed || is_labelled_since {
        return None;
    }
    let what = if reopened_at > Some(last) {
        "it was reopened"
    } else if context.conversation?.base_changed_at() > Some(last) {
        "its base was changed"
    } else {
        "new work was pushed"
    };
    let names: Vec<Name> = earlier.iter().map(|(name, _)| context.policy.spelled(name)).collect();
    let obstacle = context.obstacle(Task::Review, Who::named(Side::Reviewer, &names));
    let detail = Name::join(obstacle.awaited());
    Some(
        obstacle
            .because(format!("{what} after the label, and after it was passed or signed off by"))
            .naming(detail)
            .holds(Reason::NoVerdict, PASS_IT_AGAIN),
    )
}
