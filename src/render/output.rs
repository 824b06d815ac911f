//! A sweep and a board as JSON. The comments on these types are the text of its schema.

use schemars::JsonSchema;
use serde::Serialize;

use super::words;
use crate::board::{Board, Entry, Group, GroupId};
use crate::model::{
    Blocker, Change, CheckSummary, Cost, Finding, Link, Located, Name, Number, OUTPUT_VERSION, Oid, Overlap,
    Problem, PullReport, RedBase, RepoName, Report, Side, Time, Verdict, Waiting,
};

/// The output of `pr-sweep sweep --format json`. Fields may be added.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Report")]
pub struct ReportOutput<'a> {
    version: u32,
    /// False if anything could not be read. No findings is an all-clear only when this is true.
    complete: bool,
    swept_at: Time,
    repositories: &'a [RepoName],
    /// Every pull request swept, clean ones too, by repository and number.
    pull_requests: Vec<PullOutput<'a>>,
    /// Merged pull requests that are still someone's move.
    follow_ups: Vec<PullOutput<'a>>,
    /// The checks in which a base is red.
    bases: &'a [RedBase],
    /// Findings of the round before that have gone.
    resolved: &'a [Located],
    /// What has happened since the round before.
    changes: &'a [Change],
    problems: &'a [Problem],
    notes: Vec<String>,
    cost: Cost,
}

impl<'a> From<&'a Report> for ReportOutput<'a> {
    fn from(report: &'a Report) -> Self {
        Self {
            version: OUTPUT_VERSION,
            complete: report.complete,
            swept_at: report.swept_at,
            repositories: &report.repositories,
            pull_requests: report.pull_requests.iter().map(PullOutput::from).collect(),
            follow_ups: report.follow_ups.iter().map(PullOutput::from).collect(),
            bases: &report.bases,
            resolved: &report.resolved,
            changes: &report.changes,
            problems: &report.problems,
            notes: report.all_notes(),
            cost: report.cost,
        }
    }
}

/// The output of `pr-sweep board --format json`. Fields may be added.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Board")]
pub struct BoardOutput<'a> {
    version: u32,
    /// False if anything could not be read.
    complete: bool,
    swept_at: Time,
    repositories: &'a [RepoName],
    /// In the order in which they are shown, which under `--for` begins with that member's own moves.
    groups: Vec<GroupOutput<'a>>,
    /// Merged pull requests that are still someone's move.
    follow_ups: Vec<EntryOutput<'a>>,
    /// The checks in which a base is red.
    bases: &'a [RedBase],
    problems: &'a [Problem],
    notes: &'a [String],
    cost: Cost,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Group")]
struct GroupOutput<'a> {
    id: GroupId,
    /// Longest wait first, or last with `--sort newest`.
    pull_requests: Vec<EntryOutput<'a>>,
}

/// One pull request on the board.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Entry")]
struct EntryOutput<'a> {
    #[serde(flatten)]
    pull: PullOutput<'a>,
    /// Null if they could not be read, or the snapshot does not hold them.
    labels: Option<&'a [String]>,
}

impl<'a> From<&'a Entry> for EntryOutput<'a> {
    fn from(entry: &'a Entry) -> Self {
        Self { pull: PullOutput::from(&entry.pull), labels: entry.place.labels.as_deref() }
    }
}

impl<'a> From<&'a Board> for BoardOutput<'a> {
    fn from(board: &'a Board) -> Self {
        let group = |group: &'a Group| GroupOutput {
            id: group.id,
            pull_requests: group.entries.iter().map(EntryOutput::from).collect(),
        };
        let report = &board.report;
        // They are in a sweep's order, since they are no group.
        let mut follow_ups: Vec<_> = board.follow_ups().collect();
        follow_ups.sort_by_key(|entry| (&entry.pull.repo, entry.pull.number));
        Self {
            version: OUTPUT_VERSION,
            complete: report.complete,
            swept_at: report.swept_at,
            repositories: &report.repositories,
            follow_ups: follow_ups.into_iter().map(EntryOutput::from).collect(),
            bases: &report.bases,
            groups: board.open_groups().map(group).collect(),
            problems: &report.problems,
            notes: &report.notes,
            cost: report.cost,
        }
    }
}

/// One pull request, judged.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PullRequest")]
pub struct PullOutput<'a> {
    repo: &'a RepoName,
    number: Number,
    title: &'a str,
    url: &'a Link,
    head: &'a Oid,
    draft: bool,
    /// Whether auto-merge is enabled, or it is in the merge queue.
    armed: bool,
    /// False if it may have findings that could not be seen.
    complete: bool,
    owners: &'a [Name],
    reviewers: &'a [Name],
    verdicts: &'a [Verdict],
    /// Empty where no member has the move: see `waiting` and `side`.
    next: &'a [Name],
    /// Prose, which may change between releases.
    why: String,
    since: Time,
    waiting: Waiting,
    side: Side,
    /// What keeps it from merging. They are looked for only once nothing else is open.
    blockers: &'a [Blocker],
    /// This and `base` are null in a snapshot of an early release.
    branch: Option<&'a str>,
    base: Option<&'a str>,
    /// The open pull request that it is stacked on.
    parent: Option<Number>,
    /// Null while GitHub has not worked it out.
    conflict: Option<bool>,
    checks: &'a CheckSummary,
    findings: &'a [Finding],
    /// On a board, and in a sweep with `--overlaps`: up to three others that change mostly the same files.
    #[serde(skip_serializing_if = "Option::is_none")]
    overlaps: Option<&'a [Overlap]>,
}

impl<'a> From<&'a PullReport> for PullOutput<'a> {
    fn from(pull: &'a PullReport) -> Self {
        Self {
            repo: &pull.repo,
            number: pull.number,
            title: &pull.title,
            url: &pull.url,
            head: &pull.head,
            draft: pull.draft,
            armed: pull.armed,
            complete: pull.complete,
            owners: &pull.owners,
            reviewers: &pull.reviewers,
            verdicts: &pull.verdicts,
            next: &pull.turn.next,
            why: words::why_in_full(&pull.turn),
            blockers: &pull.turn.blockers,
            since: pull.turn.since,
            waiting: pull.turn.task.waiting(),
            side: pull.turn.side,
            branch: pull.branch.as_deref(),
            base: pull.base.as_deref(),
            parent: pull.parent,
            conflict: pull.conflict,
            checks: &pull.checks,
            findings: &pull.findings,
            overlaps: pull.overlaps.as_deref(),
        }
    }
}
