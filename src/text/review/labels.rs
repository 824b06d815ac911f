//! Severity labels, and whether each stands where a label stands and has something after it.

use super::phrases::NOTHING;
use super::profile::Profile;
use crate::model::Severity::{self, P0, P1, P2, P3};
use crate::text::markdown::Line;
use crate::text::{Pattern, compile};

/// Labels come early, so the rest of a long line is not cut up.
const LONGEST_HEAD: usize = 600;

static SETTLED: Pattern = Pattern::new(|| {
    compile(
        r"(^|\()(now |already )?(fixed|resolved|addressed|dismissed|withdrawn)( (in|by|at) (commit )?[0-9a-f]{7,}| in| now)?$|^(已修复|已解决|修正済み|対応済み|해결됨|수정됨|исправлено)$",
    )
});
static LOCATION: Pattern = Pattern::new(|| compile(r"[a-z0-9_]\.[a-z]+:[0-9]"));
static LEAD_IN: Pattern = Pattern::new(|| {
    compile(
        r"^([0-9 .#-]*|(finding|issue|item) #?[0-9]+|new|open|still open|unresolved|severity|[!-~]*[a-z0-9_](/|\.[a-z])[!-~]*)$",
    )
});
static CLOSING: Pattern = Pattern::new(|| compile(r"^[\W_]*[0-9]+[.)] .*\w.*[(\[]([a-z0-9 -]+)[)\]]+$"));
static NOUNS: Pattern = Pattern::new(|| {
    compile(
        r"([ -](severity|priority|badge))?( (issues?|findings?|bugs?|problems?|concerns?|comments?))?( found)?$",
    )
});
static LEVELS: Pattern = Pattern::new(|| compile(r"^(p[0-3])(/p[0-3])*( [!-~]+(/|\.[a-z])[!-~]*)?$"));
static NIT: Pattern = Pattern::new(|| {
    compile(
        r"^((a|just a|just|minor|small|tiny|super|style|optional) )?(nit|nitpick|fyi)( |$)|^minor (typo|grammar|wording|spelling|style|formatting|suggestion)$",
    )
});
static SEPARATOR: Pattern = Pattern::new(|| compile(r"`[^`]*`|[\[\]【】|·:：)）—–]| - |[.;,] |$"));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// It can only be a severity, as `P1` and `nit` are.
    Certain,
    /// An ordinary word too, as `high` is.
    Word,
    /// It says that something is wrong but not how badly, so any severity outranks it.
    Category,
}

const WORDS: &[(&[&str], Severity, Kind)] = &[
    (&["p0"], P0, Kind::Certain),
    (&["p1"], P1, Kind::Certain),
    (&["p2"], P2, Kind::Certain),
    (&["p3", "nit", "nits", "nitpick", "nitpicks", "nit-pick", "praise", "fyi"], P3, Kind::Certain),
    (&["critical", "严重", "致命的", "치명적", "критично", "kritisch", "crítico"], P0, Kind::Word),
    (&["high", "blocking", "blocker", "blockers", "must fix", "must-fix"], P1, Kind::Word),
    (&["medium", "should fix", "should-fix"], P2, Kind::Word),
    (
        &["low", "minor", "trivial", "info", "informational", "style", "typo", "optional", "non-blocking"],
        P3,
        Kind::Word,
    ),
    (&["bug", "bugs", "logic"], P1, Kind::Category),
    (
        &[
            "potential issue",
            "potential issues",
            "potential bug",
            "potential bugs",
            "possible bug",
            "issues found",
            "bugs found",
            "major issues",
        ],
        P2,
        Kind::Category,
    ),
];

/// What follows a label on its line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Some,
    /// An empty bucket, such as `P1: none`.
    Nothing,
    /// The line ends, so the next one decides.
    Below,
}

#[derive(Debug)]
pub struct Label {
    pub severity: Severity,
    pub kind: Kind,
    /// Whether its setting makes a word a label: brackets, bold, a badge, "severity", or a file and line.
    pub set_off: bool,
    /// Whether it is called a severity or priority outright.
    pub named: bool,
    pub opens_line: bool,
    /// Whether it is a word for "blocking".
    blocks: bool,
    pub content: Content,
}

impl Label {
    /// Whether it is P0 to P2 or "blocking", which mean the same whoever writes them.
    pub fn is_blocking(&self) -> bool {
        self.severity != P3 && (self.kind == Kind::Certain || self.blocks)
    }
}

/// A stretch of a line between two separators.
struct Piece<'a> {
    /// Without the symbols around it.
    text: &'a str,
    code: bool,
    before: String,
    after: &'a str,
}

