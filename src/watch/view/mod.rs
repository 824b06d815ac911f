//! Draws the state. It reads nothing else, so the same state always gives the same screen.

mod footer;
mod header;
mod members;
mod rows;
mod style;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};

use self::style::{FAINT, draw_lines, inset, styled};
use super::banners;
use super::layout::Areas;
use super::pane::Pane;
use super::state::{Mode, State};
use crate::render::wrap;
use crate::text::phrase::count;

pub fn view(state: &State, has_colour: bool) -> Buffer {
    let mut screen = Buffer::empty(Rect::new(0, 0, state.size.width, state.size.height));
    let areas = Areas::of(state);
    header::draw(state, areas.header, &mut screen);
    header::draw_bar(state, inset(areas.bar), &mut screen);
    let (banners, area) = (banners::of(state), inset(areas.banners));
    let lines = banners.iter().flat_map(|banner| wrap::lines(banner, area.width.into()));
    draw_lines(lines.map(|line| styled(&line)), area, &mut screen);
    rows::draw(state, areas.list, &mut screen);
    draw_pane(state, &areas, &mut screen);
    footer::draw(state, areas.footer, &mut screen);
    if let Mode::Picking(picker) = &state.mode {
        members::draw(picker, areas.list.union(areas.pane), &mut screen);
    }
    if !has_colour {
        screen.content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
    }
    screen
}

fn draw_pane(state: &State, areas: &Areas, screen: &mut Buffer) {
    let (pane, area) = (Pane::of(state), areas.pane_text());
    let lines = pane.lines(area.width);
    let out_of_sight = lines.len().saturating_sub(area.height.into());
    let above = state.scroll.min(out_of_sight);

    let mut border = Block::bordered().border_type(BorderType::Rounded).border_style(FAINT);
    if !pane.title.runs.is_empty() {
        for line in wrap::lines(&pane.title, area.width.saturating_sub(2).into()) {
            let mut title = styled(&line).not_dim();
            title.spans.insert(0, "─ ".dim());
            title.spans.push(" ".into());
            border = border.title(title);
        }
    }
    if out_of_sight > 0 {
        let hint = match out_of_sight - above {
            0 => " ↑ PgUp ─".into(),
            below => format!(" ↓ {}: PgDn ─", count(below, "more line")),
        };
        border = border.title_bottom(Line::from(hint).right_aligned());
    }
    border.render(areas.pane, screen);
    draw_lines(lines[above..].iter().map(styled), area, screen);
}
