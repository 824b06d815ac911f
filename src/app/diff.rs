//! `diff`: two snapshots, each judged at its own time.

use std::path::Path;

use crate::model::{Diff, Failure};
use crate::{rounds, store};

pub struct Outcome {
    pub diff: Diff,
    /// Whether the first snapshot is the later one.
    pub swapped: bool,
}

pub fn run(old: &Path, new: &Path) -> Result<Outcome, Failure> {
    let (old, new) = (store::read_snapshot(old)?, store::read_snapshot(new)?);
    Ok(Outcome { swapped: old.swept_at > new.swept_at, diff: rounds::diff(old, new) })
}
