//! One commit of a base branch: its checks, and the pull request that it came from.

use serde::Deserialize;

use crate::github::paging::{Page, left_out, read_on};
use crate::github::wire::{Batcher, Load};
use crate::model::{
    ActionsRun, Check, EarlierFailures, Failure, Link, Login, NodeId, Number, Oid, Outcome, RepoName,
};

operations!("graphql/base.graphql": BaseChecks, FailedAttempts, MergedFrom);

use base_checks::BaseChecksRepositoryObjectOnCommitStatusCheckRollupContextsNodes as Node;

/// A check's address is chosen by the app that reports it, so an invalid one must not make the reply unreadable.
#[allow(clippy::upper_case_acronyms, reason = "the schema names its scalars")]
type URI = String;

/// Every check of the commit that was not skipped, less pr-sweep's own.
pub async fn of_commit(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    commit: &Oid,
    run: Option<&ActionsRun>,
) -> Result<Vec<Check>, Failure> {
    let fetch = async |after| {
        let variables = base_checks::Variables {
            owner: repo.owner().to_string(),
            name: repo.name().to_string(),
            oid: commit.clone(),
            after,
        };
        let mut answer = batcher.ask::<BaseChecks>(variables, Load::detail(55, 1)).await?;
        answer.errors.allow_forbidden("app");
        // A token may be refused some checks and not others, and the head's own list earns the note for that.
        let is_any_hidden = answer.errors.allow_forbidden("statusCheckRollup");
        let object = answer.whole()?.repository.ok_or_else(left_out)?.object;
        let Some(mut rollup) =
            node!(object, base_checks::BaseChecksRepositoryObject::Commit)?.status_check_rollup
        else {
            return Page::new(Some(Vec::new()), false, None);
        };
        if is_any_hidden {
            rollup.contexts.nodes.get_or_insert_default().retain(Option::is_some);
        }
        page!(rollup.contexts)
    };
    Ok(without_own(read_on(fetch(None).await?, |_| false, &fetch).await?, run))
}

/// Every attempt at a check that has failed on the commit, though it may be running again.
pub async fn failed_attempts(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    commit: &Oid,
    run: Option<&ActionsRun>,
) -> Result<Vec<Check>, Failure> {
    #[derive(Deserialize)]
    struct Found {
        object: Option<Commit>,
    }
    #[derive(Deserialize)]
    struct Commit {
        attempts: Option<Nodes<Suite>>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Suite {
        check_runs: Option<Nodes<base_checks::BaseRun>>,
    }
    #[derive(Deserialize)]
    struct Nodes<T> {
        nodes: Option<Vec<Option<T>>>,
    }
    // Only what the token is refused is null.
    fn visible<T>(list: Option<Nodes<T>>) -> impl Iterator<Item = T> {
        list.and_then(|list| list.nodes).into_iter().flatten().flatten()
    }
    let variables = failed_attempts::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        oid: commit.clone(),
    };
    let mut answer = batcher.ask_as::<FailedAttempts, Option<Found>>(variables, Load::detail(60, 31)).await?;
    answer.errors.allow_forbidden("attempts");
    let commit = answer.whole()?.and_then(|found| found.object).ok_or_else(left_out)?;
    let runs = visible(commit.attempts).flat_map(|suite| visible(suite.check_runs));
    Ok(without_own(runs.map(Node::CheckRun), run))
}

fn without_own(nodes: impl IntoIterator<Item = Node>, run: Option<&ActionsRun>) -> Vec<Check> {
    let checks = nodes.into_iter().filter_map(convert);
    checks.filter(|check| !Check::is_own_on_another_commit(&check.name, run)).collect()
}

fn convert(node: Node) -> Option<Check> {
    let link = |url: Option<String>| url.and_then(|url| Link::try_from(url).ok());
    let (required, own, earlier_failures) = (false, false, EarlierFailures::default());
    match node {
        Node::CheckRun(run) => Some(Check {
            outcome: match run.conclusion.into() {
                Outcome::Skipped => return None,
                outcome => outcome,
            },
            name: run.name,
            app: run.check_suite.app.map(|app| Login::new(&app.slug)),
            at: run.completed_at.or(run.started_at),
            title: run.title,
            url: link(run.details_url),
            id: Some(NodeId(run.id)),
            required,
            own,
            earlier_failures,
        }),
        Node::StatusContext(status) => Some(Check {
            outcome: status.state.into(),
            name: status.context,
            app: status.creator.map(|creator| Login::new(&creator.login)),
            at: Some(status.created_at),
            title: status.description,
            url: link(status.target_url),
            id: None,
            required,
            own,
            earlier_failures,
        }),
        Node::Unknown => None,
    }
}

/// GitHub also lists the open pull requests that have the commit, and those of other branches and forks.
pub async fn merged_from(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    branch: &str,
    commit: &Oid,
) -> Result<Option<Number>, Failure> {
    let variables = merged_from::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        oid: commit.clone(),
    };
    let data = batcher.ask::<MergedFrom>(variables, Load::detail(20, 1)).await?.whole()?;
    let object = data.repository.ok_or_else(left_out)?.object;
    let listed = node!(object, merged_from::MergedFromRepositoryObject::Commit)?.associated_pull_requests;
    let mut pulls = listed.and_then(|listed| listed.nodes).into_iter().flatten().flatten();
    let source = pulls.find(|pull| {
        matches!(pull.state, PullRequestState::Merged)
            && pull.base_ref_name == branch
            && pull.repository.name_with_owner.parse().as_ref().ok() == Some(repo)
    });
    Ok(source.and_then(|pull| pull.number.try_into().ok()).map(Number))
}
