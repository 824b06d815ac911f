//! The issues and pull requests that a body names.

use indexmap::IndexSet;

use super::markdown::{Document, Line};
use super::{Pattern, compile};
use crate::model::Reference;

/// `#7`, `OWNER/REPO#7` or an address, in lower case.
const ONE: &str = r"(?:https?://[^/\s]+/([a-z0-9_.-]+/[a-z0-9_.-]+)/(?:pull|issues)/([0-9]+)[a-z/]*|([a-z0-9_.-]+/[a-z0-9_.-]+)?#([0-9]+))\b";

static REFERENCE: Pattern = Pattern::new(|| compile(ONE));

/// What the prose says that it depends on or is blocked by. A list may follow on the same line or the next ones.
pub fn dependencies(document: &Document) -> IndexSet<Reference> {
    static KEYWORD: Pattern = Pattern::new(|| compile(r"\b(depends[ -](?:up)?on|blocked[ -]by)\b"));
    static DENIED: Pattern =
        Pattern::new(|| compile(r"(\bno longer|\bnot|n['’]t|\bnothing|\bwas|\bpreviously) $"));
    static LIST: Pattern = Pattern::new(|| {
        compile(&format!(r"^(?:(?:[\s:：,;&+(\[<]|\b(?:and|the|prs?|pull requests?)\b)*{ONE})+"))
    });
    let mut found = IndexSet::new();
    let mut list_follows = false;
    for line in document.lines.iter().filter(|line| line.is_prose()) {
        let text = words_of(line);
        if list_follows {
            let listed = LIST.find(&text).map_or(Vec::new(), |list| all_in(list.as_str()));
            list_follows = !listed.is_empty();
            found.extend(listed);
        }
        for keyword in KEYWORD.find_iter(&text) {
            if DENIED.is_match(&text[..keyword.start()]) {
                continue;
            }
            let rest = &text[keyword.end()..];
            match LIST.find(rest) {
                Some(list) => found.extend(all_in(list.as_str())),
                // As in "Depends on [the parser](address)".
                None if keyword.start() == 0 && !line.links.is_empty() => {
                    found.extend(line.links.iter().flat_map(|link| all_in(&link.to_lowercase())));
                }
                None => list_follows = !rest.contains(char::is_alphanumeric),
            }
        }
    }
    found
}

/// The line in lower case, without code or struck text.
fn words_of(line: &Line) -> String {
    let spans =
        line.spans.iter().map(|span| if span.style.code || span.style.struck { " ` " } else { &span.text });
    spans.collect::<String>().to_lowercase()
}

fn all_in(text: &str) -> Vec<Reference> {
    let read = |parts: regex::Captures<'_>| {
        let number = parts.get(2).or(parts.get(4))?.as_str().parse().ok()?;
        let repo = parts.get(1).or(parts.get(3)).map(|repo| repo.as_str().parse());
        Some(Reference { repo: repo.transpose().ok()?, number })
    };
    REFERENCE.captures_iter(text).filter_map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(found: IndexSet<Reference>) -> String {
        found.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn dependencies_as_people_write_them() {
        for (text, expected) in [
            ("Depends on #2.", "#2"),
            ("**Depends-On:** https://github.com/Acme/lib/pull/3/files", "acme/lib#3"),
            ("- [ ] blocked by PR #2, #3 and acme/lib#4 (see #9)", "#2 #3 acme/lib#4"),
            ("Depends on:\n- #2 the parser\n- #3\n\nSee also\n- #4", "#2 #3"),
            ("Depends on [the parser](https://github.com/a/b/pull/5)", "a/b#5"),
            ("It no longer depends on #2, and is not blocked by #3.", ""),
            ("~~Depends on #2~~ `Depends on #3`\n> Depends on #4\n\n<!-- Depends on #5 -->", ""),
            ("The result depends on the flag from #2.", ""),
        ] {
            assert_eq!(listed(dependencies(&Document::parse(text))), expected, "{text}");
        }
    }
}
