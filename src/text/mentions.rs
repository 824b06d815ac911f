//! Which members a comment calls.

use indexmap::IndexSet;

use super::markdown::Document;
use super::{Pattern, compile};
use crate::model::Name;

/// The members of `roster` that `document` mentions in prose. Signing with `@` calls nobody.
pub fn find<'a>(
    document: &Document,
    roster: impl IntoIterator<Item = &'a Name> + Clone,
) -> IndexSet<&'a Name> {
    static URL: Pattern = Pattern::new(|| compile(r"(://|\bwww\.|mailto:|\.[a-z]{2,6}/)[!-~]*"));
    let mut found = IndexSet::new();
    let has_at = |line: &&super::markdown::Line| line.spans.iter().any(|span| span.text.contains('@'));
    for line in document.lines.iter().filter(has_at).filter(|line| line.is_prose() && !line.is_signature()) {
        let prose = line.prose().to_lowercase();
        let prose = URL.replace_all(&prose, " ");
        for (at, _) in prose.match_indices('@') {
            if prose[..at].ends_with(continues_name) {
                continue;
            }
            let named = |member: &&Name| prose[at + 1..].strip_prefix(member.key()).is_some_and(ends_name);
            found.extend(roster.clone().into_iter().filter(named).max_by_key(|member| member.key().len()));
        }
    }
    found
}

/// Scripts written without spaces, from Thai on, start a new word right after a name.
fn continues_name(c: char) -> bool {
    c == '_' || (c.is_alphanumeric() && c < '\u{0e00}')
}

fn ends_name(rest: &str) -> bool {
    // `@org/team`, `@name-bot` and `@host.example` are other things.
    !rest.strip_prefix(['/', '-', '.']).unwrap_or(rest).starts_with(continues_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn called(text: &str) -> String {
        let roster = ["Ada", "Ada2", "Ren", "小明"].map(Name::new);
        Name::join(find(&Document::parse(text), &roster))
    }

    #[test]
    fn mentions() {
        for text in [
            "@ada.",
            "(@Ada)",
            "_@Ada_",
            "请@Ada看",
            "@Ada--yours",
            "\\@Ada",
            "<div>@Ada</div>",
            "`x`@Ada",
            "<code>\n\n@Ada",
        ] {
            assert_eq!(called(text), "Ada", "{text:?}");
        }
        assert_eq!(called("@Ada2/@Ren @小明请看"), "Ada2, Ren, 小明");
    }

    #[test]
    fn lookalikes() {
        for text in [
            "`@Ada`",
            "<pre>\n\n@Ada\n\n</pre>",
            "> @Ada",
            "<blockquote>@Ada</blockquote>",
            "> [!NOTE]\n> @Ada",
            "a <!-- @Ada --> b",
            "me@Ada",
            "@Ada/core",
            "@Ada-bot",
            "@Ada_x",
            "@Renée",
            "https://example.com/a?b=@Ada",
            "example.com/@Ada",
            "[x](https://example.com/@Ada)",
            "Written-by: @Ada",
        ] {
            assert_eq!(called(text), "", "{text:?}");
        }
    }
}
