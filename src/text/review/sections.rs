//! What a section's title says of the lines in it.

use super::phrases;
use super::profile::Profile;
use crate::text::markdown::{Document, Line};
use crate::text::{Pattern, compile};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Zone {
    Plain,
    /// Old findings, or a bot's own place for remarks that are none.
    Quiet,
    /// Earlier rounds that are kept in a fold, with whatever sections they had.
    History,
    /// Nits, among which only a P0 to P2 label is a finding.
    Nits,
    /// A description of the change or the bot's working, where only the bot's own marks count.
    Summary,
    /// Findings with no inline comment, under the title on this line.
    Own(usize),
    /// Remarks that the bot was unsure of.
    Unsure,
}

impl Zone {
    /// Whether nothing in it is a finding.
    pub fn is_silent(self) -> bool {
        matches!(self, Self::Quiet | Self::History)
    }
}

static HISTORY: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^[\W0-9]*((show|view|see) )?((previous|prior|earlier|past|older|old|superseded|outdated|archived) ([a-z]+ )?",
        r"(review|round|run|pass|result|summar|verdict|report|snapshot|version|revision|assessment)[a-z]*|(review |round |revision )?history)",
        // A finding's own title can begin the same way, as in "Old results are overwritten".
        r"( (summar[a-z]+|results?|findings|comments|history|rounds?|snapshots?))*\s*($|[(\[:—–·|#0-9]|- |(at|of|for|on|from) (commit )?[0-9a-f]{4})",
    ))
});
/// A fold with one of these in its title carries findings forward.
static CARRIED: Pattern =
    Pattern::new(|| compile(r"\b(still|open|unresolved|unaddressed|outstanding|remaining|missed|carried)\b"));
static QUIET: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^[\W0-9]*((previous|previously|prior|earlier|already|now|all|reported|raised|findings?|issues?|comments?),? )*",
        r"(resolved|fixed|addressed|dismissed|legend|severity (legend|guide|levels))",
        r"( (findings?|issues?|comments?|items?|not posted|(since|from|in) (the )?(last|previous|this) [a-z]+))?[\W0-9]*$",
    ))
});
static NITS: Pattern =
    Pattern::new(|| compile(r"^[\W0-9]*(nitpicks?|nits)( (comments?|items?|not posted))?[\W0-9]*$"));
static RECALL: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^\W*((status of|update on|follow-up on|re-?check(ed)?( of)?|verification of|(findings|issues|comments) (from|in)|in|from|since) )?((the|my) )?",
        r"((last|previous|prior|earlier|original) (round|review|time|pass|findings?|issues|comments|feedback)|previously|earlier)\b[^.]{0,60}$",
    ))
});
/// How a second review marks one of its old findings.
static MARKED_FIXED: Pattern = Pattern::new(|| {
    compile(
        r"\b(is|are|was|were|been|now) (now )?(fixed|resolved|addressed)\b|(^|[—–:(→|.-])\W*(status\W+)?(fixed|resolved|addressed)( (by|in|with|via|now)\b|\s*([.,;:)|—–]|$))|[✅✔]",
    )
});
static BUT: Pattern = Pattern::new(|| compile(r"\b(but|however|except|only|not|still|until|unless|once)\b"));
static ALL_DEALT_WITH: Pattern = Pattern::new(|| {
    compile(
        r"\b(all|both|each|these|they|everything)\b[^.]{0,40}\b(is|are|were|been) (now |all )?(fixed|addressed|resolved)",
    )
});
static OUTSIDE_DIFF: Pattern =
    Pattern::new(|| compile(r"outside diff range|comments? outside (of )?(the )?diff"));

/// The text of each line, as the patterns match it.
pub fn lower_case(document: &Document) -> Vec<String> {
    document.lines.iter().map(|line| line.text().trim().to_lowercase()).collect()
}

/// Tells the zone of each line, in order.
pub struct Zones {
    of_sections: Vec<Zone>,
    /// Whether the comment says that what it recalls has been dealt with.
    recalls_are_over: bool,
    /// Whether its last words approve, so that findings which it marks as fixed are only recited.
    ends_clean: bool,
    /// The zone that a plain line such as "Fixed:" gives to the list after it, and that line's section.
    lead: Option<(Zone, Option<usize>)>,
}

