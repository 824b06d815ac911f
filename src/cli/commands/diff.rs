//! `diff`: two snapshots, each judged at its own time.

use std::path::PathBuf;

use super::Output;
use crate::cli::Exit;
use crate::cli::console::Console;
use crate::cli::source::read_snapshot;
use crate::model::Failure;
use crate::rounds;

const EXAMPLES: &str = "\
Examples:
  pr-sweep diff monday.json tuesday.json
  pr-sweep diff old.json new.json --format json

Exits 0, or 2 if a file cannot be used.";

/// Show what changed between two snapshots
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The earlier snapshot, from `sweep --save`
    old: PathBuf,
    /// The later one
    new: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    let (old, new) = (read_snapshot(&args.old)?, read_snapshot(&args.new)?);
    if old.swept_at > new.swept_at {
        console.warn(&"the first snapshot is the later one, so new and resolved are swapped");
    }
    let diff = rounds::diff(old, new);
    console.problems(&diff.problems);
    console.show(&diff, args.output.format).map(|()| Exit::Success)
}
