//! The board as the body of a Slack incoming webhook.

use serde_json::json;

use super::{json, red_base, words};
use crate::board::{Board, Group};
use crate::model::PullReport;
use crate::orders::largest;
use crate::text::inert;
use crate::text::phrase::count;

/// Slack splits a message at about 4,000 characters.
const MOST_CHARACTERS: usize = 3_800;
const MOST_AT_RISK: usize = 5;

/// `limit` is how many of each group to show. `None` unfolds everything.
///
/// If that is too long, the groups take turns at the room there is, so that each keeps its longest waits.
pub fn render(board: &Board, limit: Option<usize>) -> String {
    let groups: Vec<&Group> = board.sections().collect();
    let mut turns = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let is_folded = group.id.is_folded() && limit.is_some();
        let wanted = if is_folded { 0 } else { group.entries.len().min(limit.unwrap_or(usize::MAX)) };
        turns.extend((0..wanted).map(|place| (place, index)));
    }
    turns.sort_unstable();

    let opening = opening(board);
    let with_rows = |rows: usize| {
        let mut text = opening.clone();
        for (index, group) in groups.iter().enumerate() {
            let shown = turns[..rows].iter().filter(|(_, of_group)| *of_group == index).count();
            add_group(&mut text, board, group, shown);
        }
        text.trim_end().to_owned()
    };
    let rows = largest(0, turns.len(), |rows| with_rows(rows).encode_utf16().count() <= MOST_CHARACTERS);
    json::render(&json!({ "text": with_rows(rows) }))
}

fn opening(board: &Board) -> String {
    let report = &board.report;
    let mut text = String::new();
    if !report.repositories.is_empty() {
        let pulls = words::open_count(board.len(), report.is_all_listed());
        text += &format!("*{pulls}* in {}\n", count(report.repositories.len(), "repository"));
    }
    if !report.complete {
        text += &format!(
            "*INCOMPLETE:* {}, so this is not the whole picture.\n",
            count(report.problems.len(), "problem")
        );
    }
    let (breaks, more_breaks) = red_base::breaks(&report.bases);
    for red in breaks {
        text += &format!("*Red base:* {}\n", plain(&red.sentence(report.naming, report.swept_at), 250));
    }
    text.extend(more_breaks.map(|more| more + "\n"));
    let at_risk: Vec<String> =
        board.at_risk().map(|pull| format!("<{}|{}>", pull.url, label(board, pull))).collect();
    if !at_risk.is_empty() {
        let more = at_risk.len().saturating_sub(MOST_AT_RISK);
        let more = if more == 0 { String::new() } else { format!(" and {more} more") };
        text += &format!(
            "*Armed to merge over an open finding:* {}{more}\n",
            at_risk[..at_risk.len().min(MOST_AT_RISK)].join(", ")
        );
    }
    text
}

fn add_group(text: &mut String, board: &Board, group: &Group, shown: usize) {
    *text += &format!("\n*{} ({})*\n", words::title_of(group), group.entries.len());
    for pull in group.entries.iter().map(|entry| &entry.pull).take(shown) {
        let who = words::who(&pull.turn).map(|who| format!("{} to ", plain(&who, 60))).unwrap_or_default();
        let (why, wait) = (words::why(&pull.turn), words::wait(&pull.turn, board.report.swept_at));
        *text += &format!(
            "• <{}|{}> {}: {who}{why} ({wait})\n",
            pull.url,
            label(board, pull),
            plain(&pull.title, 100)
        );
    }
    if 0 < shown && shown < group.entries.len() {
        *text += &format!("and {} more\n", group.entries.len() - shown);
    }
}

fn label(board: &Board, pull: &PullReport) -> String {
    board.report.naming.label(&pull.repo, pull.number)
}

/// Someone else's text, in which Slack finds no mention, link, emoji or formatting.
fn plain(text: &str, longest: usize) -> String {
    const JOINER: char = '\u{2060}';
    let mut plain = String::new();
    let text = inert::excerpt(text, longest);
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let is_inside_a_word = chars.peek().is_some_and(|next| !next.is_whitespace());
        match c {
            '&' => plain += "&amp;",
            '<' => plain += "&lt;",
            '>' => plain += "&gt;",
            '@' | '#' | ':' | '.' if is_inside_a_word => plain.extend([c, JOINER]),
            '*' | '_' | '~' => plain.extend([JOINER, c, JOINER]),
            _ => plain.push(c),
        }
    }
    plain
}
