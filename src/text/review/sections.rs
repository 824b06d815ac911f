//! What a section's title says of the lines in it.

use super::phrases;
use super::profile::Profile;
use crate::text::markdown::{Document, Line};
use crate::text::{Pattern, compile};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Zone {
    Plain,
    /// Old findings or nits.
    Quiet,
    /// A description of the change or the bot's working, where only the bot's own marks count.
    Summary,
    /// Findings with no inline comment, under the title on this line.
    Own(usize),
    /// Remarks that the bot was unsure of.
    Unsure,
}

static QUIET: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^[\W0-9]*((previous|previously|prior|earlier|already|now|all|reported|raised|findings?|issues?|comments?),? )*",
        r"(resolved|fixed|addressed|dismissed|nitpicks?|nits|additional comments|legend|severity (legend|guide|levels))",
        r"( (findings?|issues?|comments?|items?|not posted|(since|from|in) (the )?(last|previous|this) [a-z]+))?[\W0-9]*$",
    ))
});
static RECALL: Pattern = Pattern::new(|| {
    compile(
        r"^\W*((in|from) )?((the|my) )?((last|previous|prior|earlier) (round|review|time|pass|findings?|issues)|previously|earlier)\b[^.]{0,60}$",
    )
});
static ALL_DEALT_WITH: Pattern = Pattern::new(|| {
    compile(
        r"\b(all|both|each|these|they|everything)\b[^.]{0,40}\b(is|are|were|been) (now |all )?(fixed|addressed|resolved)",
    )
});
static OUTSIDE_DIFF: Pattern =
    Pattern::new(|| compile(r"outside diff range|comments? outside (of )?(the )?diff"));

/// Tells the zone of each line, in order.
pub struct Zones {
    of_sections: Vec<Zone>,
    /// Whether the comment says that what it recalls has been dealt with.
    recalls_are_over: bool,
    /// Whether the list that follows has a quiet line in front of it.
    under_quiet_lead: bool,
}

impl Zones {
    /// `texts` are the lines in lower case.
    pub fn new(document: &Document, texts: &[String], profile: &Profile) -> Self {
        let says = |pattern: &Pattern| texts.iter().any(|text| pattern.is_match(text));
        let recalls_are_over = says(&RECALL) && says(&ALL_DEALT_WITH) && !says(&phrases::STILL_OPEN);
        let mut zones = Self { of_sections: Vec::new(), recalls_are_over, under_quiet_lead: false };
        for section in &document.sections {
            let inherited = section.parent.map_or(Zone::Plain, |parent| zones.of_sections[parent]);
            let titled = section
                .title
                .and_then(|line| zones.titled(line, &document.lines[line], &texts[line], profile));
            zones.of_sections.push(match titled {
                Some(Zone::Summary) if inherited != Zone::Plain => inherited,
                titled => titled.unwrap_or(inherited),
            });
        }
        zones
    }

    fn titled(&self, index: usize, line: &Line, title: &str, profile: &Profile) -> Option<Zone> {
        let holds_one_of = |titles: &[String]| titles.iter().any(|own| title.contains(own));
        let words = title.trim_start_matches(|c: char| !c.is_alphabetic());
        if OUTSIDE_DIFF.is_match(title) || holds_one_of(&profile.own_sections) {
            Some(Zone::Own(index))
        } else if holds_one_of(&profile.unsure_sections) {
            Some(Zone::Unsure)
        } else if self.is_quiet(title) || is_struck(line) {
            Some(Zone::Quiet)
        } else {
            profile.summaries.iter().any(|start| words.starts_with(start)).then_some(Zone::Summary)
        }
    }

    fn is_quiet(&self, text: &str) -> bool {
        QUIET.is_match(text) || (self.recalls_are_over && RECALL.is_match(text))
    }

    /// Must be asked of every line, in order.
    pub fn of(&mut self, line: &Line, text: &str) -> Zone {
        if !line.listed {
            self.under_quiet_lead = self.is_quiet(text);
        }
        match line.section {
            _ if self.under_quiet_lead => Zone::Quiet,
            Some(section) => self.of_sections[section],
            None => Zone::Plain,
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

/// Whether the title opens with a struck phrase. One struck word only corrects it, as in "~~P1~~ P2".
fn is_struck(title: &Line) -> bool {
    let opening = title.spans.iter().find(|span| span.text.contains(char::is_alphabetic));
    opening.is_some_and(|span| span.style.struck && (span.text.contains(' ') || !span.text.is_ascii()))
}
