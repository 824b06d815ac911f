//! The findings that a reviewer should verify, because a commit or a reply has answered them since they last looked.

use super::order::Answered;
use super::quotes::Quotes;
use crate::analysis::{Context, ReviewFinding, Status};
use crate::model::{Comparison, EventKind, Fact, Location, Name, Needs, Severity, Time};

const MOST_SHOWN: usize = 5;

pub fn needs(context: &Context<'_>, member: Option<&Name>) -> Needs {
    let mut needs = Needs::new();
    if !context.pull.has(&Fact::History) {
        return needs;
    }
    let found = to_verify(context, member);
    if !found.is_empty() && last_verdict(context, member).is_some() {
        needs.insert(Fact::Commits);
    }
    for finding in found.into_iter().take(MOST_SHOWN) {
        if let Some((commit, thread)) = finding.comment.commit.as_ref().zip(finding.thread) {
            needs.insert(Fact::Comparison(commit.clone(), thread.path.clone()));
        }
    }
    needs
}

/// The gravest few, and how many more there are.
pub fn of(context: &Context<'_>, quotes: &Quotes<'_, '_>, member: Option<&Name>) -> (Vec<Answered>, usize) {
    let found = to_verify(context, member);
    let describe = |finding: &&ReviewFinding<'_>| {
        let replies = quotes.replies_to(finding);
        let last_reply = replies.last().filter(|reply| reply.comment.at > finding.comment.at);
        Answered {
            url: finding.url.clone(),
            by: finding.author.map(|author| context.policy.spelled(author)),
            severity: finding.severity,
            location: finding.thread.map(Location::from),
            text: finding.gist.clone(),
            replies: last_reply.map(|reply| quotes.quote(reply)).into_iter().collect(),
            file_changed: has_file_changed(context, finding),
        }
    };
    (found.iter().take(MOST_SHOWN).map(describe).collect(), found.len().saturating_sub(MOST_SHOWN))
}

pub fn has_file_changed(context: &Context<'_>, finding: &ReviewFinding<'_>) -> Option<bool> {
    let thread = finding.thread?;
    match context.pull.details.comparison(finding.comment.commit.as_ref()?, &thread.path) {
        Some(Comparison::Changed) => Some(true),
        Some(Comparison::Same) => Some(false),
        Some(Comparison::CommitGone) | None => thread.state.outdated.then_some(true),
    }
}

/// Gravest first. A failing verdict is left out, because the order quotes it whole.
fn to_verify<'r, 'a>(context: &'r Context<'a>, member: Option<&Name>) -> Vec<&'r ReviewFinding<'a>> {
    let verdict = last_verdict(context, member);
    let is_wanted = |finding: &&ReviewFinding<'a>| {
        finding.status == Status::Answered
            && !finding.kind.is_verdict()
            && verdict.is_none_or(|at| !was_answered_before(context, finding, at))
    };
    let mut found: Vec<&ReviewFinding<'a>> = context.review_findings.all.iter().filter(is_wanted).collect();
    found.sort_by_key(|finding| (finding.severity.unwrap_or(Severity::P2), std::cmp::Reverse(finding.at)));
    found
}

/// When `member` last gave a verdict. With no member, when the awaited reviewer who has looked least recently did.
fn last_verdict(context: &Context<'_>, member: Option<&Name>) -> Option<Time> {
    let of = |name: &Name| {
        let last =
            context.comments.iter().rfind(|parsed| parsed.is_verdict() && parsed.speaker() == Some(name));
        last.map(|parsed| parsed.comment.at)
    };
    match member {
        Some(member) => of(member),
        None => context.awaited().iter().map(of).min().flatten(),
    }
}

/// Whether a push or a reply came between the finding and the verdict, and nothing has been said about it since.
fn was_answered_before(context: &Context<'_>, finding: &ReviewFinding<'_>, verdict: Time) -> bool {
    let replies =
        finding.thread.into_iter().flat_map(|thread| &thread.comments).map(|inline| inline.comment.at);
    if replies.clone().any(|at| at > verdict) {
        return false;
    }
    let commits = context.pull.details.own_commits().map(|commit| commit.at);
    let events = context.conversation.into_iter().flat_map(|conversation| conversation.events());
    let force_pushes =
        events.filter(|event| matches!(event.kind, EventKind::ForcePushed { .. })).map(|event| event.at);
    commits.chain(force_pushes).any(|at| finding.at < at && at < verdict)
}
