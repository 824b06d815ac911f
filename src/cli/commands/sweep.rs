//! `sweep`: read, judge, remember, show.

use std::num::NonZeroU32;

use super::Output;
use crate::cli::console::Console;
use crate::cli::memory::MemoryArgs;
use crate::cli::source::SourceArgs;
use crate::cli::targets::Targets;
use crate::cli::{Exit, actions};
use crate::github::Purpose;
use crate::model::{Failure, Name, ProblemKind, Report};
use crate::render::views::SweepView;
use crate::render::{self, Format};
use crate::text::phrase;
use crate::{rounds, rules};

pub const EXAMPLES: &str = "\
Examples:
  pr-sweep --demo                  Try it, with no token
  pr-sweep acme/app                What needs attention in one repository
  pr-sweep --org acme --for Dev3   One member's queue in all of them
  pr-sweep --since last.json --save last.json
                                   One round: what is new and what has lasted

A sweep exits 0 even when it could not read, and then says INCOMPLETE.";

/// Show the pull requests that need attention (the default)
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    output: Output,
    /// Show pull requests without findings too
    #[arg(long)]
    all: bool,
    /// Show the pull requests whose move is NAME's
    #[arg(long = "for", value_name = "NAME")]
    member: Option<Name>,
    /// Leave drafts out
    #[arg(long)]
    skip_drafts: bool,
    /// Audit each repository's N last merged pull requests for findings that were open when they merged
    #[arg(long, value_name = "N", conflicts_with_all = ["from", "demo"])]
    merged: Option<NonZeroU32>,
    /// Exit 1 if there are findings, and 2 if anything could not be read
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    memory: MemoryArgs,
    #[command(flatten)]
    source: SourceArgs,
}

pub async fn run(args: &Args, console: &Console) -> Exit {
    let mut report = sweep(args, console).await;
    if let Some(member) = &args.member {
        report.pull_requests.retain(|pull| pull.turn.next.contains(member));
    }
    if actions::is_running() {
        actions::add_summary(&args.view(&report)).unwrap_or_else(|failure| report.add_problem(failure));
    }
    report.notes.iter().for_each(|note| console.note(note));
    console.problems(&report.problems);
    if let Err(failure) = console.show(&args.view(&report), args.output.format) {
        console.problem(&failure);
        report.add_problem(failure);
    }

    let view = args.view(&report);
    if view.is_all_clear() && args.output.format == Format::Lines {
        console.note(&view.total());
    }
    if !view.is_all_clear() && actions::is_running() {
        let incomplete = if report.complete {
            String::new()
        } else {
            format!("INCOMPLETE: {}. ", phrase::count(report.problems.len(), "problem"))
        };
        console.raw(&render::actions::warning(&format!("{incomplete}{} See the job summary.", view.total())));
    }
    match report.complete {
        _ if !args.strict || view.is_all_clear() => Exit::Success,
        true => Exit::Negative,
        false => Exit::Error,
    }
}

impl Args {
    fn view<'a>(&'a self, report: &'a Report) -> SweepView<'a> {
        SweepView { report, all: self.all, member: self.member.as_ref() }
    }
}

async fn sweep(args: &Args, console: &Console) -> Report {
    let mut memory = args.memory.open(console);
    let merged = args.merged.map(NonZeroU32::get);
    let purpose = merged.map_or(Purpose::Sweep, |count| Purpose::Audit { count: count as usize });
    let (mut snapshot, cost) =
        args.source.source(&args.targets).load(purpose, &mut memory.facts, console).await;
    snapshot.scope.skip_drafts |= args.skip_drafts;
    snapshot.scope.merged = snapshot.scope.merged.or(merged);
    snapshot.problems.append(&mut memory.problems);

    let mut report = match memory.earlier.take() {
        Some((_, at)) if args.source.replay.is_on() && at > snapshot.swept_at => {
            // Going back in time would count the newer findings as resolved, and then forget them.
            let message = "the --since snapshot is newer than the replayed one, so nothing was counted or saved; use `pr-sweep diff`";
            snapshot.problems.push(Failure::new(ProblemKind::Snapshot, message).into());
            return rounds::replay(&mut snapshot);
        }
        Some((earlier, _)) => rounds::advance(&mut snapshot, earlier),
        None => rounds::replay(&mut snapshot),
    };
    report.cost = cost;
    let known = args.member.as_ref().map_or(Ok(()), |member| rules::check_member(&snapshot, member));
    for failure in [memory.save(&mut snapshot), known].into_iter().filter_map(Result::err) {
        report.add_problem(failure);
    }
    report
}
