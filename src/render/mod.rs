//! Results to text. A view says what to show as a [`Page`], and each format escapes it for its medium.

pub mod actions;
mod format;
pub mod html;
pub mod json;
mod lines;
pub mod live;
mod markdown;
pub mod marks;
pub mod orders;
pub mod output;
pub mod page;
pub mod problems;
mod record;
mod red_base;
pub mod slack;
mod stats_words;
mod table;
pub mod terms;
pub mod views;
pub mod words;
pub mod wrap;

pub use format::{Format, render};
pub use page::{Screen, View};
