//! `board`.

use std::time::Duration;

use crate::app::{self, Member};
use crate::board::Options;
use crate::cli::actions;
use crate::cli::args::{SourceArgs, TargetArgs, duration, label};
use crate::cli::console::{Console, Exit};
use crate::model::Failure;
use crate::render::views::BoardView;
use crate::render::{Format, html};

const EXAMPLES: &str = "\
Examples:
  pr-sweep board --demo                    Try it, with no token
  pr-sweep board acme/app                  What to look at this morning
  pr-sweep board --org acme --for @me      Your own moves
  pr-sweep board acme/app --format html    One page to mail or publish

The exit status is 2 if anything could not be read.";

/// Show every open pull request, grouped by who must act
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    targets: TargetArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value = "table")]
    format: BoardFormat,
    /// Show this many pull requests in each group, and count the rest
    #[arg(long, value_name = "N", default_value_t = 5)]
    limit: usize,
    /// List every pull request, including drafts and dormant ones
    #[arg(long)]
    all: bool,
    /// Show only NAME's moves, and those that any maintainer could make. Use @me for the token's login
    #[arg(long = "for", value_name = "NAME")]
    member: Option<Member>,
    /// Show only the pull requests with this label
    #[arg(long, value_parser = label)]
    label: Option<String>,
    /// Count a pull request as dormant if no person has committed or commented for this long
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = humantime::format_duration(Options::DEFAULT_ACTIVE).to_string())]
    active: Duration,
    /// Read everything again, ignoring the cache
    #[arg(long)]
    refresh: bool,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum BoardFormat {
    Table,
    Lines,
    Markdown,
    Json,
    Html,
    Slack,
}

pub async fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    let request = app::board::Request {
        member: args.member.clone(),
        options: Options { active: args.active, label: args.label.clone() },
        refresh: args.refresh,
    };
    let board = app::board::run(&args.source.source(args.targets.targets(), console), &request).await;
    console.notes(&board.report.notes);
    console.problems(&board.report.problems);
    let view = BoardView { board: &board, limit: (!args.all).then_some(args.limit) };
    match args.format {
        BoardFormat::Table => console.show(&view, Format::Table),
        BoardFormat::Lines => console.show(&view, Format::Lines),
        BoardFormat::Markdown => console.show(&view, Format::Markdown),
        BoardFormat::Json => console.show(&view, Format::Json),
        BoardFormat::Slack => console.print(&crate::render::slack::render(&board, view.limit)),
        BoardFormat::Html => console.print(&html::board(&board, view.limit)),
    }?;
    actions::offer_summary(&view, console);
    Ok(if board.report.complete { Exit::Success } else { Exit::Error })
}
