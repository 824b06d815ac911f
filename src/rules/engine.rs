//! Runs every rule over a snapshot. What to leave out is decided here, once, and in no rule.

use std::collections::{BTreeMap, BTreeSet};

use super::assessment::{Assessment, assess};
use super::pull_report::{judged, unjudged};
use super::red_bases::RedBases;
use super::{follow_ups, late_finding};
use crate::analysis::fixes::OpenFixes;
use crate::analysis::obstacles::{Caller, Hidden};
use crate::analysis::{Context, Mode, Texts, late};
use crate::model::{
    CheckSummary, Cost, Coverage, Failure, ProblemKind, PullReport, PullRequest, RepoName, Report,
    Repository, Snapshot,
};
use crate::policy::{Policy, any_label};
use crate::text::phrase;
use crate::trust::{Ledger, Trust};

pub fn judge(snapshot: &Snapshot) -> Report {
    judge_with(snapshot, |_, _| {})
}

/// [`judge`], showing `visit` each of the report's `pull_requests` while its text is still parsed.
pub fn judge_with(snapshot: &Snapshot, mut visit: impl FnMut(&Context<'_>, &PullReport)) -> Report {
    judge_every_move(snapshot, |context, judged| {
        if !judged.is_follow_up() {
            visit(context, judged);
        }
    })
}

/// [`judge_with`], which shows `visit` the follow-ups too.
pub fn judge_every_move(snapshot: &Snapshot, mut visit: impl FnMut(&Context<'_>, &PullReport)) -> Report {
    let mut engine = Engine {
        snapshot,
        report: blank(snapshot),
        notes: BTreeMap::new(),
        routing_notes: BTreeMap::new(),
        hidden: BTreeSet::new(),
        unreported_late: 0,
    };
    for repository in &snapshot.repositories {
        engine.repository(repository, &mut visit);
    }
    let Engine { mut report, notes, routing_notes, hidden, unreported_late, .. } = engine;
    let about_targets = std::mem::take(&mut report.notes);
    report.notes = with_places(notes, snapshot);
    report.routing_notes = with_places(routing_notes, snapshot);
    report.notes.extend(hidden.iter().map(Hidden::to_string));
    if unreported_late > 0 {
        let findings = phrase::count(unreported_late, "unanswered finding");
        report.notes.push(format!("{findings} came after a merge; add --late to list them"));
    }
    report.notes.extend(about_targets);
    report.problems.sort();
    report.problems.dedup();
    report.complete = report.problems.is_empty();
    report
}

/// Each note with the repositories that it is about, so that an organization gets it once.
type NotesByText<'a> = BTreeMap<String, Vec<&'a RepoName>>;

fn with_places(notes: NotesByText<'_>, snapshot: &Snapshot) -> Vec<String> {
    let mut lines = Vec::new();
    for (note, repos) in notes {
        lines.push(if repos.len() == snapshot.repositories.len() {
            note
        } else if let [only] = repos[..] {
            format!("{only}: {note}")
        } else {
            format!("{} and {} more: {note}", repos[0], repos.len() - 1)
        });
    }
    lines
}

/// For each comment, why it is or is not a review finding.
pub fn explain(snapshot: &Snapshot) -> Vec<String> {
    let mut explanations = Vec::new();
    judge_with(snapshot, |context, _| explanations.extend(context.explanations()));
    explanations
}

fn blank(snapshot: &Snapshot) -> Report {
    Report {
        complete: false,
        swept_at: snapshot.swept_at,
        repositories: snapshot.repositories.iter().map(|repository| repository.name.clone()).collect(),
        pull_requests: Vec::new(),
        follow_ups: Vec::new(),
        bases: Vec::new(),
        resolved: Vec::new(),
        changes: Vec::new(),
        named: snapshot
            .scope
            .targets
            .iter()
            .filter_map(|target| Some((target.repo.clone(), target.number?)))
            .collect(),
        problems: snapshot.problems.clone(),
        notes: Vec::new(),
        routing_notes: Vec::new(),
        pull_notes: Vec::new(),
        cost: Cost::default(),
        coverage: Coverage::default(),
        continued: false,
        naming: snapshot.naming(),
        audit: snapshot.scope.merged.is_some(),
    }
}

struct Engine<'a> {
    snapshot: &'a Snapshot,
    report: Report,
    notes: NotesByText<'a>,
    routing_notes: NotesByText<'a>,
    hidden: BTreeSet<Hidden>,
    unreported_late: usize,
}

impl<'a> Engine<'a> {
    fn repository(&mut self, repository: &'a Repository, visit: &mut impl FnMut(&Context<'_>, &PullReport)) {
        let (repo, report) = (&repository.name, &mut self.report);
        let policy = Policy::of(repository)
            .map_err(|failure| report.problems.push(repository.policy.problem(failure, repo)))
            .ok();
        let ledger = if report.audit { Ok(None) } else { Ledger::read(&repository.ledger) };
        let ledger =
            ledger.map_err(|failure| report.problems.push(repository.ledger.problem(failure, repo))).ok();
        // Pins without their ledger would make strangers of members, so a broken ledger turns trust off.
        let trust = policy
            .as_ref()
            .zip(ledger.as_ref())
            .map(|(policy, ledger)| Trust { policy, ledger: ledger.as_ref() })
            .filter(Trust::is_on);
        for note in policy.iter().flat_map(|policy| &policy.notes) {
            self.notes.entry(note.clone()).or_default().push(repo);
        }
        if let Some(note) = policy.as_ref().and_then(|policy| policy.routing_note.clone()) {
            self.routing_notes.entry(note).or_default().push(repo);
        }
        report.coverage.listed.extend(repository.listed.then(|| repo.clone()));

        let fixes = OpenFixes::of(repository);
        let mut red_bases = RedBases::of(repo);
        for pull in &repository.pull_requests {
            if self.snapshot.scope.skip_drafts && pull.draft {
                self.report.coverage.unsettled.insert((repo.clone(), pull.number));
                continue;
            }
            let is_settled = match &policy {
                Some(policy) if is_ignored(pull, policy) => true,
                Some(policy) => {
                    let mode = if self.report.audit { Mode::of(pull) } else { Mode::Current };
                    let context = Context::new(mode, pull, policy, self.snapshot.swept_at, &Texts::default());
                    let context = Context { trust, ..context.with_other_pulls(&fixes) };
                    let assessment = assess(context, Caller::Sweep, self.snapshot.scope.late);
                    red_bases.add_open(&assessment.context, &assessment.turn);
                    self.pull(repo, assessment, ledger.is_some(), visit)
                }
                None => {
                    self.report.pull_requests.push(unjudged(repo, pull));
                    false
                }
            };
            let coverage = &mut self.report.coverage;
            let group = if is_settled { &mut coverage.settled } else { &mut coverage.unsettled };
            group.insert((repo.clone(), pull.number));
        }
        if let Some(policy) = &policy {
            self.follow_ups(repository, policy, &mut red_bases, visit);
        }
        self.report.bases.extend(red_bases.into_list());
        self.closed(repository);
    }

    fn follow_ups(
        &mut self,
        repository: &Repository,
        policy: &Policy,
        red_bases: &mut RedBases<'_>,
        visit: &mut impl FnMut(&Context<'_>, &PullReport),
    ) {
        let (repo, report, now) = (&repository.name, &mut self.report, self.snapshot.swept_at);
        if repository.merged_since > Some(policy.follows_up_since(now)) {
            let message = "the policy's follow_up reaches further back than the snapshot does; save it again under this policy";
            report.problems.push(Failure::new(ProblemKind::Snapshot, message).in_repo(repo));
        }
        for pull in &repository.merged {
            let audit = Context::new(Mode::of(pull), pull, policy, now, &Texts::default());
            let is_named = repository.closed.contains(&pull.number);
            // Any other is here only because it is suspected of breaking a base.
            let is_swept = (is_named || repository.merged_since.is_some())
                && follow_ups::is_recent(&audit)
                && !is_ignored(pull, policy);
            if is_named {
                red_bases.add_named(&audit);
            } else if is_swept {
                red_bases.add_recent(&audit);
            }
            let gaps = if is_swept { pull.gaps(&policy.needs()) } else { pull.details.failures.clone() };
            let complete = report_gaps_of_a_merged_one(report, repo, pull, gaps);

            let mut context = late::follow_up(&audit);
            if !is_swept {
                context.review_findings.all.clear();
            }
            let for_findings = || Some((follow_ups::turn(&context)?, CheckSummary::default()));
            let Some((turn, checks)) = red_bases.follow_up(&context).or_else(for_findings) else { continue };
            let judged = PullReport {
                complete,
                verdicts: audit.verdicts.clone(),
                checks,
                armed: false,
                conflict: None,
                ..judged(repo, report.naming, &context, turn, follow_ups::hits(&context))
            };
            visit(&context, &judged);
            report.follow_ups.push(judged);
        }
    }

    /// Accounts for the pull requests that were named, and are not of the kind that was asked for.
    fn closed(&mut self, repository: &Repository) {
        let (repo, report) = (&repository.name, &mut self.report);
        for number in &repository.closed {
            if !report.follow_ups.iter().any(|pull| pull.repo == *repo && pull.number == *number) {
                report.notes.push(report.left_out(repo, *number));
            }
            report.coverage.settled.extend((!report.audit).then(|| (repo.clone(), *number)));
        }
    }

    /// Returns whether the pull request was judged whole.
    fn pull(
        &mut self,
        repo: &RepoName,
        assessment: Assessment<'_>,
        ledger_known: bool,
        visit: &mut impl FnMut(&Context<'_>, &PullReport),
    ) -> bool {
        let Assessment { context, hits, turn, found } = assessment;
        let (context, pull, report) = (&context, context.pull, &mut self.report);
        if !self.snapshot.scope.late {
            self.unreported_late += late_finding::hits(context).len();
        }
        let label = report.naming.for_lines().label(repo, pull.number);
        report.pull_notes.extend(context.notes().chain(&found.notes).map(|note| format!("{label}: {note}")));
        let gaps = pull.gaps(&found.needs);
        let complete = gaps.is_empty() && ledger_known;
        report.problems.extend(gaps.into_iter().map(|failure| failure.in_pull(repo, pull.number)));
        self.hidden.extend(found.hidden);
        let judged = PullReport { complete, ..judged(repo, report.naming, context, turn, hits) };
        visit(context, &judged);
        report.pull_requests.push(judged);
        complete
    }
}

fn is_ignored(pull: &PullRequest, policy: &Policy) -> bool {
    pull.author_login().is_some_and(|author| policy.ignored_authors.contains(author.name()))
        || any_label(pull.details.labels.items(), &policy.ignored_labels)
}

/// Returns whether it was read whole.
fn report_gaps_of_a_merged_one(
    report: &mut Report,
    repo: &RepoName,
    pull: &PullRequest,
    gaps: Vec<Failure>,
) -> bool {
    let mut is_whole = true;
    for gap in gaps {
        // Nobody can amend it any more, so this would make every sweep incomplete and leave nothing to do about it.
        if gap.kind == ProblemKind::Anchor {
            let label = report.naming.for_lines().label(repo, pull.number);
            report.notes.push(format!(
                "{label} has merged, and its commits cannot be dated, so a follow-up may be missed"
            ));
            continue;
        }
        is_whole = false;
        report.coverage.unsettled.insert((repo.clone(), pull.number));
        report.problems.push(gap.in_pull(repo, pull.number));
    }
    is_whole
}
