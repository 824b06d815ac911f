//! Results to text. A view says what to show as a [`Page`], and each format escapes it for its medium.

pub mod actions;
mod format;
pub mod html;
pub mod json;
mod lines;
mod markdown;
pub mod orders;
pub mod output;
mod page;
mod record;
mod red_base;
pub mod slack;
mod stats_words;
mod table;
pub mod terms;
pub mod views;
mod words;

pub use format::{Format, render};
pub use page::{Screen, View};
