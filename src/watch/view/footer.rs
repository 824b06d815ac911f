//! The bottom of the screen: the search box, a message, or the keys that matter now.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::style::{FAINT, draw_lines, inset, of_tone, styled};
use crate::render::page::Tone;
use crate::render::wrap;
use crate::watch::layout;
use crate::watch::state::{Mode, Page, State};

pub fn draw(state: &State, area: Rect, screen: &mut Buffer) {
    let area = inset(area);
    if let Some(message) = layout::message(state) {
        return draw_lines(wrap::lines(&message, area.width.into()).iter().map(styled), area, screen);
    }
    let mut actions = vec![("o", "open"), ("y", "copy")];
    if state.can_hand_over {
        actions.push(("x", "hand on"));
    }
    let (hints, last): (Vec<_>, &[_]) = match &state.mode {
        Mode::Searching => return input("/", &state.search, area.width).render(area, screen),
        Mode::Picking(_) => (vec![("↑↓", "move"), ("Enter", "pick")], &[("Esc", "cancel")]),
        Mode::Reading(Page::Details) => ([vec![("↑↓", "scroll")], actions].concat(), &[("Esc", "back")]),
        Mode::Reading(_) => (vec![("↑↓", "scroll")], &[("Esc", "back")]),
        Mode::List => {
            let narrowing = vec![("/", "search"), ("m", "member")];
            let others = vec![("Enter", "details"), ("Space", "fold"), ("s", "sort"), ("r", "read now")];
            ([narrowing, actions, others].concat(), &[("?", "keys"), ("q", "quit")])
        }
    };
    // Those that do not fit are left out, but never the way out.
    let last: Vec<Span<'_>> = last.iter().flat_map(hint).collect();
    let mut room = usize::from(area.width).saturating_sub(last.iter().map(Span::width).sum());
    let mut line = Line::default();
    for spans in hints.iter().map(hint) {
        let Some(left) = room.checked_sub(spans.iter().map(Span::width).sum()) else { break };
        room = left;
        line.spans.extend(spans);
    }
    line.spans.extend(last);
    line.render(area, screen);
}

fn hint((key, meaning): &(&'static str, &'static str)) -> [Span<'static>; 2] {
    [Span::styled(*key, of_tone(Tone::Label)), Span::styled(format!(" {meaning}  "), FAINT)]
}

/// A line that is being typed. If it is too long, its end is shown.
pub fn input(prompt: &'static str, typed: &str, width: u16) -> Line<'static> {
    let room = usize::from(width).saturating_sub(prompt.width() + 1);
    let mut starts = typed.grapheme_indices(true).map(|(start, _)| &typed[start..]);
    let shown = starts.find(|end| end.width() <= room).unwrap_or_default();
    Line::from(vec![Span::styled(prompt, of_tone(Tone::Label)), shown.to_owned().into(), " ".reversed()])
}
