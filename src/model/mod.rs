//! The facts and results that every other layer passes around.
//!
//! What could not be read is a value here, an absent `Option` or a [`Failure`], and never a default.

mod conversation;
mod ids;
mod name;
mod problem;
mod pull;
mod report;
mod snapshot;
mod target;

pub use conversation::*;
pub use ids::*;
pub use name::*;
pub use problem::*;
pub use pull::*;
pub use report::*;
pub use snapshot::*;
pub use target::*;

pub type Time = chrono::DateTime<chrono::Utc>;

/// For `skip_serializing_if`, which keeps stored files short.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
