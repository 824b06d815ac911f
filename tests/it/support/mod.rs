//! A fake GitHub on loopback, and a way to run the real binary against it.

#[cfg(unix)]
pub mod act;
pub mod changes;
mod forbidden;
pub mod gating;
#[cfg(unix)]
pub mod gh;
mod graph;
mod http;
mod main_branch;
pub mod mcp;
mod pull;
mod pull_graph;
#[cfg(unix)]
pub mod release;
mod request;
mod rest;
mod rules;
mod run;
mod server;
#[cfg(unix)]
pub mod terminal;
pub mod workload;
mod world;
mod writes;

pub use forbidden::Forbidden;
pub use main_branch::{Landed, landed};
pub use pull::*;
pub use rules::Rules;
pub use run::*;
pub use server::*;
pub use world::*;
