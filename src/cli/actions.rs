//! The files through which a step talks to GitHub Actions.

use std::fs::{self, File};
use std::io::Write;

use super::console::Console;
use crate::app::environment::{in_actions, variable};
use crate::model::{Failure, ProblemKind};
use crate::render::{View, actions};
use crate::store::files;

/// In Actions, adds to the job summary. No later step reads that, so losing it is only a warning.
pub fn offer_summary(view: &impl View, console: &Console) {
    if in_actions()
        && let Err(failure) = add_summary(view)
    {
        console.warn(&failure);
    }
}

pub fn add_summary(view: &impl View) -> Result<(), Failure> {
    const NAME: &str = "GITHUB_STEP_SUMMARY";
    let used =
        variable(NAME).and_then(|path| fs::metadata(path).ok()).map_or(0, |found| found.len() as usize);
    append(NAME, &actions::summary(view, actions::SUMMARY_LIMIT.saturating_sub(used)))
}

/// Appends to the file that the variable `name` names, if it is set.
pub fn append(name: &str, text: &str) -> Result<(), Failure> {
    let Some(path) = variable(name) else { return Ok(()) };
    let written = File::options()
        .create(true)
        .append(true)
        .open(&path)
        .and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| {
        Failure::new(ProblemKind::Output, format!("{name} ({path}) {}", files::unwritable(&error)))
    })
}
