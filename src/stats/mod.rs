//! What a period's merged pull requests say about review. It gives facts, and never a score.

mod figures;
mod needs;
mod periods;
mod reviews;
mod tally;

pub use figures::{Owner, Reviewer, Spread, Stats, Totals, Week};
pub use needs::needs;
pub use periods::{Options, count};
pub use tally::FEWEST_REVIEWS;
