//! Everything that talks to GitHub. Generated GraphQL types stay inside this module.
//!
//! `read` is straight-line code that asks for one thing at a time. `wire` packs what is asked
//! into few requests, and deals with limits and failures.

#[macro_use]
mod macros;

mod endpoint;
mod paging;
mod read;
mod schema;
mod wire;
mod write;

pub use endpoint::Endpoint;
pub use read::{
    Addition, Fetched, Plan, PullNeeds, Select, add_parent_policy, doctor, fetch, fetch_more, from_branch,
    viewer,
};
pub use wire::{Client, Limits};
pub use write::{Attempt, Writer};
