//! The format for comments and job summaries.
//!
//! Other people's text goes in code spans, the only place where GitHub neither renders nor pings.

use super::page::{Cell, Flow, Page, Paragraph, Run, Tone};
use super::problems::by_cause;
use crate::model::Location;
use crate::text::inert;

pub fn render(page: &Page) -> String {
    let blocks = [table(page, rows(page)), footer(page), problems(page).collect()];
    blocks.into_iter().filter(|block: &String| !block.is_empty()).collect::<Vec<_>>().join("\n")
}

pub fn table(page: &Page, rows: impl IntoIterator<Item = String>) -> String {
    let rows: String = rows.into_iter().collect();
    if rows.is_empty() {
        return rows;
    }
    let titles: Vec<&str> = page.columns.iter().map(|column| column.title).collect();
    format!("| {} |\n|{}\n{rows}", titles.join(" | "), "---|".repeat(titles.len()))
}

pub fn rows(page: &Page) -> impl Iterator<Item = String> {
    // A bar ends a cell even inside a code span, and renderers differ on how it is escaped.
    let cell = |cell: &Cell| cell.iter().map(paragraph).collect::<Vec<_>>().join("<br>").replace('|', "¦");
    // An empty row only spaces a terminal's table.
    page.rows
        .iter()
        .filter(|row| !row.iter().all(Vec::is_empty))
        .map(move |row| format!("| {} |\n", row.iter().map(cell).collect::<Vec<_>>().join(" | ")))
}

pub fn footer(page: &Page) -> String {
    page.footer
        .iter()
        .chain(&page.incomplete())
        .map(|item| paragraph(item) + "\n")
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn problems(page: &Page) -> impl Iterator<Item = String> {
    by_cause(&page.problems).into_iter().map(|sentence| format!("- {}\n", code(&sentence)))
}

/// A file and its lines, as a code span.
pub fn place(location: &Location) -> String {
    code(&location.to_string())
}

pub fn code(text: &str) -> String {
    let text = inert::line(text);
    match fence_for(&text, 1) {
        fence if fence.len() == 1 => format!("`{text}`"),
        fence => format!("{fence} {text} {fence}"),
    }
}

/// A run of backticks longer than any in `text`.
pub fn fence_for(text: &str, shortest: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest + 1))
}

pub fn paragraph(paragraph: &Paragraph) -> String {
    let text = paragraph.runs.iter().map(run).collect::<Vec<_>>().join(" ");
    match paragraph.flow {
        Flow::Bullet => format!("• {text}"),
        Flow::Heading => format!("### {text}"),
        _ => text,
    }
}

fn run(run: &Run) -> String {
    let (words, stop) = run.text.split_at(run.text.len() - usize::from(run.ends_sentence));
    let text = if run.foreign {
        code(words)
    } else if matches!(run.tone, Tone::Strong | Tone::Danger) {
        format!("**{words}**")
    } else {
        words.to_owned()
    };
    match &run.link {
        Some(link) => format!("[{text}]({link}){stop}"),
        None => text + stop,
    }
}
