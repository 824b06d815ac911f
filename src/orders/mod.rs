//! Work orders: all that is open on a pull request, for someone who will not look at GitHub first.

mod ask;
mod budget;
mod build;
mod cursor;
mod inbox;
mod order;

pub use budget::{Budget, DEFAULT_BUDGET};
pub use build::{build, needs};
pub use cursor::Cursor;
pub use inbox::{Orders, judge};
pub use order::{Order, OrderFinding, Quote};
