//! A bot's top-level comment or review body, which is a finding only if it clearly asserts a defect.

use super::bots::{Bot, Dialect};
use super::labels::{self, Content, Kind, Label};
use super::{Defect, gist, is_live, words};
use crate::model::{Name, Severity};
use crate::text::markdown::{Document, Line};
use crate::text::{Pattern, compile};

/// Past this many, claims are not compared with inline comments, which keeps the work linear.
const MOST_COMPARED: usize = 100;

/// How a line says that something is wrong.
#[derive(Clone, Copy, PartialEq)]
enum Voice {
    /// In a verdict, or in a place for findings that have no inline comment.
    Own,
    /// With a label, which may repeat an inline comment.
    Labelled,
    /// By counting findings, which inline comments and nits may account for.
    Count(usize),
    /// By summing up findings, which are the inline comments if there are any.
    Summary,
}

struct Claim {
    line: usize,
    severity: Option<Severity>,
    voice: Voice,
}

/// What a section's title says of the lines in it.
#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Plain,
    /// Old findings or nits.
    Quiet,
    /// A description of the change or the bot's working, where only the bot's own marks count.
    Summary,
    /// Findings with no inline comment, under the title on this line.
    Own(usize),
}

/// The worst defect that the comment asserts. `inline` holds the bodies of a review's own inline comments.
pub fn top_level(document: &Document, login: Option<&Name>, inline: &[&str]) -> Option<Defect> {
    let dialect = Dialect::of(login, document);
    let zones = zones(document, dialect.bot);
    let texts: Vec<String> = document.lines.iter().map(|line| line.text().trim().to_lowercase()).collect();
    let (mut claims, mut nits) = (Vec::new(), Vec::new());
    let mut under_quiet_lead = false;
    for (index, line) in document.lines.iter().enumerate() {
        let zone = line.section.map_or(Zone::Plain, |section| zones[section]);
        if !line.listed {
            under_quiet_lead = is_quiet(&texts[index]);
        }
        let mut claim = |severity, voice| claims.push(Claim { line: index, severity, voice });
        let with_next = || format!("{}\n{}", texts[index], texts.get(index + 1).map_or("", String::as_str));
        if let Some((_, severity)) = dialect.echoes.iter().find(|(echo, _)| echo.is_match(&texts[index])) {
            claim(*severity, if severity.is_some() { Voice::Summary } else { Voice::Count(1) });
        }
        // Bots put findings of their own in a quotation to indent them.
        let speaking =
            if matches!(zone, Zone::Own(_)) { !line.fenced && !line.ticked } else { is_live(line) };
        if !speaking || zone == Zone::Quiet || under_quiet_lead {
            continue;
        }
        let open = !line.spans.iter().any(|span| span.style.struck);
        if let Some((_, severity)) =
            dialect.asserts.iter().find(|(mark, _)| open && mark.is_match(&with_next()))
        {
            claim(*severity, Voice::Own);
        }
        if zone == Zone::Summary {
            continue;
        }
        let found = labels::find(line, dialect.bot);
        let ranked = found.iter().any(|label| label.kind != Kind::Category);
        for label in found
            .iter()
            .filter(|label| (label.kind != Kind::Category || !ranked) && counts(label, zone, dialect.bot))
        {
            match label.severity {
                _ if !has_content(label, document, index, dialect.bot) => {}
                Severity::P3 => nits.push(zone),
                severity if zone == Zone::Plain => claim(Some(severity), Voice::Labelled),
                severity => claim(Some(severity), Voice::Own),
            }
        }
        sentences(line, &texts[index], dialect.bot)
            .into_iter()
            .for_each(|(severity, voice)| claim(severity, voice));
    }
    claims.extend(last_verdict(document));
    claims.extend(unlabelled(&zones, &texts, &nits));

    let inline: Vec<_> = inline.iter().map(|body| words(body)).collect();
    let gist_of = |claim: &Claim| gist(document.lines[claim.line..].iter().take(30));
    let repeats = |claim: &Claim| {
        let said = words(&gist_of(claim));
        inline.iter().any(|comment| said.intersection(comment).count() * 2 > said.len())
    };
    let stands = |(index, claim): &(usize, &Claim)| match claim.voice {
        Voice::Own => true,
        Voice::Labelled => inline.is_empty() || *index >= MOST_COMPARED || !repeats(claim),
        Voice::Count(count) => count > inline.len() + nits.len(),
        Voice::Summary => inline.is_empty(),
    };
    let worst = claims
        .iter()
        .enumerate()
        .filter(stands)
        .min_by_key(|(_, claim)| claim.severity.unwrap_or(Severity::P3))?
        .1;
    Some(Defect { severity: worst.severity, gist: gist_of(worst) })
}

