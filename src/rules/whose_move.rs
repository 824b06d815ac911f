//! Whose move it is. The first step that matches decides.

use super::context::Context;
use super::rule::Hit;
use crate::model::{Move, Name, RuleId, Task, Verdict};

pub fn decide(context: &Context<'_>, hits: &[(RuleId, Hit)], verdicts: &[Verdict]) -> Move {
    let pull = context.pull;
    let step = |task, next, since| Move { task, next, since };
    let owners = || {
        if context.people.owners.is_empty() {
            fixers(context)
        } else {
            context.people.owners.iter().cloned().collect()
        }
    };
    if let Some(merged) = pull.merged_at {
        return if hits.is_empty() {
            step(Task::Merged, Vec::new(), merged)
        } else {
            step(Task::FollowUp, owners(), merged)
        };
    }
    let misnamed = hits.iter().find_map(|(rule, _)| match rule {
        RuleId::Unassigned if context.routes_by_body() && context.people.owners.is_empty() => {
            Some(Task::NameOwner)
        }
        RuleId::Unassigned => Some(Task::NameReviewer),
        RuleId::UnknownName => Some(Task::CorrectName),
        RuleId::SelfReview => Some(Task::NameAnotherReviewer),
        _ => None,
    });
    if let Some(task) = misnamed {
        return step(task, fixers(context), pull.created_at);
    }
    let committed =
        context.conversation.map_or(pull.created_at, |conversation| conversation.anchors.authored.at);
    if hits.iter().any(|(rule, _)| *rule == RuleId::UnaddressedFinding)
        && let Some(since) = context.unaddressed().map(|finding| finding.at).min()
    {
        return step(Task::AnswerFindings, owners(), since);
    }
    if pull.draft {
        return step(Task::FinishDraft, owners(), committed);
    }
    if context.conversation.is_none() || !context.knows_reviewers() {
        return step(Task::Unreadable, Vec::new(), pull.created_at);
    }
    let silent = context
        .people
        .reviewers
        .iter()
        .filter(|reviewer| verdicts.iter().all(|verdict| verdict.by != **reviewer));
    let awaited: Vec<Name> = silent.cloned().collect();
    if !awaited.is_empty() {
        return step(Task::Review, awaited, committed);
    }
    let given = || verdicts.iter().filter(|verdict| context.people.reviewers.contains(&verdict.by));
    let task = match (given().all(|verdict| verdict.pass), pull.armed) {
        (false, _) => Task::ActOnFailure,
        (true, false) => Task::Merge,
        (true, true) => Task::Merging,
    };
    step(task, owners(), given().map(|verdict| verdict.at).max().unwrap_or(committed))
}

/// Who mends a pull request whose names are wrong.
fn fixers(context: &Context<'_>) -> Vec<Name> {
    let policy = context.policy;
    let owners: Vec<&Name> =
        context.people.owners.iter().filter(|owner| policy.roster.contains(*owner)).collect();
    let (fallback, last) = match context.routes_by_body() {
        true => (&policy.escalation, None),
        false => (&policy.maintainers, context.pull.author_login()),
    };
    let choices =
        [owners, context.writer.iter().collect(), fallback.iter().collect(), last.into_iter().collect()];
    choices.into_iter().find(|names| !names.is_empty()).into_iter().flatten().cloned().collect()
}
