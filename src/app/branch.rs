//! Finds the pull request of the branch that is checked out.

use super::connection::GATE_RESERVE;
use super::remotes;
use super::source::Source;
use super::targets::Targets;
use crate::github;
use crate::model::{Address, Failure, Name, Number, ProblemKind, Target};

fn failure(cause: &str) -> Failure {
    Failure::new(ProblemKind::Target, format!("{cause}; name a pull request, as OWNER/REPO#N"))
}

/// `source` with the branch's pull request as its target, if it has none. `needs_one` is the failure if it has several.
pub async fn one_pull_request(source: &Source, needs_one: fn() -> Failure) -> Result<Source, Failure> {
    let mut source = source.clone();
    if source.targets.is_empty() {
        let address = pull_request(&source).await?;
        source.targets.addresses.push(address);
    }
    if source.targets.name_one_pull_request() { Ok(source) } else { Err(needs_one()) }
}

async fn pull_request(source: &Source) -> Result<Address, Failure> {
    if !source.is_live() {
        return Err(failure("a snapshot or the demo has no branch that is checked out"));
    }
    let branch = remotes::git(&["branch", "--show-current"])
        .ok_or_else(|| failure("no branch is checked out in this folder"))?;
    let setting = |name: &str| remotes::git(&["config", &format!("branch.{branch}.{name}")]);
    let upstream = setting("merge");
    // `gh pr checkout` records the number this way when it cannot push to the branch.
    let number = upstream
        .as_deref()
        .and_then(|name| name.strip_prefix("refs/pull/")?.strip_suffix("/head")?.parse().ok());
    if let Some(number) = number {
        return Ok(Address::Here(Number(number)));
    }

    let (targets, failures) = Targets::default().resolve(Some(&source.connection.endpoint()?), None);
    let Some(Target { repo, .. }) = targets.into_iter().next() else {
        return Err(failures
            .into_iter()
            .next()
            .unwrap_or_else(|| failure("this folder has no GitHub remote")));
    };
    let pushed_to = setting("pushRemote")
        .or_else(|| remotes::git(&["config", "remote.pushDefault"]))
        .or_else(|| setting("remote"));
    let owner = remotes::owner_of(pushed_to.as_deref().unwrap_or("origin"))
        .unwrap_or_else(|| Name::new(&repo.owner().to_string()));
    let client = source.connection.client(GATE_RESERVE)?;
    match github::from_branch(&client, &repo, &owner, &branch).await?[..] {
        [number] => Ok(Address::At { host: None, target: Target { repo, number: Some(number) } }),
        [] => Err(failure(&format!("{repo} has no pull request from the branch {owner}:{branch}"))),
        _ => Err(failure(&format!("{repo} has several open pull requests from the branch {branch}"))),
    }
}
