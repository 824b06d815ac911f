//! The command line: arguments in, an exit code out. Only this front end uses the terminal.

mod actions;
mod args;
mod commands;
mod console;
mod progress;
mod signals;

use std::process::ExitCode;

use clap::Parser;

use self::commands::{Cli, Command};
use self::console::{Console, Exit};
use crate::model::{Failure, ProblemKind};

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
