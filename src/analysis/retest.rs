//! Whether one pull request's merge makes another's checks stale.

use std::collections::HashMap;

use crate::model::{Files, Number, PullRequest, Readable};
use crate::policy::Retest;
use crate::text::paths::is_routine;

/// Comparing more files than this costs more than testing again.
const MOST_FILES: usize = 300;

/// The files by which a pull request can collide with another. `None` if they are too many to tell.
pub fn telling_files(files: &Files) -> Option<Vec<String>> {
    let paths: Vec<String> = files.paths.iter().filter(|path| !is_routine(path)).cloned().collect();
    (!files.cut && paths.len() <= MOST_FILES).then_some(paths)
}

fn files_of(pull: &PullRequest) -> Option<&Files> {
    [&pull.details.all_files, &pull.details.files].into_iter().find_map(Readable::known)
}

/// Some pull requests of one base, indexed by file, so that a pass takes time in proportion to its size.
#[derive(Clone, Debug, Default)]
pub struct Merges {
    first: Option<Number>,
    by_file: HashMap<String, Number>,
    /// The first whose files cannot all be listed, and so may be any.
    unlisted: Option<Number>,
}

impl Merges {
    pub fn add(&mut self, pull: &PullRequest) {
        self.first.get_or_insert(pull.number);
        let Some(files) = files_of(pull).filter(|files| !files.cut) else {
            self.unlisted.get_or_insert(pull.number);
            return;
        };
        for path in &files.paths {
            self.by_file.entry(path.clone()).or_insert(pull.number);
        }
    }

    pub fn first(&self) -> Option<Number> {
        self.first
    }

    pub fn has_unlisted_files(&self) -> bool {
        self.unlisted.is_some()
    }

    pub fn change(&self, path: &str) -> bool {
        self.by_file.contains_key(path)
    }

    /// One of them whose merge makes the checks of `pull` stale.
    pub fn colliding_with(&self, pull: &PullRequest, retest: Retest) -> Option<Number> {
        match (retest, files_of(pull).and_then(telling_files)) {
            (Retest::Never, _) => None,
            (Retest::Always, _) | (Retest::Overlap, None) => self.first,
            (Retest::Overlap, Some(paths)) => {
                paths.iter().filter_map(|path| self.by_file.get(path).copied().or(self.unlisted)).min()
            }
        }
    }
}
