//! `board`: every open pull request, grouped by who must act.

use std::time::Duration;

use super::last_board::LastBoard;
use super::load::Loaded;
use super::member::Member;
use super::source::Source;
use super::wanted::{Reuse, Wanted, by_assessment};
use crate::board::{self, Board, Filter, Sort};
use crate::model::{Fact, Report, Time};
use crate::render::live::Sheet;
use crate::rules;

#[derive(Clone)]
pub struct Request {
    /// Whose moves to show.
    pub member: Option<Member>,
    pub author: Option<Member>,
    pub labels: Vec<String>,
    pub sort: Sort,
    /// With nothing from a person for this long, a pull request is dormant.
    pub active: Duration,
    /// Reuse nothing from the cache.
    pub refresh: bool,
}

impl Default for Request {
    fn default() -> Self {
        let (sort, active) = (Sort::default(), board::DEFAULT_ACTIVE);
        Self { member: None, author: None, labels: Vec::new(), sort, active, refresh: false }
    }
}

pub async fn run(source: &Source, request: &Request) -> Board {
    let loaded = read(source, request, request.member.is_some(), None).await;
    let mut judged = board::judge(&loaded.snapshot, request.active, |_, _| {});
    loaded.account_in(&mut judged.report);
    if let Some(last) = LastBoard::after(&loaded, source, request.active) {
        // It only makes the live board start sooner, and a cache that cannot be written has its note already.
        let _ = last.save(&Sheet::of(&loaded.snapshot, &judged, loaded.viewer.as_deref()));
    }
    let filter = request.filter(&loaded, &mut judged.report);
    judged.arrange(filter)
}

/// `needs_teams` says whether to read who is in each team that has a move.
pub(super) async fn read(
    source: &Source,
    request: &Request,
    needs_teams: bool,
    last_read: Option<Time>,
) -> Loaded {
    let needs = by_assessment(move |assessment| {
        let mut needs = assessment.to_read();
        needs.extend([Fact::Labels, Fact::Files]);
        if needs_teams {
            needs.extend(rules::to_know_teams(&assessment.turn));
        }
        needs
    });
    let follow_up_needs = by_assessment(|assessment| {
        let mut needs = rules::follow_ups::needs(assessment);
        needs.insert(Fact::Labels);
        needs
    });
    let wanted = Wanted {
        follow_ups: Some(&follow_up_needs),
        reuse: Reuse::Cache { refresh: request.refresh },
        viewer: request.names_the_viewer(),
        last_read,
        ..Wanted::open(&needs)
    };
    source.load(wanted).await
}

impl Request {
    pub fn names_the_viewer(&self) -> bool {
        self.member == Some(Member::Me) || self.author == Some(Member::Me)
    }

    /// If the member is unknown, that is added to `report`.
    fn filter(&self, loaded: &Loaded, report: &mut Report) -> Filter {
        Filter {
            member: self.member.as_ref().map(|member| member.resolve(loaded, report)),
            author: self.author.as_ref().map(|author| author.login(loaded, report)),
            labels: self.labels.clone(),
            sort: self.sort,
        }
    }
}
