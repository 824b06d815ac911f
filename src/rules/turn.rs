//! Whose move it is. The first step that matches decides.

use super::{Case, Hit};
use crate::model::{Move, Name, RuleId, Time, Verdict};

/// What the pull request waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Naming,
    Drafting,
    Answering,
    Reviewing,
    Merging,
    Merged,
    Unknown,
}

pub fn decide(case: &Case<'_>, hits: &[(RuleId, Hit)], verdicts: &[Verdict]) -> (Stage, Move) {
    let pull = case.pull;
    let step =
        |stage, next: Vec<Name>, why: &str, since: Time| (stage, Move { next, why: why.into(), since });
    let owners = || {
        if case.owners.is_empty() { fixers(case) } else { case.owners.iter().cloned().collect() }
    };

    if let Some(merged) = pull.merged_at {
        let (next, why) = if hits.is_empty() { (Vec::new(), "merged") } else { (owners(), "follow up") };
        return step(Stage::Merged, next, why, merged);
    }

    let misnamed = hits.iter().find_map(|(rule, _)| match rule {
        RuleId::Unassigned if case.routes_by_body() && case.owners.is_empty() => Some("name an owner"),
        RuleId::Unassigned => Some("name a reviewer"),
        RuleId::UnknownName => Some("correct a name"),
        RuleId::SelfReview => Some("name another reviewer"),
        _ => None,
    });
    if let Some(why) = misnamed {
        return step(Stage::Naming, fixers(case), why, pull.created_at);
    }

    let committed = case.talk.as_ref().map_or(pull.created_at, |talk| talk.conversation.anchors.authored.at);
    let findings = hits.iter().filter(|(rule, _)| *rule == RuleId::UnaddressedFinding);
    if let Some(since) = findings.filter_map(|(_, hit)| hit.at).min() {
        return step(Stage::Answering, owners(), "answer the review", since);
    }
    if pull.draft {
        return step(Stage::Drafting, owners(), "finish the draft", committed);
    }
    if case.talk.is_none() || !case.knows_reviewers() {
        return step(Stage::Unknown, Vec::new(), "could not be read", pull.created_at);
    }

    let silent =
        case.reviewers.iter().filter(|reviewer| verdicts.iter().all(|verdict| verdict.by != **reviewer));
    let awaited: Vec<Name> = silent.cloned().collect();
    if !awaited.is_empty() {
        return step(Stage::Reviewing, awaited, "give a verdict", committed);
    }
    let given = || verdicts.iter().filter(|verdict| case.reviewers.contains(&verdict.by));
    let why = match (given().all(|verdict| verdict.pass), pull.armed) {
        (false, _) => "act on the failure",
        (true, false) => "merge it",
        (true, true) => "see it merge",
    };
    step(Stage::Merging, owners(), why, given().map(|verdict| verdict.at).max().unwrap_or(committed))
}

/// Who mends a pull request whose names are wrong.
fn fixers(case: &Case<'_>) -> Vec<Name> {
    let policy = case.policy;
    let owners: Vec<&Name> = case.owners.iter().filter(|owner| policy.roster.contains(*owner)).collect();
    let (fallback, last) = match case.routes_by_body() {
        true => (&policy.escalation, None),
        false => (&policy.maintainers, case.pull.author_login()),
    };
    let choices =
        [owners, case.writer.iter().collect(), fallback.iter().collect(), last.into_iter().collect()];
    choices.into_iter().find(|names| !names.is_empty()).into_iter().flatten().cloned().collect()
}
