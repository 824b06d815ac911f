//! The file in which `dispatch --state` remembers its deliveries.
//!
//! During a run each delivery is one more line of `FILE.journal`, so that a crash repeats none.
//! The end of the run, or the next one, moves them into the file.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::files::{self, Lock, Versioned};
use crate::dispatch::{Delivered, History};
use crate::model::{Failure, Observer, ProblemKind};
use crate::text::saved;

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 20;

/// Locked until it is dropped. With no path it remembers nothing.
#[derive(Default)]
pub struct DeliveryFile<'a> {
    pub history: History,
    file: Option<(&'a Path, Lock)>,
}

impl<'a> DeliveryFile<'a> {
    pub async fn open(path: Option<&'a Path>, observer: &Observer) -> Result<Self, Failure> {
        let Some(path) = path else { return Ok(Self::default()) };
        let lock = files::lock(path, observer).await.map_err(|cause| unusable(path, &cause))?;
        let history = read(path).map_err(|cause| {
            let remedy =
                "It was left as it is and nothing was delivered; moving it away invites everyone again";
            unusable(path, &format!("{cause}. {remedy}"))
        })?;
        Ok(Self { history, file: Some((path, lock)) })
    }

    pub fn record(&mut self, delivered: Delivered) -> Result<(), Failure> {
        self.history.record(delivered.clone());
        let Some((path, _)) = &self.file else { return Ok(()) };
        let journal = journal_of(path);
        let append = || {
            let line = serde_json::to_string(&delivered)? + "\n";
            File::options().create(true).append(true).open(&journal)?.write_all(line.as_bytes())
        };
        append().map_err(|error| unusable(&journal, &files::unwritable(&error)))
    }

    pub fn save(&self) -> Result<(), Failure> {
        let Some((path, _)) = &self.file else { return Ok(()) };
        files::write_json(path, &Versioned { version: VERSION, value: &self.history }, MAX_BYTES)
            .map_err(|cause| unusable(path, &cause))?;
        let journal = journal_of(path);
        match fs::remove_file(&journal) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(unusable(&journal, &files::unwritable(&error)))
            }
            _ => Ok(()),
        }
    }
}

fn journal_of(path: &Path) -> PathBuf {
    files::resolved(path).with_added_extension("journal")
}

fn read(path: &Path) -> Result<History, String> {
    // The file is saved before any delivery, so a journal without it was left by someone starting afresh.
    if files::is_missing(path) {
        return Ok(History::default());
    }
    let mut history: History = saved::versioned(&files::read(path, MAX_BYTES)?, VERSION)?;
    let journal = journal_of(path);
    if !files::is_missing(&journal) {
        let damaged = |cause: String| format!("its journal, {}, is unusable: {cause}", journal.display());
        let bytes = files::read_bytes(&journal, MAX_BYTES).map_err(damaged)?;
        let mut lines = bytes.split_inclusive(|byte| *byte == b'\n').peekable();
        while let Some(line) = lines.next() {
            match serde_json::from_slice(line) {
                Ok(delivered) => history.record(delivered),
                // A kill can tear the last line anywhere, even inside a character. That delivery is repeated.
                Err(_) if lines.peek().is_none() && !line.ends_with(b"\n") => {}
                Err(error) => return Err(damaged(error.to_string())),
            }
        }
    }
    Ok(history)
}

fn unusable(path: &Path, cause: &str) -> Failure {
    Failure::new(ProblemKind::State, format!("{}: {cause}", path.display()))
}
