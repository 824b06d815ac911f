//! Fuzzes the parser that the variable PARSER names. docs/development/testing.md has the command.

#![no_main]

use std::sync::LazyLock;

use pr_sweep::testing::exercise;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match PARSER.as_str() {
        "first-block" => exercise::first_block(&text),
        "mentions" => exercise::mention(&text),
        "bot-markers" => exercise::bot_markers(&text),
        "targets" => exercise::target(&text),
        "policy" => exercise::policy(bytes),
        "snapshot" => exercise::snapshot(&text),
        other => panic!("PARSER={other:?} names no parser"),
    }
});
