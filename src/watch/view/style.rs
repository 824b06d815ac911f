//! How the live board's text is set.
//!
//! It uses the terminal's own foreground and background, and of its palette only colours that read on light and on
//! dark. Colour never carries a meaning by itself.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use crate::board::GroupId;
use crate::render::page::Tone;
use crate::render::wrap;
use crate::text::inert;

pub const FAINT: Style = Style::new().dim();
pub const SELECTED: Style = Style::new().fg(Color::Reset).not_dim().reversed();

pub fn of_tone(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Strong => Style::new().bold(),
        Tone::Faint => FAINT,
        Tone::Label => Style::new().cyan().bold(),
        Tone::Good => Style::new().green(),
        // Yellow text is hard to read on white.
        Tone::Warning => Style::new().magenta(),
        Tone::Danger => Style::new().red().bold(),
    }
}

/// For the group's sign and its part of the bar, and never for words.
pub fn of_group(id: GroupId) -> Style {
    match id {
        GroupId::Suspects | GroupId::FollowUps => Style::new().red(),
        GroupId::Merge => Style::new().green(),
        GroupId::Maintainers => Style::new().magenta(),
        GroupId::Reviewers => Style::new().blue(),
        GroupId::Owners => Style::new().yellow(),
        GroupId::Machines | GroupId::Apps | GroupId::Drafts | GroupId::Dormant => FAINT,
    }
}

pub fn styled(line: &wrap::Line<'_>) -> Line<'static> {
    let mut spans = vec![Span::styled(line.margin, FAINT)];
    for (text, run) in &line.parts {
        spans.push(Span::styled(text.clone(), of_tone(run.map_or(Tone::Plain, |run| run.tone))));
    }
    Line::from(spans)
}

/// `text`, cut or padded to exactly `width` columns.
pub fn fitted(text: &str, width: usize) -> String {
    let text = if width == 0 { String::new() } else { inert::excerpt(text, width) };
    let padding = " ".repeat(width.saturating_sub(text.width()));
    text + &padding
}

/// Keeps a space from the left and the right edge.
pub fn inset(area: Rect) -> Rect {
    area.inner(Margin::new(1, 0))
}

/// Draws as many of `lines` as the area has room for.
pub fn draw_lines<'a>(lines: impl IntoIterator<Item = Line<'a>>, area: Rect, screen: &mut Buffer) {
    for (row, line) in area.rows().zip(lines) {
        line.render(row, screen);
    }
}
