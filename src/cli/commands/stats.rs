//! `stats`.

use chrono::{Datelike, NaiveDate};

use crate::app;
use crate::cli::actions;
use crate::cli::args::{SourceArgs, TargetArgs};
use crate::cli::console::{Console, Exit};
use crate::model::{Failure, Period};
use crate::render::{Format, html};
use crate::stats::Options;

const EXAMPLES: &str = "\
Examples:
  pr-sweep stats --demo                    Try it, with no token
  pr-sweep stats acme/app                  The last 30 days, with no set-up
  pr-sweep stats acme/app --compare        Did it get better?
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
    /// End the period with this day, in UTC, written as in 2026-03-31 [default: now]
    #[arg(long, value_name = "DATE", value_parser = date)]
    until: Option<NaiveDate>,
    /// Also read the period before, and show its figures beside this one's
    #[arg(long)]
    compare: bool,
    /// List every reviewer, owner and unanswered finding
    #[arg(long)]
    all: bool,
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

fn date(text: &str) -> Result<NaiveDate, &'static str> {
    // A year of two digits would be read as one in the first century.
    let date = text.trim().parse::<NaiveDate>().ok().filter(|date| (2000..=9999).contains(&date.year()));
    date.ok_or("expected a day as year, month and day, such as 2026-03-31")
}

pub async fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    let period = Period { days: args.days, until: args.until };
    let options = Options { period, compare: args.compare, all: args.all };
    let source = args.source.source(args.targets.targets(), console);
    let stats = app::stats::run(&source, &app::stats::Request { options, refresh: args.refresh }).await;
    console.notes(&stats.notes);
    console.problems(&stats.problems);
    match args.format {
        StatsFormat::Table => console.show(&stats, Format::Table),
        StatsFormat::Markdown => console.show(&stats, Format::Markdown),
        StatsFormat::Json => console.show(&stats, Format::Json),
        StatsFormat::Html => console.print(&html::stats(&stats, source.is_demo())),
    }?;
    actions::offer_summary(&stats, console);
    Ok(if stats.complete { Exit::Success } else { Exit::Error })
}
