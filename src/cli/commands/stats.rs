//! `stats`.

use crate::app;
use crate::cli::actions;
use crate::cli::args::{SourceArgs, TargetArgs};
use crate::cli::console::{Console, Exit};
use crate::model::Failure;
use crate::render::{Format, html};

const EXAMPLES: &str = "\
Examples:
  pr-sweep stats --demo                    Try it, with no token
  pr-sweep stats acme/app                  The last 30 days, with no set-up
  pr-sweep stats acme/app --format html    One page with charts

The exit status is 2 if anything could not be read.";

/// Count what merged over review findings, and how long reviews take
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("event", |event| event.hide(true)))]
pub struct Args {
    #[command(flatten)]
    targets: TargetArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value = "table")]
    format: StatsFormat,
    /// Read the pull requests that merged in this many days
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=3650))]
    days: u32,
    /// Read everything again, ignoring the cache
    #[arg(long)]
    refresh: bool,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum StatsFormat {
    Table,
    Markdown,
    Json,
    Html,
}

pub async fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    let request = app::stats::Request { days: args.days, refresh: args.refresh };
    let stats = app::stats::run(&args.source.source(args.targets.targets(), console), &request).await;
    console.notes(&stats.notes);
    console.problems(&stats.problems);
    match args.format {
        StatsFormat::Table => console.show(&stats, Format::Table),
        StatsFormat::Markdown => console.show(&stats, Format::Markdown),
        StatsFormat::Json => console.show(&stats, Format::Json),
        StatsFormat::Html => console.print(&html::stats(&stats)),
    }?;
    actions::offer_summary(&stats, console);
    Ok(if stats.complete { Exit::Success } else { Exit::Error })
}