fn zones(document: &Document, bot: &Bot) -> Vec<Zone> {
    let is_summary = |title: &str| {
        let words = title.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        bot.summaries.iter().any(|start| words.starts_with(start))
    };
    let mut zones: Vec<Zone> = Vec::with_capacity(document.sections.len());
    for section in &document.sections {
        let title = section.title.map(|line| (line, document.lines[line].text().trim().to_lowercase()));
        zones.push(match (section.parent.map_or(Zone::Plain, |parent| zones[parent]), title) {
            (_, Some((line, title))) if bot.sections.iter().any(|own| title.contains(own)) => Zone::Own(line),
            (_, Some((_, title))) if is_quiet(&title) => Zone::Quiet,
            (Zone::Plain, Some((_, title))) if is_summary(&title) => Zone::Summary,
            (inherited, _) => inherited,
        });
    }
    zones
}

fn is_quiet(title: &str) -> bool {
    static QUIET: Pattern = Pattern::new(|| {
        compile(concat!(
            r"^[^a-z]*((previous|previously|prior|earlier|already|now|all|reported|raised|findings?|issues?|comments?),? )*",
            r"(resolved|fixed|addressed|dismissed|nitpick|nits|additional comments|legend|severity (legend|guide|levels))",
            r"( (findings?|issues?|comments?|items?|not posted|(since|from|in) (the )?(last|previous|this) [a-z]+))?[^a-z]*$"
        ))
    });
    QUIET.is_match(title)
}

fn counts(label: &Label, zone: Zone, bot: &Bot) -> bool {
    match label.kind {
        Kind::Certain => true,
        Kind::Word => {
            !bot.chatter
                && (label.set_off || label.severity == Severity::P0 || bot.prose || zone != Zone::Plain)
        }
        Kind::Category => bot.prose,
    }
}

fn has_content(label: &Label, document: &Document, index: usize, bot: &Bot) -> bool {
    static DENIAL: Pattern = Pattern::new(|| {
        compile(
            r"^[^a-z0-9]*(✅|none\b|nothing\b|n/a|no\b.{0,60}\b(issues?|bugs?|concerns?|problems?|findings?|found|identified)\b|i (did not|didn.t|found no)|$)",
        )
    });
    let line = &document.lines[index];
    let below = |next: &Line| {
        let nested = next.section.and_then(|section| document.sections[section].parent) == line.section;
        let belongs = !next.title || (line.title && nested);
        // A label on the next line speaks for itself.
        belongs
            && is_live(next)
            && !DENIAL.is_match(&next.text().to_lowercase())
            && labels::find(next, bot).is_empty()
    };
    match label.content {
        Content::Some => true,
        Content::Nothing => false,
        Content::Below => label.named || document.lines.get(index + 1).is_some_and(below),
    }
}

/// Defects that a line asserts in so many words.
fn sentences(line: &Line, text: &str, bot: &Bot) -> Vec<(Option<Severity>, Voice)> {
    static REGRESSION: Pattern = Pattern::new(|| {
        compile(
            r#"^[^a-z]*regression[^a-z0-9:]*:[\s*_`"'“”‘’]*([a-z0-9_.@~-]*/[a-z0-9_.-]{2}|[a-z0-9_-]*\.[a-z][a-z0-9]*\b|[a-z0-9_.-]+:[0-9]|(docker|make)file\b)"#,
        )
    });
    static COUNT: Pattern = Pattern::new(|| {
        compile(
            r"(?:\bflagged|^\W*(?:i |we )?found) ([1-9][0-9]*) (?:potential |new )?(?:issue|bug|problem)|^\W*findings\W+([1-9][0-9]*)\W*$|^\W*changes (?:recommended|requested)\W*$",
        )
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

/// A second review may first recall the earlier verdict, so only the last counts.
fn last_verdict(document: &Document) -> Option<Claim> {
    static ADVERSE: Pattern = Pattern::new(|| {
        compile(
            r"^[^a-z]*(regression|needs[ _-](attention|changes|work)|request(ed)?[ _-]changes|changes[ _-](requested|required)|block(ed)?|reject(ed)?)\b",
        )
    });
    let verdicts = document.lines.iter().enumerate().filter(|(_, line)| is_live(line));
    let (line, (_, value)) = verdicts
        .filter_map(|(index, line)| Some((index, line.field()?)))
        .rfind(|(_, (key, _))| ["verdict", "finalverdict", "recommendation"].contains(&key.as_str()))?;
    ADVERSE.is_match(&value.to_lowercase()).then_some(Claim { line, severity: None, voice: Voice::Own })
}

/// Sections for findings whose titles count more of them than are labelled as nits.
fn unlabelled(zones: &[Zone], texts: &[String], nits: &[Zone]) -> Vec<Claim> {
    static COUNT: Pattern = Pattern::new(|| compile(r"([0-9]+)\W*$"));
    let mut titles: Vec<usize> = zones
        .iter()
        .filter_map(|zone| if let Zone::Own(title) = zone { Some(*title) } else { None })
        .collect();
    titles.dedup();
    let outnumbers = |title: &usize| {
        let count = COUNT.captures(&texts[*title]).and_then(|count| count[1].parse().ok()).unwrap_or(1);
        *title + 1 < texts.len() && count > nits.iter().filter(|zone| **zone == Zone::Own(*title)).count()
    };
    titles
        .into_iter()
        .take(MOST_COMPARED)
        .filter(outnumbers)
        .map(|title| Claim { line: title + 1, severity: None, voice: Voice::Own })
        .collect()
}
