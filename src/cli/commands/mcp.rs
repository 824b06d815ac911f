//! `mcp`.

use std::num::NonZeroUsize;

use crate::cli::args::{SourceArgs, TargetArgs};
use crate::cli::console::{Console, Exit};
use crate::mcp;
use crate::model::Failure;
use crate::orders::DEFAULT_BUDGET;

const EXAMPLES: &str = "\
Examples:
  pr-sweep mcp --demo                      Try it, with no token
  pr-sweep mcp --org acme --budget 30000   Serve acme in answers of up to 30 kB

An MCP client starts it, and speaks to it on stdin and stdout. It writes nothing to GitHub,
and reads only its targets, or the current repository if it has none.";

/// Serve sweep, board, inbox, show and gate as read-only MCP tools
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("event", |event| event.hide(true)))]
pub struct Args {
    #[command(flatten)]
    targets: TargetArgs,
    /// The most that a tool returns, unless a call gives its own budget
    #[arg(long, value_name = "BYTES", default_value = DEFAULT_BUDGET.to_string())]
    budget: NonZeroUsize,
    /// Let a call name any repository that the token can read, and not only the targets given here
    #[arg(long)]
    any_repository: bool,
    #[command(flatten)]
    source: SourceArgs,
}

pub async fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    let source = args.source.source(args.targets.targets(), console);
    let defaults = mcp::Defaults { source, budget: args.budget, any_repository: args.any_repository };
    mcp::serve(defaults).await.map(|()| Exit::Success)
}
