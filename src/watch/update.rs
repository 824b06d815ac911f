//! What each key and each read does to the state.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use unicode_segmentation::UnicodeSegmentation;

use super::event::{Activity, Chosen, Effect, Event, Message};
use super::layout::Areas;
use super::pane::Pane;
use super::picker::Picker;
use super::state::{Freshness, Mode, Page, State};
use crate::app::Member;
use crate::board::Sort;
use crate::render::live::Row;
use crate::text::inert;

/// Enough for any address. A longer search would only slow each key down.
const LONGEST_TYPED: usize = 300;

pub fn update(state: &mut State, event: Event) -> Option<Effect> {
    let mut effect = None;
    match event {
        Event::Key(key) => effect = press(state, key),
        Event::Paste(text) => paste(state, &text),
        Event::Resize(size) => {
            state.size = size;
            state.arrange();
            effect = Some(Effect::Repaint);
        }
        Event::Clock(now) => {
            state.now = now;
            return None;
        }
        Event::Recalled(sheet) => {
            state.freshness = Freshness::Cached(sheet.read_at);
            state.show(*sheet);
        }
        Event::Activity(activity) => {
            state.activity = activity;
            return None;
        }
        Event::Read { sheet, at, slowed_to } => {
            // After a read that gave nothing, the board is as old as it was.
            if !sheet.is_blank() {
                state.freshness = at.map_or(Freshness::Replayed, Freshness::Read);
            }
            (state.activity, state.slowed_to) = (Activity::Idle, slowed_to);
            state.show(*sheet);
        }
        Event::Order { name, text } => {
            state.note(format!("The order of {name} was sent to the terminal's clipboard."));
            effect = Some(Effect::Copy(text));
        }
        Event::HandedOver(target, message) => {
            state.handing_over.remove(&target);
            tell(state, message);
        }
        Event::Message(message) => tell(state, message),
        Event::Interrupted => effect = Some(Effect::Abort),
    }
    let height = Areas::of(state).list.height;
    if height > 0 {
        state.list.scroll_to_cursor(height.into());
    }
    effect
}

fn tell(state: &mut State, message: Message) {
    match message {
        Message::Note(text) => state.note(text),
        Message::Failure(_) => state.message = Some(message),
    }
}

/// Pasted text is never taken for keys, since one of them runs a command.
fn paste(state: &mut State, text: &str) {
    if !matches!(state.mode, Mode::Searching | Mode::Picking(_)) {
        state.search.clear();
        state.mode = Mode::Searching;
    }
    edit(state, |typed| typed.push_str(&inert::excerpt(text, LONGEST_TYPED)));
}

fn press(state: &mut State, key: KeyEvent) -> Option<Effect> {
    // Windows reports AltGr, which types a plain character, as Ctrl with Alt.
    let with_control =
        key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
    let is_typing = matches!(state.mode, Mode::Searching | Mode::Picking(_));
    let code = match key.code {
        KeyCode::Char('c') if with_control => return Some(Effect::Abort),
        KeyCode::Char('l') if with_control => return Some(Effect::Repaint),
        KeyCode::Char('u') if with_control && is_typing => {
            edit(state, String::clear);
            return None;
        }
        KeyCode::Char('u') if with_control => KeyCode::PageUp,
        KeyCode::Char('d') if with_control => KeyCode::PageDown,
        KeyCode::Char('h') if with_control => KeyCode::Backspace,
        KeyCode::Char(_) if with_control => return None,
        code => code,
    };
    if matches!(state.message, Some(Message::Note(_))) {
        state.message = None;
    }
    let before = state.selected_row().map(Row::target);
    let effect = match state.mode {
        Mode::List => in_the_list(state, code),
        Mode::Reading(page) => on_a_page(state, page, code),
        Mode::Searching | Mode::Picking(_) => {
            while_typing(state, code);
            None
        }
    };
    let after = state.selected_row().map(Row::target);
    if before != after {
        state.scroll = 0;
    }
    // While a search is typed, the selection lands on rows that nobody chose.
    if matches!(state.mode, Mode::List | Mode::Reading(Page::Details)) {
        for visited in before.iter().chain(&after) {
            state.changed.remove(visited);
        }
    }
    effect
}

fn in_the_list(state: &mut State, code: KeyCode) -> Option<Effect> {
    let page = usize::from(Areas::of(state).list.height.saturating_sub(2).max(1));
    match code {
        KeyCode::Down | KeyCode::Char('j') => state.list.down(1),
        KeyCode::Up | KeyCode::Char('k') => state.list.up(1),
        KeyCode::Right => state.list.down(page),
        KeyCode::Left => state.list.up(page),
        KeyCode::Home | KeyCode::Char('g') => state.list.go_to(0),
        KeyCode::End | KeyCode::Char('G') => state.list.go_to(usize::MAX),
        KeyCode::Tab => state.list.step_groups(1),
        KeyCode::BackTab => state.list.step_groups(-1),
        KeyCode::Enter if state.selected_row().is_some() => open(state, Mode::Reading(Page::Details)),
        KeyCode::Enter | KeyCode::Char(' ') => state.fold_or_unfold(),
        KeyCode::Char('/') => state.mode = Mode::Searching,
        KeyCode::Char('m') => state.mode = Mode::Picking(Picker::new(&state.sheet, &state.filter())),
        KeyCode::Char('s') => {
            state.request.sort = if state.request.sort == Sort::Oldest { Sort::Newest } else { Sort::Oldest };
            state.arrange();
        }
        KeyCode::Esc => clear_one_thing(state),
        other => return anywhere(state, other),
    }
    None
}

