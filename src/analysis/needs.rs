//! The facts that come before any obstacle, because they decide whose word counts.

use super::context::Context;
use super::work::CurrentWork;
use super::{base, checks, sign_offs};
use crate::model::{EventKind, Fact, Needs, Overall, RuleId};

pub fn of_every_judgement(context: &Context<'_>) -> Needs {
    let mut needs = &context.policy.needs() | &of_findings(context);
    needs.insert(Fact::Parent);
    if context.fix.is_some() && !context.policy.disabled.contains(&RuleId::Duplicate) {
        needs.insert(Fact::OpenFixes);
    }
    // A success can be trusted, but a failure may be a run that was since replaced.
    let overall = context.pull.status.checks.overall.known();
    if matches!(overall, Some(Overall::Pending | Overall::Failure)) {
        needs.insert(Fact::CheckList);
    }
    if overall != Some(&Overall::None) {
        needs.extend(of_the_base(context));
    }
    needs
}

/// What tells whether the base is red in a check that counts. Where it requires checks, their names settle that.
fn of_the_base(context: &Context<'_>) -> Needs {
    let (pull, policy) = (context.pull, context.policy);
    let mut needs = Needs::from([Fact::Base]);
    if !base::red(pull, policy, context.now).is_empty() {
        needs.insert(Fact::Requirements);
        if pull.has(&Fact::Requirements) && !checks::are_any_required(pull, policy) {
            needs.insert(Fact::CheckList);
        }
    }
    needs
}

/// What decides whose word counts, and so which review findings stand.
pub fn of_findings(context: &Context<'_>) -> Needs {
    let (pull, policy) = (context.pull, context.policy);
    let Some(conversation) = context.conversation else { return Needs::new() };
    let mut needs = context.review_findings.needs.clone();

    // Being asked to review gives a person standing, reopens their verdict, and says that a bot is at work.
    let person_spoke = context.comments.iter().any(|parsed| {
        let Some(author) = &parsed.comment.author else { return false };
        let is_past = parsed.comment.at <= conversation.authored_at()
            && !parsed.is_verdict()
            && !conversation.anchors.is_on_current_work(parsed.comment);
        let is_other_person = !policy.is_bot(author) && !pull.is_by(Some(&author.login));
        is_other_person && !(is_past && context.people.has_standing(&author.login))
    });
    let was_requested =
        conversation.last_event(|kind| matches!(kind, EventKind::ReviewRequested { .. })).is_some();
    if person_spoke || was_requested {
        needs.insert(Fact::Requests);
    }

    if sign_offs::labelled_by(pull, policy, &context.people).is_some() {
        // A sweep can lose an event, so it is asked whether the label is still on.
        needs.extend(pull.merged_at.is_none().then_some(Fact::Labels));
        needs.extend(CurrentWork::of(pull).into_iter().flat_map(CurrentWork::needs));
    }

    for parsed in &context.comments {
        let could_matter = !parsed.acknowledges.is_empty() || !parsed.waives.is_empty();
        if could_matter && context.people.ack_needs_permission(parsed) {
            needs.extend(parsed.comment.login().cloned().map(Fact::Permission));
        }
    }
    needs
}
