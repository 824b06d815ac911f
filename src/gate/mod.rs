//! May auto-merge be armed now, and what follows from the answer? Both are pure functions.

mod decide;
mod decision;
mod label;
mod lineup;
mod merging;
mod needs;
mod notes;
mod options;
mod pass;
mod plan;
mod run;
#[cfg(test)]
mod tests;

pub use decide::{Judge, decide};
pub use decision::{Action, Decision};
pub use lineup::{Lineup, Place};
pub use needs::to_read;
pub use options::Options;
pub use pass::Pass;
pub use plan::{MergePlan, Step, is_left_alone, merge_plan, plan};
pub use run::Run;
