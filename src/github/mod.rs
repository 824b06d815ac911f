//! Everything that talks to GitHub. Generated GraphQL types stay inside this module.
//!
//! `read` is straight-line code that asks for one thing at a time. `wire` packs what is asked
//! into few requests, and deals with limits and failures.

mod endpoint;
mod queries;
mod read;
mod wire;
mod write;

pub use endpoint::Endpoint;
pub use read::{Fetched, Plan, Purpose, fetch};
pub use wire::{Client, Event, Limits};
pub use write::{Armed, MergeMethod, Writer};
