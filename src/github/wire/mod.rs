//! Getting queries to GitHub and answers back, within its limits and through its failures.

mod batcher;
mod client;
mod document;
mod fields;
mod misfits;
mod older;
mod queue;
mod reply;
mod throttle;

pub use batcher::{Answer, Batcher};
pub use client::{Call, Client, Limits, Request};
pub use document::{Declared, Operation, Query, mutation};
pub use queue::{Lane, Load};
pub use reply::{Blame, Errors, Fault, PERMISSIONS, Reply};
