//! Markdown, with the HTML that GitHub allows in it, flattened to the lines a reader sees.
//!
//! Tables are not parsed, because that is slow on hostile input: a row is a line with bars in it.

mod builder;
mod document;
mod html;
mod plain;

pub use document::{Document, Line, Quote};
pub use plain::Plain;
