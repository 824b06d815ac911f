//! All that the live board knows.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use ratatui::layout::Size;
use strum::IntoEnumIterator;

use super::event::{Activity, Message};
use super::list::{Group, Line, List};
use super::picker::Picker;
use super::search::Search;
use crate::app::Member;
use crate::app::board::Request;
use crate::board::{Filter, GroupId};
use crate::model::{Target, Time};
use crate::render::live::{Row, Sheet};

/// From this height on, there is room for an empty line between groups.
const TALL: u16 = 40;

pub struct State {
    /// What the command line asked for. Keys change its member and its order.
    pub request: Request,
    /// Whether there is a command to hand an order to.
    pub can_hand_over: bool,
    pub sheet: Sheet,
    pub freshness: Freshness,
    pub activity: Activity,
    /// The time until the next read, if low points have made that longer than the interval.
    pub slowed_to: Option<Duration>,
    pub now: Time,
    pub size: Size,
    pub mode: Mode,
    pub search: String,
    pub list: List,
    /// How many lines of the pane are scrolled out of sight.
    pub scroll: usize,
    /// The pull requests that have changed since they were last visited.
    pub changed: BTreeSet<Target>,
    /// Those whose order a command is still working on.
    pub handing_over: BTreeSet<Target>,
    pub message: Option<Message>,
    folded: BTreeSet<GroupId>,
    /// A search looks in folded groups too, so it has folds of its own.
    folded_in_search: BTreeSet<GroupId>,
}

/// Where the board on the screen came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freshness {
    NothingYet,
    Cached(Time),
    Read(Time),
    /// A snapshot or the demo, which is judged at its own time.
    Replayed,
}

#[derive(Debug, PartialEq)]
pub enum Mode {
    List,
    Searching,
    Picking(Picker),
    /// The pane has the whole screen.
    Reading(Page),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Page {
    Details,
    Keys,
    Problems,
}

impl State {
    pub fn new(request: Request, can_hand_over: bool, unfolds_all: bool) -> Self {
        Self {
            request,
            can_hand_over,
            sheet: Sheet::default(),
            freshness: Freshness::NothingYet,
            activity: Activity::Reading { done: 0, listed: 0 },
            slowed_to: None,
            now: Time::default(),
            size: Size::default(),
            mode: Mode::List,
            search: String::new(),
            list: List::default(),
            scroll: 0,
            changed: BTreeSet::new(),
            handing_over: BTreeSet::new(),
            message: None,
            folded: GroupId::iter().filter(|id| id.is_folded() && !unfolds_all).collect(),
            folded_in_search: BTreeSet::new(),
        }
    }

    /// Until the token's login has been read, `@me` matches nobody.
    pub fn filter(&self) -> Filter {
        let name =
            |member: &Member| member.name(self.sheet.viewer.as_ref()).cloned().unwrap_or_else(Member::nobody);
        let Request { member, author, labels, sort, .. } = &self.request;
        Filter {
            member: member.as_ref().map(name),
            author: author.as_ref().map(name),
            labels: labels.clone(),
            sort: *sort,
        }
    }

    /// Whether `@me` was asked for, and it is not yet known who that is.
    pub fn lacks_the_viewer(&self) -> bool {
        self.request.names_the_viewer() && self.sheet.viewer.is_none()
    }

    pub fn selected_row(&self) -> Option<&Row> {
        match self.list.selected()? {
            Line::Pull { row, .. } => self.sheet.rows.get(row),
            Line::Gap | Line::Heading { .. } => None,
        }
    }

    /// The rows that the filter and the search keep, in folded groups too.
    pub fn shown_rows(&self) -> impl Iterator<Item = &Row> {
        self.list.groups.iter().flat_map(|group| self.rows_of(group.id))
    }

    pub fn rows_of(&self, group: GroupId) -> impl Iterator<Item = &Row> {
        self.list.rows_of(group).iter().map(|index| &self.sheet.rows[*index])
    }

