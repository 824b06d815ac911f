//! The command line: arguments in, an exit code out. Only this front end uses the terminal.

mod actions;
mod args;
mod commands;
mod console;
mod progress;
mod signals;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use self::commands::{Cli, Command};
use self::console::{Console, Exit};
use crate::app::environment;
use crate::model::{Failure, ProblemKind};

/// Runs the command line of this process, as the `pr-sweep` binary does.
pub fn run() -> ExitCode {
    let definition = if environment::under_gh() {
        as_gh_extension(Cli::command().bin_name("gh pr-sweep"))
    } else {
        Cli::command()
    };
    let cli = Cli::from_arg_matches(&definition.get_matches()).unwrap_or_else(|error| error.exit());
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

/// Rewrites the examples, so that they can be typed as they stand.
fn as_gh_extension(command: clap::Command) -> clap::Command {
    let examples =
        command.get_after_help().map(|text| text.to_string().replace("  pr-sweep ", "  gh pr-sweep "));
    let command = command.mut_subcommands(as_gh_extension);
    match examples {
        Some(examples) => command.after_help(examples),
        None => command,
    }
}
