//! The board as it is printed.

use std::time::Duration;

use super::filter::Filter;
use super::place::{GroupId, Place};
use crate::model::{PullReport, Report};

pub struct Board {
    /// Every group, empty ones and those of merged pull requests too.
    pub groups: Vec<Group>,
    /// Without its pull requests, which are in the groups.
    pub report: Report,
    pub filter: Filter,
    /// With nothing from a person for this long, a pull request is dormant.
    pub active: Duration,
    /// How many open pull requests the filter leaves out.
    pub left_out: usize,
}

pub struct Group {
    pub id: GroupId,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub pull: PullReport,
    pub place: Place,
}

impl Board {
    /// The groups that a view shows, none of which is empty. The line about a red base stands for its suspect.
    pub fn sections(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(|group| group.id != GroupId::Suspects && !group.entries.is_empty())
    }

    pub fn open_groups(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(|group| !group.id.is_of_merged_ones())
    }

    pub fn follow_ups(&self) -> impl Iterator<Item = &Entry> {
        self.groups.iter().filter(|group| group.id.is_of_merged_ones()).flat_map(|group| &group.entries)
    }

    /// The pull requests that could merge over a finding at any moment. They are shown even if their group is folded.
    pub fn at_risk(&self) -> impl Iterator<Item = &PullReport> {
        let pulls = self.open_groups().flat_map(|group| &group.entries).map(|entry| &entry.pull);
        pulls.filter(|pull| pull.at_risk())
    }

    /// How many open pull requests it shows.
    pub fn len(&self) -> usize {
        self.open_groups().map(|group| group.entries.len()).sum()
    }
}
