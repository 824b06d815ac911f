//! `Verdict:` lines: the word, and the commits that they name.

use super::markdown::Document;
use super::{Pattern, compile, inert};
use crate::model::Oid;

/// As [`Line::field`](super::markdown::Line::field) gives them.
pub const KEYS: &[&str] = &["verdict", "finalverdict", "overallverdict", "reviewverdict"];
const COMMIT_KEYS: [&str; 6] = ["tipsha", "head", "headsha", "commit", "reviewedcommit", "sha"];

#[derive(Clone, Debug, PartialEq)]
pub enum Word {
    Pass,
    Fail,
    /// Any other opening, a pass with a condition, or lines that disagree. It holds an excerpt.
    Other(String),
}

/// What all of a comment's verdict lines come to.
#[derive(Debug, PartialEq)]
pub struct Stated {
    pub word: Word,
    /// The commit that each line names, if it names one.
    pub commits: Vec<Oid>,
}

static PASS: Pattern = Pattern::new(|| compile(r"^[\W_]*(pass(ed|es)?|approv(e[ds]?|al)|lgtm)(?:[\W_]|$)"));
static FAIL: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^[\W_]*(fail(ed|s|ing|ure)?|request(ed|ing|s)?[ _-]?changes?|changes?[ _-]?(requested|required|needed)",
        r"|reject(ed|s)?|block(ed|ing|s)?)(?:[\W_]|$)",
    ))
});
/// A template's "PASS/FAIL", left as it was.
static EITHER: Pattern =
    Pattern::new(|| compile(r"^\s*(/|\||or\b|→|->)\s*(pass|fail|approve|request|reject|block)"));
static CONDITION: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^\s*[?？]|(^|[,;.:(—–-]|\b[0-9a-f]{7,64}\b)[\s_]*((but|and|only|merge|ok|good to merge) )*(if|iff|once|when|after|unless|until|pending|modulo|except|falls|wenn|si)\b",
        r"|\b(provided|assuming|subject to|as long as|contingent|conditional(ly)?|on condition|only if|sofern)\b|with[ _](conditions|(required )?(changes|fixes))",
        r"|если|при условии|如果|前提|条件|조건",
    ))
});
/// What turns the word into its opposite, as in "approval withheld" or "PASS: no".
static DENIAL: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^[\W_]*((is|was|has been|remains) )?(withheld|denied|declined|refused|revoked|withdrawn|rescinded|retracted|rejected|deferred|postponed|suspended|on hold",
        r"|not (yet|given|granted|possible|recommended|warranted|achieved|reached)|cannot be|can.t be|impossible)\b",
        r"|^\s*((is|was) )?(needed|required|blocked|failed|missing|outstanding)\b|^[\W_]*(no|not|never|false)[\W_]*$",
    ))
});
/// Hexadecimal digits that could also be a word or a number count only where a commit is expected.
static COMMIT: Pattern = Pattern::new(|| {
    compile(
        r"(^[\s(\[]*|\b(?:at|on|for|commit|head|sha)[\s:]+|@\s*|\.\.)?\b([0-9a-f]{7,64})\b(\.\.+[0-9a-f])?",
    )
});

pub fn read(document: &Document) -> Option<Stated> {
    read_from(document, |_| true)
}

/// The verdict of those lines whose index `counts`.
pub fn read_from(document: &Document, counts: impl Fn(usize) -> bool) -> Option<Stated> {
    let counted = values(document, KEYS).into_iter().filter(|(line, _)| counts(*line));
    let lines: Vec<String> = counted.map(|(_, value)| value).collect();
    let words: Vec<Word> = lines.iter().map(|line| word(line)).collect();
    // Where the lines disagree, the least favourable one counts.
    let word = if words.contains(&Word::Fail) {
        Word::Fail
    } else {
        words.iter().find(|word| **word != Word::Pass).or(words.first())?.clone()
    };
    let mut commits: Vec<Oid> =
        lines.iter().filter_map(|line| first_commit(after_word(&line.to_lowercase()))).collect();
    commits.extend(commits_on(document, counts));
    Some(Stated { word, commits })
}

/// The commits on lines such as `Tip SHA:`.
pub fn named_commits(document: &Document) -> Vec<Oid> {
    commits_on(document, |_| true)
}

fn commits_on(document: &Document, counts: impl Fn(usize) -> bool) -> Vec<Oid> {
    let counted = document.lines.iter().enumerate().filter(|(index, _)| counts(*index));
    let fields = counted.filter_map(|(_, line)| line.field());
    let values = fields.filter(|(key, _)| COMMIT_KEYS.contains(&key.as_str()));
    values.filter_map(|(_, value)| first_commit(&value.to_lowercase())).collect()
}

