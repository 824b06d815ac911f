//! Finding the endpoint and the token.

use std::process::{Command, Stdio};
use std::time::Duration;

use secrecy::SecretString;

use super::environment::variable;
use crate::github::{Client, Endpoint, Limits};
use crate::model::{Content, Failure, Observer, ProblemKind, SourceFile};

/// The points that a gate may need to disarm, which no other command spends.
pub const GATE_RESERVE: u32 = 100;

#[derive(Clone)]
pub struct Connection {
    pub api_url: Option<String>,
    pub timeout: Duration,
    pub max_wait: Duration,
    pub retry_for: Duration,
    pub observer: Observer,
    /// Whether to tell the observer why each comment is or is not a review finding.
    pub explain: bool,
}

impl Connection {
    pub fn endpoint(&self) -> Result<Endpoint, Failure> {
        match (&self.api_url, variable("GITHUB_GRAPHQL_URL")) {
            (Some(address), _) => Endpoint::chosen(address),
            (None, Some(address)) => Endpoint::at(&address),
            (None, None) => {
                Endpoint::of_host(&variable("GH_HOST").unwrap_or_else(|| Endpoint::DEFAULT_HOST.into()))
            }
        }
    }

    /// Adds to a policy from a local file the parent that it extends. Any failure shows when the policy is read.
    pub async fn add_parent_policy(&self, policy: &mut SourceFile) {
        let Some(parent) = crate::policy::parent_of(policy) else { return };
        match self.client(GATE_RESERVE) {
            Ok(client) => crate::github::add_parent_policy(&client, policy).await,
            Err(failure) => {
                let content = Content::Unreadable(failure.message);
                policy.parent = Some(Box::new(SourceFile {
                    path: SourceFile::policy_in(&parent),
                    local: false,
                    content,
                    parent: None,
                }));
            }
        }
    }

    pub fn client(&self, reserve: u32) -> Result<Client, Failure> {
        let endpoint = self.endpoint()?;
        let (token, _) = token(&endpoint)?;
        let limits =
            Limits { timeout: self.timeout, max_wait: self.max_wait, retry_for: self.retry_for, reserve };
        Client::new(endpoint, token, limits, self.observer.clone())
    }
}

/// The token, and where it came from.
pub(super) fn token(endpoint: &Endpoint) -> Result<(SecretString, &'static str), Failure> {
    let [first, second] = endpoint.token_variables();
    let from_gh = || {
        let output = Command::new(variable("GH_PATH").unwrap_or_else(|| "gh".into()))
            .args(["auth", "token", "--hostname", &endpoint.host])
            .stdin(Stdio::null())
            .output()
            .ok()?;
        if !output.status.success() {
            return None;
        }
        let token = String::from_utf8(output.stdout).ok()?;
        Some(token.trim().to_owned()).filter(|token| !token.is_empty())
    };
    let from_variable = [first, second].into_iter().find_map(|name| Some((variable(name)?, name)));
    let found = from_variable.or_else(|| Some((from_gh()?, "`gh auth token`")));
    found.map(|(token, origin)| (SecretString::from(token), origin)).ok_or_else(|| {
        let message = format!(
            "no token for {}; set {first} or {second}, or run `gh auth login`. `pr-sweep --demo` needs none",
            endpoint.host
        );
        Failure::new(ProblemKind::Auth, message)
    })
}
