//! Which comments are review findings, and what has become of each.

mod earlier;
mod find;
mod finding;
mod record;
mod signed_off;
mod status;

pub use find::{ReviewFindings, find, why};
pub use finding::{Kind, ReviewFinding, Status};
pub use record::Record;
