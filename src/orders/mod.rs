//! Work orders: all that is open on a pull request, for someone who will not look at GitHub first.

mod answered;
mod ask;
mod budget;
mod build;
mod candidates;
mod checks;
mod commands;
mod contents;
mod cursor;
mod cut;
mod inbox;
mod needs;
mod news;
mod order;
mod quotes;
mod record;

pub use budget::{Budget, DEFAULT_BUDGET, largest};
pub use build::build;
pub use candidates::{Loads, verdicts_due};
pub use commands::Shell;
pub use cursor::Cursor;
pub use cut::left_out;
pub use inbox::{Orders, add_overlaps, judge};
pub use needs::{to_tell_news, to_write};
pub use news::{Conflicts, Contents, Delivered};
pub use order::{Answered, Command, Order, OrderCheck, OrderFinding, Purpose, Quote};
pub use record::{Outcome, PastFinding, Record, Step, needs as to_tell_the_story};
