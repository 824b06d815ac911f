//! A bot's top-level comment or review body, which is a finding only if it clearly asserts a defect.

use super::bots::{Bot, Dialect};
use super::labels::{self, Content, Kind, Label};
use super::prose::{Voice, sentences};
use super::{Defect, gist, is_live, words};
use crate::model::{Name, Severity};
use crate::text::markdown::{Document, Line};
use crate::text::{Pattern, compile};

/// Past this many, claims are not compared with inline comments, which keeps the work linear.
const MOST_COMPARED: usize = 100;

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
        let names_columns = texts.get(index + 1).is_some_and(|next| is_table_rule(next));
        if zone == Zone::Summary || names_columns {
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
            (_, Some((line, title))) if is_quiet(&title) || is_struck(&document.lines[line]) => Zone::Quiet,
            (Zone::Plain, Some((_, title))) if is_summary(&title) => Zone::Summary,
            (inherited, _) => inherited,
        });
    }
    zones
}

/// Whether the title opens with a struck phrase. One struck word only corrects it, as in "~~P1~~ P2".
fn is_struck(title: &Line) -> bool {
    let opening = title.spans.iter().find(|span| span.text.contains(char::is_alphabetic));
    opening.is_some_and(|span| span.style.struck && span.text.contains(' '))
}

fn is_table_rule(text: &str) -> bool {
    text.contains('|') && text.contains('-') && text.chars().all(|c| "|-: ".contains(c))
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

/// A second review may first recall the earlier verdict, so only the last counts.
fn last_verdict(document: &Document) -> Option<Claim> {
    static ADVERSE: Pattern = Pattern::new(|| {
        compile(
            r"^[^a-z]*(regression|needs[ _-](attention|changes|work)|request(ed)?[ _-]changes|changes[ _-](requested|required)|block(ed)?|reject(ed)?)\b",
        )
    });
    let field = |index: usize, line: &Line| {
        let headed = || {
            let value = document.lines.get(index + 1).filter(|next| line.title && is_live(next))?.text();
            Some((line.text().to_lowercase().replace(|c: char| !c.is_alphabetic(), ""), value))
        };
        line.field().filter(|(_, value)| !value.trim().is_empty()).or_else(headed)
    };
    let live = document.lines.iter().enumerate().filter(|(_, line)| is_live(line));
    let fields: Vec<_> = live.filter_map(|(index, line)| Some((index, field(index, line)?))).collect();
    let last = |keys: &[&str]| fields.iter().rfind(|(_, (key, _))| keys.contains(&key.as_str()));
    let &(line, (_, ref value)) = last(&["verdict", "finalverdict"]).or_else(|| last(&["recommendation"]))?;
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
