//! The real binary, over HTTP, against the fake GitHub. One test program keeps the build quick.

mod stats;
mod support;

mod absent_checks;
mod act;
#[cfg(unix)]
mod agents;
mod answers;
mod audience;
mod base;
mod blockers;
mod board;
mod collisions;
mod converge;
mod demo;
mod docs;
mod doctor;
mod extends;
mod faults;
mod findings;
mod formats;
mod gate;
mod holds;
mod hosts;
mod input;
mod layers;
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
mod refusals;
mod reuse;
mod rounds;
mod setup;
mod sign_offs;
mod simulation;
mod trust;
mod verdicts;
mod workflows;
