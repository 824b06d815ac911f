//! `inbox` and `show`.

use std::num::NonZeroUsize;
use std::time::Duration;

use crate::app::{self, Member, Patience, Targets};
use crate::cli::args::{SourceArgs, TargetArgs, duration, interval};
use crate::cli::console::{Console, Exit};
use crate::model::{Address, Failure, Name};
use crate::orders::{Budget, Cursor, DEFAULT_BUDGET, Orders};
use crate::render::{self, json};

const INBOX_EXAMPLES: &str = "\
Examples:
  pr-sweep inbox Ada --demo                  Try it, with no token
  pr-sweep inbox Dev3 acme/app               All that Dev3 must do there
  pr-sweep inbox Dev3 --org acme --wait 1h --format json
                                             Return when there is work

The exit status is 1 if --wait ends with no order, and 2 if anything could not be read.";

const SHOW_EXAMPLES: &str = "\
Examples:
  pr-sweep show acme/app#7    All that is open on it, or how it came to merge
  pr-sweep show               The same for the branch that is checked out
  pr-sweep show --wait 1h     Return when it is an owner's move, or has merged

The exit status is 1 if --wait runs out, and 2 if anything could not be read.";

/// Print a work order for each pull request that is a member's move
#[derive(Debug, clap::Args)]
#[command(after_help = INBOX_EXAMPLES)]
pub struct Inbox {
    /// A name on the roster or a login; @me is the token's login
    #[arg(value_name = "NAME", value_parser = Member::named)]
    member: Member,
    #[command(flatten)]
    targets: TargetArgs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    news: News,
    /// Read everything again, ignoring the cache
    #[arg(long)]
    refresh: bool,
    #[command(flatten)]
    source: SourceArgs,
}

/// Print one pull request's work order, or how it came to merge
#[derive(Debug, clap::Args)]
#[command(after_help = SHOW_EXAMPLES)]
pub struct Show {
    /// OWNER/REPO#N, REPO#N, a URL, or N in the current repository [default: the pull request of the checked-out branch]
    #[arg(value_name = "TARGET")]
    address: Option<Address>,
    /// Take the pull request from the Actions event in GITHUB_EVENT_PATH
    #[arg(long, conflicts_with = "address")]
    event: bool,
    /// The owner of the repository in a target such as app#7 [default: the current repository's]
    #[arg(long = "org", value_name = "LOGIN", value_parser = Name::owner, requires = "address")]
    owner: Option<Name>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    news: News,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Debug, clap::Args)]
struct News {
    /// Leave out the orders that were delivered with this cursor or an earlier one, unless they have changed. @FILE reads it from a file, which may be missing
    #[arg(long, value_name = "CURSOR", value_parser = app::cursor)]
    after: Option<Cursor>,
    /// If there is nothing to do yet, wait up to this long
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    wait: Option<Duration>,
    /// How often --wait checks GitHub. It checks less often when the token's rate limit runs low
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = interval)]
    interval: Duration,
}

#[derive(Debug, clap::Args)]
struct Output {
    /// How to print the result
    #[arg(long, value_enum, default_value = "markdown")]
    format: Format,
    /// Print at most this many bytes. Long texts are cut first, and then whole orders are left out and counted
    #[arg(long, value_name = "BYTES", default_value = DEFAULT_BUDGET.to_string())]
    budget: NonZeroUsize,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    /// For a model or a person
    Markdown,
    /// For programs
    Json,
}

pub async fn inbox(args: &Inbox, console: &Console) -> Result<Exit, Failure> {
    let request = app::inbox::Request {
        member: args.member.clone(),
        budget: args.output.budget(),
        after: args.news.after(),
        refresh: args.refresh,
        patience: args.news.patience(),
    };
    let orders = app::inbox::run(&args.source.source(args.targets.targets(), console), &request).await;
    args.output.print(&orders, console)?;
    Ok(args.news.exit(&orders, !orders.orders.is_empty()))
}

pub async fn show(args: &Show, console: &Console) -> Result<Exit, Failure> {
    let mut targets = Targets {
        addresses: args.address.iter().cloned().collect(),
        event: args.event,
        ..Targets::default()
    };
    if let Some(owner) = &args.owner {
        targets = targets.under(owner);
    }
    if !targets.is_empty() && !targets.name_one_pull_request() {
        return Err(app::show::needs_one());
    }
    let request = app::show::Request {
        budget: args.output.budget(),
        after: args.news.after(),
        patience: args.news.patience(),
    };
    let outcome = app::show::run(&args.source.source(targets, console), &request).await;
    args.output.print(&outcome.orders, console)?;
    Ok(args.news.exit(&outcome.orders, outcome.is_due))
}

impl News {
    fn after(&self) -> Cursor {
        self.after.clone().unwrap_or_default()
    }

    fn patience(&self) -> Patience {
        Patience { wait: self.wait.unwrap_or_default(), interval: self.interval }
    }

    /// `has_come` says whether there is what `--wait` waits for.
    fn exit(&self, orders: &Orders, has_come: bool) -> Exit {
        if !orders.complete {
            Exit::Error
        } else if self.wait.is_some() && !has_come {
            Exit::Negative
        } else {
            Exit::Success
        }
    }
}

impl Output {
    fn budget(&self) -> Budget {
        let measure: fn(&Orders) -> usize = match self.format {
            Format::Markdown => |orders| render::orders::render(orders).len(),
            Format::Json => |orders| json::render(orders).len(),
        };
        Budget { bytes: self.budget.get(), bytes_of_an_error: None, measure }
    }

    fn print(&self, orders: &Orders, console: &Console) -> Result<(), Failure> {
        console.problems(&orders.problems);
        match self.format {
            Format::Markdown => console.print(&render::orders::render(orders)),
            Format::Json => console.print(&json::render(orders)),
        }
    }
}
