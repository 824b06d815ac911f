//! Where each part of the screen goes. The view draws by it, and the update scrolls by it.

use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::banners;
use super::event::Message;
use super::state::{Mode, State};
use crate::render::page::{Flow, Paragraph, Run, Tone};
use crate::render::wrap;

/// From this width on, the pane is beside the list and not under it.
const WIDE: u16 = 150;
const MOST_MESSAGE_LINES: usize = 4;

pub struct Areas {
    pub header: Rect,
    /// The bar that shows how large each group is.
    pub bar: Rect,
    pub banners: Rect,
    pub list: Rect,
    /// With its border.
    pub pane: Rect,
    pub footer: Rect,
}

impl Areas {
    pub fn of(state: &State) -> Self {
        let screen = Rect::new(0, 0, state.size.width, state.size.height);
        let is_reading = matches!(state.mode, Mode::Reading(_));
        let banner_lines = if is_reading { 0 } else { banners::of(state).len() };
        let message_lines =
            message(state).map_or(1, |text| wrap::lines(&text, text_width(screen).into()).len());
        let [header, bar, banners, body, footer] = screen.layout(&Layout::vertical([
            Constraint::Length(1),
            Constraint::Length(u16::from(!is_reading)),
            Constraint::Length(banner_lines as u16),
            Constraint::Fill(1),
            Constraint::Length(message_lines.min(MOST_MESSAGE_LINES) as u16),
        ]));
        let list_lines = u16::try_from(state.list.lines.len()).unwrap_or(u16::MAX);
        let split = if is_reading || list_lines == 0 {
            Layout::vertical([Constraint::Length(0), Constraint::Fill(1)])
        } else if screen.width >= WIDE {
            Layout::horizontal([Constraint::Percentage(60), Constraint::Fill(1)])
        } else {
            Layout::vertical([Constraint::Length(list_lines.min(body.height / 2)), Constraint::Fill(1)])
        };
        let [list, pane] = body.layout(&split);
        Self { header, bar, banners, list, pane, footer }
    }

    /// Inside the pane's border, with a space on each side.
    pub fn pane_text(&self) -> Rect {
        self.pane.inner(Margin::new(2, 1))
    }
}

/// The width of a line that keeps a space from each edge.
pub fn text_width(area: Rect) -> u16 {
    area.width.saturating_sub(2)
}

/// What the footer says in place of the keys.
pub fn message(state: &State) -> Option<Paragraph> {
    if state.mode == Mode::Searching {
        return None;
    }
    Some(match state.message.as_ref()? {
        Message::Note(text) => Run::theirs(text, Tone::Plain).into(),
        Message::Failure(text) => {
            let runs = [
                Run::ours("✗", Tone::Danger),
                Run::theirs(text, Tone::Plain),
                Run::ours("(Esc)", Tone::Faint),
            ];
            Paragraph::new(Flow::Wrap, runs)
        }
    })
}
