//! The use cases, one to a file: a plain request in, an outcome out.
//!
//! Nothing here prints, and nothing outlives a call, so a front end may make many calls at once.

pub mod board;
mod branch;
pub mod browser;
pub mod check;
mod connection;
mod departed;
mod details;
pub mod diff;
pub mod dispatch;
pub mod doctor;
pub mod environment;
pub mod gate;
pub mod hand_over;
pub mod inbox;
pub mod init;
mod last_board;
pub mod ledger;
mod load;
mod member;
mod polling;
mod remotes;
mod sharing;
pub mod show;
mod source;
pub mod stats;
mod stop;
pub mod sweep;
mod targets;
mod user_command;
mod wanted;
pub mod watch;

pub use connection::Connection;
pub use member::Member;
pub use polling::{Patience, cursor};
pub use source::{LocalFile, Origin, Source};
pub use stop::Stop;
pub use targets::Targets;
pub use user_command::UserCommand;
