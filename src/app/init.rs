//! `init`: write a first policy, with the names that some repositories' descriptions use.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};

use super::check::default_path;
use super::source::Source;
use super::wanted::{Wanted, only_the_list};
use crate::github::Select;
use crate::model::{Failure, Name, NodeId, ProblemKind};
use crate::policy::draft;
use crate::store::files;

/// How many of each repository's merged pull requests to look at.
const MERGED: usize = 50;

#[derive(Default)]
pub struct Drafted {
    /// How many descriptions were read.
    pub descriptions: usize,
    /// Each name, with the number of those that have it.
    pub writers: Vec<(Name, usize)>,
}

/// With no `source` it reads nothing, and lists no writers.
pub async fn run(source: Option<&Source>) -> Result<Drafted, Failure> {
    let path = default_path();
    let failure = |cause: &str| Failure::new(ProblemKind::Policy, format!("{}: {cause}", path.display()));
    if path.symlink_metadata().is_ok() {
        return Err(failure("exists already, and was left as it is; `pr-sweep check` validates it"));
    }
    let drafted = match source {
        Some(source) => read(source).await?,
        None => Drafted::default(),
    };
    let text = draft::starter(drafted.writers.iter().map(|(name, _)| name));
    let write = || -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create_new(&path)?.write_all(text.as_bytes())
    };
    write().map_err(|error| failure(&files::unwritable(&error)))?;
    Ok(drafted)
}

async fn read(source: &Source) -> Result<Drafted, Failure> {
    let mut descriptions = HashMap::<NodeId, String>::new();
    for select in [Select::Open, Select::LastMerged(MERGED)] {
        let snapshot = source.load(Wanted { select, ..Wanted::open(&only_the_list) }).await.snapshot;
        // A roster from half of the pull requests would look whole.
        if let Some(problem) = snapshot.problems.first() {
            return Err(Failure::new(problem.failure.kind, format!("no policy was written: {problem}")));
        }
        descriptions.extend(snapshot.pulls().map(|pull| (pull.id.clone(), pull.body.clone())));
    }
    let mut in_order: Vec<&str> = descriptions.values().map(String::as_str).collect();
    in_order.sort_unstable();
    Ok(Drafted { descriptions: in_order.len(), writers: draft::writers(in_order) })
}
