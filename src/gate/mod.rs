//! May auto-merge be armed now, and what follows from the answer? Both are pure functions.

mod decide;
mod decision;
mod reconcile;
#[cfg(test)]
mod tests;

pub use decide::{Options, decide, needs};
pub use decision::{Action, Decision, Reason};
pub use reconcile::{Step, reconcile};
