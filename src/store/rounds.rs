//! The snapshot that one round leaves for the next: `--since` and `--save`.

use std::path::Path;

use super::files::{self, Lock};
use super::snapshot;
use crate::model::{Failure, Observer, Snapshot};

#[derive(Default)]
pub struct RoundFiles<'a> {
    /// The round before.
    pub earlier: Option<Snapshot>,
    pub failures: Vec<Failure>,
    /// Where to save, locked from before the load. `None` if the file must be left alone.
    destination: Option<(&'a Path, Lock)>,
}

impl<'a> RoundFiles<'a> {
    pub async fn open(since: Option<&Path>, save: Option<&'a Path>, observer: &Observer) -> Self {
        let mut opened = Self::default();
        if let Some(path) = save {
            match files::lock(path, observer).await {
                Ok(lock) => opened.destination = Some((path, lock)),
                Err(cause) => opened.failures.push(snapshot::unusable(path, &cause)),
            }
        }
        let same_file = since.map(files::resolved) == save.map(files::resolved);
        if let Some(path) =
            since.filter(|path| !same_file && files::is_missing(path) && looks_like_a_time(path))
        {
            let cause =
                "no such file. --since takes the snapshot that an earlier --save wrote, and not a time";
            opened.failures.push(snapshot::unusable(path, cause));
        }
        // A missing or empty file is a first round.
        if let Some(path) = since.filter(|path| !files::is_missing(path) && !files::is_empty(path)) {
            match snapshot::read(path) {
                Ok(earlier) => opened.earlier = Some(earlier),
                Err(failure) if same_file => opened.refuse_to_save(failure),
                Err(failure) => opened.failures.push(failure),
            }
        }
        if let Some(path) = save.filter(|path| !same_file && files::has_content(path))
            && let Err(failure) = snapshot::read(path)
        {
            opened.refuse_to_save(failure);
        }
        opened
    }

    /// Only a snapshot that this release understands is ever replaced.
    fn refuse_to_save(&mut self, failure: Failure) {
        self.failures.push(failure);
        self.destination = None;
    }

    pub fn save(&self, snapshot: &Snapshot) -> Result<(), Failure> {
        let Some((path, _)) = &self.destination else { return Ok(()) };
        // With no file to protect it is written even so, for a later merge to learn of the failure.
        if snapshot.repositories.is_empty() && files::has_content(path) {
            return Ok(());
        }
        snapshot::write(path, snapshot)
    }
}

fn looks_like_a_time(path: &Path) -> bool {
    let text = path.to_string_lossy();
    humantime::parse_duration(text.trim_end_matches(" ago")).is_ok()
        || text.parse::<chrono::NaiveDate>().is_ok()
        || text == "yesterday"
}
