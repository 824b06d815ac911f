//! The board as the body of a Slack incoming webhook.

use serde_json::json;

use super::{json, words};
use crate::board::{Board, Group};
use crate::model::PullReport;
use crate::text::inert;
use crate::text::phrase::count;

/// Slack cuts a message at 40,000 characters, so the rest of a group is counted once the text is this long.
const MOST_BYTES: usize = 35_000;

/// `limit` is how many of each group to show. `None` unfolds everything.
pub fn render(board: &Board, limit: Option<usize>) -> String {
    let report = &board.report;
    let mut text = format!(
        "*{}* in {}\n",
        count(board.len(), "open pull request"),
        count(report.repositories.len(), "repository")
    );
    if !report.complete {
        text += &format!(
            "*INCOMPLETE:* {}, so this is not the whole picture.\n",
            count(report.problems.len(), "problem")
        );
    }
    let at_risk: Vec<String> =
        board.at_risk().map(|pull| format!("<{}|{}>", pull.url, label(board, pull))).collect();
    if !at_risk.is_empty() {
        let more = at_risk.len().saturating_sub(10);
        let more = if more == 0 { String::new() } else { format!(" and {more} more") };
        text += &format!(
            "*Armed to merge over an open finding:* {}{more}\n",
            at_risk[..at_risk.len().min(10)].join(", ")
        );
    }
    for group in board.groups.iter().filter(|group| !group.entries.is_empty()) {
        add_group(&mut text, board, group, limit);
    }
    json::render(&json!({ "text": text.trim_end() }))
}

fn add_group(text: &mut String, board: &Board, group: &Group, limit: Option<usize>) {
    *text += &format!("\n*{} ({})*\n", words::title_of(group), group.entries.len());
    if group.id.is_folded() && limit.is_some() {
        return;
    }
    let mut shown = 0;
    for pull in group.entries.iter().map(|entry| &entry.pull).take(limit.unwrap_or(usize::MAX)) {
        if text.len() > MOST_BYTES {
            break;
        }
        let who = words::who(&pull.turn).map(|who| format!("{} to ", plain(&who, 60))).unwrap_or_default();
        let (why, wait) = (words::why(pull.turn.task), words::wait(&pull.turn, board.report.swept_at));
        *text += &format!(
            "• <{}|{}> {}: {who}{why} ({wait})\n",
            pull.url,
            label(board, pull),
            plain(&pull.title, 100)
        );
        shown += 1;
    }
    if shown < group.entries.len() {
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
