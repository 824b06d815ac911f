//! What the unit tests and the fuzzer share. It is in no release build.

pub mod exercise;
#[cfg(test)]
pub(crate) mod samples;