/// The value of each line with one of these keys, or the line under a heading that is one, with its index.
pub fn values(document: &Document, keys: &[&str]) -> Vec<(usize, String)> {
    let is_key = |key: &str| keys.contains(&key.trim_start_matches(|c: char| c.is_ascii_digit()));
    let mut found = Vec::new();
    for (index, line) in document.lines.iter().enumerate().filter(|(_, line)| line.is_prose()) {
        let below =
            || Some((index + 1, document.lines.get(index + 1).filter(|next| next.is_prose())?.text()));
        let is_heading = || {
            line.is_set_off() && is_key(&line.text().to_lowercase().replace(|c: char| !c.is_alphabetic(), ""))
        };
        match line.field().filter(|(key, _)| is_key(key)) {
            Some((_, value)) if !value.is_empty() => found.push((index, value)),
            Some(_) => found.extend(below()),
            // A line below that has the key too speaks for itself.
            None if is_heading() => {
                let repeats_key = document
                    .lines
                    .get(index + 1)
                    .and_then(|next| next.field())
                    .is_some_and(|(key, _)| is_key(&key));
                if !repeats_key {
                    found.extend(below());
                }
            }
            None => {}
        }
    }
    found
}

fn word(line: &str) -> Word {
    let lower = line.to_lowercase();
    let rest = after_word(&lower);
    if FAIL.is_match(&lower) && !EITHER.is_match(rest) {
        Word::Fail
    } else if PASS.is_match(&lower)
        && !EITHER.is_match(rest)
        && !CONDITION.is_match(rest)
        && !DENIAL.is_match(rest)
    {
        Word::Pass
    } else {
        Word::Other(inert::excerpt(line, 40))
    }
}

fn after_word(line: &str) -> &str {
    let word = PASS.captures(line).or_else(|| FAIL.captures(line)).and_then(|found| found.get(1));
    &line[word.map_or(0, |word| word.end())..]
}

/// The first is the one that was judged, as in "PASS at NEW, which fixes OLD". A range gives its end.
fn first_commit(text: &str) -> Option<Oid> {
    COMMIT.captures_iter(text).find_map(|found| {
        let digits = &found[2];
        let is_mixed = digits.contains(|c: char| c.is_ascii_digit())
            && digits.contains(|c: char| c.is_ascii_alphabetic());
        if found.get(3).is_some() {
            let end = text[found.get(2)?.end()..].trim_start_matches('.');
            return end.split(|c: char| !c.is_ascii_hexdigit()).next()?.parse().ok();
        }
        (is_mixed || found.get(1).is_some()).then(|| digits.parse().ok()).flatten()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stated(text: &str) -> String {
        let Some(Stated { word, commits }) = read(&Document::parse(text)) else { return "none".into() };
        let word = match word {
            Word::Pass => "pass",
            Word::Fail => "fail",
            Word::Other(_) => "other",
        };
        commits.iter().fold(word.into(), |text, commit| format!("{text} {commit}"))
    }

    #[test]
    fn verdict_lines() {
        for (text, expected) in [
            ("**Verdict:** ✅ pass", "pass"),
            ("Verdict: APPROVE WITH NITS", "pass"),
            ("Verdict: LGTM. It now stops when the server answers, and retries once", "pass"),
            ("Verdict: PASS at `ABCDEF12`, which fixes 1234abc.", "pass abcdef12"),
            ("Verdict: approved (1234567)", "pass 1234567"),
            ("Verdict: PASS for 1234abc..5678def", "pass 5678def"),
            ("Verdict: PASS, see run 12345678", "pass"),
            ("Head: 1234abc\nVerdict: PASS", "pass 1234abc"),
            ("### Verdict\n\nVerdict: PASS", "pass"),
            ("**Verdict**\n\n❌ Changes requested", "fail"),
            ("Verdict: REQUEST_CHANGES", "fail"),
            ("Verdict: blocked", "fail"),
            ("Verdict: FAILED\n\nI first wrote:\n\nVerdict: PASS", "fail"),
            ("Verdict: PASS\nVerdict: unsure", "other"),
            ("Verdict: PASS/FAIL", "other"),
            ("Verdict: pass once CI is green", "other"),
            ("Verdict: PASS at 1234abc if the test is added", "other 1234abc"),
            ("Verdict: PASS，如果测试通过", "other"),
            ("Verdict: 不 PASS", "other"),
            ("Verdict: passable", "other"),
            ("> Verdict: PASS", "none"),
            ("> </blockquote>\n>\n> Verdict: PASS", "none"),
            ("`Verdict: PASS`", "none"),
        ] {
            assert_eq!(stated(text), expected, "{text}");
        }
    }
}
