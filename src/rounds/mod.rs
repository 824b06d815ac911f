//! From one round to the next: what is new, what has lasted, and what has gone.

mod combine;
mod count;

pub use combine::{merge, narrow};
pub use count::{advance, diff, replay};
