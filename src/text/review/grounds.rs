//! The reason that a bot gives for a middling verdict, which decides whether that is a finding.
//!
//! These few sentences are known to be about what is wrong, so they are read more readily than other prose.

use super::phrases::{ADVICE, CONSEQUENCE, DEFECT, DEMAND, OVER, UNSAID};
use super::slots::Slot;
use crate::text::markdown::Document;
use crate::text::{Pattern, compile};

const MOST_LINES: usize = 3;
const LONGEST_LINE: usize = 1000;

pub enum Grounds {
    /// This line states a defect.
    Defect(usize),
    /// It approves, asks for a person, or only describes the change.
    Harmless,
    /// This line does none of those.
    Unclear(usize),
    Missing,
}

impl Grounds {
    pub fn defect(&self) -> Option<usize> {
        if let Self::Defect(line) = self { Some(*line) } else { None }
    }

    /// The line that states a defect, or may do so in words that are not known here.
    pub fn doubt(&self) -> Option<usize> {
        if let Self::Defect(line) | Self::Unclear(line) = self { Some(*line) } else { None }
    }
}

/// What goes wrong, in words that seldom describe what a change is meant to do.
static HARM: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(lost|loses?|hangs?|corrupt(s|ed)?|bypass(es|ed)?|unhandled|unchecked|unescaped|unsanitized|unreachable|swallow(s|ed)|exposes",
        r"|races?|defects?|flaws?|too (early|late|soon|often|many|few)|(is|are|gets?) (still |always |never )?(ignored|dropped|skipped|discarded|overwritten|truncated|exposed|missing)",
        r"|still (reads?|uses?|calls?|passes|needs?|expects?|references?|depends?|points?|returns?))\b",
    ))
});
/// Words for a defect that can also describe a change, so they count only where nothing approves.
static SHORTFALL: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(never|cannot|can.t|(does|do|is|are|will)( not|n.t)|twice|stale|missing|omits?|ignores|lacks|forgets|misses|excludes|skips|drops|deletes|leaves",
        r"|so|causes|causing|leaving|which (means|lets|makes)|instead of|even (if|when|after)|no effect",
        r"|any(one| (user|caller|visitor)) can|(other|another) (user|tenant|customer|account)s?)\b",
    ))
});
/// Words by which what sounds like a defect is none, or does not matter.
static WAVED_THROUGH: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(cosmetic|non-?blocking|harmless|intentional(ly)?|by design|pre-existing|as intended|gracefully",
        r"|now (correctly )?(fails|throws|raises)|(tests?|coverage) (is|are) missing)\b",
    ))
});
static CONTRAST: Pattern = Pattern::new(|| {
    compile(r"\b(but|however|though|although|except|(apart|aside) from|other than)\b|, yet\b")
});
static CONDITION: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(once|after|until|provided|pending|when)\b.*\b(fix(ed|ing)?|correct(ed|ing)|address(ed|ing)|resolv(ed|ing))\b",
        r"|\b(fix|attention|address|resolv|correct)[a-z]*\b.*\bbefore merg|\b(fix|issue|bug|defect|problem)(e?s)? (still )?remain",
        r"|\b(should|must|needs? to) be (fixed|corrected|addressed|resolved)|\bneeds? (a fix|fixing)",
    ))
});
/// A remark that asks for no change, or for one that can wait.
static SMALL: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(minor|nits?|nitpicks?|cosmetic|styl(e|istic)|optional|non-?blocking|harmless|negligible|follow-up|suggestions?|polish",
        r"|intentional(ly)?|by design|pre-existing|as intended|acceptable|worth|keep an eye|watch|monitor|(could|would) (use|benefit)|coverage|untested|(no|more|few|a) (\S+ )?tests?)\b",
    ))
});
/// It asks for a person, or says how large or delicate the change is.
static SCOPE: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\bhumans?\b|\b(manual|maintainer|owner|expert|careful|closer?|extra|thorough|further|second)\S* (\S+ )?(review|look|scrutiny|verif|validat|test|judg|approval|sign-?off|pair|opinion)",
        r"|\b(person|maintainer|owner|expert|someone|reviewer)s?\b.*\b(should|to|must)( (review|read|check|look|verify|confirm|decide|weigh|sign)|\W*$)",
        r"|\b(could not|couldn.t|cannot|can.t|unable to) (be )?(fully )?(verif|confirm|assess|judge)|\bi (did not|didn.t|have not|haven.t|could not)",
        r"|\b(touch(es|ing)|spans|reaches into|size of the|blast radius|many (files|modules|callers))\b",
        r"|\b(broad|large|big|wide|sweeping|extensive|substantial|significant|complex|sensitive|delicate|critical|core|cross-cutting)",
        r"(,? \S+){0,2} (change|pr|refactor|diff|rewrite|surface|scope|area|code|path)",
        r"|\b(change|pr|diff|refactor|scope)s? (is|are) (\S+ )?(broad|large|big|wide|extensive|complex|intricate|sensitive|delicate)",
    ))
});
/// It tells what the change does, or how little it is.
static DESCRIBES: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^\W*((this|the) (pr|pull request|change|patch|fix|refactor|update|migration) |it |this )?",
        r"(adds|changes|modifies|updates|upgrades|bumps|introduces|replaces|renames|refactors|rewrites|reworks|moves|migrates|alters|implements|fixes|prevents)\b",
        r"|^\W*((only|just) an? |an? (routine|mechanical|pure) |(docs|documentation|comments?|tests?|config[a-z]*)[ -]only)",
    ))
});
/// What a mistake would do, or what somebody should look out for.
static SUPPOSED: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(mistakes?|(a|any) ([a-z]+ )?(bug|error|regression|slip|defect|fault)|(bugs|errors|regressions) (here|in))\b.*\b(would|could|might|may)\b",
        r"|\bwhere (\S+ )?(bugs|errors|mistakes|regressions)\b|\b(risk|chance) of\b|\b(check|verify|confirm|watch|test)[a-z]* (for|that|whether)\b",
    ))
});
static REASSURES: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(lgtm|approved?|mergeable|looks (good|correct|fine|right|sound|solid)|(safe|ready|good|fine|ok) (to|for) merg[a-z]+|well[ -](tested|covered)",
        r"|no ([a-z-]+,? ){0,5}(issues?|bugs?|problems?|defects?|concerns?|findings?|regressions?|blockers?)|nothing (wrong|blocking|concerning|of concern|stands out|stood out))\b",
    ))
});
static PRAISES: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(well|clean(ly)?|correct(ly)?|straightforward|simple|solid|sound|thorough(ly)?|good|tested|tests|covered|isolated|contained|focused|small|narrow|follows|consistent with|behind an? (feature )?flag|additive|reversible",
        r"|(low|minimal|little)[ -]risk|risk is (low|minimal)|backwards?[ -]compatible|as (intended|expected|described)|(appears|seems|looks) (right|fine|safe|reasonable)",
        r"|no (\S+ ){0,2}(impact|changes?)|without changing)\b",
    ))
});

