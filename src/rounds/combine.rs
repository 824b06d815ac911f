//! Several snapshots as one, and one snapshot cut down to some targets.

use std::collections::BTreeMap;

use crate::model::{Failure, Name, Number, Problem, ProblemKind, RepoName, Repository, Snapshot, Target};

/// Where snapshots overlap, the later read wins. `None` if there are none.
pub fn merge(mut snapshots: Vec<Snapshot>) -> Option<Snapshot> {
    snapshots.sort_by_key(|snapshot| snapshot.swept_at);
    let mut all = snapshots.into_iter().reduce(merge_pair)?;
    // A stored file may have been edited, and what follows relies on the order.
    all.repositories.sort_by(|a, b| a.name.cmp(&b.name));
    all.repositories
        .iter_mut()
        .for_each(|repository| repository.pull_requests.sort_by_key(|pull| pull.number));
    Some(all)
}

fn merge_pair(older: Snapshot, mut newer: Snapshot) -> Snapshot {
    let mut repositories: BTreeMap<RepoName, Repository> =
        newer.repositories.drain(..).map(|repository| (repository.name.clone(), repository)).collect();
    let superseded = |repo: &RepoName, number: Option<Number>| {
        repositories.get(repo).is_some_and(|repository| covers(repository, number))
    };
    newer.problems.extend(
        older
            .problems
            .into_iter()
            .filter(|problem| !problem.repo.as_ref().is_some_and(|repo| superseded(repo, problem.number))),
    );
    // Earlier in the list, so that the newer snapshot's count wins where both have one.
    newer.rounds.open.splice(..0, older.rounds.open);
    newer.rounds.follow_ups.splice(..0, older.rounds.follow_ups);
    newer.rounds.resolved.splice(
        ..0,
        older.rounds.resolved.into_iter().filter(|item| !superseded(&item.repo, Some(item.number))),
    );
    newer.rounds.moves.splice(
        ..0,
        older.rounds.moves.into_iter().filter(|item| !superseded(&item.repo, Some(item.number))),
    );
    newer.rounds.changes.splice(
        ..0,
        older.rounds.changes.into_iter().filter(|item| !superseded(&item.repo, Some(item.number))),
    );
    newer.rounds.continued |= older.rounds.continued;

    for mut repository in older.repositories {
        match repositories.get_mut(&repository.name) {
            None => {
                repositories.insert(repository.name.clone(), repository);
            }
            Some(known) => {
                repository.pull_requests.retain(|pull| !covers(known, Some(pull.number)));
                known.pull_requests.append(&mut repository.pull_requests);
                repository.merged.retain(|pull| {
                    !known.listed && known.merged.iter().all(|other| other.number != pull.number)
                });
                known.merged.append(&mut repository.merged);
                known.merged_since = known.merged_since.or(repository.merged_since);
                known.listed |= repository.listed;
            }
        }
    }
    newer.repositories = repositories.into_values().collect();

    let scope = &mut newer.scope;
    if scope.merged.is_some() != older.scope.merged.is_some() {
        let message = "an audit of merged pull requests cannot be combined with a sweep of open ones; replay them apart";
        newer.problems.push(Failure::new(ProblemKind::Snapshot, message).into());
    }
    scope.targets.splice(..0, older.scope.targets);
    scope.organizations.splice(..0, older.scope.organizations);
    scope.skip_drafts &= older.scope.skip_drafts;
    newer
}

/// Whether `repository` is known to be up to date for that pull request, or with `None` for all of them.
fn covers(repository: &Repository, number: Option<Number>) -> bool {
    let holds = |number| {
        repository.closed.contains(&number)
            || repository.pull_requests.iter().any(|pull| pull.number == number)
    };
    repository.listed || number.is_some_and(holds)
}

/// Keeps what the targets name. One that the snapshot does not hold is a problem.
pub fn narrow(snapshot: &mut Snapshot, targets: &[Target], organizations: &[Name]) {
    let absent = || {
        Failure::new(
            ProblemKind::Target,
            "not in the snapshot; sweep it live, or leave the target out to see what is there",
        )
    };
    let mut missing: Vec<Problem> = Vec::new();
    for Target { repo, number } in targets {
        let held = |repository: &Repository| match number {
            Some(number) => repository.all_pulls().any(|pull| pull.number == *number),
            None => repository.listed || snapshot.scope.merged.is_some(),
        };
        if !snapshot.repositories.iter().any(|repository| repository.name == *repo && held(repository)) {
            missing.push(Problem { number: *number, ..absent().in_repo(repo) });
        }
    }
    for login in organizations.iter().filter(|login| !snapshot.scope.organizations.contains(login)) {
        missing.push(Failure::new(ProblemKind::Target, format!("--org {login}: {}", absent())).into());
    }

    let in_organization = |repo: &RepoName| organizations.contains(repo.owner());
    let named = |repo: &RepoName| in_organization(repo) || targets.iter().any(|target| target.repo == *repo);
    let wanted = |repo: &RepoName, number: Option<Number>| {
        in_organization(repo)
            || targets
                .iter()
                .any(|target| target.repo == *repo && (target.number.is_none() || target.number == number))
    };
    snapshot.repositories.retain(|repository| named(&repository.name));
    for repository in snapshot.repositories.iter_mut().filter(|repository| !wanted(&repository.name, None)) {
        crate::analysis::fixes::keep_with_each(repository);
    }
    for Repository { name, listed, closed, pull_requests, merged, merged_since, .. } in
        &mut snapshot.repositories
    {
        *listed &= wanted(name, None);
        *merged_since = merged_since.filter(|_| wanted(name, None));
        closed.retain(|number| wanted(name, Some(*number)));
        for pull in merged.iter() {
            let is_named = targets.contains(&Target { repo: name.clone(), number: Some(pull.number) });
            if is_named && !closed.contains(&pull.number) {
                closed.push(pull.number);
            }
        }
        pull_requests.retain(|pull| wanted(name, Some(pull.number)));
    }
    snapshot.problems.retain(|problem| problem.repo.as_ref().is_none_or(|repo| wanted(repo, problem.number)));
    snapshot.problems.extend(missing);
    snapshot.rounds.resolved.retain(|item| wanted(&item.repo, Some(item.number)));
    snapshot.rounds.changes.retain(|item| wanted(&item.repo, Some(item.number)));
    snapshot.scope.targets = targets.to_vec();
    snapshot.scope.organizations = organizations.to_vec();
}
