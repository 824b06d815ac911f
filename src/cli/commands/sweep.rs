//! `sweep`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use crate::app::{self, Member, environment};
use crate::cli::actions;
use crate::cli::args::{Output, SourceArgs, TargetArgs};
use crate::cli::console::{Console, Exit};
use crate::model::{Name, Report};
use crate::render::views::SweepView;
use crate::render::{self, Format};
use crate::text::phrase;

pub const EXAMPLES: &str = "\
Examples:
  pr-sweep --demo                  Try it, with no token
  pr-sweep acme/app                What needs attention in one repository
  pr-sweep --org acme --for Dev3   One member's moves in an organization
  pr-sweep --since last.json --save last.json
                                   Show what changed since the last run

A sweep exits 0 unless you pass --strict. If it could not read something, it says INCOMPLETE.";

/// Show the pull requests that need attention (the default)
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    targets: TargetArgs,
    #[command(flatten)]
    output: Output,
    /// Show every pull request, also those that need no attention
    #[arg(long)]
    all: bool,
    /// Show only the pull requests whose move is NAME's. Use @me for the token's login
    #[arg(long = "for", value_name = "NAME")]
    member: Option<Member>,
    /// Leave drafts out
    #[arg(long)]
    skip_drafts: bool,
    /// Also show which pull requests change mostly the same files
    #[arg(long, conflicts_with = "merged")]
    overlaps: bool,
    /// Look at each repository's last N merged pull requests, and report the findings that were open when they merged
    #[arg(long, value_name = "N", conflicts_with_all = ["from", "demo"])]
    merged: Option<NonZeroU32>,
    /// With --merged, also report the unanswered findings that came after each merge
    #[arg(long, requires = "merged")]
    late: bool,
    /// Exit 1 if there are findings, and 2 if anything could not be read
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    rounds: RoundArgs,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Rounds")]
struct RoundArgs {
    /// Compare with this earlier snapshot, and read only what has changed. The file may be missing, and may be the same as for --save
    #[arg(long, value_name = "FILE", conflicts_with = "merged")]
    since: Option<PathBuf>,
    /// Save a snapshot of this sweep, for a later --since, --from or diff
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Read everything again, and use --since only to compare
    #[arg(long)]
    refresh: bool,
}

pub async fn run(args: &Args, console: &Console) -> Exit {
    let request = app::sweep::Request {
        member: args.member.clone(),
        skip_drafts: args.skip_drafts,
        merged: args.merged.map(NonZeroU32::get),
        late: args.late,
        overlaps: args.overlaps,
        since: args.rounds.since.clone(),
        save: args.rounds.save.clone(),
        refresh: args.rounds.refresh,
        cached: false,
    };
    let app::sweep::Outcome { mut report, member } =
        app::sweep::run(&args.source.source(args.targets.targets(), console), &request).await;
    if environment::in_actions() {
        actions::add_summary(&args.view(&report, member.as_ref()))
            .unwrap_or_else(|failure| report.add_problem(failure));
    }
    console.notes(&report.all_notes());
    console.problems(&report.problems);
    if let Err(failure) = console.show(&args.view(&report, member.as_ref()), args.output.format) {
        console.problem(&failure);
        report.add_problem(failure);
    }

    let view = args.view(&report, member.as_ref());
    if view.has_no_findings() && args.output.format == Format::Lines {
        console.note(&view.total());
    }
    if !view.has_no_findings() && environment::in_actions() {
        let incomplete = if report.complete {
            String::new()
        } else {
            format!("INCOMPLETE: {}. ", phrase::count(report.problems.len(), "problem"))
        };
        console.raw(&render::actions::warning(&format!("{incomplete}{} See the job summary.", view.total())));
    }
    if !args.strict || view.has_no_findings() {
        Exit::Success
    } else if report.complete {
        Exit::Negative
    } else {
        Exit::Error
    }
}

impl Args {
    fn view<'a>(&'a self, report: &'a Report, member: Option<&'a Name>) -> SweepView<'a> {
        SweepView { report, all: self.all, member }
    }
}
