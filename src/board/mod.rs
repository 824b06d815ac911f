//! Every open pull request in one group, by who must act.

mod filter;
mod grouped;
mod judged;
mod place;

pub use filter::{Filter, Sort};
pub use grouped::{Board, Entry, Group};
pub use judged::{DEFAULT_ACTIVE, Judged, judge};
pub use place::{GroupId, Place};
