//! The real binary, over HTTP, against the fake GitHub. One test program keeps the build quick.

mod support;

mod audience;
mod demo;
mod findings;
mod gate;
mod input;
mod output;
mod rounds;
mod trust;
mod faults;
mod reuse;
