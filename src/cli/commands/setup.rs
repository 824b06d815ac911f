//! `init` and `check`: writing a first policy, and showing how one is understood.

use std::path::PathBuf;

use crate::app::init::Drafted;
use crate::app::{self, Origin, Source};
use crate::cli::args::{Api, Output, Replay, TargetArgs};
use crate::cli::console::{Console, Exit};
use crate::model::{Failure, SourceFile};
use crate::render::views::Roster;
use crate::text::inert;
use crate::text::phrase::count;

const NEXT_STEPS: &str = "\
1. Keep only agents' names in \"writers\", and list people's logins in
   \"reviewers\" and \"maintainers\". With no writers, GitHub's own assignments
   are used.
2. Add the team's driver, who gets the calls for help. If it is not called
   Chief, also name it under \"sweep\", as in \"escalation\": [\"Lead\"].
3. Run `pr-sweep check`.
4. Commit it to the default branch, which is where sweeps read it.
";

const INIT_EXAMPLES: &str = "\
Examples:
  pr-sweep init             Write .github/agent/review-policy.json here
  pr-sweep init acme/app    The same, and list as writers the names on its
                            pull requests' Owner: and Reviewer: lines

With no target, nothing is read from GitHub.";

/// Write a starter policy, unless there is one already
#[derive(Debug, clap::Args)]
#[command(
    after_help = INIT_EXAMPLES,
    mut_arg("addresses", |arg| arg.help("The repositories in whose open and recently merged pull requests to look for names"))
)]
pub struct Init {
    #[command(flatten)]
    targets: TargetArgs,
    #[command(flatten, next_help_heading = "Input")]
    replay: Replay,
    #[command(flatten)]
    api: Api,
}

/// Validate a policy, and print how pr-sweep understood it
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  pr-sweep check\n  pr-sweep check draft-policy.json\n\nThe exit status is 2 if the policy is wrong."
)]
pub struct Check {
    /// The policy to check [default: .github/agent/review-policy.json in this checkout]
    file: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    api: Api,
}

pub async fn init(args: &Init, console: &Console) -> Result<Exit, Failure> {
    let source = Source {
        targets: args.targets.targets(),
        origin: args.replay.origin(),
        policy: None,
        ledger: None,
        connection: args.api.connection(console),
    };
    let reads = !source.targets.is_empty() || source.origin != Origin::GitHub;
    let drafted = app::init::run(reads.then_some(&source)).await?;
    let found = if reads { names_found(&drafted) } else { String::new() };
    console
        .print(&format!("{found}Wrote {}. Next:\n{NEXT_STEPS}", SourceFile::POLICY))
        .map(|()| Exit::Success)
}

fn names_found(drafted: &Drafted) -> String {
    let read = count(drafted.descriptions, "description");
    if drafted.writers.is_empty() {
        return format!("Read {read}, and found no Owner:, Reviewer: or Written-by: line.\n\n");
    }
    let mut text = format!("Read {read}. These names are on this many of them:\n");
    for (name, times) in &drafted.writers {
        text += &format!("{times:>5} × {}\n", inert::excerpt(name.as_str(), 70));
    }
    text + "\n"
}

pub async fn check(args: &Check, console: &Console) -> Result<Exit, Failure> {
    let checked = app::check::run(args.file.as_deref(), &args.api.connection(console)).await?;
    console.notes(checked.policy.routing_note.as_slice());
    console.notes(&checked.policy.notes);
    if let Some(warning) = checked.warning {
        console.warn(&warning);
    }
    console
        .show(&Roster { path: &checked.path, policy: &checked.policy }, args.output.format)
        .map(|()| Exit::Success)
}
