//! The lines of the list, which of them is selected, and which are in sight.

use std::collections::BTreeSet;

use crate::board::GroupId;

pub struct Group {
    pub id: GroupId,
    /// Indexes into the sheet's rows, in the order in which they are shown.
    pub rows: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    Gap,
    Heading { group: GroupId, is_folded: bool },
    Pull { group: GroupId, row: usize },
}

impl Line {
    pub fn group(self) -> Option<GroupId> {
        match self {
            Self::Gap => None,
            Self::Heading { group, .. } | Self::Pull { group, .. } => Some(group),
        }
    }

    /// An open group's heading is skipped, so that each step lands on a pull request.
    fn can_be_selected(self) -> bool {
        matches!(self, Self::Pull { .. } | Self::Heading { is_folded: true, .. })
    }
}

#[derive(Default)]
pub struct List {
    /// None of them is empty.
    pub groups: Vec<Group>,
    pub lines: Vec<Line>,
    /// The index of the selected line.
    pub cursor: usize,
    /// The index of the first line in sight.
    pub top: usize,
}

impl List {
    /// The selection stays at the same height, until the caller moves it.
    pub fn fill(&mut self, groups: Vec<Group>, folded: &BTreeSet<GroupId>, has_gaps: bool) {
        self.lines.clear();
        for Group { id: group, rows } in &groups {
            if has_gaps && !self.lines.is_empty() {
                self.lines.push(Line::Gap);
            }
            let (group, is_folded) = (*group, folded.contains(group));
            self.lines.push(Line::Heading { group, is_folded });
            if !is_folded {
                self.lines.extend(rows.iter().map(|row| Line::Pull { group, row: *row }));
            }
        }
        self.groups = groups;
        self.go_to(self.cursor);
    }

    pub fn selected(&self) -> Option<Line> {
        self.lines.get(self.cursor).copied()
    }

    pub fn rows_of(&self, id: GroupId) -> &[usize] {
        self.groups.iter().find(|group| group.id == id).map_or(&[], |group| &group.rows)
    }

    /// Selects the first line from `index` on that can be selected. The last line always can.
    pub fn go_to(&mut self, index: usize) {
        let found = (index..self.lines.len()).find(|index| self.lines[*index].can_be_selected());
        self.cursor = found.unwrap_or(self.lines.len().saturating_sub(1));
    }

    pub fn down(&mut self, lines: usize) {
        self.go_to(self.cursor.saturating_add(lines));
    }

    pub fn up(&mut self, lines: usize) {
        let wanted = self.cursor.saturating_sub(lines);
        let found = self.lines.iter().take(wanted + 1).rposition(|line| line.can_be_selected());
        self.go_to(found.unwrap_or(0));
    }

    /// The selection stays where it is if that row has no line.
    pub fn go_to_row(&mut self, wanted: usize) {
        let found =
            self.lines.iter().position(|line| matches!(line, Line::Pull { row, .. } if *row == wanted));
        self.cursor = found.unwrap_or(self.cursor);
    }

    pub fn go_to_group(&mut self, id: GroupId) {
        if let Some(heading) = self.lines.iter().position(|line| line.group() == Some(id)) {
            self.go_to(heading);
        }
    }

    /// Goes so many groups on, round the end if need be.
    pub fn step_groups(&mut self, steps: isize) {
        let selected = self.selected().and_then(Line::group);
        if let Some(index) = self.groups.iter().position(|group| Some(group.id) == selected) {
            let next = (index as isize + steps).rem_euclid(self.groups.len() as isize);
            self.go_to_group(self.groups[next.unsigned_abs()].id);
        }
    }

    /// Scrolls as little as keeps the selection in sight, with a line to spare on each side.
    ///
    /// The view covers the first line with its group's heading, so the selection is never there.
    pub fn scroll_to_cursor(&mut self, height: usize) {
        let lowest_top = (self.cursor + 2).saturating_sub(height);
        let last_top = self.lines.len().saturating_sub(height);
        self.top = self.top.max(lowest_top).min(last_top).min(self.cursor.saturating_sub(1));
    }
}
