//! Results to text. A view says what to show as a [`Page`], and each format escapes it for its medium.

pub mod actions;
pub mod json;
mod lines;
mod markdown;
mod page;
mod table;
pub mod views;

use serde::Serialize;

use self::page::Page;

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

/// Where the text is going.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub width: usize,
    pub colour: bool,
    pub links: bool,
}

/// A result that can be shown in every format.
pub trait View {
    fn page(&self) -> Page;
    fn data(&self) -> impl Serialize;
}

pub fn render(view: &impl View, format: Format, screen: Screen) -> String {
    match format {
        Format::Table => table::render(&view.page(), screen),
        Format::Lines => lines::render(&view.page()),
        Format::Markdown => markdown::render(&view.page()),
        Format::Json => json::render(&view.data()),
    }
}
