//! The box in which a member is picked.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::footer::input;
use super::style::{FAINT, SELECTED, draw_lines, fitted};
use crate::model::Name;
use crate::watch::picker::Picker;

const WIDTH: u16 = 46;
const MOST_CHOICES: usize = 14;
/// The border, the name that is being typed, and an empty line.
const OTHER_LINES: usize = 4;

pub fn draw(picker: &Picker, body: Rect, screen: &mut Buffer) {
    let height = picker.all.len().min(MOST_CHOICES) + OTHER_LINES;
    let area = body.centered(Constraint::Length(WIDTH), Constraint::Length(height as u16));
    // A wide character that begins just left of the box would cover its border.
    Clear.render(area.outer(Margin::new(1, 0)).intersection(screen.area), screen);
    if let Some(left) = area.x.checked_sub(2) {
        Clear.render(Rect { x: left, width: 1, ..area }, screen);
    }
    Block::bordered().border_type(BorderType::Rounded).title("─ Whose moves? ".bold()).render(area, screen);

    let inside = area.inner(Margin::new(2, 1));
    let mut lines = vec![input("Name: ", &picker.typed, inside.width), Line::default()];
    let room = usize::from(inside.height).saturating_sub(lines.len());
    let choices = picker.choices();
    if choices.is_empty() {
        lines.push(Line::styled("Nobody on the board has that name.", FAINT));
    }
    for (index, choice) in
        choices.iter().enumerate().skip((picker.cursor + 1).saturating_sub(room)).take(room)
    {
        let sign = if index == picker.cursor { "› " } else { "  " };
        let moves = format!(" {} ", choice.moves);
        let name = choice.member.as_ref().map_or("Everyone", Name::as_str);
        let name = fitted(name, usize::from(inside.width).saturating_sub(2 + moves.len()));
        let line = Line::from(vec![Span::from(sign), name.into(), moves.into()]);
        lines.push(if index == picker.cursor { line.style(SELECTED) } else { line });
    }
    draw_lines(lines, inside, screen);
}
