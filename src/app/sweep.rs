//! `sweep`: read, judge and remember.

use std::path::PathBuf;

use super::source::{Source, Wanted, by_policy};
use crate::github::Select;
use crate::model::{Failure, Name, Problem, ProblemKind, Report};
use crate::store::RoundFiles;
use crate::{rounds, rules};

#[derive(Default)]
pub struct Request {
    /// Keep only the pull requests whose move is this member's.
    pub member: Option<Name>,
    pub skip_drafts: bool,
    /// Audit this many merged pull requests of each repository.
    pub merged: Option<u32>,
    pub since: Option<PathBuf>,
    pub save: Option<PathBuf>,
    /// Reuse no facts from `since`.
    pub refresh: bool,
}

pub async fn run(source: &Source, request: &Request) -> Report {
    let mut report = judge(source, request).await;
    if let Some(member) = &request.member {
        report.pull_requests.retain(|pull| pull.turn.next.contains(member));
    }
    report
}

async fn judge(source: &Source, request: &Request) -> Report {
    let observer = &source.connection.observer;
    let mut files = RoundFiles::open(request.since.as_deref(), request.save.as_deref(), observer).await;
    let earlier = files.earlier.take();
    let needs = by_policy(rules::to_judge);
    let wanted = Wanted {
        select: request.merged.map_or(Select::Open, |count| Select::LastMerged(count as usize)),
        earlier: earlier.as_ref().filter(|_| !request.refresh),
        ..Wanted::open(&needs)
    };
    let (mut snapshot, cost) = source.load(wanted).await;
    snapshot.scope.skip_drafts |= request.skip_drafts;
    snapshot.scope.merged = snapshot.scope.merged.or(request.merged);
    snapshot.problems.extend(files.failures.drain(..).map(Problem::from));

    let mut report = match &earlier {
        Some(earlier) if !source.is_live() && earlier.swept_at > snapshot.swept_at => {
            // Going back in time would count the newer findings as resolved, and then forget them.
            let message = "the --since snapshot is newer than the replayed one, so nothing was counted or saved; use `pr-sweep diff`";
            snapshot.problems.push(Failure::new(ProblemKind::Snapshot, message).into());
            return rounds::replay(&mut snapshot);
        }
        Some(earlier) => rounds::advance(&mut snapshot, earlier),
        None => rounds::replay(&mut snapshot),
    };
    report.cost = cost;
    match earlier.filter(|_| !request.refresh) {
        Some(earlier) => snapshot.carry_over(earlier),
        None => snapshot.carried.clear(),
    }
    if let Err(failure) = files.save(&snapshot) {
        report.add_problem(failure);
    }
    if let Some(Err(failure)) = request.member.as_ref().map(|member| rules::check_member(&snapshot, member)) {
        report.add_problem(failure);
    }
    report
}
