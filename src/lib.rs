//! One table of the GitHub pull requests that are stalled, and whose move each one is.
//!
//! The supported interfaces are the command line, its JSON and its stored files. The library
//! exports only [`run`]. The README and the pages in `docs/` are the manual.

mod analysis;
mod app;
mod board;
mod cli;
mod dispatch;
mod doctor;
mod gate;
mod github;
mod mcp;
mod model;
mod orders;
mod policy;
mod render;
mod rounds;
mod rules;
mod stats;
mod store;
#[cfg(any(test, fuzzing))]
pub mod testing;
mod text;
mod trust;
mod watch;

pub use cli::run;
