//! Finding the endpoint and the token, and showing what the client is doing.

use std::collections::HashMap;
use std::process::{Command, Stdio};
use std::time::Duration;

use anstyle::Style;
use chrono::TimeDelta;
use secrecy::SecretString;

use super::console::Console;
use super::{duration, variable};
use crate::github::{self, Client, Endpoint, Event, Fetched, Limits, Plan};
use crate::model::{Failure, NodeId, ProblemKind, PullRequest};
use crate::text::phrase;

/// The points that a gate may need to disarm, which no other command spends.
pub const GATE_RESERVE: u32 = 100;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Connection")]
pub struct Api {
    /// GraphQL endpoint [default: GITHUB_GRAPHQL_URL, then GH_HOST, then github.com]
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
    /// Longest time for one request
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = duration)]
    pub timeout: Duration,
    /// Longest total wait for rate limits
    #[arg(long, value_name = "DURATION", default_value = "2m", value_parser = duration)]
    max_wait: Duration,
    /// Longest time to keep retrying while GitHub fails
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = duration)]
    retry_for: Duration,
    /// Log each request with its size, time and points
    #[arg(short, long)]
    verbose: bool,
}

impl Api {
    pub fn endpoint(&self) -> Result<Endpoint, Failure> {
        match self.api_url.clone().or_else(|| variable("GITHUB_GRAPHQL_URL")) {
            Some(address) => Endpoint::at(&address),
            None => Endpoint::of_host(&variable("GH_HOST").unwrap_or_else(|| Endpoint::DEFAULT_HOST.into())),
        }
    }

    pub fn client(&self, reserve: u32, console: &Console) -> Result<Client, Failure> {
        let endpoint = self.endpoint()?;
        let token = token(&endpoint)?;
        let limits =
            Limits { timeout: self.timeout, max_wait: self.max_wait, retry_for: self.retry_for, reserve };
        let (console, verbose) = (console.clone(), self.verbose);
        Client::new(endpoint, token, limits, move |event| observe(&console, verbose, event))
    }
}

/// Reads what `plan` asks for, with a progress bar on a terminal.
pub async fn fetch(
    client: &Client,
    plan: &Plan,
    earlier: &mut HashMap<NodeId, PullRequest>,
    console: &Console,
) -> Fetched {
    console.start_progress("{spinner} {bar:20} {pos}/{len} pull requests {wide_msg:.dim}");
    let fetched = github::fetch(client, plan, earlier).await;
    console.end_progress();
    fetched
}

fn token(endpoint: &Endpoint) -> Result<SecretString, Failure> {
    let [first, second] = endpoint.token_variables();
    let from_gh = || {
        let output = Command::new("gh")
            .args(["auth", "token", "--hostname", &endpoint.host])
            .stdin(Stdio::null())
            .output()
            .ok()?;
        let token = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
        Some(token.trim().to_owned()).filter(|token| !token.is_empty())
    };
    variable(first).or_else(|| variable(second)).or_else(from_gh).map(SecretString::from).ok_or_else(|| {
        let message = format!(
            "no token for {}; set {first} or {second}, or run `gh auth login`. `pr-sweep --demo` needs none",
            endpoint.host
        );
        Failure::new(ProblemKind::Auth, message)
    })
}

fn observe(console: &Console, verbose: bool, event: Event<'_>) {
    match event {
        Event::Scanned(count) => console.progress().set_message(format!("{count} merged ones scanned")),
        Event::Listed => console.progress().inc_length(1),
        Event::Read => console.progress().inc(1),
        Event::Waiting { why, wait } => {
            let message = format!(
                "waiting {} for {why}",
                phrase::span(TimeDelta::seconds(wait.as_secs_f64().ceil() as i64))
            );
            if console.is_live() {
                console.progress().set_message(message);
            } else if wait >= Duration::from_secs(1) {
                console.note(&message);
            }
        }
        Event::Request { summary, bytes, took, points, fault } => {
            console.progress().set_message("");
            if verbose {
                let outcome = fault.map(|fault| format!("; {}", fault.failure())).unwrap_or_default();
                let (size, points) = (bytes.div_ceil(1000), phrase::count(points as usize, "point"));
                console.say(
                    "request",
                    Style::new().dimmed(),
                    &format_args!("{summary}: {size} kB, {:.2}s, {points}{outcome}", took.as_secs_f64()),
                );
            }
        }
    }
}
