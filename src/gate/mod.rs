//! May auto-merge be armed now, and what follows from the answer? Both are pure functions.

mod decide;
mod decision;
mod needs;
mod notes;
mod obstacle;
mod options;
mod pass;
mod plan;
mod run;
#[cfg(test)]
mod tests;

pub use decide::{decide, decide_on};
pub use decision::{Action, Decision, Reason};
pub use needs::to_read;
pub use obstacle::Obstacle;
pub use options::Options;
pub use pass::Pass;
pub use plan::{MergePlan, Step, is_left_alone, merge_plan, plan};
pub use run::Run;