/// `approves` is whether another verdict in the comment does.
pub fn read(document: &Document, slot: &Slot, approves: bool) -> Grounds {
    let lines = reason(document, slot);
    let reassures = approves || lines.iter().any(|(_, text)| says(&REASSURES, text));
    let states_a_defect = |text: &str| text.split(". ").any(|sentence| is_a_defect(sentence, reassures));
    if let Some((line, _)) = lines.iter().find(|(_, text)| states_a_defect(text)) {
        return Grounds::Defect(*line);
    }
    match lines.first() {
        None => Grounds::Missing,
        Some((_, text)) if reassures || is_harmless(text) => Grounds::Harmless,
        Some((line, _)) => Grounds::Unclear(*line),
    }
}

/// The rest of the verdict's line and the first lines under it, in lower case.
fn reason(document: &Document, slot: &Slot) -> Vec<(usize, String)> {
    static FIELD: Pattern = Pattern::new(|| compile(r"^[^:]{1,30}:( [^ ]+){0,3}\s*$"));
    static TITLE: Pattern =
        Pattern::new(|| compile(r"^\W*(why|reason(s|ing)?|rationale|findings|issues|concerns|risks)\W*$"));
    let below = document.lines.iter().enumerate().skip(slot.line + 1).take(2 * MOST_LINES);
    let below = below
        .take_while(|(_, line)| !line.follows_rule)
        // A line with a badge is a remark of its own, which the badge rates.
        .filter(|(_, line)| line.is_live() && !line.spans.iter().any(|span| span.style.image))
        .map(|(index, line)| (index, line.title, line.text().to_lowercase()))
        .skip_while(|(_, is_title, text)| *is_title && TITLE.is_match(text))
        .take_while(|(_, is_title, _)| !is_title)
        .map(|(index, _, text)| (index, text));
    let own = slot.has_more().then(|| (slot.line, slot.rest.clone()));
    let sentences = own.into_iter().chain(below).filter(|(_, text)| !FIELD.is_match(text));
    let shortened =
        sentences.map(|(index, text)| (index, text[..text.floor_char_boundary(LONGEST_LINE)].to_owned()));
    shortened.take(MOST_LINES).collect()
}

