//! Who has said "merge this". A person who says so has seen what came before, and nothing that came after.

use schemars::JsonSchema;
use serde::Serialize;

use super::people::People;
use super::verdicts::{Verdicts, Work};
use super::work::CurrentWork;
use crate::model::{Event, EventKind, Login, PullRequest, Time};
use crate::policy::{Policy, is_same_label};

#[derive(Clone, Copy)]
pub struct SignOff<'a> {
    pub by: &'a Login,
    pub at: Time,
    pub how: How,
    pub is_on_current_work: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum How {
    /// An approval or a passing verdict.
    Pass,
    /// Adding the merge label.
    Label,
    /// Merging it by hand.
    Merge,
}

pub fn find<'a>(
    pull: &'a PullRequest,
    policy: &Policy,
    people: &People<'_>,
    verdicts: &Verdicts<'a>,
) -> Vec<SignOff<'a>> {
    let mut found = Vec::new();
    for pass in verdicts.in_force.iter().filter(|verdict| verdict.pass && verdict.is_persons) {
        let Some(by) = pass.login else { continue };
        if (pass.has_standing && people.may_sign_off(by)) || policy.self_review.contains(by.name()) {
            found.push(SignOff {
                by,
                at: pass.at,
                how: if pass.index.is_some() { How::Pass } else { How::Merge },
                is_on_current_work: pass.work == Work::Current,
            });
        }
    }
    if let (Some((by, at)), Some(work)) = (labelled_by(pull, policy, people), CurrentWork::of(pull)) {
        // A fork's author can push anything under any date, so there a commit's own date shows nothing.
        if !pull.status.fork || work.is_dated() {
            let is_on_current_work =
                work.was_seen_at(at) && (!pull.status.fork || work.was_pushed_before(at));
            found.push(SignOff { by, at, how: How::Label, is_on_current_work });
        }
    }
    found
}

/// The last adding of the merge label, by anyone, for as long as it stays on. What happens to it after the merge is of no account.
pub fn label_added<'a>(pull: &'a PullRequest, policy: &Policy) -> Option<&'a Event> {
    let is_merge_label = |label: &String| is_same_label(label, &policy.merge_label);
    let events = pull.details.conversation.known()?.events();
    let mut until_the_merge =
        events.filter(|event| pull.merged_at.is_none_or(|merged_at| event.at <= merged_at));
    let last = until_the_merge.rfind(|event| match &event.kind {
        EventKind::Labelled { label } | EventKind::Unlabelled { label } => is_merge_label(label),
        _ => false,
    })?;
    let is_still_on = pull.merged_at.is_some()
        || pull.details.labels.known().is_none_or(|labels| labels.iter().any(is_merge_label));
    (is_still_on && matches!(last.kind, EventKind::Labelled { .. })).then_some(last)
}

/// It takes the triage role to add a label, so whoever did has standing.
pub fn labelled_by<'a>(
    pull: &'a PullRequest,
    policy: &Policy,
    people: &People<'_>,
) -> Option<(&'a Login, Time)> {
    let added = label_added(pull, policy)?;
    let by = added.actor.as_ref().filter(|login| people.may_sign_off(login))?;
    Some((by, added.at))
}

/// The person who merged it by hand. Auto-merge and a merge queue act in the name of whoever set them going.
pub fn merged_by<'a>(pull: &'a PullRequest, people: &People<'_>) -> Option<&'a Login> {
    let merged_at = pull.merged_at?;
    let last_change = pull.details.conversation.known()?.events().rfind(|event| match &event.kind {
        EventKind::Armed => true,
        EventKind::Dequeued { reason: Some(reason) } if reason.to_lowercase().contains("merged") => false,
        EventKind::Disarmed { .. } | EventKind::Dequeued { .. } => event.at < merged_at,
        _ => false,
    });
    let was_armed = pull.armed || last_change.is_some_and(|event| event.kind == EventKind::Armed);
    let merger = pull.merged_by.as_ref()?;
    (!was_armed && !merger.bot && people.may_sign_off(&merger.login)).then_some(&merger.login)
}
