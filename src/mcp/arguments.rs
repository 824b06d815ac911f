//! The tools' arguments. The comments on these types are what a model reads about them.

use std::num::NonZeroUsize;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::app::Targets;
use crate::model::{Address, Name, Target};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repositories {
    /// Each is OWNER/REPO, OWNER/REPO#N or a URL. With neither this nor `org`, the server's own are read.
    pub targets: Option<Vec<String>>,
    /// An organization or user, for every one of its repositories.
    pub org: Option<String>,
    /// The most bytes to return. What matters most is kept, and `omitted` counts the rest.
    pub budget: Option<NonZeroUsize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Inbox {
    /// A name on the roster or a login. "@me" is the token's login.
    pub member: String,
    /// Each is OWNER/REPO, OWNER/REPO#N or a URL. With neither this nor `org`, the server's own are read.
    pub targets: Option<Vec<String>>,
    /// An organization or user, for every one of its repositories.
    pub org: Option<String>,
    /// The most bytes to return. Raise it if a text that you need is marked `cut`.
    pub budget: Option<NonZeroUsize>,
    /// The `cursor` of your last inbox, to leave out the orders that you have had and that have not changed.
    pub after: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Show {
    /// One pull request: OWNER/REPO#N or its URL.
    pub target: String,
    /// The most bytes to return. Raise it if a text that you need is marked `cut`.
    pub budget: Option<NonZeroUsize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gate {
    /// One pull request: OWNER/REPO#N or its URL.
    pub target: String,
    /// Decline unless this commit is the head.
    pub expect_head: Option<String>,
    /// Decline unless a named reviewer has passed the current work.
    pub require_verdict: Option<bool>,
    /// The most bytes to return. The decision is always there, and `omitted` counts the findings left out.
    pub budget: Option<NonZeroUsize>,
}

impl Repositories {
    pub fn one(target: String) -> Self {
        Self { targets: Some(vec![target]), org: None, budget: None }
    }

    pub fn or(self, defaults: &Targets) -> Result<Targets, String> {
        let mut targets = Targets::default();
        for text in self.targets.into_iter().flatten() {
            targets.addresses.push(in_default_repository(
                text.parse().map_err(|cause| format!("{text:?}: {cause}"))?,
                defaults,
            ));
        }
        if let Some(text) = self.org.filter(|text| !text.trim().is_empty()) {
            targets.organizations.push(Name::owner(&text).map_err(|cause| format!("{text:?}: {cause}"))?);
        }
        if targets.is_empty() {
            return Ok(defaults.clone());
        }
        // The server's folder is the client's choice, so `REPO#N` belongs to the owner on its command line.
        let first_owner = defaults.addresses.iter().find_map(|address| match address {
            Address::At { target, .. } => Some(target.repo.owner()),
            _ => None,
        });
        Ok(match defaults.organizations.first().or(first_owner) {
            Some(owner) if targets.organizations.is_empty() => targets.under(owner),
            _ => targets,
        })
    }
}

/// The server's folder is the client's choice, so a bare number means the repository on its command line.
fn in_default_repository(address: Address, defaults: &Targets) -> Address {
    match (address, &defaults.addresses[..]) {
        (Address::Here(number), [Address::At { host, target }]) => Address::At {
            host: host.clone(),
            target: Target { repo: target.repo.clone(), number: Some(number) },
        },
        (address, _) => address,
    }
}
