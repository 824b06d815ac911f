//! The files that a pull request changes.

use crate::analysis::obstacles::search::{Hidden, Search};
use crate::model::{Fact, Files, Readable};

/// Most pull requests fit in the first page of files and rename nothing, and then nothing more is read.
pub fn every_path<'a>(search: &mut Search<'_, 'a>) -> &'a Readable<Files> {
    let details = &search.context.pull.details;
    let first_page = search.look_at(Fact::Files, &details.files, Hidden::Files);
    if first_page.is_none_or(Files::is_whole) {
        return &details.files;
    }
    search.look_at(Fact::AllFiles, &details.all_files, Hidden::Files);
    &details.all_files
}
