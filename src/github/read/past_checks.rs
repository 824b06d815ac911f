//! The checks of a pull request's earlier commits.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::github::paging::{left_out, present};
use crate::github::wire::{Batcher, Load};
use crate::model::{ActionsRun, Check, Failure, Login, Oid, Outcome, PastCheck, PullRequest, RepoName, Time};

operations!("graphql/past_checks.graphql": ChecksOfCommit, ChecksOfEarlierCommits);

// The operations share their fragments, so all are read into the types of one.
use checks_of_commit::{PastCheckPage, PastCheckPageNodes as Node};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommitChecks {
    oid: Oid,
    status_check_rollup: Option<Rollup>,
}

#[derive(Deserialize)]
struct Rollup {
    contexts: PastCheckPage,
}

/// When the first of a commit's checks or statuses began.
pub async fn first_began_at(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    commit: &Oid,
) -> Result<Option<Time>, Failure> {
    #[derive(Deserialize)]
    struct Found {
        object: Option<CommitChecks>,
    }
    let variables = checks_of_commit::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        oid: commit.clone(),
    };
    let mut answer = batcher.ask_as::<ChecksOfCommit, Option<Found>>(variables, Load::detail(40, 1)).await?;
    answer.errors.allow_forbidden("statusCheckRollup");
    let rollup = answer.whole()?.ok_or_else(left_out)?.object.and_then(|commit| commit.status_check_rollup);
    let began = |node| match node {
        Node::CheckRun(run) => run.started_at,
        Node::StatusContext(status) => Some(status.created_at),
        Node::Unknown => None,
    };
    Ok(rollup
        .and_then(|rollup| rollup.contexts.nodes)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(began)
        .min())
}

/// What each app last reported on the ten commits before the head, of the first hundred checks of each.
pub async fn before_the_head(
    batcher: &Batcher<'_>,
    pull: &PullRequest,
    run: Option<&ActionsRun>,
) -> Result<Vec<PastCheck>, Failure> {
    #[derive(Deserialize)]
    struct Pull {
        commits: Commits,
    }
    #[derive(Deserialize)]
    struct Commits {
        nodes: Option<Vec<Option<Listed>>>,
    }
    #[derive(Deserialize)]
    struct Listed {
        commit: CommitChecks,
    }
    let variables = checks_of_earlier_commits::Variables { id: pull.id.0.clone() };
    let mut answer =
        batcher.ask_as::<ChecksOfEarlierCommits, Option<Pull>>(variables, Load::detail(150, 12)).await?;
    answer.errors.allow_forbidden("app");
    let commits = present(answer.whole()?.ok_or_else(left_out)?.commits.nodes)?;

    let has_a_result = |checks: &[PastCheck]| {
        checks.iter().any(|check| matches!(check.outcome, Outcome::Passed | Outcome::Failed))
    };
    let mut by_app = IndexMap::<Option<Login>, Vec<PastCheck>>::new();
    for commit in commits.into_iter().map(|listed| listed.commit).filter(|commit| commit.oid != pull.head) {
        let Some(rollup) = commit.status_check_rollup else { continue };
        let checks = present(rollup.contexts.nodes)?.into_iter().filter_map(convert).collect();
        for (app, checks) in newest_by_app(checks, run) {
            // A run that the next push cancelled does not replace a result.
            let known = by_app.entry(app).or_default();
            if has_a_result(&checks) || !has_a_result(known) {
                *known = checks;
            }
        }
    }
    Ok(by_app.into_values().flatten().collect())
}

/// The newest check of each name, less pr-sweep's own.
pub fn newest_by_app(
    mut checks: Vec<PastCheck>,
    run: Option<&ActionsRun>,
) -> IndexMap<Option<Login>, Vec<PastCheck>> {
    checks.retain(|check| !Check::is_own_on_another_commit(&check.name, run));
    checks.sort_by_key(|check| check.at);
    let newest: IndexMap<_, _> =
        checks.into_iter().map(|check| ((check.app.clone(), check.name.clone()), check)).collect();
    let mut by_app = IndexMap::<_, Vec<_>>::new();
    for ((app, _), check) in newest {
        by_app.entry(app).or_default().push(check);
    }
    by_app
}

fn convert(node: Node) -> Option<PastCheck> {
    match node {
        Node::CheckRun(run) => {
            let outcome = match run.conclusion.into() {
                Outcome::Neutral => Outcome::Passed,
                Outcome::Skipped => return None,
                outcome => outcome,
            };
            let app = run.check_suite.app.map(|app| Login::new(&app.slug));
            Some(PastCheck { name: run.name, app, outcome, at: run.completed_at.or(run.started_at) })
        }
        Node::StatusContext(status) => Some(PastCheck {
            name: status.context,
            app: status.creator.map(|creator| Login::new(&creator.login)),
            outcome: status.state.into(),
            at: Some(status.created_at),
        }),
        Node::Unknown => None,
    }
}
