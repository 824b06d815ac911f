//! Works out which repositories and pull requests to read, from the arguments, the Actions event or the checkout.

use std::path::Path;

use serde::Deserialize;

use super::environment::variable;
use super::remotes;
use crate::github::Endpoint;
use crate::model::{Address, Failure, Name, Number, ProblemKind, RepoName, Target};
use crate::store::files;

/// If there are none, the current repository is used.
#[derive(Clone, Debug, Default)]
pub struct Targets {
    pub addresses: Vec<Address>,
    pub organizations: Vec<Name>,
    /// Whether to take the pull request from the Actions event.
    pub event: bool,
}

fn failure(message: impl Into<String>) -> Failure {
    Failure::new(ProblemKind::Target, message)
}

impl Targets {
    pub fn is_empty(&self) -> bool {
        self.addresses.is_empty() && self.organizations.is_empty() && !self.event
    }

    /// Whether they can only be one pull request.
    pub fn name_one_pull_request(&self) -> bool {
        let is_one = match &self.addresses[..] {
            [] => self.event,
            [Address::Here(_) | Address::Beside { .. }] => !self.event,
            [Address::At { target, .. }] => !self.event && target.number.is_some(),
            _ => false,
        };
        is_one && self.organizations.is_empty()
    }

    /// Gives each `REPO#N` this owner.
    pub fn under(mut self, owner: &Name) -> Self {
        self.addresses = self.addresses.into_iter().map(|address| address.under(owner)).collect();
        self
    }

    /// For a command about one pull request: beside a lone `REPO#N`, `--org` only says whose repository that is.
    pub fn narrowed_to_one(self) -> Self {
        match (&self.addresses[..], &self.organizations[..]) {
            ([Address::Beside { .. }], [owner]) => {
                Self { organizations: Vec::new(), ..self.clone().under(owner) }
            }
            _ => self,
        }
    }

    /// Whether they are an event about a plain issue, which is nothing to do.
    pub fn name_an_issue(&self) -> bool {
        self.event && self.addresses.is_empty() && matches!(event(), Ok(None))
    }

    /// Returns the targets and any failures. For a replay, `endpoint` is `None` and `here` is the snapshot's repository if it has only one.
    pub fn resolve(
        &self,
        endpoint: Option<&Endpoint>,
        here: Option<&RepoName>,
    ) -> (Vec<Target>, Vec<Failure>) {
        let current = |number| {
            Ok(Target { repo: here.cloned().map_or_else(|| current_repository(endpoint), Ok)?, number })
        };
        let mut results: Vec<Result<Target, Failure>> = Vec::new();
        results.extend(self.addresses.iter().map(|address| match address {
            Address::Here(number) => current(Some(*number)),
            Address::At { host, target } => admitted(host.as_deref(), target, endpoint),
            Address::Beside { name, number } => {
                let unclear = || failure(format!("it is not clear whose repository {name} is; write OWNER/{name}{number}, or give one --org"));
                let owner = match &self.organizations[..] {
                    [] => current(None).map_err(|_: Failure| unclear())?.repo.owner().clone(),
                    [only] => only.clone(),
                    _ => return Err(unclear()),
                };
                let repo = format!("{owner}/{name}").parse().map_err(|_| unclear())?;
                Ok(Target { repo, number: Some(*number) })
            }
        }));
        if self.event {
            results.extend(event().transpose().map(|found| match found? {
                (Some(repo), number) => Ok(Target { repo, number: Some(number) }),
                (None, number) => current(Some(number)),
            }));
        }
        results.extend(self.is_empty().then(|| current(None)));

        let (mut targets, mut failures) = (Vec::new(), Vec::new());
        for result in results {
            result.map_or_else(|failure| failures.push(failure), |target| targets.push(target));
        }
        targets.sort();
        targets.dedup();
        (targets, failures)
    }
}

fn admitted(host: Option<&str>, target: &Target, endpoint: Option<&Endpoint>) -> Result<Target, Failure> {
    endpoint.zip(host).map_or(Ok(()), |(endpoint, host)| endpoint.admits(host)).map(|()| target.clone())
}

fn current_repository(endpoint: Option<&Endpoint>) -> Result<RepoName, Failure> {
    let repository = |address: Address| match address {
        Address::At { host, target } if target.number.is_none() => {
            Some(admitted(host.as_deref(), &target, endpoint).map(|target| target.repo))
        }
        _ => None,
    };
    for name in ["GH_REPO", "GITHUB_REPOSITORY"] {
        if let Some(value) = variable(name) {
            return value.parse().ok().and_then(repository).unwrap_or_else(|| {
                Err(failure(format!("{name} is not of the form OWNER/REPO; correct or unset it")))
            });
        }
    }
    let remotes = remotes::addresses().into_iter().filter_map(repository);
    remotes.reduce(Result::or).unwrap_or_else(|| Err(failure("no repository was named, and this folder has no GitHub remote; give one as OWNER/REPO, or try --demo")))
}

/// The event's pull request, or `None` for an event on a plain issue.
fn event() -> Result<Option<(Option<RepoName>, Number)>, Failure> {
    #[derive(Deserialize)]
    struct Payload {
        pull_request: Option<Item>,
        issue: Option<Item>,
        repository: Option<Repository>,
    }

    #[derive(Deserialize)]
    struct Item {
        number: Number,
        pull_request: Option<serde::de::IgnoredAny>,
    }

    #[derive(Deserialize)]
    struct Repository {
        full_name: Option<RepoName>,
    }

    /// GitHub caps a payload at 25 MB.
    const MAX_BYTES: u64 = 32 << 20;

    let path = variable("GITHUB_EVENT_PATH").ok_or_else(|| {
        failure("--event needs GITHUB_EVENT_PATH, which Actions sets; elsewhere name the pull request")
    })?;
    let payload = files::read(Path::new(&path), MAX_BYTES).and_then(|text| {
        serde_json::from_str(&text).map_err(|error| format!("is not an event payload ({error})"))
    });
    let payload: Payload = payload.map_err(|cause| failure(format!("{path}: {cause}")))?;
    let repo = payload.repository.and_then(|repository| repository.full_name);
    match (payload.pull_request, payload.issue) {
        (Some(pull), _) => Ok(Some((repo, pull.number))),
        (None, Some(issue)) => Ok(issue.pull_request.map(|_| (repo, issue.number))),
        (None, None) => {
            Err(failure("this event is not about a pull request; leave out --event to sweep the repository"))
        }
    }
}
