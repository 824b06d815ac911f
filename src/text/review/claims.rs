//! Every sign in a top-level comment or review body that something is wrong. `top_level` weighs them.

use std::collections::HashMap;

use super::assessment::{Claim, Reason, Weight};
use super::labels::{self, Content, Kind, Label};
use super::phrases::{ADVICE, APPROVAL, DEFECT, DEFECT_HEADING, DENIAL};
use super::profile::Profile;
use super::sections::{Zone, Zones, lower_case};
use super::sentences::{self, Assertion};
use super::slots::is_table_rule;
use super::verdicts;
use crate::model::Severity;
use crate::text::markdown::{Document, Line};
use crate::text::{Pattern, compile};

pub struct Claims {
    pub found: Vec<Claim>,
    /// How many remarks are labelled as nits.
    pub nits: usize,
    pub approves: bool,
    /// How many threads it links to. Those are findings of their own, and not this comment's.
    pub linked_threads: usize,
    /// Why it is no finding, if no claim stands.
    pub otherwise: Reason,
}

static TITLE_COUNT: Pattern = Pattern::new(|| compile(r"([0-9]+)\W*$|^\W*([0-9]+) "));
/// A symbol that marks a heading as one over defects, in any language, if it does not speak of their fix.
static DEFECT_SYMBOL: Pattern = Pattern::new(|| compile(r"^[\W0-9]*[🐛🚨🔴][^a-z]*[^\x00-\x7f\W]"));
static FIXED: Pattern =
    Pattern::new(|| compile(r"已修|修复了|修正済|修正内容|バグ修正|버그 수정|해결|исправлен|[✅✓]"));

pub fn find(document: &Document, profile: &Profile) -> Claims {
    let texts = lower_case(document);
    let mut zones = Zones::new(document, &texts, profile);
    let mut reader =
        Reader { document, profile, texts: &texts, found: Vec::new(), nits: HashMap::new(), gravest: None };
    let zone_of_each: Vec<Zone> =
        document.lines.iter().zip(&texts).map(|(line, text)| zones.of(line, text)).collect();
    let present = || (0..texts.len()).filter(|index| zone_of_each[*index] != Zone::History);
    for index in present() {
        reader.line(index, zone_of_each[index]);
    }
    let has_only_nits = reader.gravest == Some(Severity::P3);
    let comment = verdicts::Comment { document, texts: &texts, zones: &zone_of_each, has_only_nits };
    let verdicts = verdicts::find(&comment, profile.reviews);
    reader.found.extend(verdicts.claims);
    for title in zones.own_titles() {
        reader.unlabelled(title);
    }
    Claims {
        linked_threads: present().filter(|index| links_to_a_thread(&document.lines[*index])).count(),
        approves: present().any(|index| document.lines[index].is_live() && APPROVAL.is_match(&texts[index])),
        nits: reader.nits.values().sum(),
        found: reader.found,
        otherwise: if verdicts.is_middling {
            Reason::MiddlingWithoutDefect
        } else if zone_of_each.contains(&Zone::History) {
            Reason::OnlyHistory
        } else {
            Reason::NoDefect
        },
    }
}

struct Reader<'a> {
    document: &'a Document,
    profile: &'a Profile,
    texts: &'a [String],
    found: Vec<Claim>,
    nits: HashMap<Zone, usize>,
    /// The gravest severity named with something after it, in a table of counts too.
    gravest: Option<Severity>,
}

