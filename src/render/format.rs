//! The formats that every view has.

use super::page::{Page, Screen, View};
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
    let each_page = |render: &dyn Fn(&Page) -> String| {
        let pages = [view.page()].into_iter().chain(view.later_pages());
        pages.map(|page| render(&page)).collect::<Vec<_>>().join("\n")
    };
    match format {
        Format::Table => each_page(&|page| table::render(page, screen)),
        Format::Lines => each_page(&lines::render),
        Format::Markdown => each_page(&markdown::render),
        Format::Json => json::render(&view.data()),
    }
}