impl Zones {
    /// `texts` are the lines in lower case.
    pub fn new(document: &Document, texts: &[String], profile: &Profile) -> Self {
        let says = |pattern: &Pattern| texts.iter().any(|text| pattern.is_match(text));
        let is_anything_open = says(&phrases::STILL_OPEN);
        let ends_clean = !is_anything_open && ends_clean(document, texts);
        let recalls_are_over = says(&RECALL) && (says(&ALL_DEALT_WITH) || ends_clean) && !is_anything_open;
        let mut zones = Self { of_sections: Vec::new(), recalls_are_over, ends_clean, lead: None };
        let is_history = |title: usize| {
            let text = &texts[title];
            let may_list_open_ones = is_anything_open && (text.contains("finding") || text.contains("issue"));
            document.lines[title].folded
                && HISTORY.is_match(text)
                && !CARRIED.is_match(text)
                && !may_list_open_ones
        };
        for section in &document.sections {
            let inherited = section.parent.map_or(Zone::Plain, |parent| zones.of_sections[parent]);
            let titled =
                section.title.and_then(|line| zones.titled(line, &document.lines[line], texts, profile));
            zones.of_sections.push(match titled {
                _ if inherited == Zone::History || section.title.is_some_and(is_history) => Zone::History,
                Some(Zone::Summary) if inherited != Zone::Plain => inherited,
                titled => titled.unwrap_or(inherited),
            });
        }
        zones
    }

    fn titled(&self, index: usize, line: &Line, texts: &[String], profile: &Profile) -> Option<Zone> {
        let title = texts[index].as_str();
        let status_below =
            texts.get(index + 1).filter(|next| next.starts_with("status") || next.starts_with(['✅', '✔']));
        let holds_one_of = |titles: &[String]| titles.iter().any(|own| title.contains(own));
        let words = title.trim_start_matches(|c: char| !c.is_alphabetic());
        if OUTSIDE_DIFF.is_match(title) || holds_one_of(&profile.own_sections) {
            Some(Zone::Own(index))
        } else if holds_one_of(&profile.unsure_sections) {
            Some(Zone::Unsure)
        } else if self.is_quiet(title)
            || is_struck(line)
            || profile.quiet_sections.iter().any(|start| words.starts_with(start))
            || self.is_recited(title)
            || status_below.is_some_and(|status| self.is_recited(status))
        {
            Some(Zone::Quiet)
        } else if NITS.is_match(title) {
            Some(Zone::Nits)
        } else {
            profile.summaries.iter().any(|start| words.starts_with(start)).then_some(Zone::Summary)
        }
    }

    fn is_quiet(&self, text: &str) -> bool {
        QUIET.is_match(text) || (self.recalls_are_over && RECALL.is_match(text))
    }

    fn is_recited(&self, text: &str) -> bool {
        self.ends_clean && MARKED_FIXED.is_match(text) && !BUT.is_match(text)
    }

    pub fn of_section(&self, line: &Line) -> Zone {
        line.section.map_or(Zone::Plain, |section| self.of_sections[section])
    }

    /// Must be asked of every line, in order.
    pub fn of(&mut self, line: &Line, text: &str) -> Zone {
        let own = self.of_section(line);
        if !line.listed {
            // A quoted line leads nothing that stands outside the quotation.
            let zone = if !line.is_live() {
                None
            } else if self.is_quiet(text) {
                Some(Zone::Quiet)
            } else {
                NITS.is_match(text).then_some(Zone::Nits)
            };
            self.lead = zone.map(|zone| (zone, line.section));
        } else if line.follows_rule {
            self.lead = None;
        }
        match self.lead {
            Some((zone, section)) if section == line.section && !own.is_silent() => zone,
            _ if own != Zone::History && self.is_recited(text) => Zone::Quiet,
            _ => own,
        }
    }

    /// The lines on which the titles of [`Zone::Own`] stand.
    pub fn own_titles(&self) -> std::collections::BTreeSet<usize> {
        self.of_sections
            .iter()
            .filter_map(|zone| if let Zone::Own(title) = zone { Some(*title) } else { None })
            .collect()
    }
}

/// Whether one of the last lines that are not folded away approves of the whole change.
fn ends_clean(document: &Document, texts: &[String]) -> bool {
    const LAST: usize = 3;
    let spoken = document.lines.iter().zip(texts).rev().filter(|(line, _)| line.is_live() && !line.folded);
    let mut sentences = spoken.take(LAST).flat_map(|(_, text)| text.split(". "));
    sentences.any(|sentence| phrases::APPROVAL.is_match(sentence) && !BUT.is_match(sentence))
}

/// Whether the title opens with a struck phrase. One struck word only corrects it, as in "~~P1~~ P2".
fn is_struck(title: &Line) -> bool {
    let opening = title.spans.iter().find(|span| span.text.contains(char::is_alphabetic));
    opening.is_some_and(|span| span.style.struck && (span.text.contains(' ') || !span.text.is_ascii()))
}
