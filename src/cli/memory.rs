//! The snapshot that one round leaves for the next: `--since` and `--save`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::files::{self, Lock};
use super::source::{read_snapshot, unusable};
use crate::model::{Failure, NodeId, Problem, PullRequest, Snapshot, Time};
use crate::rounds::Earlier;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Rounds")]
pub struct MemoryArgs {
    /// Continue from this snapshot: count rounds and reuse what has not changed. It may be missing, and may be the --save file
    #[arg(long, value_name = "FILE", conflicts_with = "merged")]
    since: Option<PathBuf>,
    /// Write a snapshot of this sweep
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Reuse no facts from --since
    #[arg(long)]
    refresh: bool,
}

#[derive(Default)]
pub struct Memory<'a> {
    /// The round before, and when it was.
    pub earlier: Option<(Earlier, Time)>,
    /// Its pull requests, for reuse.
    pub facts: HashMap<NodeId, PullRequest>,
    pub problems: Vec<Problem>,
    /// Where to save, locked from before the load. `None` if the file must be left alone.
    destination: Option<(&'a Path, Lock)>,
}

impl MemoryArgs {
    pub fn open(&self, console: &Console) -> Memory<'_> {
        let mut memory = Memory::default();
        let (since, save) = (self.since.as_deref(), self.save.as_deref());
        if let Some(path) = save {
            memory.destination = memory
                .checked(files::lock(path, console).map_err(|cause| unusable(path, &cause)))
                .map(|lock| (path, lock));
        }
        let same_file = since.map(files::resolved) == save.map(files::resolved);
        if let Some(path) = since.filter(|path| !files::is_missing(path)) {
            match memory.checked(read_snapshot(path)) {
                Some(mut snapshot) => {
                    memory.earlier = Some((Earlier::take(&mut snapshot), snapshot.swept_at));
                    memory.facts = snapshot
                        .into_pulls()
                        .filter(|_| !self.refresh)
                        .map(|pull| (pull.id.clone(), pull))
                        .collect();
                }
                None if same_file => memory.destination = None,
                None => {}
            }
        }
        // Only a snapshot that this release understands is ever replaced.
        if let Some(path) = save.filter(|path| !same_file && files::has_content(path))
            && memory.checked(read_snapshot(path)).is_none()
        {
            memory.destination = None;
        }
        memory
    }
}

impl Memory<'_> {
    fn checked<T>(&mut self, result: Result<T, Failure>) -> Option<T> {
        result.map_err(|failure| self.problems.push(failure.into())).ok()
    }

    pub fn save(self, snapshot: &mut Snapshot) -> Result<(), Failure> {
        let Some((path, _lock)) = self.destination else { return Ok(()) };
        // With no file to protect it is written even so, for a later merge to learn of the failure.
        if snapshot.repositories.is_empty() && files::has_content(path) {
            return Ok(());
        }
        let mut unreached = self.facts;
        unreached.retain(|_, pull| pull.is_fresh(snapshot.swept_at));
        for pull in snapshot.repositories.iter().flat_map(|repository| &repository.pull_requests) {
            unreached.remove(&pull.id);
        }
        snapshot.carried = unreached.into_values().collect();
        snapshot.carried.sort_by(|a, b| a.url.cmp(&b.url));
        files::write_json(path, snapshot).map_err(|cause| unusable(path, &cause))
    }
}
