//! The facts and results that every other layer passes around.
//!
//! What could not be read is a value here, a [`Readable`] or a [`Failure`], and never a default.

mod account;
mod base;
mod check;
mod collision;
mod conversation;
mod event;
mod fact;
mod failing;
mod finding;
mod fingerprint;
mod ids;
mod name;
mod naming;
mod obstacle;
mod patches;
mod period;
mod probe;
mod problem;
mod progress;
mod pull;
mod readable;
mod readiness;
mod report;
mod shared_read;
mod snapshot;
mod state;
mod status;
mod target;
mod task;

pub use account::*;
pub use base::*;
pub use check::*;
pub use collision::*;
pub use conversation::*;
pub use event::*;
pub use fact::*;
pub use failing::*;
pub use finding::*;
pub use fingerprint::*;
pub use ids::*;
pub use name::*;
pub use naming::Naming;
pub use obstacle::*;
pub use patches::*;
pub use period::Period;
pub use probe::*;
pub use problem::*;
pub use progress::*;
pub use pull::*;
pub use readable::*;
pub use readiness::*;
pub use report::*;
pub use shared_read::*;
pub use snapshot::*;
pub use state::*;
pub use status::*;
pub use target::*;
pub use task::*;

pub type Time = chrono::DateTime<chrono::Utc>;

/// For `skip_serializing_if`, which keeps stored files short.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
