//! `doctor`.

use crate::app;
use crate::cli::args::{LiveArgs, Output, TargetArgs, label};
use crate::cli::console::{Console, Exit};
use crate::model::Failure;

const EXAMPLES: &str = "\
Examples:
  pr-sweep doctor acme/app                         Check the token and queries
  pr-sweep doctor --org acme --label auto-merge    Check what the gate needs too

It writes nothing. Its output holds no token, title or comment, so you can paste it into a bug report.
The exit status is 1 if a check failed.";

/// Check that your token and repositories will work with pr-sweep
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("event", |event| event.hide(true)))]
pub struct Args {
    #[command(flatten)]
    targets: TargetArgs,
    /// Also check what the gate needs in order to merge pull requests with this label
    #[arg(long, value_parser = label)]
    label: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    live: LiveArgs,
}

pub async fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    let checkup =
        app::doctor::run(&args.live.source(args.targets.targets(), console), args.label.as_deref()).await;
    console.show(&checkup, args.output.format)?;
    Ok(if checkup.ok { Exit::Success } else { Exit::Negative })
}
