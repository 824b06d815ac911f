//! The command line: one file for each command.

mod board;
mod diff;
mod dispatch;
mod doctor;
mod gate;
mod help;
mod ledger;
mod mcp;
mod orders;
mod setup;
mod stats;
mod sweep;

use clap::CommandFactory;

use super::console::{Console, Exit};
use crate::model::Failure;

/// Find the GitHub pull requests that are stalled, and whose move each one is
///
/// With no command, pr-sweep runs `sweep`, whose arguments and options are listed below. The token comes from GH_TOKEN, GITHUB_TOKEN or `gh auth token`.
#[derive(Debug, clap::Parser)]
#[command(name = "pr-sweep", version, args_conflicts_with_subcommands = true, max_term_width = 110, after_help = sweep::EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub sweep: sweep::Args,
}

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Sweep(sweep::Args),
    Board(board::Args),
    Stats(stats::Args),
    Inbox(orders::Inbox),
    Show(orders::Show),
    Diff(diff::Args),
    Gate(gate::Args),
    Dispatch(dispatch::Args),
    Ledger(ledger::Args),
    Mcp(mcp::Args),
    Init(setup::Init),
    Check(setup::Check),
    Doctor(doctor::Args),
    Explain(help::Explain),
    Completions(help::Completions),
    Man(help::Man),
    Schema(help::Schema),
}

impl Command {
    pub async fn run(self, console: &Console) -> Result<Exit, Failure> {
        match self {
            Self::Sweep(args) => Ok(sweep::run(&args, console).await),
            Self::Board(args) => board::run(&args, console).await,
            Self::Stats(args) => stats::run(&args, console).await,
            Self::Inbox(args) => orders::inbox(&args, console).await,
            Self::Show(args) => orders::show(&args, console).await,
            Self::Mcp(args) => mcp::run(&args, console).await,
            Self::Diff(args) => diff::run(&args, console),
            Self::Gate(args) => gate::run(&args, console).await,
            Self::Dispatch(args) => dispatch::run(&args, console).await,
            Self::Ledger(args) => ledger::run(&args, console).await,
            Self::Init(args) => setup::init(&args, console).await,
            Self::Check(args) => setup::check(&args, console).await,
            Self::Doctor(args) => doctor::run(&args, console).await,
            Self::Explain(args) => help::explain(&args, console),
            Self::Completions(args) => help::completions(&args, Cli::command(), console),
            Self::Man(_) => help::man(Cli::command(), console),
            Self::Schema(args) => help::schema(&args, console),
        }
    }
}
