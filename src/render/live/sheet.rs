//! All that one read gives the live board.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::details;
use super::row::Row;
use crate::board::Judged;
use crate::model::{Coverage, Name, Number, Problem, RepoName, Snapshot, Target, Time};
use crate::orders::{Loads, Order};
use crate::render::red_base;
use crate::rules;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sheet {
    /// By GitHub's clock.
    pub read_at: Time,
    pub repositories: Vec<RepoName>,
    /// Every pull request, whatever the filter.
    pub rows: Vec<Row>,
    /// A sentence for each red base.
    pub red_bases: Vec<String>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    /// False if a failed read may have left out a pull request altogether.
    pub is_all_listed: bool,
    /// Everyone who can be picked.
    pub members: Vec<Name>,
    /// The token's login, if it was read.
    pub viewer: Option<Name>,
    #[serde(skip)]
    pub loads: Loads,
    #[serde(skip)]
    coverage: Coverage,
}

impl Sheet {
    /// Its rows have no details yet.
    pub fn of(snapshot: &Snapshot, judged: &Judged, viewer: Option<&Name>) -> Self {
        let report = &judged.report;
        let (breaks, more) = red_base::breaks(&report.bases);
        Self {
            read_at: report.swept_at,
            repositories: report.repositories.clone(),
            rows: judged.pulls().map(|(pull, place)| Row::new(pull, place, report.naming)).collect(),
            red_bases: breaks
                .iter()
                .map(|red| red.sentence(report.naming, report.swept_at))
                .chain(more)
                .collect(),
            problems: report.problems.clone(),
            notes: report.notes.clone(),
            is_all_listed: report.is_all_listed(),
            members: rules::members(snapshot, report),
            viewer: viewer.cloned(),
            loads: Loads::default(),
            coverage: report.coverage.clone(),
        }
    }

    pub fn with_details(
        mut self,
        judged: &Judged,
        mut orders: HashMap<(RepoName, Number), Order>,
        loads: Loads,
    ) -> Self {
        for (row, (pull, place)) in self.rows.iter_mut().zip(judged.pulls()) {
            // A pull request whose policy is broken has no order.
            let mut order = orders.remove(&(pull.repo.clone(), pull.number));
            order.iter_mut().for_each(|order| loads.rank(order));
            row.details = details::of(pull, place, order.as_ref(), self.read_at);
        }
        Self { loads, ..self }
    }

    /// Whether the read failed altogether.
    pub fn is_blank(&self) -> bool {
        self.repositories.is_empty()
    }

    /// Keeps from `earlier` whatever this read failed to reach, so that an outage takes nothing off the screen.
    pub fn fill_gaps_from(&mut self, earlier: Self) {
        self.viewer = self.viewer.take().or(earlier.viewer);
        if self.problems.is_empty() {
            return;
        }
        if self.is_blank() {
            self.read_at = earlier.read_at;
            self.repositories = earlier.repositories;
            self.members = earlier.members;
            self.notes = earlier.notes;
            self.loads = earlier.loads;
        }
        let positions: HashMap<Target, usize> =
            self.rows.iter().enumerate().map(|(index, row)| (row.target(), index)).collect();
        for old in earlier.rows {
            let position = positions.get(&old.target()).copied();
            let is_outdated = match position.map(|index| &self.rows[index]) {
                // What was known of an earlier commit says nothing of this one.
                Some(new) => !new.complete && old.complete && new.head == old.head,
                None => !self.coverage.knows(&old.repo, old.number),
            };
            match (is_outdated, position) {
                (true, Some(index)) => self.rows[index] = Row { is_outdated, ..old },
                (true, None) => self.rows.push(Row { is_outdated, ..old }),
                (false, _) => {}
            }
        }
        // The base may be among what was not read.
        if self.red_bases.is_empty() && self.rows.iter().any(|row| row.is_outdated) {
            self.red_bases = earlier.red_bases;
        }
    }
}