fn is_a_defect(sentence: &str, reassures: bool) -> bool {
    if says(&DEMAND, sentence)
        || (says(&CONDITION, sentence) && !SMALL.is_match(sentence) && !is_over(sentence))
    {
        return true;
    }
    let mut clauses = CONTRAST.split(sentence).enumerate();
    clauses.any(|(position, clause)| {
        if SUPPOSED.is_match(clause) {
            return false;
        }
        let mut parts = clause.split([';', ':', '—']);
        let does_harm =
            parts.any(|part| [&DEFECT, &HARM, &CONSEQUENCE].iter().any(|words| says(words, part)));
        let is_reservation = position > 0 && clause.split_whitespace().count() > 2;
        let falls_short = is_reservation || (!reassures && says(&SHORTFALL, clause));
        let is_excused = is_harmless(clause) && (position == 0 || !DESCRIBES.is_match(clause));
        (does_harm && !says(&WAVED_THROUGH, clause)) || (falls_short && !is_excused)
    })
}

/// Whether `text` has the words, and neither denies them nor says that they are a thing of the past.
fn says(words: &Pattern, text: &str) -> bool {
    static COPES: Pattern = Pattern::new(|| {
        compile(r"\b(handl(es|ing)|rejects|validates|catches|detects|reports|logs|how)( \S+){0,2} $")
    });
    words.find_iter(text).any(|found| {
        // "It is not checked, so it crashes" does not deny the crash.
        let before = text[..found.start()].rsplit(", so ").next().unwrap_or_default();
        !UNSAID.is_match(before) && !COPES.is_match(before) && !OVER.is_match(&text[found.end()..])
    })
}

fn is_harmless(text: &str) -> bool {
    // "The cache is simple, so a restart empties it" is not praise.
    let conclusion = text.rsplit(", so ").next().unwrap_or(text);
    [&SMALL, &ADVICE, &SCOPE, &REASSURES].iter().any(|words| words.is_match(text))
        || says(&PRAISES, conclusion)
        || DESCRIBES.is_match(text)
        || is_over(text)
}

/// Whether it says that what it speaks of has been dealt with.
pub fn is_over(text: &str) -> bool {
    static DONE: Pattern = Pattern::new(|| {
        compile(
            r"\b(are|was|were|been|now|all) (now |all )?(fixed|resolved|addressed|corrected)\b|\b(tests?|ci) (pass|cover)",
        )
    });
    static ONCE: Pattern = Pattern::new(|| compile(r"\b(once|after|until|provided|when|if)\b"));
    DONE.find(text)
        .is_some_and(|done| done.as_str().ends_with("pass") || !ONCE.is_match(&text[..done.start()]))
}