    pub fn has_changed(&self, row: &Row) -> bool {
        !self.changed.is_empty() && self.changed.contains(&row.target())
    }

    /// Takes a new board. Whatever its read failed to reach stays as it was.
    pub fn show(&mut self, sheet: Sheet) {
        let selected = self.selected_row().map(|row| (row.target(), row.name.clone()));
        let earlier = std::mem::replace(&mut self.sheet, sheet);
        let had_listed_all = earlier.is_all_listed || earlier.rows.iter().any(|row| row.is_outdated);
        // A row that had not been read whole differs from itself once it is.
        let versions: HashMap<Target, _> =
            earlier.rows.iter().map(|row| (row.target(), row.complete.then_some(row.version))).collect();
        self.sheet.fill_gaps_from(earlier);

        let mut changed = BTreeSet::new();
        for row in &self.sheet.rows {
            let target = row.target();
            let is_news = match versions.get(&target) {
                Some(version) => version.is_some_and(|version| version != row.version),
                None => had_listed_all,
            };
            if is_news || self.changed.contains(&target) {
                changed.insert(target);
            }
        }
        self.changed = changed;

        let Some((target, name)) = selected else { return self.arrange_around(None) };
        let row = self.sheet.rows.iter().position(|row| row.target() == target);
        self.arrange_around(row);
        if self.selected_row().is_none_or(|row| row.target() != target) {
            self.scroll = 0;
            self.note(format!("{name} has left this list, so the selection has moved."));
        }
    }

    /// Lists the rows again after a change of the filter, the search or the size.
    pub fn arrange(&mut self) {
        let row = match self.list.selected() {
            Some(Line::Pull { row, .. }) => Some(row),
            _ => None,
        };
        self.arrange_around(row);
    }

    /// The same, with the selection on the first line.
    pub fn arrange_from_the_top(&mut self) {
        self.folded_in_search.clear();
        self.fill_the_list(None);
        self.list.go_to(0);
        self.scroll = 0;
    }

    /// Keeps the selection on `row` or, if there is none, on its folded group.
    fn arrange_around(&mut self, row: Option<usize>) {
        let group = self.list.selected().and_then(Line::group);
        self.fill_the_list(row);
        match (row, group) {
            (Some(row), _) => self.list.go_to_row(row),
            (None, Some(group)) if self.folds().contains(&group) => self.list.go_to_group(group),
            (None, _) => {}
        }
    }

    /// The group that holds `selected` is unfolded.
    fn fill_the_list(&mut self, selected: Option<usize>) {
        let (rows, search) = (&self.sheet.rows, Search::new(&self.search, &self.sheet));
        let lacks_the_viewer = self.lacks_the_viewer();
        let matching = rows.iter().enumerate().filter(|(_, row)| !lacks_the_viewer && search.matches(row));
        let mut groups = Vec::new();
        for (id, members) in self.filter().arrange(matching, |(_, row)| &row.place) {
            if !members.is_empty() {
                groups.push(Group { id, rows: members.into_iter().map(|(index, _)| index).collect() });
            }
        }
        if let Some(group) = groups.iter().find(|group| selected.is_some_and(|row| group.rows.contains(&row)))
        {
            self.folds().remove(&group.id);
        }
        let folded = self.folds().clone();
        self.list.fill(groups, &folded, self.size.height >= TALL);
    }

    fn folds(&mut self) -> &mut BTreeSet<GroupId> {
        if self.search.trim().is_empty() { &mut self.folded } else { &mut self.folded_in_search }
    }

    pub fn fold_or_unfold(&mut self) {
        let Some(group) = self.list.selected().and_then(Line::group) else { return };
        if !self.folds().remove(&group) {
            self.folds().insert(group);
        }
        self.fill_the_list(None);
        self.list.go_to_group(group);
    }

    /// A failure that has not been dismissed matters more.
    pub fn note(&mut self, text: String) {
        if !matches!(self.message, Some(Message::Failure(_))) {
            self.message = Some(Message::Note(text));
        }
    }
}
