//! The command line: arguments in, an exit code out. It starts the other two front ends.

mod actions;
mod args;
mod commands;
mod console;
mod overview;
mod progress;
mod signals;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use self::commands::{Cli, Command};
use self::console::{Console, Exit};
use self::overview::with_grouped_commands;
use crate::app::environment;
use crate::model::{Failure, ProblemKind};

/// Runs the command line of this process, as the `pr-sweep` binary does.
pub fn run() -> ExitCode {
    let definition = if environment::under_gh() {
        as_gh_extension(with_grouped_commands(Cli::command().bin_name("gh pr-sweep")))
    } else {
        with_grouped_commands(Cli::command())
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
    let mut command = command.mut_subcommands(as_gh_extension);
    if let Some(text) = command.get_before_help().map(|text| text.ansi().to_string()) {
        command = command.before_help(text.replace("$ pr-sweep ", "$ gh pr-sweep "));
    }
    if let Some(text) = command.get_after_help().map(ToString::to_string) {
        command = command.after_help(text.replace("  pr-sweep ", "  gh pr-sweep "));
    }
    command
}
