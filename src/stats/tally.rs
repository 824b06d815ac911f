//! Adds the merged pull requests up. The audit judges each one, so the two can never disagree.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use chrono::TimeDelta;

use super::figures::{Owner, Reviewer, Spread, Stats, Totals, Week};
use super::{needs, reviews};
use crate::analysis::{Context, ReviewFinding, late};
use crate::model::{
    Comparison, Link, Located, Name, OUTPUT_VERSION, Oid, Problem, PullReport, RuleId, Severity, Snapshot,
    Thread, Time,
};
use crate::rules;

/// With fewer reviews than this, a bot's 95th percentile is only its slowest review.
pub const FEWEST_REVIEWS: usize = 10;
const MOST_GRAVEST: usize = 5;

#[derive(Default)]
struct Tally {
    end: Time,
    seconds_to_merge: Vec<u64>,
    reviewers: BTreeMap<Name, (Reviewer, Vec<u64>)>,
    owners: BTreeMap<Name, Owner>,
    weeks: Vec<Week>,
    gravest: Vec<Located>,
    problems: Vec<Problem>,
}

/// One finding, however many comments it has.
struct Raised<'a> {
    by: Option<&'a Name>,
    is_bots: bool,
    severity: Option<Severity>,
    thread: Option<&'a Thread>,
    commit: Option<Oid>,
    is_late: bool,
    was_merged_over: bool,
}

/// `snapshot` is an audit, with late findings, of what merged in `period`.
pub fn count(snapshot: &Snapshot, period: &Range<Time>, shows_all: bool) -> Stats {
    let days = (period.end - period.start).num_days().unsigned_abs() as u32;
    let mut tally = Tally { end: period.end, weeks: empty_weeks(period.end, days), ..Tally::default() };
    let mut report = rules::judge_with(snapshot, |context, judged| tally.add(context, judged));
    std::mem::take(&mut tally.problems).into_iter().for_each(|problem| report.add_problem(problem));

    let mut reviewers: Vec<Reviewer> = Vec::new();
    for (reviewer, seconds) in tally.reviewers.into_values() {
        reviewers.push(Reviewer { seconds_to_review: Spread::of(seconds), ..reviewer });
    }
    reviewers.sort_by_key(|reviewer| !reviewer.bot);
    let measured = reviewers
        .iter()
        .filter(|reviewer| reviewer.bot && reviewer.seconds_to_review.samples >= FEWEST_REVIEWS);
    let slowest = measured.max_by_key(|bot| bot.seconds_to_review.p95);
    // A period of 0 would not wait at all.
    let minutes =
        slowest.and_then(|bot| bot.seconds_to_review.p95).map(|seconds| seconds.div_ceil(60).max(1));
    tally.gravest.sort_by_key(|found| {
        (found.finding.severity.unwrap_or(Severity::P2), found.finding.rule, std::cmp::Reverse(found.number))
    });
    let found = tally.gravest.len();
    if !shows_all {
        tally.gravest.truncate(MOST_GRAVEST);
    }
    let merged = tally.seconds_to_merge.len();
    let totals = Totals {
        start: period.start,
        end: period.end,
        days,
        merged,
        unread: report.pull_requests.len() - merged,
        merged_over: tally.weeks.iter().map(|week| week.merged_over).sum(),
        late: tally.weeks.iter().map(|week| week.late).sum(),
        seconds_to_merge: Spread::of(tally.seconds_to_merge),
        suggested_quiet_period: minutes.map(|minutes| format!("{minutes}m")),
        slowest_bot: slowest.map(|bot| bot.name.clone()),
        weeks: tally.weeks,
    };
    Stats {
        version: OUTPUT_VERSION,
        complete: report.complete,
        swept_at: report.swept_at,
        repositories: report.repositories,
        totals,
        previous: None,
        reviewers,
        owners: tally.owners.into_values().collect(),
        gravest_omitted: found - tally.gravest.len(),
        gravest: tally.gravest,
        until: None,
        shows_all,
        problems: report.problems,
        notes: report.notes,
        cost: report.cost,
        naming: report.naming,
    }
}

/// Weeks are counted back from `end`, so only the first is cut short.
fn empty_weeks(end: Time, days: u32) -> Vec<Week> {
    let week = |back: u32| Week {
        start: (end - TimeDelta::days((7 * back).min(days).into())).date_naive(),
        merged: 0,
        merged_over: 0,
        late: 0,
    };
    (1..=days.div_ceil(7)).rev().map(week).collect()
}

