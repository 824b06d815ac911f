//! One view for each kind of result.

mod board;
mod diff;
mod dispatch;
mod doctor;
mod explanation;
mod gate;
mod gate_comment;
mod gate_pass;
mod levels;
pub(super) mod parts;
mod roster;
mod stats;
mod sweep;

pub use board::BoardView;
pub use explanation::Explanation;
pub use gate_comment::comment as gate_comment;
pub use levels::Levels;
pub use roster::Roster;
pub use sweep::SweepView;
