//! Makes one pull request's entry in a report.

use super::rule::Hit;
use super::teams;
use crate::analysis::Context;
use crate::model::{
    Call, CheckSummary, Cover, Move, Name, Naming, PullReport, PullRequest, RepoName, RuleId, Side, Task,
};
use crate::text::inert;

pub fn judged(
    repo: &RepoName,
    naming: Naming,
    context: &Context<'_>,
    turn: Move,
    hits: Vec<(RuleId, Hit)>,
) -> PullReport {
    let prefix = (naming != Naming::Number).then_some(repo);
    let (team_members, has_unknown_team) = teams::members(context, &turn);
    PullReport {
        team_members,
        has_unknown_team,
        call: if turn.task == Task::AnswerCall { call(context) } else { None },
        routes_by_body: context.routes_by_body(),
        owners: context.people.owners.iter().cloned().collect(),
        reviewers: context.people.reviewers.iter().cloned().collect(),
        verdicts: context.verdicts.clone(),
        checks: context.checks.clone(),
        turn,
        findings: hits.into_iter().map(|(rule, hit)| hit.into_finding(rule, prefix, context.pull)).collect(),
        ..unjudged(repo, context.pull)
    }
}

fn call(context: &Context<'_>) -> Option<Call> {
    let last = context.last_word()?;
    let caller = last.speaker().map_or("a deleted account", Name::as_str);
    Some(Call {
        text: inert::excerpt(&format!("{caller}: {}", last.summary), 150),
        url: last.comment.url.clone(),
    })
}

/// What can be said of a pull request without a policy.
pub fn unjudged(repo: &RepoName, pull: &PullRequest) -> PullReport {
    // A branch always has a name, so an empty one was not saved.
    let saved = |branch: &String| (!branch.is_empty()).then(|| branch.clone());
    PullReport {
        repo: repo.clone(),
        number: pull.number,
        title: pull.title.clone(),
        url: pull.url.clone(),
        head: pull.head.clone(),
        draft: pull.draft,
        armed: pull.armed,
        complete: false,
        routes_by_body: false,
        owners: Vec::new(),
        reviewers: Vec::new(),
        verdicts: Vec::new(),
        turn: Move {
            next: Vec::new(),
            cover: Cover::default(),
            task: Task::NoPolicy,
            side: Side::None,
            since: pull.created_at,
            cause: String::new(),
            blockers: Vec::new(),
        },
        call: None,
        team_members: Vec::new(),
        has_unknown_team: false,
        branch: saved(&pull.status.branch),
        base: saved(&pull.status.base),
        parent: pull.parent(),
        conflict: pull.status.conflict,
        checks: CheckSummary::default(),
        findings: Vec::new(),
        overlaps: None,
    }
}
