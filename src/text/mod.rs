//! Strings in, facts out. Everything here is linear in the length of its input.

pub mod duration;
pub mod header;
pub mod inert;
pub mod markdown;
pub mod mentions;
pub mod paths;
pub mod phrase;
pub mod references;
pub mod review;
pub mod saved;
pub mod statements;
pub mod stops;
pub mod verdict;

use std::sync::LazyLock;

use regex::Regex;

/// A pattern written in this crate, compiled on first use.
type Pattern = LazyLock<Regex>;

/// Compiles one of this crate's own patterns. The tests use every one, so a bad one cannot ship.
fn compile(pattern: &str) -> Regex {
    // Unicode word boundaries would push the engine off its fast path on any emoji.
    Regex::new(&pattern.replace(r"\b", r"(?-u:\b)")).expect("a pattern in the source is valid")
}
