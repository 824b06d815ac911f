//! Counts the rounds that each finding has lasted, and finds those that have gone.

use std::collections::BTreeMap;

use super::changes::{self, Departed};
use super::memory::Memory;
use super::resolution::{Resolutions, comment_key};
use crate::model::{
    Change, Coverage, Diff, Located, Number, OUTPUT_VERSION, PullReport, RepoName, Report, Rounds, RuleId,
    Snapshot, StoredFinding,
};
use crate::rules;

/// What makes a finding the same one from round to round. A rule that this release lacks is its id.
type Identity = (RepoName, Number, Result<RuleId, String>, Option<String>);

fn identity(stored: &StoredFinding) -> Identity {
    let finding = &stored.finding;
    let rule = finding.rule.parse().map_err(|_| finding.rule.clone());
    let subject = finding.subject.as_deref().map(|subject| match rule {
        Ok(rule) if RuleId::is_review_finding(rule) => comment_key(subject).to_owned(),
        _ => subject.to_lowercase(),
    });
    (stored.repo.clone(), stored.number, rule, subject)
}

/// Judges `snapshot` as the round after `earlier`, and records the counts and changes in it.
pub fn advance(snapshot: &mut Snapshot, earlier: &Snapshot, departed: &Departed) -> Report {
    let mut resolutions = Resolutions::default();
    let mut report = resolutions.judge(snapshot);
    let at_their_merges = resolutions.judge(&departed.merged(snapshot.swept_at));
    report.coverage.unsettled.extend(departed.unread.iter().cloned());
    let memory = Memory::new(earlier, snapshot);
    let Tally { mut open, mut gone } =
        tally(&mut report.pull_requests, &report.coverage, memory.findings(), 1);
    let follow_ups = count_follow_ups(&mut report, &memory);
    resolutions.explain(&mut gone, &memory);
    open.retain_mut(|item| memory.keeps(&item.repo, item.number, &mut item.unseen_since));
    let (moves, changes) = changes::compare(&memory, &report, departed);
    let resolved = with_merged_over(gone, &at_their_merges);
    snapshot.rounds = Rounds { continued: true, open, resolved, follow_ups, moves, changes };
    finish(report, snapshot)
}

/// A finding keeps its count through the merge. Returns the counts to remember.
fn count_follow_ups(report: &mut Report, memory: &Memory<'_>) -> Vec<StoredFinding> {
    let is_a_follow_up = |item: &StoredFinding| {
        report.follow_ups.iter().any(|pull| (&pull.repo, pull.number) == (&item.repo, item.number))
    };
    let earlier = memory.findings().into_iter().filter(is_a_follow_up).chain(memory.follow_ups()).collect();
    let mut open = tally(&mut report.follow_ups, &report.coverage, earlier, 1).open;
    open.retain_mut(|item| memory.keeps(&item.repo, item.number, &mut item.unseen_since));
    open
}

/// Adds or marks the review findings that were unaddressed when their pull requests merged, seen before or not.
fn with_merged_over(gone: Vec<StoredFinding>, at_their_merges: &Report) -> Vec<StoredFinding> {
    let mut gone = by_identity(gone);
    for mut stored in findings_of(&at_their_merges.pull_requests) {
        stored.merged_over = true;
        let key = identity(&stored);
        if let Some(before) = gone.remove(&key) {
            stored.finding.rounds = before.finding.rounds;
        }
        gone.insert(key, stored);
    }
    gone.into_values().collect()
}

/// Judges `snapshot` as the round that it records, or as the first if it records none.
pub fn replay(snapshot: &mut Snapshot) -> Report {
    let report = rules::judge(snapshot);
    with_recorded_rounds(report, snapshot)
}

/// Gives the findings in `report` the counts that `snapshot` records.
fn with_recorded_rounds(mut report: Report, snapshot: &mut Snapshot) -> Report {
    let Rounds { open, follow_ups, .. } = &mut snapshot.rounds;
    for (pulls, counts) in [(&mut report.pull_requests, open), (&mut report.follow_ups, follow_ups)] {
        *counts = tally(pulls, &report.coverage, std::mem::take(counts), 0).open;
    }
    if snapshot.rounds.moves.is_empty() {
        snapshot.rounds.moves = report.pull_requests.iter().map(changes::stored).collect();
    }
    finish(report, snapshot)
}

fn finish(report: Report, snapshot: &Snapshot) -> Report {
    // A kind of change that this release lacks is left out.
    let changes = snapshot.rounds.changes.iter().filter_map(|item| {
        Some(Change { repo: item.repo.clone(), number: item.number, change: item.change.parse().ok()? })
    });
    Report {
        continued: snapshot.rounds.continued,
        resolved: shown(snapshot.rounds.resolved.clone()),
        changes: changes.collect(),
        ..report
    }
}

pub fn diff(mut old: Snapshot, mut new: Snapshot) -> Diff {
    replay(&mut old);
    let mut resolutions = Resolutions::default();
    let report = with_recorded_rounds(resolutions.judge(&new), &mut new);
    let memory = Memory::new(&old, &new);
    let mut before = by_identity(memory.findings());
    let (persisting, added) =
        findings_of(&report.pull_requests).partition(|item| before.remove(&identity(item)).is_some());
    let (mut resolved, unknown): (Vec<_>, _) =
        before.into_values().partition(|item| report.coverage.knows(&item.repo, item.number));
    resolutions.explain(&mut resolved, &memory);
    Diff {
        version: OUTPUT_VERSION,
        new: shown(added),
        resolved: shown(resolved),
        persisting: shown(persisting),
        unknown: shown(unknown),
        problems: report.problems,
    }
}

fn by_identity(findings: Vec<StoredFinding>) -> BTreeMap<Identity, StoredFinding> {
    findings.into_iter().map(|finding| (identity(&finding), finding)).collect()
}

struct Tally {
    /// The report's findings, and the earlier ones that it could not check.
    open: Vec<StoredFinding>,
    gone: Vec<StoredFinding>,
}

/// Gives each finding of `pulls` that is also in `earlier` that one's count plus `step`.
fn tally(pulls: &mut [PullReport], coverage: &Coverage, earlier: Vec<StoredFinding>, step: u32) -> Tally {
    let mut earlier = by_identity(earlier);
    for pull in pulls.iter_mut() {
        for finding in &mut pull.findings {
            if let Some(before) =
                earlier.remove(&identity(&StoredFinding::new(&pull.repo, pull.number, finding)))
            {
                finding.rounds = before.finding.rounds.saturating_add(step);
            }
        }
    }
    let (gone, mut open): (Vec<_>, Vec<_>) =
        earlier.into_values().partition(|item| coverage.knows(&item.repo, item.number));
    open.extend(findings_of(pulls));
    open.sort_by_cached_key(identity);
    Tally { open, gone }
}

fn findings_of(pulls: &[PullReport]) -> impl Iterator<Item = StoredFinding> {
    pulls.iter().flat_map(|pull| {
        pull.findings.iter().map(|finding| StoredFinding::new(&pull.repo, pull.number, finding))
    })
}

/// Leaves out the findings of any rule that this release does not have.
fn shown(findings: Vec<StoredFinding>) -> Vec<Located> {
    findings.into_iter().filter_map(StoredFinding::into_located).collect()
}
