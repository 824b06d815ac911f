//! A comment as a work order quotes it: every word of the defect and its suggested change, and no noise.

use super::profile::Profile;
use crate::text::markdown::{Document, Line, Plain};

/// `bot` is the author's profile, if that is a bot. No fold is dropped if that would lose `gist`.
pub fn readable(text: &str, bot: Option<&Profile>, gist: &str) -> String {
    let document = Document::parse(text);
    let Some(profile) = bot else {
        return Plain { is_decorated: false, drops_fold: &|_| false, drops_line: &|_| false }
            .render(&document);
    };
    let is_footer = |line: &Line| {
        let text = line.text().to_lowercase();
        profile.footers.iter().any(|footer| footer.is_match(&text))
    };
    let is_log = |title: &str| profile.is_log(title);
    let plain = Plain { is_decorated: true, drops_fold: &is_log, drops_line: &is_footer };
    let short = plain.render(&document);
    if holds(&short, gist) {
        return short;
    }
    let long = Plain { drops_fold: &|_| false, ..plain }.render(&document);
    if holds(&long, gist) { long } else { short }
}

/// Whether `text` still states the defect, whatever the markup between its words.
pub fn holds(text: &str, gist: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    let text = letters(text);
    !text.is_empty() && text.contains(&letters(gist))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Login;

    fn by(login: &str, text: &str) -> String {
        readable(text, Some(Profile::of(&Login::new(login), text)), "")
    }

    #[test]
    fn a_bots_finding_keeps_its_words_and_its_change_and_loses_the_rest() {
        let text = "![P1 Badge](https://img.shields.io/badge/P1-red)**Close the `Vec<T>` &amp; its Box<File>**\n\n\
            <details><summary>🧩 Analysis chain</summary>\n\n```\nrg close\n```\n\n</details>\n\n---\n\n\
            <details>\n<summary>📝 Committable suggestion</summary>\n\n```suggestion\n<!-- kept -->\n\n\n---\nclose();\n```\n\n</details>\n\n\
            <details><summary>🤖 Prompt for AI Agents</summary>\n\nClose it.\n\n</details>\n\n\
            [![Open](https://example.com/a.svg)](https://example.com)\n\n\
            <sub>You are interacting with an AI system.</sub>\n<!-- fingerprint -->";
        assert_eq!(
            by("coderabbitai", text),
            "**Close the `Vec<T>` & its Box<File>**\n\n📝 Committable suggestion\n\n```suggestion\n<!-- kept -->\n\n\n---\nclose();\n```"
        );
    }

    #[test]
    fn a_footer_takes_nothing_else_with_it() {
        assert_eq!(by("cursor", "It leaks.\n\n<p>Fix in Cursor</p>"), "It leaks.");
        assert!(by("cursor", "<p>It leaks.</p><p>Fix in Cursor</p>").contains("It leaks."));
    }

    #[test]
    fn a_person_loses_only_what_is_hidden() {
        let text = "<details><summary>Logs</summary>\n\npanic at 7\n\n</details>\n\n![it](https://example.com/a.png)<!-- x -->";
        assert_eq!(readable(text, None, ""), "Logs\n\npanic at 7\n\n![it](https://example.com/a.png)");
    }

    #[test]
    fn a_fold_stays_if_the_defect_is_only_there_or_it_never_ends() {
        let text = "One issue.\n\n<details><summary>Prompt for AI agents</summary>\n\nThe handle leaks.\n\n</details>";
        assert!(readable(text, Some(Profile::plain()), "The handle leaks.").contains("leaks"));
        assert_eq!(by("any", text), "One issue.");
        assert!(by("any", text.trim_end_matches("</details>")).contains("leaks"));
    }
}