fn on_a_page(state: &mut State, page: Page, code: KeyCode) -> Option<Effect> {
    match (code, page) {
        (KeyCode::Esc | KeyCode::Enter, _)
        | (KeyCode::Char('?'), Page::Keys)
        | (KeyCode::Char('i'), Page::Problems) => open(state, Mode::List),
        (KeyCode::Down | KeyCode::Char('j'), _) => scroll(state, 1),
        (KeyCode::Up | KeyCode::Char('k'), _) => scroll(state, -1),
        (KeyCode::Home | KeyCode::Char('g'), _) => state.scroll = 0,
        (KeyCode::End | KeyCode::Char('G'), _) => scroll(state, isize::MAX),
        (KeyCode::Char(' '), _) => return anywhere(state, KeyCode::PageDown),
        // These act on a pull request, and none is in sight.
        (KeyCode::Char('o' | 'y' | 'x'), Page::Keys | Page::Problems) => {}
        (other, _) => return anywhere(state, other),
    }
    None
}

/// The keys that mean the same in the list and on a page.
fn anywhere(state: &mut State, code: KeyCode) -> Option<Effect> {
    let page = Areas::of(state).pane_text().height.saturating_sub(1).max(1) as isize;
    match code {
        KeyCode::Char('J') => scroll(state, 1),
        KeyCode::Char('K') => scroll(state, -1),
        KeyCode::PageDown => scroll(state, page),
        KeyCode::PageUp => scroll(state, -page),
        KeyCode::Char('?') => open(state, Mode::Reading(Page::Keys)),
        KeyCode::Char('i') => open(state, Mode::Reading(Page::Problems)),
        KeyCode::Char('q') => return Some(Effect::Quit),
        KeyCode::Char('r') => return Some(Effect::ReadNow),
        KeyCode::Char(key @ ('o' | 'y' | 'x')) => {
            let (message, effect) = act(state, key);
            state.message = Some(Message::Note(message));
            return effect;
        }
        _ => {}
    }
    None
}

/// Returns what to say, and what to do.
fn act(state: &mut State, key: char) -> (String, Option<Effect>) {
    let Some(row) = state.selected_row() else { return ("Select a pull request first.".into(), None) };
    let (name, chosen) = (row.name.clone(), Chosen { target: row.target(), name: row.name.clone() });
    match key {
        'o' => (format!("Opening {}", row.url), Some(Effect::Open(row.url.clone()))),
        'y' => (format!("Reading the order of {name}…"), Some(Effect::ReadOrder(chosen))),
        _ if !state.can_hand_over => {
            ("To hand an order on, start the board with --exec COMMAND.".into(), None)
        }
        _ if state.handing_over.contains(&chosen.target) => {
            (format!("The command is still at work on {name}."), None)
        }
        _ => match state.filter().member.or_else(|| row.place.movers.first().cloned()) {
            Some(member) => {
                state.handing_over.insert(chosen.target.clone());
                (format!("Handing {name} to {member}…"), Some(Effect::HandOver(chosen, member)))
            }
            None if row.place.is_any_maintainers => {
                (format!("Any maintainer could take {name}. Press m to pick one, and then x."), None)
            }
            None => (format!("{name} is no member's move, so there is nobody to hand it to."), None),
        },
    }
}

fn open(state: &mut State, mode: Mode) {
    state.mode = mode;
    state.scroll = 0;
}

fn scroll(state: &mut State, lines: isize) {
    let area = Areas::of(state).pane_text();
    let last = Pane::of(state).lines(area.width).len().saturating_sub(area.height.into());
    state.scroll = state.scroll.min(last).saturating_add_signed(lines).min(last);
}

fn clear_one_thing(state: &mut State) {
    if state.message.is_some() {
        state.message = None;
    } else if !state.search.is_empty() {
        state.search.clear();
    } else {
        state.request.member = None;
    }
    state.arrange();
}

fn while_typing(state: &mut State, code: KeyCode) {
    match (code, &mut state.mode) {
        (KeyCode::Char(letter), _) if !inert::is_active(letter) => edit(state, |typed| typed.push(letter)),
        (KeyCode::Backspace, _) => edit(state, |typed| {
            typed.truncate(typed.grapheme_indices(true).next_back().map_or(0, |(start, _)| start));
        }),
        (KeyCode::Down | KeyCode::Tab, Mode::Picking(picker)) => picker.step(1),
        (KeyCode::Up | KeyCode::BackTab, Mode::Picking(picker)) => picker.step(-1),
        (KeyCode::Enter, Mode::Picking(picker)) => {
            // With no choice left, what was typed is the name: a maintainer need not be on the board to take a move.
            state.request.member = match picker.choices().get(picker.cursor) {
                Some(choice) => choice.member.clone().map(Member::Named),
                None => Some(Member::Named(picker.typed.clone().into())),
            };
            state.mode = Mode::List;
            let selected = state.selected_row().map(Row::target);
            state.arrange();
            if state.selected_row().map(Row::target) != selected {
                state.arrange_from_the_top();
            }
        }
        (KeyCode::Esc, Mode::Picking(_)) | (KeyCode::Enter, _) => state.mode = Mode::List,
        (KeyCode::Esc, _) => {
            state.mode = Mode::List;
            state.search.clear();
            state.arrange();
        }
        (KeyCode::Down, _) => state.list.down(1),
        (KeyCode::Up, _) => state.list.up(1),
        _ => {}
    }
}

/// Changes the text that is being typed.
fn edit(state: &mut State, change: impl FnOnce(&mut String)) {
    let typed = match &mut state.mode {
        Mode::Picking(picker) => {
            picker.cursor = 0;
            &mut picker.typed
        }
        _ => &mut state.search,
    };
    change(typed);
    typed.truncate(typed.floor_char_boundary(LONGEST_TYPED));
    if state.mode == Mode::Searching {
        state.arrange_from_the_top();
    }
}