/// The line's labels. A line that says its finding has been dealt with has none.
pub fn find(line: &Line, bot: &Profile) -> Vec<Label> {
    let shape = shape(line);
    let pieces = pieces(&shape);
    let ticked = shape.trim_start_matches(['[', '|', ' ']).starts_with(['✅', '✓', '✔', '☑']);
    let quoted =
        shape.starts_with(['"', '“']) && !pieces.first().is_some_and(|piece| LEVELS.is_match(piece.text));
    if ticked || quoted || pieces.iter().any(|piece| SETTLED.is_match(piece.text)) {
        return Vec::new();
    }
    let (located, row) = (LOCATION.is_match(&shape), shape.starts_with('|'));
    let mut labels = Vec::new();
    // Whether only labels, numbers and paths have come since the line, cell or sentence began.
    let mut leading = true;
    for (index, piece) in pieces.iter().enumerate() {
        leading |= piece.before.contains(['|', '·', '.', ';']);
        let label = if leading { read(piece, bot) } else { None };
        let Some(mut label) = label else {
            leading &= piece.code || LEAD_IN.is_match(piece.text) || NOTHING.is_match(piece.text);
            continue;
        };
        let after_key = index > 0 && pieces[index - 1].text == "severity";
        label.opens_line = pieces[..index].iter().all(|earlier| earlier.text.parse::<u32>().is_ok());
        label.named |= after_key;
        label.set_off |= after_key || located || piece.before.contains('[');
        let rest = &pieces[index + 1..];
        if label.content == Content::Below {
            label.content = content_after(piece, rest, row, bot);
        }
        labels.push(label);
    }
    // A numbered heading may end with its severity.
    if labels.is_empty()
        && line.title
        && let Some(closing) = CLOSING.captures(shape.trim_end())
        && let Some(label) =
            read(&Piece { text: &closing[1], code: false, before: String::new(), after: "" }, bot)
    {
        labels.push(Label { set_off: true, content: Content::Some, ..label });
    }
    labels
}

/// Whether it is long enough to be a sentence in a script that needs no spaces.
fn is_unspaced_prose(text: &str) -> bool {
    text.chars().filter(|c| c.is_alphabetic() && *c >= '\u{0e00}').count() >= 4
}

fn read(piece: &Piece<'_>, bot: &Profile) -> Option<Label> {
    const LONGEST_LABEL: usize = 80;

    let label = |severity, kind| Label {
        severity,
        kind,
        set_off: false,
        named: false,
        opens_line: false,
        blocks: false,
        content: Content::Below,
    };
    if piece.code {
        return None;
    } else if NIT.is_match(piece.text) {
        return Some(label(P3, Kind::Certain));
    } else if piece.text.len() > LONGEST_LABEL || piece.after.starts_with([',', '.', ';']) {
        return None;
    }
    let (head, note) =
        piece.text.split_once('(').map_or((piece.text, ""), |(head, note)| (head.trim_end(), note));
    let nouns = NOUNS.captures(head)?;
    let word = LEVELS
        .captures(head)
        .and_then(|levels| levels.get(1))
        .map_or(&head[..nouns.get_match().start()], |level| level.as_str());
    let common = |text: &str| {
        WORDS
            .iter()
            .find(|(words, ..)| words.contains(&text))
            .map(|&(_, severity, kind)| label(severity, kind))
    };
    let own = bot.labels.get(word).map(|severity| label(*severity, Kind::Certain));
    let mut found = match note {
        // Conventional comments: the note in parentheses says what is at stake.
        "bug_risk" | "security" | "blocking" => label(if word == "suggestion" { P2 } else { P1 }, Kind::Word),
        "nit" | "nitpick" => label(P3, Kind::Certain),
        "non-blocking" => label(P3, Kind::Word),
        "typo" if word != "issue" => label(P3, Kind::Word),
        _ => own.or_else(|| common(head)).or_else(|| common(word))?,
    };
    found.named = nouns.get(1).is_some();
    found.blocks = word.starts_with("block") || note == "blocking";
    found.set_off = word.len() < head.len() || word.starts_with("block");
    if NOTHING.is_match(note) {
        found.content = Content::Nothing;
    }
    Some(found)
}

/// The line in lower case, with emphasis and images in brackets, code in backticks, and nothing struck.
fn shape(line: &Line) -> String {
    let mut shape = String::new();
    for span in line.spans.iter().filter(|span| !span.style.struck) {
        let text = span.text[..span.text.floor_char_boundary(LONGEST_HEAD)].to_lowercase().replace('`', "'");
        shape += &match span.style {
            style if style.code => format!("`{text}`"),
            style if style.emphasis || style.image => {
                format!("[{}]", text.replacen(" badge ", " badge][", 1))
            }
            _ => text,
        };
        if shape.len() > LONGEST_HEAD {
            break;
        }
    }
    shape
}

fn pieces(shape: &str) -> Vec<Piece<'_>> {
    fn trim(text: &str) -> &str {
        text.trim_matches(|c: char| !c.is_alphanumeric() || c == 'ℹ')
    }
    let (mut pieces, mut before, mut start) = (Vec::new(), String::new(), 0);
    for separator in SEPARATOR.find_iter(shape) {
        let (text, after) = (trim(&shape[start..separator.start()]), separator.as_str());
        start = separator.end();
        if !text.is_empty() {
            pieces.push(Piece { text, code: false, before: std::mem::take(&mut before), after });
        }
        match after.starts_with('`') {
            true => pieces.push(Piece {
                text: trim(after),
                code: true,
                before: std::mem::take(&mut before),
                after: "",
            }),
            false => before += after,
        }
    }
    pieces
}

/// What the pieces that follow a label on its line amount to.
fn content_after(label: &Piece<'_>, rest: &[Piece<'_>], is_table_row: bool, bot: &Profile) -> Content {
    let Some(next) = rest.iter().find(|next| read(next, bot).is_none()) else {
        let ends_the_line = !is_table_row && !label.before.contains(['.', ';']);
        return if ends_the_line { Content::Below } else { Content::Nothing };
    };
    // A cell needs a count or some words after it, or it is a heading or a rating.
    let is_count_or_words = |piece: &Piece<'_>| {
        piece.text.parse::<u32>().is_ok() || piece.text.contains(' ') || is_unspaced_prose(piece.text)
    };
    if NOTHING.is_match(next.text) || (is_table_row && !rest.iter().any(is_count_or_words)) {
        Content::Nothing
    } else {
        Content::Some
    }
}
