//! `sweep`: read, judge and remember.

use std::path::PathBuf;

use super::departed;
use super::load::Loaded;
use super::member::Member;
use super::source::Source;
use super::wanted::{Reuse, Wanted, by_assessment};
use crate::github::Select;
use crate::model::{Fact, Failure, Name, Problem, ProblemKind, Report};
use crate::store::RoundFiles;
use crate::{rounds, rules};

#[derive(Default)]
pub struct Request {
    /// Keep only the pull requests whose move is this member's.
    pub member: Option<Member>,
    pub skip_drafts: bool,
    /// Read every pull request's files, to say which change the same ones.
    pub overlaps: bool,
    /// Audit this many merged pull requests of each repository.
    pub merged: Option<u32>,
    /// In an audit, also report the findings that came after each merge.
    pub late: bool,
    pub since: Option<PathBuf>,
    pub save: Option<PathBuf>,
    /// Reuse no facts from `since`.
    pub refresh: bool,
    /// Whether the user's cache stands in for `since`.
    pub cached: bool,
}

pub struct Outcome {
    pub report: Report,
    /// Whose queue the report was narrowed to.
    pub member: Option<Name>,
}

pub async fn run(source: &Source, request: &Request) -> Outcome {
    let (mut report, loaded) = judge(source, request).await;
    loaded.account_in(&mut report);
    if request.overlaps {
        rules::overlaps::add(&loaded.snapshot, &mut report);
    }
    let member = request.member.as_ref().map(|member| member.resolve(&loaded, &mut report));
    if let Some(member) = &member {
        report.pull_requests.retain(|pull| pull.is_move_of(member));
        report.follow_ups.retain(|pull| pull.is_move_of(member));
    }
    Outcome { report, member }
}

async fn judge(source: &Source, request: &Request) -> (Report, Loaded) {
    let observer = &source.connection.observer;
    let mut files = RoundFiles::open(request.since.as_deref(), request.save.as_deref(), observer).await;
    let earlier = files.earlier.take();
    let (needs_teams, needs_files) = (request.member.is_some(), request.overlaps);
    let needs = by_assessment(move |assessment| {
        let mut needs = assessment.to_read();
        needs.extend(needs_files.then_some(Fact::Files));
        if needs_teams {
            needs.extend(rules::to_know_teams(&assessment.turn));
        }
        needs
    });
    let reuse = if !request.refresh
        && let Some(earlier) = &earlier
    {
        Reuse::Snapshot(earlier)
    } else if request.cached {
        Reuse::Cache { refresh: request.refresh }
    } else {
        Reuse::Nothing
    };
    let wanted = match request.merged {
        Some(count) => Wanted { select: Select::LastMerged(count as usize), ..Wanted::open(&needs) },
        None => Wanted::round(&needs),
    };
    let wanted = Wanted { reuse, viewer: request.member == Some(Member::Me), ..wanted };
    let mut loaded = source.load(wanted).await;
    let snapshot = &mut loaded.snapshot;
    snapshot.scope.late |= request.late;
    snapshot.scope.skip_drafts |= request.skip_drafts;
    snapshot.scope.merged = snapshot.scope.merged.or(request.merged);
    snapshot.problems.extend(files.failures.drain(..).map(Problem::from));

    let mut report = match &earlier {
        Some(earlier) if !source.is_live() && earlier.swept_at > snapshot.swept_at => {
            // Going back in time would count the newer findings as resolved, and then forget them.
            let message = "the --since snapshot is newer than the replayed one, so nothing was counted or saved; use `pr-sweep diff`";
            snapshot.problems.push(Failure::new(ProblemKind::Snapshot, message).into());
            return (rounds::replay(snapshot), loaded);
        }
        Some(earlier) => {
            let departed = departed::read(source, earlier, &mut loaded).await;
            rounds::advance(&mut loaded.snapshot, earlier, &departed)
        }
        None => rounds::replay(snapshot),
    };
    match earlier {
        Some(earlier) if !request.refresh => loaded.snapshot.carry_over(earlier),
        _ => loaded.snapshot.carried.clear(),
    }
    if let Err(failure) = files.save(&loaded.snapshot) {
        report.add_problem(failure);
    }
    (report, loaded)
}
