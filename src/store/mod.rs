//! Stored files: reading and writing them safely, and the version of each format.

mod cache;
mod deliveries;
pub mod files;
mod migration;
mod rounds;
mod snapshot;

pub use cache::{Cache, Kept};
pub use deliveries::DeliveryFile;
pub use rounds::RoundFiles;
pub use snapshot::{parse as parse_snapshot, read as read_snapshot};
