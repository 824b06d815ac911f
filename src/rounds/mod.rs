//! From one round to the next: what is new, what has lasted, and what has gone.

mod combine;

use std::collections::BTreeMap;

pub use combine::{merge, narrow};

use crate::model::{Diff, Finding, Located, Number, RepoName, Report, Rounds, RuleId, Snapshot, VERSION};
use crate::rules;

/// What makes a finding the same one from round to round.
type Identity = (RepoName, Number, RuleId, Option<String>);

fn identity(repo: &RepoName, number: Number, finding: &Finding) -> Identity {
    let subject = finding.subject.as_deref().map(|subject| match finding.rule {
        // The rest of a comment's address changes when its repository is renamed.
        RuleId::UnaddressedFinding => subject.rsplit('#').next().unwrap_or(subject).to_owned(),
        _ => subject.to_lowercase(),
    });
    (repo.clone(), number, finding.rule, subject)
}

impl Located {
    fn identity(&self) -> Identity {
        identity(&self.repo, self.number, &self.finding)
    }
}

/// Judges `snapshot` as the round after `earlier`, and records the counts in it.
pub fn advance(snapshot: &mut Snapshot, earlier: Earlier) -> Report {
    let mut report = rules::judge(snapshot);
    let Tally { open, gone } = tally(&mut report, earlier.findings_for(snapshot), 1);
    snapshot.rounds = Rounds { continued: true, open, resolved: gone };
    finish(report, snapshot)
}

/// Judges `snapshot` as the round that it records, or as the first if it records none.
pub fn replay(snapshot: &mut Snapshot) -> Report {
    let mut report = rules::judge(snapshot);
    snapshot.rounds.open = tally(&mut report, std::mem::take(&mut snapshot.rounds.open), 0).open;
    finish(report, snapshot)
}

fn finish(report: Report, snapshot: &Snapshot) -> Report {
    Report { continued: snapshot.rounds.continued, resolved: snapshot.rounds.resolved.clone(), ..report }
}

pub fn diff(mut old: Snapshot, mut new: Snapshot) -> Diff {
    replay(&mut old);
    let mut before: BTreeMap<Identity, Located> =
        Earlier::take(&mut old).findings_for(&new).into_iter().map(|item| (item.identity(), item)).collect();
    let report = replay(&mut new);
    let (persisting, new) = located(&report).partition(|item| before.remove(&item.identity()).is_some());
    let (resolved, unknown) =
        before.into_values().partition(|item| report.coverage.knows(&item.repo, item.number));
    Diff { version: VERSION, new, resolved, persisting, unknown, problems: report.problems }
}

/// The part of an earlier snapshot that counting needs.
pub struct Earlier {
    open: Vec<Located>,
    ids: BTreeMap<RepoName, crate::model::NodeId>,
}

impl Earlier {
    pub fn take(snapshot: &mut Snapshot) -> Self {
        let ids = snapshot
            .repositories
            .iter()
            .map(|repository| (repository.name.clone(), repository.id.clone()))
            .collect();
        Self { open: std::mem::take(&mut snapshot.rounds.open), ids }
    }

    /// The findings, under the names that their repositories have in `now`.
    fn findings_for(mut self, now: &Snapshot) -> Vec<Located> {
        for item in &mut self.open {
            let is_there =
                now.repositories.binary_search_by(|repository| repository.name.cmp(&item.repo)).is_ok();
            if let Some(id) = self.ids.get(&item.repo).filter(|_| !is_there)
                && let Some(renamed) = now.repositories.iter().find(|repository| repository.id == *id)
            {
                item.repo = renamed.name.clone();
            }
        }
        self.open
    }
}

struct Tally {
    /// The report's findings, and the earlier ones that it could not check.
    open: Vec<Located>,
    gone: Vec<Located>,
}

/// Gives each finding in `report` that is also in `earlier` that one's count plus `step`.
fn tally(report: &mut Report, earlier: Vec<Located>, step: u32) -> Tally {
    let mut earlier: BTreeMap<Identity, Located> =
        earlier.into_iter().map(|item| (item.identity(), item)).collect();
    for pull in &mut report.pull_requests {
        for finding in &mut pull.findings {
            if let Some(before) = earlier.remove(&identity(&pull.repo, pull.number, finding)) {
                finding.rounds = before.finding.rounds.saturating_add(step);
            }
        }
    }
    let (gone, mut open): (Vec<Located>, Vec<Located>) =
        earlier.into_values().partition(|item| report.coverage.knows(&item.repo, item.number));
    open.extend(located(report));
    open.sort_by_cached_key(Located::identity);
    Tally { open, gone }
}

fn located(report: &Report) -> impl Iterator<Item = Located> {
    report.pull_requests.iter().flat_map(|pull| {
        pull.findings.iter().map(|finding| Located {
            repo: pull.repo.clone(),
            number: pull.number,
            finding: finding.clone(),
        })
    })
}
