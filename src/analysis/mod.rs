//! Works out what is true of one pull request: its people, verdicts, review findings and checks, and whose move it is.
//!
//! The rules, the gate and work orders all read this analysis, so they cannot disagree.

mod acks;
mod awaited;
pub mod base;
pub mod checks;
pub mod collisions;
mod comments;
mod context;
pub mod fixes;
pub mod late;
pub mod needs;
pub mod obstacles;
mod own_change;
mod people;
mod retest;
pub mod review_bots;
mod review_findings;
mod sign_offs;
mod texts;
mod verdicts;
mod whose_move;
mod work;

pub use comments::{ParsedComment, Place};
pub use context::{Context, Mode};
pub use retest::Merges;
pub use review_findings::{Kind, ReviewFinding, Status};
pub use sign_offs::{How, label_added};
pub use texts::Texts;
pub use verdicts::Work;
pub use whose_move::decide as whose_move;
pub use work::CurrentWork;
