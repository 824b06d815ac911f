//! From one round to the next: what is new, what has lasted, and what has gone.

mod changes;
mod combine;
mod count;
mod memory;
mod resolution;

pub use changes::{Departed, departures};
pub use combine::{merge, narrow};
pub use count::{advance, diff, replay};
