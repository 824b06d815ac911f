//! `init` and `check`: writing a first policy, and showing how one is understood.

use std::path::PathBuf;

use crate::app;
use crate::cli::args::{Api, Output};
use crate::cli::console::{Console, Exit};
use crate::model::{Failure, SourceFile};
use crate::render::views::Roster;

const NEXT_STEPS: &str = "\
1. List agents' names in \"writers\", and people's logins in \"reviewers\" and
   \"maintainers\". With no writers, GitHub's own assignments are used.
2. Run `pr-sweep check`.
3. Commit it to the default branch, which is where sweeps read it.
";

/// Write a starter policy, unless there is one already
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  pr-sweep init    Write .github/agent/review-policy.json in this checkout"
)]
pub struct Init {}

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

pub fn init(console: &Console) -> Result<Exit, Failure> {
    app::setup::init()?;
    console.print(&format!("Wrote {}. Next:\n{NEXT_STEPS}", SourceFile::POLICY)).map(|()| Exit::Success)
}

pub async fn check(args: &Check, console: &Console) -> Result<Exit, Failure> {
    let checked = app::setup::check(args.file.as_deref(), &args.api.connection(console)).await?;
    console.notes(checked.policy.routing_note.as_slice());
    console.notes(&checked.policy.notes);
    if let Some(warning) = checked.warning {
        console.warn(&warning);
    }
    console
        .show(&Roster { path: &checked.path, policy: &checked.policy }, args.output.format)
        .map(|()| Exit::Success)
}
