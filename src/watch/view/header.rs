//! The top of the screen: what the board shows, how fresh it is, and how large each group is.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::style::{FAINT, of_group, of_tone};
use crate::board::Sort;
use crate::model::Time;
use crate::render::live::Row;
use crate::render::page::Tone;
use crate::render::words;
use crate::text::inert;
use crate::watch::event::Activity;
use crate::watch::state::{Freshness, State};

pub fn draw(state: &State, area: Rect, screen: &mut Buffer) {
    let status = status(state);
    let mut room = usize::from(area.width).saturating_sub(status.width() + 1);
    let mut subject = Line::default();
    for (text, style) in subject_parts(state) {
        if room > 3 {
            let span = Span::styled(format!(" {} ", inert::excerpt(&text, room - 2)), style);
            room = room.saturating_sub(span.width());
            subject.push_span(span);
        }
    }
    subject.render(area, screen);
    status.right_aligned().render(area, screen);
}

/// The later parts are the first to go when the screen is narrow.
fn subject_parts(state: &State) -> Vec<(String, Style)> {
    let sheet = &state.sheet;
    if sheet.is_blank() || state.lacks_the_viewer() {
        return vec![("pr-sweep".into(), Style::new().bold().reversed())];
    }
    let mut parts =
        vec![(inert::excerpt(&words::repositories(&sheet.repositories), 40), Style::new().bold().reversed())];
    let is_open = |row: &&Row| !row.place.group.is_of_merged_ones();
    let (shown, open) =
        (state.shown_rows().filter(is_open).count(), sheet.rows.iter().filter(is_open).count());
    let or_more = if sheet.is_all_listed { "" } else { "+" };
    let among = if shown == open { String::new() } else { format!("{shown} of ") };
    parts.push((format!("{among}{open}{or_more} open"), Style::new()));

    let mut narrowing = words::narrowing(&state.filter());
    if !state.search.trim().is_empty() {
        narrowing.insert(0, format!("/{}", state.search));
    }
    if state.request.sort == Sort::Newest {
        narrowing.push("newest first".into());
    }
    parts.extend(narrowing.into_iter().map(|text| (text, of_tone(Tone::Label))));
    parts
}

fn status(state: &State) -> Line<'static> {
    let age = |at: Time| {
        if (state.now - at).num_minutes() < 1 {
            "just now".into()
        } else {
            format!("{} ago", words::time_since(at, state.now))
        }
    };
    let mut parts = Vec::new();
    match state.freshness {
        Freshness::NothingYet => {}
        Freshness::Cached(at) => parts.push(format!("cached {}", age(at))),
        Freshness::Read(at) => parts.push(format!("read {}", age(at))),
        Freshness::Replayed => parts.push("not live".into()),
    }
    match &state.activity {
        Activity::Idle => {}
        Activity::Reading { listed: 0, .. } => parts.push("reading…".into()),
        Activity::Reading { done, listed } => parts.push(format!("reading {done}/{listed}")),
        Activity::Waiting(what) => parts.push(inert::excerpt(what, usize::from(state.size.width) / 3)),
    }
    let mut line = Line::from(Span::styled(format!("{} ", parts.join(" · ")), FAINT));
    if !state.sheet.problems.is_empty() {
        line.push_span(" INCOMPLETE ".red().bold().reversed());
    }
    line
}

/// Each group has a part of the bar in proportion to its size, and at least one column.
pub fn draw_bar(state: &State, area: Rect, screen: &mut Buffer) {
    let groups = &state.list.groups;
    let total: usize = groups.iter().map(|group| group.rows.len()).sum();
    let gaps = groups.len().saturating_sub(1);
    let to_share = usize::from(area.width).saturating_sub(groups.len() + gaps);
    let (mut line, mut counted) = (Line::default(), 0);
    for group in groups {
        let start = to_share * counted / total;
        counted += group.rows.len();
        let columns = 1 + to_share * counted / total - start;
        line.push_span(Span::styled("━".repeat(columns), of_group(group.id)));
        line.push_span(" ");
    }
    line.render(area, screen);
}
