//! The live board's state and screens, on the demo.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use chrono::TimeDelta;
use crossterm::event::{KeyCode, KeyEvent};
use insta::assert_snapshot;
use proptest::prelude::*;
use ratatui::layout::Size;
use ratatui::style::Modifier;
use unicode_width::UnicodeWidthStr;

use super::event::{Effect, Event, Message};
use super::state::State;
use super::update::update;
use super::view::view;
use crate::app::board::Request;
use crate::app::watch::Watcher;
use crate::app::{Connection, Member, Origin, Source, Targets};
use crate::board::GroupId;
use crate::model::{Failure, Fingerprint, Name, ProblemKind};
use crate::render::live::{Row, Sheet, without_case};
use crate::testing::samples::seeded;

static DEMO: LazyLock<Sheet> = LazyLock::new(|| {
    let never = Duration::ZERO;
    let observer = Arc::new(|_: crate::model::Progress<'_>| {});
    let connection = Connection {
        api_url: None,
        timeout: never,
        max_wait: never,
        retry_for: never,
        observer,
        explain: false,
    };
    let source =
        Source { targets: Targets::default(), origin: Origin::Demo, policy: None, ledger: None, connection };
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(Watcher::new(source, Request::default(), never).read(None)).sheet
});

struct Board(State);

impl Board {
    fn blank(request: Request, width: u16, height: u16) -> Self {
        let mut board = Self(State::new(request, true, false));
        board.send(Event::Clock(DEMO.read_at));
        board.send(Event::Resize(Size::new(width, height)));
        board
    }

    fn demo(width: u16, height: u16) -> Self {
        let mut board = Self::blank(Request::default(), width, height);
        board.read(|_| {});
        board
    }

    fn send(&mut self, event: Event) -> Option<Effect> {
        update(&mut self.0, event)
    }

    /// Reads the demo again, with a change.
    fn read(&mut self, change: impl FnOnce(&mut Sheet)) {
        let mut sheet = DEMO.clone();
        change(&mut sheet);
        self.send(Event::Read { sheet: Box::new(sheet), at: Some(self.0.now), slowed_to: None });
    }

    /// Returns the last key's effect.
    fn press(&mut self, keys: &str) -> Option<Effect> {
        let code = |key| match key {
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            '\x1b' => KeyCode::Esc,
            '⌫' => KeyCode::Backspace,
            '↓' => KeyCode::Down,
            '→' => KeyCode::Right,
            '←' => KeyCode::Left,
            '⇟' => KeyCode::PageDown,
            letter => KeyCode::Char(letter),
        };
        keys.chars().map(|key| self.send(Event::Key(KeyEvent::from(code(key))))).last().flatten()
    }

    fn screen(&self) -> String {
        let screen = view(&self.0, true);
        let mut text = String::new();
        for row in screen.content.chunks(usize::from(screen.area.width.max(1))) {
            let (mut line, mut column) = (String::new(), 0);
            while let Some(cell) = row.get(column) {
                line += cell.symbol();
                column += cell.symbol().width().max(1);
            }
            text += &format!("{}\n", line.trim_end());
        }
        text
    }

    fn selected(&self) -> Option<u32> {
        self.0.selected_row().map(|row| row.number.0)
    }

    fn shown(&self) -> Vec<u32> {
        self.0.shown_rows().map(|row| row.number.0).collect()
    }

    fn changed(&self) -> Vec<u32> {
        self.0.changed.iter().filter_map(|target| Some(target.number?.0)).collect()
    }
}

fn row(sheet: &mut Sheet, number: u32) -> &mut Row {
    sheet.rows.iter_mut().find(|row| row.number.0 == number).unwrap()
}

fn outage() -> Sheet {
    let mut sheet = Sheet::default();
    sheet.problems.push(Failure::new(ProblemKind::Server, "GitHub answered 503; try again later").into());
    sheet
}

#[test]
fn the_screens() {
    for (name, width, height, keys) in [
        ("80x24", 80, 24, ""),
        ("200x50", 200, 50, "/921\n\x1b"),
        ("searching", 80, 24, "/upload"),
        ("picking", 80, 24, "m↓"),
        ("one_member", 100, 30, "mchief\n"),
        ("details", 80, 24, "/921\n\n"),
        ("folded_group", 80, 24, "G"),
        ("keys", 80, 24, "?"),
    ] {
        let mut board = Board::demo(width, height);
        board.press(keys);
        assert_snapshot!(name, board.screen());
    }
}

#[test]
fn a_failed_read_keeps_the_last_board_and_says_how_old_it_is() {
    let mut board = Board::demo(80, 24);
    let before = board.shown();
    board.send(Event::Clock(DEMO.read_at + TimeDelta::minutes(7)));
    board.read(|sheet| *sheet = outage());
    assert_eq!((board.shown(), board.changed()), (before, vec![]));
    assert_snapshot!("outage", board.screen());
    board.read(|_| {});
    assert_eq!((board.screen(), board.changed()), (Board::demo(80, 24).screen(), vec![]));
}

#[test]
fn an_empty_list_is_an_all_clear_only_after_a_whole_read() {
    let mut board = Board::blank(Request::default(), 80, 24);
    assert!(board.screen().contains("Reading the pull requests"));
    board.read(|sheet| *sheet = outage());
    assert!(board.screen().contains("GitHub answered 503") && !board.screen().contains("Nothing"));
    board.read(|sheet| sheet.rows.clear());
    assert!(board.screen().contains("Nothing is open."));
}

#[test]
fn a_row_that_was_not_read_whole_stays_as_it_was_unless_it_has_a_new_commit() {
    let mut board = Board::demo(80, 24);
    board.read(|sheet| {
        sheet.problems = outage().problems;
        for number in [921, 922] {
            (row(sheet, number).complete, row(sheet, number).place.group) = (false, GroupId::Machines);
        }
        row(sheet, 922).head = "1234567".parse().unwrap();
        // This one was listed as gone, and so it goes.
        sheet.rows.retain(|row| row.number.0 != 924);
    });
    let mut standing = |number| {
        let row = row(&mut board.0.sheet, number);
        (row.place.group, row.is_outdated)
    };
    assert_eq!([standing(921), standing(922)], [(GroupId::Owners, true), (GroupId::Machines, false)]);
    assert!(!board.shown().contains(&924));
}

#[test]
fn the_selection_follows_its_pull_request_and_a_change_is_marked_until_it_is_visited() {
    let mut board = Board::demo(80, 24);
    board.press("jj");
    assert_eq!((board.selected(), board.changed()), (Some(922), vec![]));
    let changed = |sheet: &mut Sheet| {
        (row(sheet, 922).place.group, row(sheet, 922).version) = (GroupId::Drafts, Fingerprint(1));
        row(sheet, 913).version = Fingerprint(1);
    };
    board.read(changed);
    board.read(changed);
    assert_eq!((board.selected(), board.changed()), (Some(922), vec![913, 922]));
    assert!(board.screen().contains("›● #922"));
    board.press("g");
    assert_eq!(board.changed(), [913]);
    board.press("j");
    assert_eq!((board.selected(), board.changed()), (Some(913), vec![]));

    board.read(|sheet| sheet.rows.retain(|row| row.number.0 != 913));
    assert!(board.screen().contains("#913 has left this list"));
}

#[test]
fn a_search_goes_by_words_names_and_addresses_whatever_the_case() {
    let url = DEMO.rows.iter().find(|row| row.number.0 == 911).unwrap().url.to_string();
    for (typed, numbers) in [
        ("RESUMABLE", vec![923]),
        ("deleted old", vec![921]),
        ("api exports", vec![918]),
        ("#911", vec![911]),
        ("app#911", vec![911]),
        (&format!("{url}/files#diff-1"), vec![911]),
        ("@reviewer idle", vec![924]),
        ("@Reviewer exports", vec![]),
        ("acme", vec![]),
    ] {
        let mut board = Board::demo(80, 24);
        assert_eq!(board.send(Event::Paste(typed.into())), None);
        assert_eq!((board.shown(), board.selected()), (numbers.clone(), numbers.first().copied()), "{typed}");
    }
    for (typed, title) in
        [("STRASSE", "Straße"), ("οδοσ", "ΟΔΟΣ"), ("istanbul", "İstanbul"), ("привет", "ПРИВЕТ")]
    {
        assert_eq!(without_case(typed), without_case(title));
    }
}

#[test]
fn groups_fold_and_a_search_looks_inside_them() {
    let mut board = Board::demo(80, 24);
    board.press("/resumable⌫⌫");
    assert_eq!(board.selected(), Some(923));
    board.press("\x1b ");
    assert!(board.selected().is_none() && board.screen().contains("›▸ Drafts 1"));
    board.press(" ");
    assert_eq!(board.selected(), Some(923));
    board.press("\t\t\t");
    assert_eq!(board.selected(), Some(922));
}

#[test]
fn x_goes_to_the_picked_member_or_else_the_first_whose_move_it_is_and_only_once() {
    let handed_to = |board: &mut Board, keys| match board.press(keys) {
        Some(Effect::HandOver(chosen, member)) => format!("{} {member}", chosen.name),
        _ => String::new(),
    };
    let mut board = Board::demo(80, 24);
    assert_eq!(handed_to(&mut board, "/902\nx"), "#902 Reviewer2");
    assert_eq!(handed_to(&mut board, "x"), "");
    assert_eq!(handed_to(&mut Board::demo(80, 24), "/902\nmchief\nx"), "#902 Chief");
    assert_eq!(handed_to(&mut Board::demo(80, 24), "/#927\nx"), "");
    assert_eq!(handed_to(&mut Board::demo(80, 24), "?x"), "");

    let target = board.0.selected_row().unwrap().target();
    board.send(Event::HandedOver(target, Message::Failure("it failed".into())));
    board.press("jk");
    assert!(board.screen().contains("it failed"));
    assert_eq!(handed_to(&mut board, "x"), "#902 Reviewer2");
}

#[test]
fn a_name_that_is_unknown_or_not_yet_read_never_looks_like_an_empty_queue() {
    let asking_for = |member| Board::blank(Request { member: Some(member), ..Request::default() }, 80, 24);
    let mut board = asking_for(Member::Named(Name::new("Dev33")));
    board.read(|_| {});
    assert!(board.screen().contains("Nobody on this board is called Dev33 (did you mean Dev3?)"));

    let mut board = asking_for(Member::Me);
    board.send(Event::Recalled(Box::new(DEMO.clone())));
    assert!(board.screen().contains("Reading the pull requests"));
    board.read(|sheet| sheet.viewer = Some(Name::new("Chief")));
    assert_eq!(board.shown(), [916, 902]);
}

#[test]
fn the_pane_scrolls_to_its_end_and_no_further() {
    let mut board = Board::demo(80, 24);
    board.press("/921\n");
    assert!(!board.screen().contains("Address"));
    board.press("⇟⇟⇟⇟⇟⇟");
    let end = board.screen();
    assert!(end.contains("Address") && end.contains("PgUp"));
    board.press("K");
    assert_ne!(board.screen(), end);
}

#[test]
fn wide_and_combining_text_keeps_the_columns_in_line() {
    let mut board = Board::demo(80, 24);
    board.read(|sheet| {
        row(sheet, 913).title = "修复上传失败时重试次数永远不会被重置的问题，以及其他很多问题".into();
        row(sheet, 922).title = "e\u{301}\u{301} 👩‍👩‍👧 שלום".into();
        row(sheet, 922).who = "开发者三号和他的朋友们".into();
    });
    let screen = board.screen();
    let column_of = |step| screen.lines().find_map(|line| Some(line.split_once(step)?.0.width())).unwrap();
    assert_eq!([column_of("follow up"), column_of("merge it")], [column_of("end the loop"); 2]);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_keys_at_any_size_panic_or_lose_the_selection(
        width in 0..220u16, height in 0..60u16, keys in "[jkgGJK/ms \t\n\x1b⌫↓→←⇟?ie9世]{0,25}",
    ) {
        let mut board = Board::demo(width, height);
        board.press(&keys);
        board.screen();
        board.read(|sheet| sheet.rows.truncate(9));
        board.press("\n\x1b");
        board.send(Event::Resize(Size::new(80, 24)));
        let screen = view(&board.0, false);
        let is_selection = |cell: &ratatui::buffer::Cell| cell.symbol() == "›" && cell.modifier.contains(Modifier::REVERSED);
        prop_assert_eq!(screen.content.iter().filter(|cell| is_selection(cell)).count(), board.shown().len().min(1));
    }
}
