//! The terminal format: fitted to the screen, coloured and linked.
//!
//! Text is wrapped and laid out plain, and escapes are put in afterwards, so they never count as width.

use anstyle::{AnsiColor, Style};
use comfy_table::{LineStyle, Table, TableStyle};
use unicode_width::UnicodeWidthStr;

use super::page::{Cell, Column, Flow, Page, Paragraph, Run, Screen, Tone};
use super::wrap::{self, Line};
use crate::text::inert;

const GAP: usize = 2;
const RULE: LineStyle = LineStyle::none().fill('─');

/// One line of one cell, without and with its escapes.
struct Piece {
    plain: String,
    styled: String,
}

pub fn render(page: &Page, screen: Screen) -> String {
    let mut text = if page.rows.is_empty() { String::new() } else { grid(page, screen) + "\n" };
    for paragraph in page.footer.iter().chain(&page.incomplete()) {
        if paragraph.flow == Flow::Heading && !text.is_empty() {
            text.push('\n');
        }
        for piece in pieces(paragraph, screen.width, screen) {
            text += &piece.styled;
            text.push('\n');
        }
    }
    text
}

fn grid(page: &Page, screen: Screen) -> String {
    let header: Vec<Cell> =
        page.columns.iter().map(|column| vec![Run::ours(column.title, Tone::Strong).into()]).collect();
    let widths = widths(page, screen.width);
    let lay_out = |row: &Vec<Cell>| -> Vec<Vec<Piece>> {
        let cell = |(cell, width): (&Cell, &usize)| {
            cell.iter().flat_map(|paragraph| pieces(paragraph, *width, screen)).collect()
        };
        row.iter().zip(&widths).map(cell).collect()
    };
    let rows: Vec<Vec<Vec<Piece>>> = [&header].into_iter().chain(&page.rows).map(lay_out).collect();
    let plain = |row: &Vec<Vec<Piece>>| -> Vec<String> {
        row.iter()
            .map(|cell| cell.iter().map(|piece| piece.plain.as_str()).collect::<Vec<_>>().join("\n"))
            .collect()
    };

    let mut table = Table::new();
    table.load_style(TableStyle::new().header_separator(RULE)).set_header(plain(&rows[0]));
    let tall = !page.is_compact && rows.iter().flatten().any(|cell| cell.len() > 1);
    for (index, row) in rows[1..].iter().enumerate() {
        table.add_row_if(|_, _| tall && index > 0, [""]).add_row(plain(row));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { GAP as u16 }, 0));
    }
    let text = table.trim_fmt();
    // comfy-table's own bottom border leaves gaps when there are no vertical lines.
    let text = format!("{text}\n{}", text.lines().nth(1).unwrap_or_default());
    if screen.colour { decorate(&text, &rows) } else { text }
}

fn widths(page: &Page, screen: usize) -> Vec<usize> {
    let natural = |index: usize| {
        let paragraphs = page.rows.iter().filter_map(|row| row.get(index)).flatten();
        // comfy-table gives even an empty column one place.
        paragraphs.map(wrap::natural_width).max().unwrap_or(0).max(1)
    };
    let fixed = |(index, column): (usize, &Column)| {
        column.share.map(|share| natural(index).min(screen * share / 100).max(column.title.width()))
    };
    let fixed: Vec<Option<usize>> = page.columns.iter().enumerate().map(fixed).collect();
    let rest = screen.saturating_sub(fixed.iter().flatten().map(|width| width + GAP).sum()).max(12);
    fixed.into_iter().map(|width| width.unwrap_or(rest)).collect()
}

fn pieces(paragraph: &Paragraph, width: usize, screen: Screen) -> Vec<Piece> {
    let piece = |line: Line<'_>| {
        let text = line.text();
        let plain = inert::guard_start(&text);
        let styled = if screen.colour && plain == text { paint(&line, screen) } else { plain.clone() };
        Piece { plain: format!("{}{plain}", line.margin), styled: format!("{}{styled}", line.margin) }
    };
    wrap::lines(paragraph, width).into_iter().map(piece).collect()
}

fn paint(line: &Line<'_>, screen: Screen) -> String {
    let mut painted = String::new();
    for (text, run) in &line.parts {
        let style = style(run.map_or(Tone::Plain, |run| run.tone));
        let part = format!("{style}{text}{style:#}");
        painted += &match run.and_then(|run| run.link.as_ref()) {
            Some(link) if screen.links => format!("\x1b]8;;{link}\x1b\\{part}\x1b]8;;\x1b\\"),
            _ => part,
        };
    }
    painted
}

/// Swaps each plain piece of the laid-out table for its styled twin, in reading order.
fn decorate(text: &str, rows: &[Vec<Vec<Piece>>]) -> String {
    let (mut decorated, mut rest) = (String::new(), text);
    for row in rows {
        let height = row.iter().map(Vec::len).max().unwrap_or(0);
        for piece in (0..height).flat_map(|line| row.iter().filter_map(move |cell| cell.get(line))) {
            if let Some((before, after)) = rest.split_once(&piece.plain) {
                decorated.extend([before, &piece.styled]);
                rest = after;
            }
        }
    }
    let faint = style(Tone::Faint);
    let fade = |line: &str| {
        if !line.is_empty() && line.chars().all(|c| c == '─') {
            format!("{faint}{line}{faint:#}")
        } else {
            line.to_owned()
        }
    };
    (decorated + rest).lines().map(fade).collect::<Vec<_>>().join("\n")
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Strong => Style::new().bold(),
        Tone::Faint => Style::new().dimmed(),
        Tone::Label => AnsiColor::Cyan.on_default().bold(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Warning => AnsiColor::Yellow.on_default(),
        Tone::Danger => AnsiColor::Red.on_default().bold(),
    }
}
