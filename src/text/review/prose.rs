//! Defects that a bot asserts in a sentence, with no label.

use super::bots::Bot;
use crate::model::Severity;
use crate::text::markdown::Line;
use crate::text::{Pattern, compile};

/// How a line says that something is wrong.
#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    /// In a verdict, or in a place for findings that have no inline comment.
    Own,
    /// With a label, which may repeat an inline comment.
    Labelled,
    /// By counting findings, which inline comments and nits may account for.
    Count(usize),
    /// By summing up findings, which are the inline comments if there are any.
    Summary,
}

/// `text` is the line in lower case, code included.
pub fn sentences(line: &Line, text: &str, bot: &Bot) -> Vec<(Option<Severity>, Voice)> {
    static REGRESSION: Pattern = Pattern::new(|| {
        compile(
            r#"^[^a-z]*regression[^a-z0-9:]*:[\s*_`"'“”‘’]*([a-z0-9_.@~-]*/[a-z0-9_.-]{2}|[a-z0-9_-]*\.[a-z][a-z0-9]*\b|[a-z0-9_.-]+:[0-9]|(docker|make)file\b)"#,
        )
    });
    static COUNT: Pattern = Pattern::new(|| {
        compile(concat!(
            r"(?:\bflagged|^\W*(?:i |we )?found) ([1-9][0-9]*) (?:potential |new )?(?:issue|bug|problem)|^\W*findings\W+([1-9][0-9]*)\W*$",
            r"|^\W*changes (?:recommended|requested)\W*$|^\W*(?:i.m )?requesting changes(?:\W*$|[:,]| [—–-]| because| for)"
        ))
    });
    static TURN: Pattern = Pattern::new(|| {
        compile(
            r"\b(?:but|however|except)\b(.{0,80}?)\b(?:(p[0-2])|(?:critical|blocking|high[ -]severity) (?:issue|bug|finding|problem|defect))s?\b(.*)",
        )
    });
    static TALLY: Pattern = Pattern::new(|| {
        compile(concat!(
            r"^\W*(?:(?:i |we )?found |there (?:is|are) )?(?:an?|one|two|three|four|five|[1-9][0-9]*) (?:new |remaining |open )?",
            r"(p[0-2])(?:[ -]level)? (?:[a-z-]+ )?(?:issue|bug|finding|problem|defect)s?\b(.*)"
        ))
    });
    static DISCOVERY: Pattern = Pattern::new(|| {
        compile(concat!(
            r"^(.*?\b(?:found|identified|identifies|spotted|noticed|there is|there's|there are|my review|feedback|(?:my|review|left an?|inline) comments?|concerns?|however)\b.{0,100}?)",
            r"\b(?:critical|high[ -](?:severity|priority)|bugs?|vulnerabilit(?:y|ies)|race conditions?|leaks?|crash(?:es)?|regressions?|deadlock|data loss|logic error|incorrect(?:ly)?)\b(.*)"
        ))
    });
    static UNSAID: Pattern = Pattern::new(|| {
        compile(
            r"\b(no|not|none|nothing|without|zero|0|previous|previously|earlier|fix(es|ed)|resolve[sd]|addresse[sd]|prevents|tests?|covers?|guards?|against|avoids)\b|n['’]t\b|\bnon-$",
        )
    });
    static OVER: Pattern = Pattern::new(|| {
        compile(
            r"^\W*(none|0|tests?|coverage|fix|fixed|resolved|addressed|path|section)\b|\b(is|are|was|were|been) (now |all )?(fixed|resolved|addressed)\b",
        )
    });

    let severity = |level: &str| {
        [Severity::P0, Severity::P1, Severity::P2]
            .into_iter()
            .find(|severity| severity.to_string().eq_ignore_ascii_case(level))
    };
    let mut found = Vec::new();
    if REGRESSION.is_match(text) {
        found.push((None, Voice::Labelled));
    }
    let prose = line.prose().to_lowercase();
    for sentence in prose.trim().split(". ").filter(|_| !bot.chatter) {
        if let Some(count) = COUNT.captures(sentence).filter(|_| !OVER.is_match(sentence)) {
            let number = count.get(1).or(count.get(2)).and_then(|number| number.as_str().parse().ok());
            found.push((None, Voice::Count(number.unwrap_or(1))));
        }
        if let Some(turn) =
            TURN.captures(sentence).filter(|turn| !UNSAID.is_match(&turn[1]) && !OVER.is_match(&turn[3]))
        {
            found.push((turn.get(2).and_then(|level| severity(level.as_str())), Voice::Summary));
        }
        if let Some(tally) = TALLY.captures(sentence).filter(|tally| !OVER.is_match(&tally[2])) {
            found.push((severity(&tally[1]), Voice::Summary));
        }
        if bot.prose
            && !line.title
            && DISCOVERY
                .captures(sentence)
                .is_some_and(|said| !UNSAID.is_match(&said[1]) && !OVER.is_match(&said[2]))
        {
            found.push((None, Voice::Summary));
        }
    }
    found
}
