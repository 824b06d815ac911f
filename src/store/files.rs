//! Reading within a limit, writing all or nothing, and locking.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::model::{Content, Observer, Progress, SourceFile};
use crate::text::saved;

/// How the name of a file begins while it is being written.
pub const DRAFT_PREFIX: &str = ".pr-sweep-";
/// How long to wait before trying a lock again.
pub const BETWEEN_TRIES: Duration = Duration::from_millis(25);

/// The text of a file of at most `limit` bytes. An error is the cause and the remedy, without the path.
pub fn read(path: &Path, limit: u64) -> Result<String, String> {
    saved::decode(&read_bytes(path, limit)?)
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    let unreadable = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => "no such file; check the path".to_owned(),
        _ => format!("cannot be read ({error}); check the path and its permissions"),
    };
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    // A pipe has no size, so the read is bounded as well.
    if size <= limit {
        bytes.reserve_exact(size as usize + 1);
        file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if size.max(bytes.len() as u64) > limit {
        return Err(format!("is over the limit of {} MiB; check that it is the right file", limit >> 20));
    }
    Ok(bytes)
}

/// A policy or ledger given on the command line.
pub fn source_file(path: &Path) -> SourceFile {
    let content = read(path, SourceFile::MAX_BYTES).map_or_else(Content::Unreadable, Content::Text);
    SourceFile { path: path.display().to_string(), local: true, content, parent: None }
}

/// Whether it is known not to exist. One that cannot be looked at is an error for the read to name.
pub fn is_missing(path: &Path) -> bool {
    matches!(path.try_exists(), Ok(false))
}

pub fn is_empty(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() == 0)
}

/// Whether there is anything at `path` that a write could destroy.
pub fn has_content(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() || found.len() > 0)
}

/// A stored value, with its format's version in front.
#[derive(Serialize)]
pub struct Versioned<'a, T> {
    pub version: u32,
    #[serde(flatten)]
    pub value: &'a T,
}

/// Replaces the file in one step, so that a reader or a crash sees all of the old one or all of the new.
/// Only its owner may read it, since it can hold private conversations.
/// `limit` is the one that it will be read within, since a file that cannot be read must not replace one that can.
pub fn write_json(path: &Path, value: &impl Serialize, limit: u64) -> Result<(), String> {
    let path = resolved(path);
    let write = || -> io::Result<()> {
        if fs::metadata(&path).is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("not a regular file"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempfile_in(folder)?;
        let mut writer = BufWriter::new(draft.as_file_mut());
        serde_json::to_writer_pretty(&mut writer, value)?;
        writer.write_all(b"\n")?;
        let file = writer.into_inner()?;
        if file.metadata()?.len() > limit {
            return Err(ErrorKind::FileTooLarge.into());
        }
        file.sync_all()?;
        draft.persist(&path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| match error.kind() {
ErrorKind::FileTooLarge => format!("would be over the limit of {} MiB, so it was left as it is; keep one file for each of fewer targets", limit >> 20),
_ => unwritable(&error),
})
}

/// Held until it is dropped or the process ends.
pub struct Lock {
    _file: File,
}

/// Locks `FILE.lock`, since the file itself is replaced by every write.
pub async fn lock(path: &Path, observer: &Observer) -> Result<Lock, String> {
    const PATIENCE: Duration = Duration::from_mins(15);
    let mut name = resolved(path).into_os_string();
    name.push(".lock");
    let (started, mut announced) = (Instant::now(), false);
    loop {
        if let Some(lock) = try_lock(name.as_ref())? {
            return Ok(lock);
        }
        if started.elapsed() > PATIENCE {
            return Err("another run has held it for 15 minutes; stop that run".into());
        }
        tokio::time::sleep(BETWEEN_TRIES).await;
        if !std::mem::replace(&mut announced, true) {
            observer(Progress::Locked(path));
        }
    }
}

/// `None` if another holds it.
pub fn try_lock(path: &Path) -> Result<Option<Lock>, String> {
    let file = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(path)
        .map_err(|error| unwritable(&error))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(Lock { _file: file })),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => {
            Err(format!("cannot be locked ({error}); keep it on a local disk"))
        }
    }
}

/// Through any symbolic link, so that a write replaces the file and not the link.
pub fn resolved(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    // A link to a file that does not exist yet has no canonical form, so it is followed here.
    let follow = |link: &PathBuf| Some(link.with_file_name("").join(fs::read_link(link).ok()?));
    let end = || std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last();
    fs::canonicalize(path).ok().or_else(end).unwrap_or_else(|| path.to_owned())
}

pub fn unwritable(error: &io::Error) -> String {
    format!("cannot be written ({error}); check that its folder exists, is writable and has room")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_could_not_be_read_back_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("last.json");
        write_json(&path, &"short", 8).unwrap();
        assert!(write_json(&path, &"longer", 8).unwrap_err().contains("over the limit"));
        assert_eq!(
            (read(&path, 8).unwrap().as_str(), fs::read_dir(&folder).unwrap().count()),
            ("\"short\"\n", 1)
        );
    }
}
