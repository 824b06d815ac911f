//! Earns a ledger from merged pull requests.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::{Context, Mode, Texts};
use crate::model::{Name, Number, Problem, RepoName, Snapshot};
use crate::policy::{Policy, TaskType};
use crate::text::statements;
use crate::trust::{Ledger, Record};

/// An incomplete ledger would demote people, so none is built if anything could not be read.
pub fn earn(merged: &Snapshot) -> Result<Ledger, Vec<Problem>> {
    let mut problems = merged.problems.clone();
    let mut credits = BTreeMap::<(RepoName, Number), (TaskType, Vec<Name>)>::new();
    let mut reverts = Vec::new();
    for repository in &merged.repositories {
        let repo = &repository.name;
        let Ok(policy) =
            Policy::of(repository).map_err(|failure| problems.push(repository.policy.problem(failure, repo)))
        else {
            continue;
        };
        for pull in &repository.pull_requests {
            problems.extend(
                pull.details.failures.iter().map(|failure| failure.clone().in_pull(repo, pull.number)),
            );
            let context = Context::new(Mode::Current, pull, &policy, merged.swept_at, &Texts::default());
            let undone: BTreeSet<_> = statements::reverted(&context.body)
                .into_iter()
                .map(|(other, number)| (other.unwrap_or_else(|| repo.clone()), number))
                .collect();
            // Work that no second party saw is no evidence.
            if undone.is_empty()
                && !context.people.reviewers.is_empty()
                && context.people.reviewers != context.people.owners
            {
                let members = context
                    .people
                    .owners
                    .union(&context.people.reviewers)
                    .filter_map(|name| policy.member(name))
                    .cloned()
                    .collect();
                credits.insert((repo.clone(), pull.number), (context.task_type(), members));
            }
            reverts.extend(undone);
        }
    }
    let mut ledger = Ledger::default();
    let earned = credits.values().map(|credit| (credit, Record { merged: 1, reverted: 0 }));
    let lost = reverts
        .iter()
        .filter_map(|pull| credits.get(pull))
        .map(|credit| (credit, Record { merged: 0, reverted: 1 }));
    for ((task, members), record) in earned.chain(lost) {
        members.iter().for_each(|member| ledger.add(member, task, record));
    }
    problems.dedup();
    if problems.is_empty() { Ok(ledger) } else { Err(problems) }
}
