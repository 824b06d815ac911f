//! `diff`: two snapshots, each judged at its own time.

use std::path::PathBuf;

use crate::app;
use crate::cli::args::Output;
use crate::cli::console::{Console, Exit};
use crate::model::Failure;

const EXAMPLES: &str = "\
Examples:
  pr-sweep diff monday.json tuesday.json
  pr-sweep diff old.json new.json --format json

The exit status is 2 if a file cannot be used.";

/// Show what changed between two snapshots
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The earlier snapshot, from `sweep --save`
    old: PathBuf,
    /// The later snapshot
    new: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    let app::diff::Outcome { diff, swapped } = app::diff::run(&args.old, &args.new)?;
    if swapped {
        console.warn(&"the first snapshot is the later one, so new and resolved are swapped");
    }
    console.problems(&diff.problems);
    console.show(&diff, args.output.format).map(|()| Exit::Success)
}
