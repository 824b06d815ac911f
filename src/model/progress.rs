//! What a user may want to watch while a command runs.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Failure;

pub type Observer = Arc<dyn Fn(Progress<'_>) + Send + Sync>;

pub enum Progress<'a> {
    ReadStarted,
    /// This many of one repository's merged pull requests have been looked through.
    Scanned(usize),
    Listed,
    Read,
    ReadEnded,
    /// GitHub makes us wait.
    Waiting {
        why: &'a str,
        wait: Duration,
    },
    Request {
        summary: &'a str,
        bytes: usize,
        took: Duration,
        points: u32,
        failure: Option<Failure>,
    },
    /// Why a comment is a review finding, or is none.
    Explained(&'a str),
    /// Something that should not have to wait for the end of the run.
    Warning(&'a str),
    /// Another run holds this file's lock.
    Locked(&'a Path),
    /// Told once a second during a wait of our own, and with nothing `left` at its end.
    Sleeping {
        why: &'a str,
        left: Duration,
        total: Duration,
    },
}
