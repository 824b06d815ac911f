//! Judges what `doctor` found, and says how to mend each thing. No message holds a token, a title or a comment.

mod checkup;
mod gate;
mod queries;
mod repositories;
mod token;

pub use checkup::{Check, Checkup, Id, Status};
pub use gate::checks as gate_checks;
pub use queries::checks as query_checks;
pub use repositories::checks as repository_checks;
pub use token::Token;
