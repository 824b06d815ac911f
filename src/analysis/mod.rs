//! Works out what is true of one pull request: its people, verdicts, review findings and checks, and whose move it is.
//!
//! The rules, the gate and work orders all read this analysis, so they cannot disagree.

pub mod checks;
pub mod collisions;
mod comments;
mod context;
pub mod fixes;
pub mod late;
pub mod needs;
pub mod obstacles;
mod people;
pub mod review_bots;
mod review_findings;
mod texts;
mod verdicts;
mod whose_move;

pub use comments::{ParsedComment, Place};
pub use context::{Context, Mode};
pub use review_findings::{Kind, ReviewFinding, Status};
pub use texts::Texts;
pub use whose_move::decide as whose_move;
