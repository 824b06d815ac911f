//! The issues and pull requests that a body names.

use indexmap::IndexSet;

use super::header::{Header, Key};
use super::markdown::{Document, Line};
use super::{Pattern, compile};
use crate::model::{Fix, Number, PullRequest, Reference, RepoName};

/// `#7`, `OWNER/REPO#7` or an address, in lower case.
const ONE: &str = r"(?:https?://[^/\s]+/([a-z0-9_.-]+/[a-z0-9_.-]+)/(?:pull|issues)/([0-9]+)[a-z/]*|([a-z0-9_.-]+/[a-z0-9_.-]+)?#([0-9]+))\b";

static REFERENCE: Pattern = Pattern::new(|| compile(ONE));

static LIST: Pattern = Pattern::new(|| {
    compile(&format!(r"^(?:(?:[\s:：,;&+(\[<]|\b(?:and|the|prs?|pull requests?)\b)*{ONE})+"))
});

/// What the prose says that it depends on or is blocked by. A list may follow on the same line or the next ones.
pub fn dependencies(document: &Document) -> IndexSet<Reference> {
    static KEYWORD: Pattern = Pattern::new(|| compile(r"\b(depends[ -](?:up)?on|blocked[ -]by)\b"));
    static DENIED: Pattern =
        Pattern::new(|| compile(r"(\bno longer|\bnot|n['’]t|\bnothing|\bwas|\bpreviously) $"));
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

/// The issues that the prose names after one of GitHub's closing keywords.
pub fn fixed(document: &Document) -> Vec<Reference> {
    static CLOSING: Pattern = Pattern::new(|| {
        compile(&format!(r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)\b\s*[:：]?\s*<?{ONE}"))
    });
    let mut found = Vec::new();
    for line in document.lines.iter().filter(|line| line.is_prose()) {
        found.extend(CLOSING.find_iter(&words_of(line)).flat_map(|clause| all_in(clause.as_str())));
    }
    found
}

/// The same, each once and as `owner/repo#N` in lower case.
pub fn fixed_issues(document: &Document, here: &RepoName) -> Vec<String> {
    let in_full =
        |issue: Reference| format!("{}{}", issue.repo.as_ref().unwrap_or(here), issue.number).to_lowercase();
    let issues: IndexSet<String> = fixed(document).into_iter().map(in_full).collect();
    issues.into_iter().collect()
}

/// The numbers of the issues and pull requests of `here` that the prose names in any way.
pub fn named_in(document: &Document, here: &RepoName) -> IndexSet<Number> {
    let mut named = Vec::new();
    for line in document.lines.iter().filter(|line| line.is_prose()) {
        named.extend(all_in(&words_of(line)));
        named.extend(line.links.iter().flat_map(|link| all_in(&link.to_lowercase())));
    }
    named.retain(|reference| reference.repo.as_ref().is_none_or(|repo| repo == here));
    named.into_iter().map(|reference| reference.number).collect()
}

/// The pull requests of `here` that the prose says it supersedes or replaces.
pub fn superseded(document: &Document, here: &RepoName) -> Vec<Number> {
    static KEYWORD: Pattern = Pattern::new(|| compile(r"\b(super[sc]edes|replaces)\b"));
    let mut named = Vec::new();
    for text in document.lines.iter().filter(|line| line.is_prose()).map(words_of) {
        let lists = KEYWORD.find_iter(&text).filter_map(|keyword| LIST.find(&text[keyword.end()..]));
        named.extend(lists.flat_map(|list| all_in(list.as_str())));
    }
    named.retain(|reference| reference.repo.as_ref().is_none_or(|repo| repo == here));
    named.into_iter().map(|reference| reference.number).collect()
}

/// `pull` as a fix, if its `body` says that it fixes anything.
pub fn as_fix(pull: &PullRequest, body: &Document) -> Option<Fix> {
    let here = pull.repository()?;
    let issues = fixed_issues(body, &here);
    // An early release did not save the base, without which nothing collides.
    if issues.is_empty() || pull.status.base.is_empty() {
        return None;
    }
    Some(Fix {
        number: pull.number,
        url: pull.url.clone(),
        base: pull.status.base.clone(),
        issues,
        author: pull.author_login().cloned(),
        owners: Header::read(body).names(Key::Owner).cloned().collect(),
        supersedes: if pull.status.fork { Vec::new() } else { superseded(body, &here) },
        created_at: pull.created_at,
        merged_at: pull.merged_at,
    })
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
    fn fixed_issues_as_people_write_them() {
        for (text, expected) in [
            (
                "Fixes #2, closes: Acme/Lib#3 and **resolved** https://github.com/acme/app/issues/4.",
                "acme/app#2 acme/lib#3 acme/app#4",
            ),
            ("- fix [#2](https://github.com/acme/app/issues/2), FIXES acme/app#2", "acme/app#2"),
            ("Fixes #2, #3", "acme/app#2"),
            ("See #2. It prefixes #3, and fixtures/a#4 too.", ""),
            ("`Fixes #2` ~~Fixes #3~~\n> Fixes #4\n\n<!-- Fixes #5 -->\n```\nFixes #6\n```", ""),
        ] {
            assert_eq!(
                fixed_issues(&Document::parse(text), &"acme/app".parse().unwrap()).join(" "),
                expected,
                "{text}"
            );
        }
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
