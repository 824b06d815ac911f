//! A verdict that is still to come.

use super::search::Search;
use super::who::Who;
use crate::analysis::comments::ParsedComment;
use crate::model::{Fact, Name, Reason, RuleId, Side, Task, Time};

pub fn awaited(search: &mut Search<'_, '_>) {
    let context = search.context;
    let awaited = context.awaited();
    if awaited.is_empty() && !context.awaits_a_stand_in() {
        return;
    }
    let who = if awaited.is_empty() { Who::Maintainers } else { Who::named(Side::Reviewer, &awaited) };
    let requested_at = awaited.iter().map(|name| context.requested_at(name)).min().flatten();
    let since = requested_at.max(last_review_at(search)).max(Some(context.written_at()));
    search.add(context.obstacle(Task::Review, who).since(since));
}

/// An amended commit keeps its author date, so the review that it answers shows that the wait began later.
fn last_review_at(search: &mut Search<'_, '_>) -> Option<Time> {
    let context = search.context;
    let reviewed_at = context.conversation?.reviewed_at;
    if context.written_at() == context.committed_at() {
        return reviewed_at;
    }
    search.need(Fact::EarlierComments);
    let verdicts =
        context.comments.iter().filter(|parsed| parsed.is_by_person_or_member() && parsed.is_verdict());
    let earlier = verdicts.map(|parsed| parsed.comment.at).filter(|at| *at <= context.committed_at());
    earlier.max().max(reviewed_at)
}

pub fn no_reviewer(search: &mut Search<'_, '_>) {
    let context = search.context;
    let wants_a_reviewer = !context.pull.armed
        && !context.people.works_alone()
        && !context.policy.disabled.contains(&RuleId::Unassigned);
    if wants_a_reviewer && context.people.reviewers.is_empty() && !context.is_signed_off() {
        search.add(context.obstacle(Task::Triage, Who::Maintainers).since(context.pull.created_at));
    }
}

/// GitHub knows nothing of a failing verdict in a comment, and enforces a review only where the base requires one.
pub fn earlier_failures(search: &mut Search<'_, '_>) {
    const REMEDY: &str = "That reviewer must approve it or comment `Verdict: PASS`. Or a maintainer can dismiss their review, \
        or comment `Ack: URL` with its address.";
    let critics = search.context.earlier_critics();
    if !critics.is_empty() {
        let obstacle = search.context.obstacle(Task::Review, Who::named(Side::Reviewer, &critics));
        let obstacle = obstacle
            .because("a failing verdict on earlier work still stands from")
            .naming(Name::join(&critics));
        let is_theirs =
            |parsed: &&ParsedComment<'_>| parsed.speaker().is_some_and(|name| critics.contains(name));
        let url = search.context.earlier_failures().find(is_theirs).map(|parsed| &parsed.comment.url);
        search.add(obstacle.at(url).holds(Reason::ChangesRequested, REMEDY));
    }
}

/// To ask someone again says that their pass is no longer enough.
pub fn asked_again(search: &mut Search<'_, '_>) {
    let context = search.context;
    let mut asked = Vec::new();
    for person in context.pull.details.pending.iter().filter(|actor| !context.policy.is_bot(actor)) {
        let last_pass = context.all_verdicts.passes.iter().rfind(|pass| pass.login == Some(&person.login));
        if last_pass.is_some_and(|pass| context.requested_at(&person.login) > Some(pass.at)) {
            asked.push(context.policy.spelled(&person.login));
        }
    }
    if !asked.is_empty() {
        let obstacle = context.obstacle(Task::Review, Who::named(Side::Reviewer, &asked));
        let obstacle =
            obstacle.because("since their pass, another review was requested of").naming(Name::join(&asked));
        search.add(
            obstacle
                .holds(Reason::NoVerdict, "They must review it again, or someone must remove the request."),
        );
    }
}
