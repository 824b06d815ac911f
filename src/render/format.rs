//! The formats that every view has.

use super::page::{Screen, View};
use super::{json, lines, markdown, table};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Table,
    /// One line for each item
    Lines,
    /// For a comment or a job summary
    Markdown,
    /// For programs
    Json,
}

pub fn render(view: &impl View, format: Format, screen: Screen) -> String {
    match format {
        Format::Table => table::render(&view.page(), screen),
        Format::Lines => lines::render(&view.page()),
        Format::Markdown => markdown::render(&view.page()),
        Format::Json => json::render(&view.data()),
    }
}