impl Tally {
    fn add(&mut self, audit: &Context<'_>, judged: &PullReport) {
        let pull = audit.pull;
        let (Some(merged_at), true) = (pull.merged_at, judged.complete) else { return };
        if let Some(gap) = pull.gaps(&needs(audit)).into_iter().next() {
            return self.problems.push(gap.in_pull(&judged.repo, judged.number));
        }
        self.seconds_to_merge.push((merged_at - pull.created_at).num_seconds().max(0).unsigned_abs());
        let was_merged_over = judged.has(RuleId::UnaddressedFinding);
        // A merge at the very start of a week belongs to that week.
        let weeks_back =
            (self.end - merged_at - TimeDelta::seconds(1)).num_weeks().max(0).unsigned_abs() as usize;
        let index = self.weeks.len().saturating_sub(weeks_back + 1);
        let week = &mut self.weeks[index];
        week.merged += 1;
        week.merged_over += usize::from(was_merged_over);
        week.late += usize::from(judged.has(RuleId::LateFinding));
        for finding in &judged.findings {
            let merged_over = finding.rule == RuleId::UnaddressedFinding;
            self.gravest.push(Located {
                repo: judged.repo.clone(),
                number: judged.number,
                finding: finding.clone(),
                merged_over,
                resolution: None,
            });
        }

        let afterwards = late::afterwards(audit);
        let raised = raised(audit, afterwards.as_ref());
        self.add_reviewers(afterwards.as_ref().unwrap_or(audit), &raised);
        let rounds: HashSet<_> =
            raised.iter().filter(|finding| !finding.is_late).map(|finding| &finding.commit).collect();
        // With no `Owner:` line, the work is still somebody's.
        let author =
            if judged.owners.is_empty() { pull.author_login().map(|login| login.name()) } else { None };
        for name in judged.owners.iter().chain(author) {
            let blank = Owner { name: name.clone(), merged: 0, findings: 0, rounds: 0, merged_over: 0 };
            let owner = self.owners.entry(name.clone()).or_insert(blank);
            owner.merged += 1;
            owner.findings += raised.len();
            owner.rounds += rounds.len();
            owner.merged_over += usize::from(was_merged_over);
        }
    }

    /// `context` holds everything that was said, after the merge too.
    fn add_reviewers(&mut self, context: &Context<'_>, raised: &[Raised<'_>]) {
        let mut reviewed = HashSet::new();
        for review in reviews::first_of_each_commit(context) {
            let (reviewer, seconds) = self.reviewer(context, review.by, review.is_bots);
            reviewer.pull_requests += usize::from(reviewed.insert(review.by.clone()));
            seconds.extend(review.seconds);
        }
        let replied_in = late::threads_with_an_owners_reply(context);

        for finding in raised {
            let Some(name) = finding.by.filter(|name| !context.people.owners.contains(*name)) else {
                continue;
            };
            let (reviewer, _) = self.reviewer(context, name, finding.is_bots);
            reviewer.pull_requests += usize::from(reviewed.insert(name.clone()));
            reviewer.findings += 1;
            reviewer.severe += usize::from(matches!(finding.severity, Some(Severity::P0 | Severity::P1)));
            reviewer.inline += usize::from(finding.thread.is_some());
            reviewer.merged_over += usize::from(finding.was_merged_over);
            reviewer.after_merge += usize::from(finding.is_late);
            if !finding.is_late
                && let Some(thread) = finding.thread
            {
                reviewer.inline_before_merge += 1;
                reviewer.replied += usize::from(replied_in.contains(&thread.url));
                reviewer.file_changed += usize::from(has_file_changed(context, finding, thread));
            }
        }
    }

    fn reviewer(&mut self, context: &Context<'_>, name: &Name, bot: bool) -> &mut (Reviewer, Vec<u64>) {
        let name = context.policy.spelled(name);
        let blank = Reviewer {
            name: name.clone(),
            bot,
            pull_requests: 0,
            findings: 0,
            severe: 0,
            inline: 0,
            inline_before_merge: 0,
            file_changed: 0,
            replied: 0,
            merged_over: 0,
            after_merge: 0,
            seconds_to_review: Spread::default(),
        };
        self.reviewers.entry(name).or_insert((blank, Vec::new()))
    }
}

fn has_file_changed(context: &Context<'_>, finding: &Raised<'_>, thread: &Thread) -> bool {
    match finding.commit.as_ref().and_then(|commit| context.pull.details.comparison(commit, &thread.path)) {
        Some(Comparison::Changed) => true,
        Some(Comparison::CommitGone) => thread.state.outdated,
        Some(Comparison::Same) | None => false,
    }
}

/// Every finding of one pull request, answered or not.
fn raised<'a>(audit: &Context<'a>, afterwards: Option<&Context<'a>>) -> Vec<Raised<'a>> {
    let merged_over: HashSet<&Link> = audit.unaddressed().map(|finding| finding.url).collect();
    let convert = |context: &Context<'a>, finding: &ReviewFinding<'a>, is_late: bool| {
        let parsed = context.comments.iter().find(|parsed| parsed.comment.url == finding.comment.url);
        Raised {
            by: finding.author,
            is_bots: parsed.is_some_and(|parsed| !parsed.is_by_person_or_member()),
            severity: finding.severity,
            thread: finding.thread,
            commit: parsed.and_then(|parsed| context.commit_of(parsed)).cloned(),
            is_late,
            was_merged_over: merged_over.contains(finding.url),
        }
    };
    let mut seen = HashSet::new();
    let mut all = Vec::new();
    for finding in audit.review_findings.all.iter().filter(|finding| seen.insert(finding.url)) {
        all.push(convert(audit, finding, false));
    }
    // A failing verdict is no longer a finding once its speaker replaces it, but it was one.
    for parsed in audit.all_verdicts.failures.iter().map(|index| &audit.comments[*index]) {
        if seen.insert(&parsed.comment.url) {
            all.push(Raised {
                by: parsed.speaker(),
                is_bots: !parsed.is_by_person_or_member(),
                severity: parsed.assessment.severity,
                thread: None,
                commit: audit.commit_of(parsed).cloned(),
                is_late: false,
                was_merged_over: false,
            });
        }
    }
    if let Some(afterwards) = afterwards {
        for finding in late::raised(afterwards).into_iter().filter(|finding| seen.insert(finding.url)) {
            all.push(convert(afterwards, finding, true));
        }
    }
    all
}
