//! The snapshot's file format.

use std::path::Path;

use super::files::{self, Versioned};
use super::migration;
use crate::model::{Failure, ProblemKind, Snapshot};
use crate::text::saved;

/// Prefer adding an optional field. A new version needs a migration in [`parse`] and frozen samples.
const VERSION: u32 = 2;
const MAX_BYTES: u64 = 512 << 20;

pub fn parse(text: &str) -> Result<Snapshot, String> {
    saved::migrated(text, VERSION, migration::from_version_1)
}

pub fn read(path: &Path) -> Result<Snapshot, Failure> {
    let text = files::read(path, MAX_BYTES).map_err(|cause| unusable(path, &cause))?;
    parse(&text).map_err(|cause| {
        let cause = format!(
            "cannot be used as a snapshot: {cause}. It was left as it is; move it away to start afresh"
        );
        unusable(path, &cause)
    })
}

pub fn write(path: &Path, snapshot: &Snapshot) -> Result<(), Failure> {
    files::write_json(path, &Versioned { version: VERSION, value: snapshot }, MAX_BYTES)
        .map_err(|cause| unusable(path, &cause))
}

pub fn unusable(path: &Path, cause: &str) -> Failure {
    Failure::new(ProblemKind::Snapshot, format!("{}: {cause}", path.display()))
}
