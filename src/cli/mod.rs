//! Arguments in, an exit code out. Only this layer uses the environment, files and the terminal.

mod actions;
mod commands;
mod connect;
mod console;
mod courier;
mod files;
mod memory;
mod source;
mod targets;

use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use self::commands::{Cli, Command};
use self::console::Console;
use crate::model::{Failure, ProblemKind};

/// The three exit codes. What 1 and 2 mean to each command is in its help.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Exit {
    Success = 0,
    Negative = 1,
    Error = 2,
}

/// Runs the command line of this process, as the `pr-sweep` binary does.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let console = Console::new();
    let command = cli.command.unwrap_or(Command::Sweep(cli.sweep));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime =
        runtime.map_err(|error| Failure::new(ProblemKind::Network, format!("cannot start: {error}")));
    let exit =
        runtime.and_then(|runtime| runtime.block_on(command.run(&console))).unwrap_or_else(|failure| {
            console.problem(&failure);
            Exit::Error
        });
    ExitCode::from(exit as u8)
}

/// A variable's value. An empty one is unset, which is how a workflow passes a missing secret.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_hours(365 * 24);
    let parsed = humantime::parse_duration(text).ok().filter(|duration| *duration <= LONGEST);
    parsed.ok_or_else(|| "expected a duration of up to a year with its unit, such as 90s, 5m or 1h".into())
}
