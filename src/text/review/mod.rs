//! Whether a review comment asserts a defect, and why.
//!
//! Formats drift, so the decision rests on structure: a severity label in label position, outside
//! quotations, code, ticked boxes and struck text. `labels`, `sections`, `sentences` and `claims` find
//! the signals, `phrases` and profiles.toml hold the words, and `top_level`, `inline` and `reply` decide.
//! A bot's verdict on the whole change is found by `slots`, read by `rating` and `grounds`, and judged by `verdicts`.
//! A thread's first comment is a finding when it is unclear. Any other unclear comment is not.

mod assessment;
mod blocks;
mod claims;
mod gist;
mod grounds;
mod inline;
mod labels;
mod phrases;
mod praise;
mod profile;
mod progress;
mod rating;
mod readable;
mod reply;
mod sections;
mod sentences;
mod slots;
#[cfg(test)]
mod tests;
mod top_level;
mod verdicts;

pub use assessment::{Assessment, Reason};
pub use blocks::blocks;
pub use gist::summary;
pub use inline::first_comment;
pub use praise::{is_only_lgtm, is_only_praise};
pub use profile::Profile;
pub use progress::{BotState, check_was_skipped, says_it_found_nothing, state};
pub use readable::{holds, readable};
pub use reply::{Answer, answer, persons_reply, reply};
pub use top_level::{bots_verdict, by_bot, by_person};
