//! `ledger build` and `ledger show`.

use std::path::PathBuf;

use crate::app::{self, Targets};
use crate::cli::args::{LiveArgs, Output, SourceArgs, TargetArgs};
use crate::cli::console::{Console, Exit};
use crate::model::{Address, Failure};
use crate::render::json;
use crate::render::views::Levels;
use crate::text::phrase::count;

const EXAMPLES: &str = "\
Examples:
  pr-sweep ledger show --demo      See levels, with no token
  pr-sweep ledger build acme/app --output .github/agent/trust-ledger.json
  pr-sweep ledger show acme/app    Levels by the ledger on the default branch

The exit status is 2 on error.";

/// Build or show the trust that members have earned by merged work
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Build(Build),
    Show(Show),
}

/// Make a ledger from merged pull requests and their reverts
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("event", |event| event.hide(true)))]
struct Build {
    #[command(flatten)]
    targets: TargetArgs,
    /// Count pull requests merged in this many days
    #[arg(long, default_value_t = 180, value_parser = clap::value_parser!(u32).range(1..=36_500))]
    days: u32,
    /// Write the ledger here instead of printing it
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    live: LiveArgs,
}

/// Show each member's level, and what the next one needs
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
struct Show {
    /// OWNER/REPO or its URL [default: the current repository, or none if both --policy and --ledger are given]
    #[arg(value_name = "TARGET")]
    address: Option<Address>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    source: SourceArgs,
}

pub async fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    match &args.command {
        Command::Build(args) => build(args, console).await,
        Command::Show(args) => show(args, console).await,
    }
}

async fn build(args: &Build, console: &Console) -> Result<Exit, Failure> {
    let source = args.live.source(args.targets.targets(), console);
    let built = match app::ledger::build(&source, args.days, args.output.as_deref()).await {
        Ok(built) => built,
        Err(problems) => {
            console.problems(&problems);
            return Ok(Exit::Error);
        }
    };
    if args.output.is_none() {
        console.print(&json::render(&built.ledger))?;
    }
    let (members, pulls) =
        (count(built.ledger.members().count(), "member"), count(built.pulls, "pull request"));
    console.note(&format_args!(
        "{members} of the roster earned credit from {pulls} merged in the last {} days",
        args.days
    ));
    Ok(Exit::Success)
}

async fn show(args: &Show, console: &Console) -> Result<Exit, Failure> {
    let targets = Targets { addresses: args.address.iter().cloned().collect(), ..Targets::default() };
    let outcome = app::ledger::show(&args.source.source(targets, console)).await?;
    console.notes(&outcome.notes);
    console.show(&Levels::new(outcome.levels), args.output.format).map(|()| Exit::Success)
}
