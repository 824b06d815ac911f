//! The list: a heading for each group, and a line for each pull request.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Scrollbar, ScrollbarOrientation, ScrollbarState, StatefulWidget, Widget};
use unicode_width::UnicodeWidthStr;

use super::style::{FAINT, SELECTED, fitted, of_group, of_tone};
use crate::board::GroupId;
use crate::render::live::Row;
use crate::render::marks::{self, Mark};
use crate::render::page::Tone;
use crate::render::words;
use crate::text::inert;
use crate::watch::keys::CHANGED;
use crate::watch::list;
use crate::watch::state::State;

/// The sign of the selection, the sign of a change, and a space.
const GUTTER: usize = 3;
const GAP: &str = "  ";

pub fn draw(state: &State, area: Rect, screen: &mut Buffer) {
    let list = &state.list;
    // The last column is the scroll bar's.
    let rows_area = Rect { width: area.width.saturating_sub(1), ..area };
    let columns = Columns::of(state, rows_area.width.into());
    for (place, (index, line)) in rows_area.rows().zip(list.lines.iter().enumerate().skip(list.top)) {
        let is_selected = index == list.cursor;
        let mut drawn = match *line {
            list::Line::Gap => continue,
            list::Line::Heading { group, is_folded } => heading(state, group, is_folded, place.width),
            // A long group's heading stays in sight.
            list::Line::Pull { group, .. } if index == list.top => heading(state, group, false, place.width),
            list::Line::Pull { row, .. } => pull(state, &state.sheet.rows[row], &columns),
        };
        drawn.spans.insert(0, if is_selected { "›" } else { " " }.into());
        drawn.render(place, screen);
        if is_selected {
            screen.set_style(place, SELECTED);
        }
    }
    let out_of_sight = list.lines.len().saturating_sub(area.height.into());
    if out_of_sight > 0 && !area.is_empty() {
        let bar = Scrollbar::new(ScrollbarOrientation::VerticalRight).thumb_symbol("┃").style(FAINT);
        let bar = bar.begin_symbol(None).end_symbol(None).track_symbol(None);
        bar.render(area, screen, &mut ScrollbarState::new(out_of_sight + 1).position(list.top));
    }
}

fn heading(state: &State, group: GroupId, is_folded: bool, width: u16) -> Line<'static> {
    let total = state.list.rows_of(group).len();
    let unread = state.rows_of(group).filter(|row| !row.complete).count();
    let mut line = Line::from(vec![
        Span::styled(if is_folded { "▸ " } else { "▾ " }, of_group(group)),
        words::title_with_unread(group, unread, total).bold(),
        Span::styled(format!(" {total} "), FAINT),
    ]);
    let changed = state.rows_of(group).filter(|row| state.has_changed(row)).count();
    if changed > 0 {
        line.push_span(Span::styled(format!("{CHANGED} {changed} changed "), of_tone(Tone::Label)));
    }
    let rule = "─".repeat(usize::from(width).saturating_sub(line.width() + 2));
    line.push_span(Span::styled(rule, FAINT));
    line
}

/// Their widths go by every row of the board, so that scrolling or a search does not shift them.
struct Columns {
    name: usize,
    title: usize,
    marks: usize,
    who: usize,
    step: usize,
    wait: usize,
}

impl Columns {
    fn of(state: &State, width: usize) -> Self {
        let widest = |percent: usize, measure: fn(&Row) -> usize| {
            state.sheet.rows.iter().map(measure).max().unwrap_or(0).min(width * percent / 100)
        };
        let name = widest(25, |row| row.name.len());
        let marks = widest(12, |row| marks_of(row).map(|mark| mark.text.chars().count()).sum());
        let (who, step) = (widest(14, |row| row.who.width()), widest(22, |row| row.step.len()));
        let wait = if width < 100 { "999d".len() } else { "23h 59m".len() };
        let others = GUTTER + name + 1 + 1 + marks + who + step + wait + 3 * GAP.len() + 1;
        Self { name, title: width.saturating_sub(others), marks, who, step, wait }
    }
}

fn marks_of(row: &Row) -> impl Iterator<Item = Mark> {
    row.marks.iter().cloned().chain(row.is_outdated.then(marks::not_fully_read))
}

fn pull(state: &State, row: &Row, columns: &Columns) -> Line<'static> {
    let mut line = Line::default();
    line.push_span(Span::styled(if state.has_changed(row) { CHANGED } else { " " }, of_tone(Tone::Label)));
    line.push_span(Span::styled(format!(" {} ", name(row, columns.name)), Style::new().cyan()));
    line.spans.extend(title(row, columns.title, state.has_changed(row)));

    let marks: Vec<Span<'_>> =
        marks_of(row).map(|mark| Span::styled(mark.text, of_tone(mark.tone))).collect();
    line.push_span(" ".repeat(1 + columns.marks.saturating_sub(marks.iter().map(Span::width).sum())));
    line.spans.extend(marks);

    let who = if row.place.movers.is_empty() { FAINT } else { Style::new().bold() };
    line.push_span(Span::styled(format!("{GAP}{}", fitted(&row.who, columns.who)), who));
    line.push_span(format!("{GAP}{}", fitted(&row.step, columns.step)));
    let wait = words::time_since(row.place.since, state.sheet.read_at);
    // Where there is little room, the larger unit is enough.
    let wait =
        if columns.wait < "23h 59m".len() { wait.split(' ').next().unwrap_or_default() } else { &wait };
    line.push_span(Span::styled(format!(" {wait:>width$}", width = columns.wait + 1), FAINT));
    line
}

/// A long repository's name is cut, and never the number.
fn name(row: &Row, width: usize) -> String {
    let number = row.number.to_string();
    let repository = row.name.strip_suffix(&number).unwrap_or_default();
    let repository = inert::excerpt(repository, width.saturating_sub(number.len()).max(1));
    fitted(&format!("{repository}{number}"), width)
}

/// The title and those of its labels that fit, in exactly `width` columns.
fn title(row: &Row, width: usize, has_changed: bool) -> Vec<Span<'static>> {
    let text = fitted(&row.title, width).trim_end().to_owned();
    let mut room = width.saturating_sub(text.width());
    let mut spans = vec![if has_changed { text.bold() } else { text.into() }];
    for label in row.place.labels.iter().flatten() {
        let label = format!(" [{}]", inert::line(label));
        let Some(left) = room.checked_sub(label.width()) else { break };
        room = left;
        spans.push(Span::styled(label, FAINT));
    }
    spans.push(" ".repeat(room).into());
    spans
}
