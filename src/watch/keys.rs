//! The keys, as the board lists them.

use crate::render::marks;
use crate::render::page::{Flow, Paragraph, Run, Tone};

/// Marks a row that has changed since it was last visited.
pub const CHANGED: &str = "●";

const KEYS: [(&str, &str); 16] = [
    ("↑ ↓  k j", "Move to the previous or the next pull request"),
    ("← →  g G", "Move by a page, or to the start or the end"),
    ("Tab", "Move to the next group, or with Shift the previous one"),
    ("Space", "Fold or unfold the group"),
    ("K J  PgUp PgDn", "Scroll the details, by a line or by a page"),
    ("Enter", "Give the details the whole screen"),
    ("/", "Search titles, names, labels, findings and addresses"),
    ("m", "Pick a member, and show only their moves"),
    ("s", "Put the shortest waits first, or the longest"),
    ("o", "Open the pull request in the browser"),
    ("y", "Copy its work order"),
    ("x", "Hand its work order to the command given with --exec"),
    ("r", "Read GitHub now"),
    ("i", "List what could not be read, and any notes"),
    ("Esc", "Go back, or clear the message, the search or the member"),
    ("q", "Quit"),
];

pub fn page() -> Vec<Paragraph> {
    let mut page = Vec::new();
    for (keys, meaning) in KEYS {
        let keys = Run::spaced(&format!("{keys:<15}"), Tone::Label);
        page.push(Paragraph::new(Flow::Wrap, [keys, Run::ours(meaning, Tone::Plain)]));
    }
    let mut legend: Vec<String> =
        marks::LEGEND.iter().map(|(mark, meaning)| format!("{mark} {meaning}")).collect();
    legend.push(format!("{CHANGED} changed since you last visited it"));
    page.extend([Paragraph::blank(), Run::ours(legend.join(", "), Tone::Faint).into()]);
    page
}