impl Reader<'_> {
    fn claim(&mut self, line: usize, severity: Option<Severity>, reason: Reason, weight: Weight) {
        self.found.push(Claim { line, severity, reason, weight });
    }

    fn line(&mut self, index: usize, zone: Zone) {
        let (line, text, profile) = (&self.document.lines[index], &self.texts[index], self.profile);
        if let Some(mark) = profile.repeats.iter().find(|mark| mark.line.is_match(text)) {
            self.claim(index, Some(mark.severity), Reason::Labelled, Weight::Summary);
        }
        // Bots put findings of their own in a quotation to indent them.
        let speaking =
            if matches!(zone, Zone::Own(_)) { !line.fenced && !line.ticked } else { line.is_live() };
        let only_points_at_a_thread = links_to_a_thread(line) && !matches!(zone, Zone::Own(_));
        if !speaking || zone == Zone::Quiet || only_points_at_a_thread {
            return;
        }
        let next = self.texts.get(index + 1).map_or("", String::as_str);
        if !profile.asserts.is_empty() && !line.spans.iter().any(|span| span.style.struck) {
            let with_next = format!("{text}\n{next}");
            if let Some(mark) = profile.asserts.iter().find(|mark| mark.line.is_match(&with_next)) {
                self.claim(index, Some(mark.severity), Reason::BotMark, Weight::Own);
            }
        }
        if zone == Zone::Summary || is_table_rule(next) {
            return;
        }
        if self.labels(index, zone) || zone == Zone::Nits {
            return;
        }
        if zone == Zone::Unsure && !line.is_set_off() && is_more_than_advice(&line.prose().to_lowercase()) {
            self.claim(index, None, Reason::PlainWords, Weight::Own);
        }
        if profile.reviews && self.heads_defects(index) {
            self.claim(index + 1, None, Reason::Heading, Weight::Summary);
        }
        for assertion in sentences::find(line, text, profile) {
            match assertion {
                Assertion::Regression => self.claim(index, None, Reason::Labelled, Weight::Labelled),
                Assertion::Count(count) => self.claim(index, None, Reason::Counted, Weight::Count(count)),
                Assertion::Defect(severity) => {
                    self.claim(index, severity, Reason::PlainWords, Weight::Summary)
                }
                Assertion::Consequence => self.claim(index, None, Reason::PlainWords, Weight::Aside),
            }
        }
    }

    /// Returns whether the line opens with the label of a nit, so that its words assert nothing.
    fn labels(&mut self, index: usize, zone: Zone) -> bool {
        let found = labels::find(&self.document.lines[index], self.profile);
        let ranked = found.iter().any(|label| label.kind != Kind::Category);
        let mut is_nit = false;
        for label in found.iter().filter(|label| label.kind != Kind::Category || !ranked) {
            if !has_content(label, self.document, index, self.profile) {
                continue;
            }
            self.gravest = Some(self.gravest.map_or(label.severity, |gravest| gravest.min(label.severity)));
            if !counts(label, zone, self.profile) {
                continue;
            }
            match label.severity {
                Severity::P3 => {
                    *self.nits.entry(zone).or_default() += 1;
                    is_nit |= label.opens_line;
                }
                severity if matches!(zone, Zone::Plain | Zone::Nits) => {
                    self.claim(index, Some(severity), Reason::Labelled, Weight::Labelled)
                }
                severity => self.claim(index, Some(severity), Reason::Labelled, Weight::Own),
            }
        }
        is_nit
    }

    fn heads_defects(&self, index: usize) -> bool {
        let (line, text) = (&self.document.lines[index], &self.texts[index]);
        line.is_set_off()
            && (DEFECT_HEADING.is_match(text) || DEFECT_SYMBOL.is_match(text))
            && !FIXED.is_match(text)
            && !DENIAL.is_match(text)
            && !text.contains("(0)")
            && has_something_below(self.document, index, self.profile)
    }

    /// A section for findings whose title counts more of them than are labelled as nits.
    fn unlabelled(&mut self, title: usize) {
        let count = TITLE_COUNT.captures(&self.texts[title]).and_then(|count| count.get(1).or(count.get(2)));
        let count = count.and_then(|count| count.as_str().parse().ok()).unwrap_or(1);
        if title + 1 < self.texts.len() && count > self.nits.get(&Zone::Own(title)).copied().unwrap_or(0) {
            self.claim(title + 1, None, Reason::OwnSection, Weight::Own);
        }
    }
}

/// An item of a list or a row of a table, with a link to an inline comment.
fn links_to_a_thread(line: &Line) -> bool {
    let is_item = line.listed || line.text().starts_with('|');
    is_item && line.links.iter().any(|link| link.contains("#discussion_r"))
}

fn is_more_than_advice(text: &str) -> bool {
    DEFECT.is_match(text) || !ADVICE.is_match(text)
}

fn counts(label: &Label, zone: Zone, profile: &Profile) -> bool {
    if zone == Zone::Nits {
        return label.is_blocking();
    }
    match label.kind {
        Kind::Certain => true,
        Kind::Word => {
            profile.reviews
                && (label.set_off || label.severity == Severity::P0 || profile.prose || zone != Zone::Plain)
        }
        Kind::Category => profile.prose,
    }
}

pub fn has_content(label: &Label, document: &Document, index: usize, profile: &Profile) -> bool {
    match label.content {
        Content::Some => true,
        Content::Nothing => false,
        Content::Below => label.named || has_something_below(document, index, profile),
    }
}

fn has_something_below(document: &Document, index: usize, profile: &Profile) -> bool {
    let line = &document.lines[index];
    document.lines.get(index + 1).is_some_and(|next| {
        let nested = next.section.and_then(|section| document.sections[section].parent) == line.section;
        let belongs = !next.title || (line.title && nested);
        // A label on the next line speaks for itself.
        belongs
            && next.is_live()
            && !DENIAL.is_match(&next.text().to_lowercase())
            && labels::find(next, profile).is_empty()
    })
}
