//! `ledger build` and `ledger show`.

use std::collections::HashMap;
use std::path::PathBuf;

use super::Output;
use crate::cli::connect::Api;
use crate::cli::console::Console;
use crate::cli::source::{PolicyOverride, Replay, Source, SourceArgs};
use crate::cli::targets::Targets;
use crate::cli::{Exit, files};
use crate::dispatch;
use crate::github::Purpose;
use crate::model::{Address, Failure, ProblemKind, SourceFile};
use crate::policy::Policy;
use crate::render::json;
use crate::render::views::Levels;
use crate::text::phrase::count;
use crate::trust::{Ledger, Trust};

const EXAMPLES: &str = "\
Examples:
  pr-sweep ledger show --demo      See levels, with no token
  pr-sweep ledger build acme/app --output .github/agent/trust-ledger.json
  pr-sweep ledger show acme/app    Levels by the ledger on the default branch

Exits 0, or 2 on error.";

/// Earn trust from merged work, and show the levels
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
    targets: Targets,
    /// Count pull requests merged in this many days
    #[arg(long, default_value_t = 180, value_parser = clap::value_parser!(u32).range(1..=36_500))]
    days: u32,
    /// Write the ledger here instead of printing it
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    policy: PolicyOverride,
    #[command(flatten)]
    api: Api,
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

fn failure(message: String) -> Failure {
    Failure::new(ProblemKind::Ledger, message)
}

async fn build(args: &Build, console: &Console) -> Result<Exit, Failure> {
    // Only a ledger that this release understands is ever replaced.
    if let Some(path) = args.output.as_deref().filter(|path| files::has_content(path)) {
        Ledger::read(&files::source_file(path))?;
    }
    let source = Source {
        targets: &args.targets,
        replay: &Replay::default(),
        policy: args.policy.read(),
        ledger: None,
        api: &args.api,
    };
    let (merged, _) = source.load(Purpose::Ledger { days: args.days }, &mut HashMap::new(), console).await;
    let ledger = dispatch::earn(&merged).map_err(|problems| {
        console.problems(&problems);
        failure("no ledger was made, since one from an incomplete read would demote people".into())
    })?;
    match &args.output {
        Some(path) => files::write_json(path, &ledger)
            .map_err(|cause| failure(format!("{}: {cause}", path.display())))?,
        None => console.print(&json::render(&ledger))?,
    }
    let (members, pulls) =
        (count(ledger.members().count(), "member"), count(merged.into_pulls().count(), "pull request"));
    console.note(&format_args!(
        "{members} of the roster earned credit from {pulls} merged in the last {} days",
        args.days
    ));
    Ok(Exit::Success)
}

async fn show(args: &Show, console: &Console) -> Result<Exit, Failure> {
    let targets = Targets { addresses: args.address.iter().cloned().collect(), ..Targets::default() };
    let (policy, ledger) = match args.source.source(&targets) {
        Source { policy: Some(policy), ledger: Some(ledger), .. } if targets.is_empty() => (policy, ledger),
        source => files_of(&source, console).await?,
    };
    let (policy, ledger) = (Policy::read(&policy)?, Ledger::read(&ledger)?);
    policy.notes.iter().for_each(|note| console.note(note));
    if ledger.is_none() {
        console.note(&format_args!("there is no {}; `pr-sweep ledger build` makes one", SourceFile::LEDGER));
    }
    let levels = Levels::new(Trust { policy: &policy, ledger: ledger.as_ref() }.standings());
    console.show(&levels, args.output.format).map(|()| Exit::Success)
}

/// The policy and ledger of the one repository in `source`.
async fn files_of(source: &Source<'_>, console: &Console) -> Result<(SourceFile, SourceFile), Failure> {
    let (snapshot, _) = source.load(Purpose::Settings, &mut HashMap::new(), console).await;
    match (&snapshot.repositories[..], snapshot.problems.first()) {
        ([repository], _) => Ok((repository.policy.clone(), repository.ledger.clone())),
        ([], Some(problem)) => Err(failure(problem.to_string())),
        _ => Err(failure("levels are for one repository; name it as OWNER/REPO".into())),
    }
}
