//! `init` and `check`: writing a first policy, and showing how one is understood.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Output;
use crate::cli::console::Console;
use crate::cli::{Exit, files};
use crate::model::{Content, Failure, ProblemKind, SourceFile};
use crate::policy::Policy;
use crate::render::views::Roster;

/// Strict JSON, since other tools read this file too.
const STARTER: &str = r#"{
  "writers": [],
  "reviewers": [],
  "maintainers": [],
  "selfReview": [],
  "sweep": {
    "escalation": ["Chief"],
    "quiet_period": "20m",
    "ignore": { "labels": [], "authors": [], "commenters": [] }
  }
}
"#;

const NEXT_STEPS: &str = "\
1. List agents' names in \"writers\", and people's logins in \"reviewers\" and
   \"maintainers\". With no writers, GitHub's own assignments are used.
2. Run `pr-sweep check`.
3. Commit it to the default branch, which is where sweeps read it.
";

/// Write a starter policy, overwriting nothing
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  pr-sweep init    Write .github/agent/review-policy.json in this checkout"
)]
pub struct Init {}

/// Validate a policy, and print it as it was understood
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  pr-sweep check\n  pr-sweep check draft-policy.json\n\nExits 0, or 2 if the policy is wrong."
)]
pub struct Check {
    /// [default: .github/agent/review-policy.json in this checkout]
    file: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn init(console: &Console) -> Result<Exit, Failure> {
    let path = default_path();
    let failure = |cause: &str| Failure::new(ProblemKind::Policy, format!("{}: {cause}", path.display()));
    if path.symlink_metadata().is_ok() {
        return Err(failure("exists already, and was left as it is; `pr-sweep check` validates it"));
    }
    let write = || -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create_new(&path)?.write_all(STARTER.as_bytes())
    };
    write().map_err(|error| failure(&files::unwritable(&error)))?;
    console.print(&format!("Wrote {}. Next:\n{NEXT_STEPS}", SourceFile::POLICY)).map(|()| Exit::Success)
}

pub fn check(args: &Check, console: &Console) -> Result<Exit, Failure> {
    let path = args.file.clone().unwrap_or_else(default_path);
    let mut source = files::source_file(&path);
    if args.file.is_none() && files::is_missing(&path) {
        source.content = Content::Unreadable("no such file; `pr-sweep init` writes one".into());
    }
    let policy = Policy::read(&source)?;
    policy.notes.iter().for_each(|note| console.note(note));

    // A pipe has nothing more to give, and then there is nothing to say.
    let bytes = if path.is_file() { fs::read(&path).unwrap_or_default() } else { b"{}".into() };
    if bytes.contains(&0) {
        console.warn(&"it is UTF-16, which GitHub cannot send: it works with --policy, but save it as UTF-8 before you commit it");
    } else if serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_err() {
        console.warn(&"it has a byte order mark, comments or other liberties; pr-sweep reads it, but other tools may want strict JSON");
    }
    console.show(&Roster { path: &source.path, policy: &policy }, args.output.format).map(|()| Exit::Success)
}

/// In the current folder if it has one. Otherwise at the top of the checkout, where sweeps will look.
fn default_path() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let top = here
        .ancestors()
        .find(|folder| folder.join(SourceFile::POLICY).exists() || folder.join(".git").exists());
    top.filter(|top| *top != here).unwrap_or(Path::new("")).join(SourceFile::POLICY)
}
