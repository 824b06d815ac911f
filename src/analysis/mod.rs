//! Works out what is true of one pull request: its people, verdicts, review findings and checks, and whose move it is.
//!
//! The rules, the gate and work orders all read this analysis, so they cannot disagree.

pub mod blockers;
pub mod checks;
pub mod collisions;
mod comments;
mod context;
pub mod fixes;
mod holds;
pub mod late;
mod people;
pub mod quiet;
pub mod review_bots;
mod review_findings;
mod verdicts;
mod whose_move;

pub use comments::ParsedComment;
pub use context::{Context, Mode};
pub use holds::Holds;
pub use review_findings::{Kind, ReviewFinding, Status};
pub use whose_move::decide as whose_move;

pub use comments::Place;
