//! The live board: a state, a pure update for each key or read, and a pure view.
//!
//! Only `session`, `terminal` and `workers` touch the world. Reads and commands run on threads of their own, so
//! that they never hold up a key.

mod banners;
mod event;
mod keys;
mod layout;
mod list;
mod pane;
mod picker;
mod search;
mod session;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod update;
mod view;
mod workers;

pub use session::run;
pub use workers::Options;
