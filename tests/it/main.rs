//! The real binary, over HTTP, against the fake GitHub. One test program keeps the build quick.

mod stats;
mod support;

mod absent_checks;
mod act;
#[cfg(unix)]
mod agents;
mod alone;
mod answers;
mod any_bot;
mod audience;
mod base;
mod blockers;
mod board;
mod collisions;
mod converge;
mod demo;
mod docs;
mod doctor;
mod driver;
mod extends;
mod faults;
mod findings;
mod follow_ups;
mod formats;
mod gate;
mod holds;
mod hosts;
mod input;
mod layers;
#[cfg(unix)]
mod live_board;
mod mcp;
mod merging;
mod moves;
mod news;
mod older_server;
mod order_details;
mod orders;
mod output;
mod own_change;
mod project;
mod record;
mod refusals;
mod reuse;
mod rounds;
mod setup;
#[cfg(unix)]
mod sharing;
mod sign_offs;
mod simulation;
mod trust;
mod verdicts;
mod workflows;
