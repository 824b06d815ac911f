//! The sentences and tables of `stats`, which the terminal and the page share.

mod sentences;
mod tables;

pub use sentences::{answer, more_gravest, policy_lines, seconds, suggestion, time_to_merge};
pub use tables::{Figures, all_weeks, comparison, day, of_people, weeks};
