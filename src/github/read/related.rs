//! The other pull requests that a pull request waits for: the one it is stacked on, and those it depends on.

use crate::github::paging::{left_out, read_on};
use crate::github::wire::{Batcher, Load};
use crate::model::{self, Failure, FormerParent, Name, Number, ProblemKind, Reference, RepoName, State};

operations!("graphql/related.graphql": BranchPulls, Dependency, FromBranch);

/// Whether many pull requests merge into this branch as a matter of course, so that none is stacked on it.
pub fn is_long_lived(branch: &str, default_branch: Option<&str>) -> bool {
    let is_a_version = |rest: &str| rest.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    Some(branch) == default_branch
        || ["develop", "dev", "next", "staging", "release"].contains(&branch)
        || branch.starts_with("release/")
        || branch.strip_prefix("release-").is_some_and(is_a_version)
}

/// The open pull request whose branch is `base`, or else those that once were.
pub async fn parents(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    base: &str,
) -> Result<(Option<Number>, Vec<FormerParent>), Failure> {
    let fetch = async |after| {
        let variables = branch_pulls::Variables {
            owner: repo.owner().to_string(),
            name: repo.name().to_string(),
            branch: base.to_owned(),
            ref_: format!("refs/heads/{base}"),
            after,
        };
        let mut answer = batcher.ask::<BranchPulls>(variables, Load::detail(40, 1)).await?;
        answer.errors.allow_forbidden("ref");
        let repository = answer.whole()?.repository.ok_or_else(left_out)?;
        let tip = repository.ref_.and_then(|branch| branch.target).map(|target| target.oid);
        Ok::<_, Failure>(
            page!(repository.pull_requests)?.map(|pull| (Some(&pull.head_ref_oid) == tip.as_ref(), pull)),
        )
    };
    let mut former = Vec::new();
    for (is_tip, pull) in read_on(fetch(None).await?, |_| false, fetch).await? {
        // Forks reuse branch names.
        if pull.is_cross_repository {
            continue;
        }
        let number = Number(pull.number.try_into().map_err(|_| left_out())?);
        let state = State::from(pull.state);
        if state == State::Open {
            return Ok((Some(number), Vec::new()));
        }
        former.push(FormerParent {
            number,
            url: pull.url,
            merged: state == State::Merged,
            closed_at: pull.closed_at,
            is_tip,
        });
    }
    Ok((None, former))
}

/// The open pull requests of `repo` from `owner`'s branch of this name. Forks reuse branch names.
pub async fn from_branch(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    owner: &Name,
    branch: &str,
) -> Result<Vec<Number>, Failure> {
    let is_theirs = |pull: &from_branch::FromBranchRepositoryPullRequestsNodes| {
        pull.head_repository_owner.as_ref().is_some_and(|theirs| Name::new(&theirs.login) == *owner)
    };
    let page = async |only_open: bool, after| {
        let variables = from_branch::Variables {
            owner: repo.owner().to_string(),
            name: repo.name().to_string(),
            branch: branch.to_owned(),
            states: only_open.then(|| vec![PullRequestState::Open]),
            after,
        };
        let data = batcher.ask::<FromBranch>(variables, Load::detail(40, 1)).await?.whole()?;
        page!(data.repository.ok_or_else(left_out)?.pull_requests)
    };
    let mut found =
        read_on(page(true, None).await?, |_| false, async |after| page(true, after).await).await?;
    found.retain(is_theirs);
    if found.is_empty() {
        let has_one = |pulls: &[_]| pulls.iter().any(is_theirs);
        let newest_first =
            read_on(page(false, None).await?, has_one, async |after| page(false, after).await).await?;
        found.extend(newest_first.into_iter().find(is_theirs));
    }
    found.iter().map(|pull| pull.number.try_into().map(Number).map_err(|_| left_out())).collect()
}

pub async fn dependency(
    batcher: &Batcher<'_>,
    here: &RepoName,
    named: &Reference,
) -> Result<model::Dependency, Failure> {
    use dependency::DependencyRepositoryIssueOrPullRequest as Item;
    let repo = named.repo.as_ref().unwrap_or(here);
    let variables = dependency::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        number: named.number.0.into(),
    };
    let data = match batcher.ask::<Dependency>(variables, Load::detail(10, 0).apart()).await?.whole() {
        Ok(data) => data,
        Err(failure) if matches!(failure.kind, ProblemKind::Forbidden | ProblemKind::NotFound) => {
            return Ok(model::Dependency::Unseen);
        }
        Err(failure) => return Err(failure),
    };
    Ok(match data.repository.and_then(|repository| repository.issue_or_pull_request) {
        Some(Item::PullRequest(pull)) => {
            model::Dependency::PullRequest { state: pull.state.into(), url: pull.url }
        }
        Some(Item::Issue(issue)) if matches!(issue.issue_state, dependency::IssueState::CLOSED) => {
            model::Dependency::ClosedIssue
        }
        Some(Item::Issue(issue)) => model::Dependency::OpenIssue { url: issue.url },
        Some(Item::Unknown) | None => model::Dependency::Unseen,
    })
}
