//! The places in a comment where a verdict can stand: a heading, the lead of a line, a badge and a status field.

use super::assessment::Reason;
use crate::text::markdown::{Document, Line};
use crate::text::{Pattern, compile, verdict};

/// A verdict is short and comes early, so the rest of a long line is not cut up.
const LONGEST_HEAD: usize = 300;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    VerdictLine,
    Field,
    Heading,
    /// The bold words or the clause that a paragraph opens with.
    Lead,
    Badge,
}

impl Place {
    pub fn reason(self) -> Reason {
        match self {
            Self::VerdictLine => Reason::AdverseVerdict,
            Self::Field => Reason::VerdictInField,
            Self::Heading => Reason::VerdictInHeading,
            Self::Lead => Reason::VerdictInLead,
            Self::Badge => Reason::VerdictInBadge,
        }
    }
}

/// All its text is in lower case.
pub struct Slot {
    pub line: usize,
    pub place: Place,
    /// The name of its field, or nothing.
    pub key: String,
    pub value: String,
    /// What follows the value on its line.
    pub rest: String,
}

impl Slot {
    /// Whether its line goes on with a sentence, and not only with another field.
    pub fn has_more(&self) -> bool {
        self.rest.contains(char::is_alphabetic)
    }

    pub fn may_head_a_list(&self) -> bool {
        matches!(self.place, Place::Heading | Place::Lead)
    }

    /// The line from which to look for what is wrong.
    pub fn reason_at(&self) -> usize {
        if self.has_more() { self.line } else { self.line + 1 }
    }
}

static KEY: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^[\W_]*(?:[0-9]+[.)] )?((?:[a-z]+ ){0,3}",
        r"(?:status|recommendation|result|decision|outcome|assessment|conclusion|readiness|verdict|risk|risk level|confidence|score|rating)",
        r"|(?:open |unresolved |new |blocking )?(?:issues|findings|bugs|problems)(?: found)?)\W*$",
    ))
});
static BETWEEN_FIELDS: Pattern = Pattern::new(|| compile(r"[|·•]"));
static END_OF_CLAUSE: Pattern = Pattern::new(|| compile(r"[:：—–|·•]| - |[.,;!] | \(|\]"));

pub fn verdict_lines(document: &Document) -> Vec<Slot> {
    let values = verdict::values(document, verdict::KEYS).into_iter();
    values.map(|(line, value)| slot(line, Place::VerdictLine, "verdict", &value.to_lowercase())).collect()
}

/// Those on any line but the `verdict_lines`. `texts` are the lines in lower case.
pub fn others(document: &Document, texts: &[String], verdict_lines: &[Slot]) -> Vec<Slot> {
    let mut slots = Vec::new();
    for (index, line) in document.lines.iter().enumerate() {
        if !line.is_live() || verdict_lines.binary_search_by_key(&index, |slot| slot.line).is_ok() {
            continue;
        }
        let text = &texts[index][..texts[index].floor_char_boundary(LONGEST_HEAD)];
        let badges = line.spans.iter().filter(|span| span.style.badge && !span.style.struck);
        for badge in badges.filter(|_| !line.listed) {
            slots.push(labelled(index, Place::Badge, &badge.text.to_lowercase()));
        }
        if text.starts_with('|') {
            slots.extend(in_a_table(index, texts));
        } else if is_key(text) && (line.is_set_off() || text.ends_with(':')) {
            let below = document.lines.get(index + 1).filter(|next| next.is_live() && !next.listed);
            slots.extend(below.map(|_| slot(index + 1, Place::Field, text, &texts[index + 1])));
        } else {
            slots.extend(in_a_line(index, line, text));
        }
    }
    slots
}

fn in_a_line(index: usize, line: &Line, text: &str) -> Vec<Slot> {
    let place = if line.title { Place::Heading } else { Place::Lead };
    let mut slots = Vec::new();
    for (position, part) in BETWEEN_FIELDS.split(text).enumerate() {
        let first = labelled(index, place, part);
        if first.place == Place::Field {
            slots.push(first);
        } else if line.is_set_off() && !line.listed {
            // A heading may name its bot first, as in "Otter review: changes needed".
            let starts = END_OF_CLAUSE.find_iter(part).map(|end| end.end());
            slots.push(first);
            slots.extend(starts.map(|start| labelled(index, place, &part[start..])));
        } else if position == 0 && !line.listed {
            slots.push(bold_lead(index, line, text).unwrap_or(first));
        }
    }
    slots
}

fn bold_lead(index: usize, line: &Line, text: &str) -> Option<Slot> {
    let first = line.spans.iter().find(|span| span.text.contains(char::is_alphanumeric))?;
    let bold = first.text.to_lowercase();
    let (_, after) = text.split_once(bold.trim()).filter(|_| first.style.emphasis)?;
    let named = bold
        .split_once([':', '—', '–'])
        .filter(|(name, value)| name.trim_end().ends_with("review") && value.contains(char::is_alphanumeric));
    let lead = slot(index, Place::Lead, "", named.map_or(&bold, |(_, value)| value));
    Some(Slot { rest: format!("{}{after}", lead.rest), ..lead })
}

/// A row of a name and a value, or the only row under the names of its columns.
fn in_a_table(index: usize, texts: &[String]) -> Vec<Slot> {
    let cells = |index: usize| -> Vec<&str> {
        let row = texts.get(index).filter(|row| row.starts_with('|'));
        row.map(|row| row.trim_matches('|').split('|').collect()).unwrap_or_default()
    };
    let row = cells(index);
    let (line, pairs) = if !texts.get(index + 1).is_some_and(|next| is_table_rule(next)) {
        let [key, value] = row[..] else { return Vec::new() };
        (index, vec![(key, value)])
    } else if cells(index + 3).is_empty() {
        (index + 2, row.into_iter().zip(cells(index + 2)).collect())
    } else {
        return Vec::new();
    };
    let fields = pairs.into_iter().filter(|(key, _)| is_key(key));
    fields.map(|(key, value)| slot(line, Place::Field, key, value)).collect()
}

fn is_key(text: &str) -> bool {
    static LEVEL: Pattern = Pattern::new(|| compile(r"\b(low|medium|moderate|high|critical) risk"));
    KEY.is_match(text) && !LEVEL.is_match(text)
}

pub fn is_table_rule(text: &str) -> bool {
    text.contains('|') && text.contains('-') && text.chars().all(|c| "|-: ".contains(c))
}

/// A field if `text` opens with the name of one, and otherwise a slot in `place`.
fn labelled(line: usize, place: Place, text: &str) -> Slot {
    match text.split_once([':', '：']).filter(|(key, _)| is_key(key)) {
        Some((key, value)) => slot(line, Place::Field, key, value),
        None => slot(line, place, "", text),
    }
}

fn slot(line: usize, place: Place, key: &str, text: &str) -> Slot {
    static EMOJI_CODE: Pattern = Pattern::new(|| compile(r"^\W*:[a-z_]+:"));
    let trim = |text: &str| text.trim_matches(|c: char| !c.is_alphanumeric()).replace('_', " ");
    let text = EMOJI_CODE.replace(text, "");
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (value, rest) = text.split_at(END_OF_CLAUSE.find(text).map_or(text.len(), |end| end.start()));
    Slot { line, place, key: trim(key), value: trim(value), rest: rest.to_owned() }
}
