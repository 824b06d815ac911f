//! What `--since` would keep, for the commands that are given no file.
//!
//! Files are replaced whole, so any number of processes can share them. A [`Turn`] only saves reading GitHub twice.

use std::fs::{self, DirBuilder};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use etcetera::BaseStrategy;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{files, snapshot};
use crate::model::{Failure, Fingerprint, ProblemKind, Scope, Snapshot};

/// The facts of open pull requests are not reused after a day, so an older file of them is dead weight.
const LONGEST_KEPT: Duration = Duration::from_hours(24);
const MOST_BYTES: u64 = 256 << 20;
const MOST_FILES: usize = 200;

/// What a file holds.
#[derive(Clone, Copy)]
pub enum Kept {
    Open,
    /// Merged pull requests do not go stale, so their file is deleted only to make room.
    Merged,
    /// The rows of the board, which paint far sooner than their facts can be judged.
    Rows,
}

const MERGED_PREFIX: &str = "merged-";
const ROWS_PREFIX: &str = "rows-";

/// Something that was worked out from the facts, with a stand-in for all else that it depends on.
#[derive(Serialize, Deserialize)]
struct Stamped<T> {
    stamp: Fingerprint,
    value: T,
}

pub struct Cache {
    folder: PathBuf,
    path: PathBuf,
}

/// The right to read GitHub for all who have the same key. It ends when it is dropped or the process ends.
pub struct Turn {
    path: PathBuf,
    _lock: files::Lock,
}

impl Drop for Turn {
    fn drop(&mut self) {
        // Every token has its own lock, so they would pile up. At worst, removing one lets two processes read at once.
        let _ = fs::remove_file(&self.path);
    }
}

impl Cache {
    /// The token is no part of the file's name, because in Actions every run has a new one. That gives nothing
    /// away, since facts are reused only for the pull requests that today's token has just listed.
    pub fn open(endpoint: &str, scope: &Scope, kept: Kept) -> Result<Self, Failure> {
        let key = Fingerprint::of([endpoint, &scope.fingerprint().to_string(), env!("CARGO_PKG_VERSION")]);
        let folders = etcetera::choose_base_strategy();
        let folders =
            folders.map_err(|error| Failure::new(ProblemKind::Snapshot, format!("{error}; set HOME")))?;
        let folder = folders.cache_dir().join("pr-sweep");
        let name = match kept {
            Kept::Open => format!("{key}.json"),
            Kept::Merged => format!("{MERGED_PREFIX}{key}.json"),
            Kept::Rows => format!("{ROWS_PREFIX}{key}.json"),
        };
        Ok(Self { path: folder.join(name), folder })
    }

    /// `None` if it did not come within `patience`, or the folder cannot hold a lock.
    pub async fn wait_for_turn(&self, key: Fingerprint, patience: Duration) -> Option<Turn> {
        self.create_folder().ok()?;
        let (path, started) = (self.folder.join(format!("{key}.lock")), Instant::now());
        while started.elapsed() < patience {
            if let Some(lock) = files::try_lock(&path).ok()? {
                return Some(Turn { path, _lock: lock });
            }
            tokio::time::sleep(files::BETWEEN_TRIES).await;
        }
        None
    }

    /// A missing or damaged file is simply rebuilt.
    pub fn read(&self, token: Fingerprint) -> Option<Snapshot> {
        let mut facts = snapshot::read(&self.path).ok()?;
        facts.hand_over_to(token);
        Some(facts)
    }

    pub fn write(&self, facts: &Snapshot) -> Result<(), Failure> {
        self.replace(|| snapshot::write(&self.path, facts))
    }

    /// `None` unless it was written with this stamp.
    pub fn read_stamped<T: DeserializeOwned>(&self, stamp: Fingerprint) -> Option<T> {
        let stored: Stamped<T> =
            serde_json::from_slice(&files::read_bytes(&self.path, MOST_BYTES).ok()?).ok()?;
        (stored.stamp == stamp).then_some(stored.value)
    }

    pub fn write_stamped(&self, stamp: Fingerprint, value: &impl Serialize) -> Result<(), Failure> {
        let write = || files::write_json(&self.path, &Stamped { stamp, value }, MOST_BYTES);
        self.replace(|| write().map_err(|cause| snapshot::unusable(&self.path, &cause)))
    }

    fn replace(&self, write: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
        let unwritable = |error: io::Error| snapshot::unusable(&self.folder, &files::unwritable(&error));
        self.create_folder().map_err(unwritable)?;
        write()?;
        trim(&self.folder).map_err(unwritable)
    }

    fn create_folder(&self) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)
    }
}

/// Whether it is named for a key, as [`Cache::open`] names its files, or is what a killed process left behind.
fn is_cache_file(name: &str) -> bool {
    let is_key = |stem: &str| {
        stem.len() == 2 * Fingerprint::BYTES && stem.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    name.trim_start_matches(MERGED_PREFIX)
        .trim_start_matches(ROWS_PREFIX)
        .strip_suffix(".json")
        .is_some_and(is_key)
        || name.strip_suffix(".lock").is_some_and(is_key)
        || name.starts_with(files::DRAFT_PREFIX)
}

/// Keeps the newest files that fit. Another process may be removing the same ones, so one that has gone is no error.
fn trim(folder: &Path) -> io::Result<()> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_ours = entry.file_name().to_str().is_some_and(is_cache_file);
        if let Some(metadata) = entry.metadata().ok().filter(|metadata| is_ours && metadata.is_file()) {
            found.push((metadata.modified()?, metadata.len(), entry.path()));
        }
    }
    found.sort();
    let mut bytes = 0;
    for (index, (modified, size, path)) in found.into_iter().rev().enumerate() {
        bytes += size;
        let is_lasting =
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(MERGED_PREFIX));
        let is_old =
            !is_lasting && SystemTime::now().duration_since(modified).is_ok_and(|age| age > LONGEST_KEPT);
        if (is_old || bytes > MOST_BYTES || index >= MOST_FILES)
            && let Err(error) = fs::remove_file(path)
            && error.kind() != io::ErrorKind::NotFound
        {
            return Err(error);
        }
    }
    Ok(())
}
