//! The routing lines in the first block of a body or comment: `Owner:`, `Reviewer:` and the rest.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::markdown::{Document, Line};
use super::{Pattern, compile};
use crate::model::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumIter)]
pub enum Key {
    Owner,
    Reviewer,
    WrittenBy,
    RequestedBy,
    Mode,
    Invite,
}

impl Key {
    fn parse(key: &str) -> Option<Self> {
        let key = key.trim_start_matches(|c: char| c.is_ascii_digit());
        Some(match key.strip_suffix('s').unwrap_or(key) {
            "owner" => Self::Owner,
            "reviewer" => Self::Reviewer,
            "writtenby" => Self::WrittenBy,
            "requestedby" => Self::RequestedBy,
            "mode" => Self::Mode,
            "invite" | "invitee" => Self::Invite,
            _ => return None,
        })
    }
}

#[derive(Debug, Default)]
pub struct Header {
    values: BTreeMap<Key, IndexSet<Name>>,
    /// The first line of each key that stands too late to count.
    misplaced: BTreeMap<Key, usize>,
}

impl Header {
    pub fn read(document: &Document) -> Self {
        let end = first_block_end(&document.source);
        let mut header = Self::default();
        for (line, (key, names)) in document.lines.iter().filter_map(|line| Some((line, entry(line)?))) {
            if line.offset < end {
                header.values.entry(key).or_default().extend(names);
            } else {
                header.misplaced.entry(key).or_insert_with(|| document.number_of(line));
            }
        }
        header
    }

    pub fn names(&self, key: Key) -> impl Iterator<Item = &Name> {
        self.values.get(&key).into_iter().flatten()
    }

    /// Whether a `Mode:` line asks for every candidate to be invited.
    pub fn asks_for_conspiracy(&self) -> bool {
        self.names(Key::Mode).any(|mode| mode.key() == "conspiracy")
    }

    pub fn has(&self, key: Key) -> bool {
        self.values.contains_key(&key)
    }

    /// The line number at which `key` stands after the first block.
    pub fn misplaced_at(&self, key: Key) -> Option<usize> {
        self.misplaced.get(&key).copied()
    }
}

fn entry(line: &Line) -> Option<(Key, Vec<Name>)> {
    let (key, value) = line.field()?;
    let key = Key::parse(&key)?;
    Some((key, names(&value))).filter(|(_, names)| !names.is_empty())
}

fn names(value: &str) -> Vec<Name> {
    static SEPARATOR: Pattern = Pattern::new(|| compile(r"[,，、;]\s*(and\s)?|\s(and|&)\s|\s@"));
    let mut depth = 0_usize;
    let outside_notes = value.chars().filter(|c| {
        match c {
            '(' | '（' => depth += 1,
            ')' | '）' => depth = depth.saturating_sub(1),
            _ => return depth == 0,
        }
        false
    });
    let value: String = outside_notes.collect();
    let wrapping = |c: char| c.is_whitespace() || "*`".contains(c);
    let name = |raw: &str| {
        Name::new(raw.trim_start_matches(wrapping).trim_end_matches(|c| wrapping(c) || "\\.。".contains(c)))
    };
    SEPARATOR.split(&value).map(name).filter(|name| !name.is_blank()).collect()
}

/// The offset of the first blank line after anything visible. A comment hides the blank lines in it.
fn first_block_end(source: &str) -> usize {
    let (mut offset, mut started, mut in_comment) = (0, false, false);
    for line in source.split_inclusive('\n') {
        if started && !in_comment && line.trim().is_empty() {
            break;
        }
        let mut rest = line;
        loop {
            let (before, after) = match rest.split_once(if in_comment { "-->" } else { "<!--" }) {
                // An opener in a code span opens nothing.
                Some((before, after)) if in_comment || before.matches('`').count() % 2 == 0 => {
                    (before, Some(after))
                }
                _ => (rest, None),
            };
            started |= !in_comment && !before.trim().is_empty();
            let Some(after) = after else { break };
            (rest, in_comment) = (after, !in_comment);
        }
        offset += line.len();
    }
    offset
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(body: &str) -> (String, String) {
        let header = Header::read(&Document::parse(body));
        (Name::join(header.names(Key::Owner)), Name::join(header.names(Key::Reviewer)))
    }

    #[test]
    fn lines_count_however_they_are_typed() {
        for body in [
            "Owner: Ada\r\nReviewer: Bo\r\n\r\nText",
            "\u{feff}\n \nOWNER : Ada.\nreviewers:Bo\\",
            "1. __Owner__: @Ada\n2. **Reviewer:** `@Bo`",
            "Owner: Ada<br>Reviewer(s)： Bo （休假, 周五）",
            "<!-- Owner: template\n\n-->\n\nOwner: Ada\n<!-- who\n\njudges -->\nReviewer: Bo",
            "<!-- note -->**Owner:** Ada\nReviewer: ~~Cy~~ Bo\n===",
            "Owner: [@Ada](https://example.com/ada)\\\nReviewer: Bo, bo",
            "<p>Owner: Ada</p>\n<p>Reviewer:&nbsp;Bo</p>",
        ] {
            assert_eq!(read(body), ("Ada".into(), "Bo".into()), "{body:?}");
        }
    }

    #[test]
    fn several_names() {
        for value in
            ["Bo, Cy", "@Bo @Cy", "Bo and Cy", "Bo (away, back soon), Cy", "Bo、Cy", "Bo\nReviewer: Cy"]
        {
            assert_eq!(read(&format!("Reviewer: {value}")).1, "Bo, Cy", "{value:?}");
        }
    }

    #[test]
    fn lines_that_do_not_count() {
        for body in [
            "`Owner: Ada`",
            "    Owner: Ada",
            "> Owner: Ada",
            "<!-- Owner: Ada -->",
            "Owner: <name>",
            "Owner: (nobody yet)",
            "Code owner: Ada",
            "~~Owner: Ada~~",
            "Use `<!--` here\n\nOwner: Ada",
        ] {
            assert_eq!(read(body).0, "", "{body:?}");
        }
    }

    #[test]
    fn a_late_line_is_located() {
        let header = Header::read(&Document::parse("Title\r\n\r\nText\r\nOwner: Ada"));
        assert_eq!((header.has(Key::Owner), header.misplaced_at(Key::Owner)), (false, Some(4)));
    }
}
