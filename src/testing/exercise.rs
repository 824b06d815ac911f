//! Feeds any text to each parser written here, for the property tests and the fuzzer. None may panic.

use crate::model::{Address, Content, Login, Name, Snapshot};
use crate::policy::Policy;
use crate::render::views::SweepView;
use crate::render::{self, Format, Screen};
use crate::text::header::Header;
use crate::text::markdown::Document;
use crate::text::{inert, mentions, review, saved, statements, verdict};
use crate::trust::Ledger;
use crate::{dispatch, orders, rounds, store};

const DEMO: &str = include_str!("../../fixtures/demo.json");

/// The first block and the other fixed lines.
pub fn first_block(text: &str) {
    let document = Document::parse(text);
    Header::read(&document);
    let _ = (
        verdict::read(&document),
        statements::waived(&document),
        statements::acknowledged(&document),
        statements::reverted(&document),
    );
    let _ = (statements::closes_an_issue(&document), statements::commit_type(text));
}

/// Mentions, of which code must hold none.
pub fn mention(text: &str) {
    let roster = ["Dev4", "İ", "小明"].map(Name::new);
    mentions::find(&Document::parse(text), &roster);
    let fence = "`".repeat(text.len() + 3);
    assert!(mentions::find(&Document::parse(&format!("{fence}\n{text}\n{fence}")), &roster).is_empty());
}

/// Review bots' markers, in each dialect that has rules of its own.
pub fn bot_markers(text: &str) {
    let document = Document::parse(text);
    for login in
        ["any", "claude", "coderabbitai", "copilot", "qodo-code-review", "sourcery-ai"].map(Login::new)
    {
        let profile = review::Profile::of(&login, text);
        let found = [
            review::by_bot(&document, profile, Some(&[text])),
            review::by_person(&document),
            review::first_comment(&document, Some(profile)),
            review::reply(&document, profile),
        ];
        review::readable(text, Some(profile), &found[0].gist);
        let _ = (review::state(&document, profile), review::answer(&document));
        assert!(found.iter().all(|found| !found.gist.contains(inert::is_active)));
    }
}

/// Targets, which must print as they parse.
pub fn target(text: &str) {
    if let Ok(Address::At { target, .. }) = text.parse() {
        assert_eq!(target.to_string().parse(), Ok(Address::At { host: None, target }));
    }
}

/// Policies and ledgers, as bytes.
pub fn policy(bytes: &[u8]) {
    if let Ok(text) = saved::decode(bytes) {
        let _ = (Policy::parse(&text), Ledger::parse(&text));
    }
}

/// A stored snapshot, through to every output. Text that is no snapshot is put in the demo's fields instead.
pub fn snapshot(text: &str) {
    let mut snapshot = store::parse_snapshot(text).unwrap_or_else(|_| {
        let mut demo: Snapshot = store::parse_snapshot(DEMO).expect("the demo is a snapshot");
        let repository = &mut demo.repositories[0];
        repository.ledger.content = Content::Text(text.into());
        repository.pull_requests.truncate(1);
        let pull = &mut repository.pull_requests[0];
        (pull.title, pull.body) = (text.into(), format!("Owner: {text}"));
        demo
    });
    let shell = orders::Shell::default();
    dispatch::plan(
        &snapshot,
        &mut dispatch::History::default(),
        &dispatch::Options {
            mode: None,
            moves: true,
            picked: None,
            shell: Some(&shell),
            reoffer_after: Default::default(),
            now: snapshot.swept_at,
        },
    );
    let (report, all) = orders::judge(&snapshot, None, Some(&shell));
    let markdown =
        render::orders::render(&orders::Orders::of_one(&snapshot, &report, all, &Default::default()));
    assert!(!markdown.replace(['\t', '\n'], " ").contains(inert::is_active) && !markdown.contains("##["));
    let report = rounds::replay(&mut snapshot);
    let view = SweepView { report: &report, all: true, member: None };
    for format in [Format::Table, Format::Lines, Format::Markdown, Format::Json] {
        let screen = Screen { width: 40, colour: false, links: false };
        let plain = render::render(&view, format, screen);
        for line in plain.lines() {
            assert!(
                !line.contains(inert::is_active)
                    && !line.contains("##[")
                    && !line.trim_start().starts_with("::"),
                "{line:?}"
            );
        }
        let coloured = render::render(&view, format, Screen { colour: true, links: true, ..screen });
        assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::testing::samples::seeded;

    /// Any Unicode, among the fragments that steer the parsers down their branches.
    fn text() -> impl Strategy<Value = String> {
        const FRAGMENTS: &str = "\n|\n\n|\r| |    |> |- |- [x] |# |`|```|**|~~|[|](|)|(|![|<|>|</|<!--|-->|<details>|</details>|<summary>|<code>|<img alt=\"|&#27;|\\|:|：|::|##|,|.|@|Dev4|İ|\
                                 Owner|Verdict|PASS|Ack|P1|none|but|Outside diff range comments|acme/app|#7|https://|/pull/|{|}|\"|\"writers\"|\"sweep\"|//|\u{202e}|\u{1b}|\u{200d}|\u{301}|请|🚀";
        let fragment = select(FRAGMENTS.split('|').chain(["|"]).collect::<Vec<_>>()).prop_map(str::to_owned);
        prop::collection::vec(prop_oneof![4 => fragment, 1 => any::<char>().prop_map(String::from)], 0..40)
            .prop_map(|parts| parts.concat())
    }

    proptest! {
        #![proptest_config(seeded(600))]

        #[test]
        fn any_text_is_read_without_a_panic(text in text()) {
            [first_block, mention, bot_markers, target, snapshot].iter().for_each(|parse| parse(&text));
            policy(text.as_bytes());
            policy(format!("{{\"sweep\": {{\"quiet_period\": {text:?}}}}}").as_bytes());
        }

        #[test]
        fn any_bytes_are_read_without_a_panic(bytes: Vec<u8>) {
            policy(&bytes);
        }
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn a_damaged_snapshot_is_read_without_a_panic(at in 0..DEMO.len(), cut in 0..4_usize, digits in "[0-9]{0,3}") {
            let (from, to) = (DEMO.floor_char_boundary(at), DEMO.floor_char_boundary(at + cut));
            snapshot(&format!("{}{digits}{}", &DEMO[..from], &DEMO[to..]));
        }
    }
}
