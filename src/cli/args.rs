//! The arguments that several commands share, and the plain values that they stand for.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::TypedValueParser;
use clap::error::ErrorKind;

use super::console::Console;
use super::progress;
use crate::app::{Connection, LocalFile, Origin, Source, Targets};
use crate::model::{Address, Name};
use crate::render::Format;
use crate::text::{duration, phrase};

#[derive(Debug, clap::Args)]
pub struct Output {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Debug, Default, clap::Args)]
pub struct TargetArgs {
    /// OWNER/REPO, OWNER/REPO#N, REPO#N, a URL, or N in the current repository [default: GH_REPO, GITHUB_REPOSITORY, then the git remote]
    #[arg(value_name = "TARGET", value_parser = AddressParser)]
    addresses: Vec<Address>,
    /// Read every unarchived repository of this organization or user
    #[arg(long = "org", value_name = "LOGIN", value_parser = Name::owner)]
    organizations: Vec<Name>,
    /// Take the pull request from the Actions event in GITHUB_EVENT_PATH
    #[arg(long)]
    event: bool,
}

impl TargetArgs {
    pub fn targets(&self) -> Targets {
        Targets {
            addresses: self.addresses.clone(),
            organizations: self.organizations.clone(),
            event: self.event,
        }
    }
}

/// A sweep is the default command, so a misspelt or misplaced command ends up here.
#[derive(Clone)]
struct AddressParser;

impl TypedValueParser for AddressParser {
    type Value = Address;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<Address, clap::Error> {
        let text =
            value.to_str().ok_or_else(|| clap::Error::new(ErrorKind::InvalidUtf8).with_cmd(command))?;
        let meant = phrase::nearest(text, command.get_subcommands().map(clap::Command::get_name));
        let hint =
            meant.map(|name| format!("did you mean `pr-sweep {name}`? A command comes before any option"));
        let parse = move |text: &str| text.parse::<Address>().map_err(|cause| hint.clone().unwrap_or(cause));
        parse.parse_ref(command, argument, value)
    }
}

pub fn label(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|label| !label.is_empty()).ok_or("expected the name of a label")
}

pub fn duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_hours(365 * 24);
    duration::parse(
        text,
        LONGEST,
        "a duration of up to a year with its unit; write one such as 90s, 5m or 1h",
    )
}

pub fn interval(text: &str) -> Result<Duration, String> {
    Some(duration(text)?)
        .filter(|interval| !interval.is_zero())
        .ok_or_else(|| "expected more than 0, such as 60s".into())
}

#[derive(Debug, clap::Args)]
pub struct Replay {
    /// Read a saved snapshot instead of GitHub. Repeat the flag to merge several snapshots
    #[arg(long, value_name = "SNAPSHOT")]
    from: Vec<PathBuf>,
    /// Read the built-in demo instead of GitHub. This needs no token
    #[arg(long, conflicts_with = "from")]
    demo: bool,
}

impl Replay {
    pub fn origin(&self) -> Origin {
        if self.demo {
            Origin::Demo
        } else if self.from.is_empty() {
            Origin::GitHub
        } else {
            Origin::Snapshots(self.from.clone())
        }
    }
}

/// The arguments of a command that reads GitHub and no ledger.
#[derive(Debug, clap::Args)]
pub struct LiveArgs {
    /// Use this policy for every repository [default: each one's .github/agent/review-policy.json]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    api: Api,
}

impl LiveArgs {
    pub fn source(&self, targets: Targets, console: &Console) -> Source {
        let connection = self.api.connection(console);
        Source {
            targets,
            origin: Origin::GitHub,
            policy: self.policy.clone().map(LocalFile::new),
            ledger: None,
            connection,
        }
    }
}

/// The arguments of a command that reads what a sweep reads.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct SourceArgs {
    #[command(flatten)]
    replay: Replay,
    /// Use this trust ledger for every repository [default: each one's .github/agent/trust-ledger.json]
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
    #[command(flatten)]
    live: LiveArgs,
}

impl SourceArgs {
    pub fn source(&self, targets: Targets, console: &Console) -> Source {
        Source {
            origin: self.replay.origin(),
            ledger: self.ledger.clone().map(LocalFile::new),
            ..self.live.source(targets, console)
        }
    }
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Connection")]
pub struct Api {
    /// GraphQL endpoint [default: GITHUB_GRAPHQL_URL, then GH_HOST, then github.com]
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
    /// Give up on a request after this long
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = duration)]
    timeout: Duration,
    /// Wait at most this long in total for GitHub's rate limits
    #[arg(long, value_name = "DURATION", default_value = "2m", value_parser = duration)]
    max_wait: Duration,
    /// Keep retrying for this long while GitHub is failing
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = duration)]
    retry_for: Duration,
    /// Log each request, and why each comment is or is not a review finding
    #[arg(short, long)]
    verbose: bool,
}

impl Api {
    pub fn connection(&self, console: &Console) -> Connection {
        let Self { api_url, timeout, max_wait, retry_for, verbose } = self.clone();
        let observer = progress::observer(console.clone(), verbose);
        Connection { api_url, timeout, max_wait, retry_for, observer, explain: verbose }
    }
}
