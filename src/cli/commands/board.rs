//! `board`.

use std::time::Duration;

use crate::app::{self, Member, Source, UserCommand};
use crate::board::{DEFAULT_ACTIVE, Sort};
use crate::cli::args::{SourceArgs, TargetArgs, duration, interval, label};
use crate::cli::console::{Console, Exit, screen};
use crate::cli::{actions, signals};
use crate::model::{Failure, ProblemKind};
use crate::render::views::BoardView;
use crate::render::{Format, html};
use crate::watch;

const EXAMPLES: &str = "\
Examples:
  pr-sweep board --demo                    Try it, with no token
  pr-sweep board acme/app                  What to look at this morning
  pr-sweep board acme/app --watch          The same, live and full screen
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
    /// Show only the pull requests that this login opened. Use @me for the token's login
    #[arg(long, value_name = "LOGIN", value_parser = Member::author)]
    author: Option<Member>,
    /// Show only the pull requests with this label. Repeat the flag to require several
    #[arg(long = "label", value_name = "LABEL", value_parser = label)]
    labels: Vec<String>,
    /// The order within each group
    #[arg(long, value_enum, default_value_t)]
    sort: Sort,
    /// Count a pull request as dormant if no person has committed or commented for this long
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = humantime::format_duration(DEFAULT_ACTIVE).to_string())]
    active: Duration,
    /// Read everything again, ignoring the cache
    #[arg(long)]
    refresh: bool,
    #[command(flatten)]
    live: Live,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Live board")]
struct Live {
    /// Show the board full screen, and keep it up to date. Press ? there for its keys
    #[arg(long, conflicts_with_all = ["format", "limit", "verbose"])]
    watch: bool,
    /// How often it reads GitHub. It reads less often when the token's rate limit runs low
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = interval, requires = "watch")]
    interval: Duration,
    /// Run this command when you press x, with the invitation as JSON on standard input, as dispatch --moves does. No shell is used
    #[arg(long, value_name = "COMMAND", requires = "watch")]
    exec: Option<UserCommand>,
    /// Stop the command if one run takes longer than this [default: the value of --timeout]
    #[arg(long, value_name = "DURATION", value_parser = duration, requires = "exec")]
    exec_timeout: Option<Duration>,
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
        author: args.author.clone(),
        labels: args.labels.clone(),
        sort: args.sort,
        active: args.active,
        refresh: args.refresh,
    };
    let source = args.source.source(args.targets.targets(), console);
    if args.live.watch {
        return watch(args, source, request, console).await;
    }
    let board = app::board::run(&source, &request).await;
    console.notes(&board.report.notes);
    console.problems(&board.report.problems);
    let view = BoardView { board: &board, limit: (!args.all).then_some(args.limit) };
    match args.format {
        BoardFormat::Table => console.show(&view, Format::Table),
        BoardFormat::Lines => console.show(&view, Format::Lines),
        BoardFormat::Markdown => console.show(&view, Format::Markdown),
        BoardFormat::Json => console.show(&view, Format::Json),
        BoardFormat::Slack => console.print(&crate::render::slack::render(&board, view.limit)),
        BoardFormat::Html => console.print(&html::board(&board, view.limit, source.is_demo())),
    }?;
    actions::offer_summary(&view, console);
    Ok(if board.report.complete { Exit::Success } else { Exit::Error })
}

async fn watch(
    args: &Args,
    source: Source,
    request: app::board::Request,
    console: &Console,
) -> Result<Exit, Failure> {
    if !console.is_interactive() {
        let message =
            "--watch needs a terminal for its input and its output; leave it out to print the board once";
        return Err(Failure::new(ProblemKind::Output, message));
    }
    let options = watch::Options {
        command_timeout: args.live.exec_timeout.unwrap_or(source.connection.timeout),
        source,
        request,
        interval: args.live.interval,
        unfolds_all: args.all,
        has_colour: screen().colour,
        command: args.live.exec.clone(),
        stop: signals::stop_on_signal()?,
    };
    let lost = |error| Failure::new(ProblemKind::Output, format!("the live board had to stop: {error}"));
    let mut ending = watch::run(&options).await.map_err(lost)?;
    console.problems(&ending.problems);
    if ending.running > 0 {
        console.note(&"waiting for the command given with --exec to end; Ctrl-C stops it");
    }
    let failures = ending.finish().await;
    failures.iter().for_each(|failure| console.problem(failure));
    Ok(if ending.problems.is_empty() && failures.is_empty() { Exit::Success } else { Exit::Error })
}
