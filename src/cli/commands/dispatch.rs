//! `dispatch`.

use std::path::PathBuf;
use std::time::Duration;

use crate::app::{self, Stop, UserCommand};
use crate::cli::args::{Output, SourceArgs, TargetArgs, duration};
use crate::cli::console::{Console, Exit};
use crate::cli::{actions, signals};
use crate::dispatch::Mode;
use crate::model::Failure;

const EXAMPLES: &str = "\
Examples:
  pr-sweep dispatch --demo      See who would be invited, with no token
  pr-sweep dispatch acme/app --exec ./wake-agent --state dispatch.json
                                Invite each member once for each commit
  pr-sweep dispatch --org acme --moves --exec ./wake-agent --state dispatch.json
                                Wake whoever has the move, with their order

It never writes to GitHub. The exit status is 2 if anything was not read or delivered.";

/// Invite members to review, or wake those whose move it is
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    targets: TargetArgs,
    #[command(flatten)]
    output: Output,
    /// How to offer a pull request that names no reviewer [default: its Mode: line, or solo]
    #[arg(long, value_enum)]
    mode: Option<Mode>,
    /// Invite every member whose move it is, owners too, and send each invitation with its work order
    #[arg(long)]
    moves: bool,
    /// Run this command for each invitation, with the invitation as JSON on standard input. No shell is used
    #[arg(long, value_name = "COMMAND", help_heading = "Delivery")]
    exec: Option<UserCommand>,
    /// Stop the command if one run takes longer than this [default: the value of --timeout]
    #[arg(long, value_name = "DURATION", value_parser = duration, help_heading = "Delivery")]
    exec_timeout: Option<Duration>,
    /// Record deliveries in this file, so that a member is invited only once for each commit
    #[arg(long, value_name = "FILE", help_heading = "Delivery")]
    state: Option<PathBuf>,
    /// After this long, offer an unclaimed review to the next candidate. With --moves, also remind members who have not acted
    #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = duration, help_heading = "Delivery")]
    reoffer_after: Duration,
    #[command(flatten)]
    source: SourceArgs,
}

pub async fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    let source = args.source.source(args.targets.targets(), console);
    let request = app::dispatch::Request {
        mode: args.mode,
        moves: args.moves,
        stop: if args.exec.is_some() { signals::stop_on_signal()? } else { Stop::default() },
        command: args.exec.clone(),
        command_timeout: args.exec_timeout.unwrap_or(source.connection.timeout),
        state: args.state.clone(),
        reoffer_after: args.reoffer_after,
    };
    let dispatch = app::dispatch::run(&source, &request).await;
    console.notes(&dispatch.notes);
    console.problems(dispatch.problems());
    console.show(&dispatch, args.output.format)?;
    actions::offer_summary(&dispatch, console);
    Ok(if dispatch.problems().is_empty() { Exit::Success } else { Exit::Error })
}
