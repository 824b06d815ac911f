//! `mcp`.

use crate::cli::args::{SourceArgs, TargetArgs};
use crate::cli::console::{Console, Exit};
use crate::mcp;
use crate::model::Failure;

const EXAMPLES: &str = "\
Examples:
  pr-sweep mcp --demo        Try it, with no token
  pr-sweep mcp --org acme    Its tools read all of acme, unless told otherwise

An MCP client starts it, and speaks to it on stdin and stdout. It writes nothing to GitHub.";

/// Serve sweep, board, inbox, show and gate as read-only MCP tools
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("event", |event| event.hide(true)))]
pub struct Args {
    #[command(flatten)]
    targets: TargetArgs,
    #[command(flatten)]
    source: SourceArgs,
}

pub async fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    mcp::serve(args.source.source(args.targets.targets(), console)).await.map(|()| Exit::Success)
}
