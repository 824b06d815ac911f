//! Runs the detector over fixtures/review-comments.txt.

use super::*;
use crate::model::Login;
use crate::text::markdown::Document;

#[test]
fn every_sample_is_read_as_its_heading_says() {
    let samples = include_str!("../../../fixtures/review-comments.txt").split("\n=== ").skip(1);
    let mut wrong = Vec::new();
    for (heading, body) in samples.map(|sample| sample.split_once('\n').unwrap()) {
        let [expected, place, login, ref rule @ ..] = heading.split(' ').collect::<Vec<_>>()[..] else {
            panic!("bad heading: {heading}")
        };
        let (document, login) = (Document::parse(body), Login::new(login));
        let bot = if login.key() == "person" { None } else { Some(Profile::of(&login, body)) };
        let profile = bot.unwrap_or(Profile::plain());
        if place == "state" {
            let found = format!("{:?}", state(&document, profile)).to_lowercase();
            if found != expected {
                wrong.push(format!("=== {heading}, but found {found}\n{body}"));
            }
            continue;
        }
        let found = match place {
            "top" if bot.is_none() => by_person(&document),
            "top" => by_bot(&document, profile, None),
            "review" => by_bot(&document, profile, Some(&[])),
            "review-with-inline" => {
                by_bot(&document, profile, Some(&["The lock is released twice on the error path."]))
            }
            "inline" => first_comment(&document, bot),
            "reply" if bot.is_none() => persons_reply(&document),
            "reply" => reply(&document, profile),
            _ => panic!("bad place: {heading}"),
        };
        let reason = found.reason;
        let is_named_reason =
            matches!((expected, reason), ("withdrawn", Reason::Withdrawn) | ("notice", Reason::NoDefect));
        let found = if is_named_reason {
            expected.into()
        } else if found.is_finding() {
            found.severity.map_or("finding".into(), |severity| severity.to_string())
        } else {
            "clean".into()
        };
        if found != expected || rule.iter().any(|rule| *rule != reason.to_string()) {
            wrong.push(format!("=== {heading}, but found {found}: {reason}\n{body}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_gist_skips_labels_and_links() {
    for text in [
        "**![P1 Badge](https://example.com/p1) Free the lock once**\n\nMore.",
        "https://example.com/blob/a.rs#L1\n- [P2] Free the lock once",
        "_⚠️ Potential issue_ | _🟠 Major_\n\n**Free the lock once**",
        "_⚠️ Potential issue_ | _🟠 Major_\n\n<details>\n<summary>❓ Verification inconclusive</summary>\n\nScript executed in the repository:\n\n</details>\n\n**Free the lock once**",
        "### Confidence Score: 2/5\n\nFree the lock once",
        ":red_circle: HIGH RISK\n\n🐞 Bugs (2) 📘 Rule violations (1)\n\nsrc/lock.rs, line 4-9 (link)\n\n`4-9`: Free the lock once",
        "Written-by: Ada\nVerdict: FAIL\n\n> quoted\n\nFree the lock once",
    ] {
        assert_eq!(
            summary(&Document::parse(text), Profile::of(&Login::new("coderabbitai"), text)),
            "Free the lock once",
            "{text}"
        );
    }
}
