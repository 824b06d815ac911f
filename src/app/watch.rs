//! `board --watch`: the board with each row's details, first from the cache and then again and again from GitHub.

use std::collections::HashMap;
use std::time::Duration;

use super::board::{self, Request};
use super::last_board::LastBoard;
use super::load::Loaded;
use super::member::Member;
use super::polling::NextPoll;
use super::source::Source;
use crate::model::Time;
use crate::orders::{self, Conflicts, Loads, verdicts_due};
use crate::render::live::Sheet;

pub struct Watcher {
    source: Source,
    request: Request,
    interval: Duration,
    conflicts: Conflicts,
}

pub struct Reading {
    pub sheet: Sheet,
    /// When the read began, which may have been another process's.
    pub began: Time,
    pub next: NextPoll,
}

impl Watcher {
    pub fn new(source: Source, request: Request, interval: Duration) -> Self {
        Self { source, request, interval, conflicts: Conflicts::default() }
    }

    /// Calls `paint` with the rows of the last board, and then with the cached facts, which take longer to judge.
    pub fn recall(&mut self, paint: impl Fn(Sheet)) {
        if self.request.refresh || !self.source.is_live() {
            return;
        }
        let Some(last) = LastBoard::find(&self.source, self.request.active) else { return };
        if let Some(rows) = last.rows() {
            paint(rows);
        }
        if let Some(facts) = last.facts() {
            paint(self.judge(&mut Loaded::without_github(facts)));
        }
    }

    /// With `last_read`, any read that began after it will do. Without, it must begin from now on.
    pub async fn read(&mut self, last_read: Option<Time>) -> Reading {
        let mut loaded = board::read(&self.source, &self.request, true, last_read).await;
        self.request.refresh = false;
        let sheet = self.judge(&mut loaded);
        if let Some(last) = LastBoard::after(&loaded, &self.source, self.request.active) {
            // It only makes the next start sooner, and a cache that cannot be written has its note already.
            let _ = last.save(&sheet);
        }
        Reading { sheet, began: loaded.pace.began, next: NextPoll::after(loaded.pace, self.interval) }
    }

    fn judge(&mut self, loaded: &mut Loaded) -> Sheet {
        self.conflicts.apply_to(&mut loaded.snapshot);
        let shell = super::details::shell(&self.source);
        let (mut orders, mut loads) = (HashMap::new(), Loads::default());
        let mut judged = crate::board::judge(&loaded.snapshot, self.request.active, |context, pull| {
            verdicts_due(context, pull, false).iter().for_each(|reviewer| loads.add(reviewer));
            orders
                .insert((pull.repo.clone(), pull.number), orders::build(context, pull, None, shell.as_ref()));
        });
        loaded.account_in(&mut judged.report);
        if self.request.names_the_viewer() && !self.source.is_live() {
            Member::Me.login(loaded, &mut judged.report);
        }
        Sheet::of(&loaded.snapshot, &judged, loaded.viewer.as_deref()).with_details(&judged, orders, loads)
    }
}
