//! The round driver's table.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use serde::Serialize;

use super::parts::{blocker, bullet, listing, titled};
use crate::model::{
    Blocker, ChangeKind, CheckState, Finding, Name, PullReport, Report, Resolution, Severity, Task, Waiting,
};
use crate::render::output::ReportOutput;
use crate::render::page::{Cell, Column, Flow, Page, Paragraph, Run, Tone};
use crate::render::red_base::{self, Break};
use crate::render::{View, words};
use crate::text::inert;
use crate::text::phrase::{self, count};

const COLUMNS: &[Column] = &[
    Column { title: "Pull request", share: None },
    Column { title: "Whose move", share: Some(22) },
    Column { title: "Waiting", share: Some(10) },
];
/// How many review findings a row lists.
const REVIEW_ITEMS: usize = 3;

pub struct SweepView<'a> {
    pub report: &'a Report,
    /// Whether pull requests without findings are shown.
    pub all: bool,
    /// Whose queue the report has been narrowed to.
    pub member: Option<&'a Name>,
}

impl View for SweepView<'_> {
    fn page(&self) -> Page {
        let report = self.report;
        let shown = self.shown();
        let (breaks, more_breaks) = red_base::breaks(&report.bases);
        let is_all_clear = self.has_no_findings() && self.all_troubles().is_empty();
        let total = Run::ours(self.total(), if is_all_clear { Tone::Good } else { Tone::Plain });
        let read_any = report.complete || !report.repositories.is_empty();
        Page {
            columns: COLUMNS.to_vec(),
            is_compact: false,
            rows: breaks
                .iter()
                .map(|red| self.red_base_row(red))
                .chain(shown.iter().map(|pull| self.row(pull)))
                .collect(),
            lines: breaks
                .iter()
                .map(|red| red.sentence(report.naming.for_lines(), report.swept_at))
                .chain(shown.iter().filter(|pull| self.has_lines(pull)).flat_map(|pull| self.lines(pull)))
                .collect(),
            footer: [
                more_breaks.map(|more| Run::ours(more, Tone::Danger).into()),
                self.merged_over(),
                self.resolved(),
                self.changes(),
                self.waiting(),
                read_any.then(|| total.into()),
                self.hidden(),
            ]
            .into_iter()
            .flatten()
            .collect(),
            problems: report.problems.clone(),
        }
    }

    fn data(&self) -> impl Serialize {
        ReportOutput::from(self.report)
    }
}

impl SweepView<'_> {
    /// The pull requests that have a row, the most dangerous first.
    fn shown(&self) -> Vec<&PullReport> {
        let open = self.report.pull_requests.iter().filter(|pull| self.shows(pull));
        let mut shown: Vec<&PullReport> = open.chain(self.report.follow_ups_for_findings()).collect();
        shown.sort_by_key(|pull| {
            (!pull.at_risk(), !pull.calls_for_help(), !pull.is_follow_up(), pull.turn.since)
        });
        shown
    }

    fn shows(&self, pull: &PullReport) -> bool {
        use Waiting::{Blocked, Checks, Conflict, Escalation, Merge};
        // A team's driver must see these. In any other repository they are everyday matters, which the board shows.
        let is_stuck = matches!(pull.turn.task.waiting(), Escalation | Conflict | Checks | Blocked | Merge);
        self.has_lines(pull) || (pull.routes_by_body && is_stuck)
    }

    /// Programs take each line for a finding, so a pull request with none has a line only if it was asked for.
    fn has_lines(&self, pull: &PullReport) -> bool {
        let is_named = || self.report.named.contains(&(pull.repo.clone(), pull.number));
        let has_overlaps = pull.overlaps.as_ref().is_some_and(|overlaps| !overlaps.is_empty());
        self.all || self.member.is_some() || has_overlaps || !pull.findings.is_empty() || is_named()
    }

    /// Whether everything was read, and there are no findings.
    pub fn has_no_findings(&self) -> bool {
        self.report.complete && self.report.findings().next().is_none()
    }

    pub fn total(&self) -> String {
        let report = self.report;
        let kind = if report.audit { "merged pull request" } else { "open pull request" };
        let pulls = count(report.pull_requests.len(), kind);
        let place = count(report.repositories.len(), "repository");
        let findings = count(report.findings().count(), "finding");
        let flagged = report.pull_requests.iter().filter(|pull| !pull.findings.is_empty()).count();
        let new = report.findings().filter(|finding| report.is_new(finding)).count();
        let new = if report.continued { format!(" ({new} new)") } else { String::new() };
        let troubles = self.all_troubles();
        let follow_ups = self.follow_ups().map(|text| format!(", and {text}")).unwrap_or_default();
        if report.complete && report.repositories.is_empty() {
            "Nothing to sweep.".into()
        } else if self.member.is_some() {
            format!("In this queue: {pulls} with {findings}{new}, from {place}{follow_ups}.")
        } else if flagged > 0 {
            format!("{findings}{new} on {flagged} of {pulls} in {place}{follow_ups}.")
        } else if !report.complete {
            format!("Listed {pulls} in {place}.")
        } else if !troubles.is_empty() {
            format!("No findings on {pulls} in {place}, but {troubles}.")
        } else if self.shown().is_empty() {
            format!("All clear: no findings on {pulls} in {place}.")
        } else {
            format!("No findings on {pulls} in {place}.")
        }
    }

    fn follow_ups(&self) -> Option<String> {
        match self.report.follow_ups_for_findings().count() {
            0 => None,
            1 => Some("1 that has merged needs a follow-up".into()),
            several => Some(format!("{several} that have merged need a follow-up")),
        }
    }

    fn all_troubles(&self) -> String {
        let mut parts = troubles(self.report.pull_requests.iter());
        parts.extend(self.follow_ups());
        parts.extend((!self.report.bases.is_empty()).then(|| "a base is red".into()));
        phrase::listing(&parts)
    }

    /// It stands for its suspect's follow-up too.
    fn red_base_row(&self, red: &Break<'_>) -> Vec<Cell> {
        let turn =
            vec![Run::theirs(red.who(), Tone::Strong).into(), Run::ours(red_base::STEP, Tone::Faint).into()];
        let wait = Run::ours(red.wait(self.report.swept_at), Tone::Plain);
        vec![super::parts::red_base(red, self.report.naming), turn, vec![wait.into()]]
    }

    fn row(&self, pull: &PullReport) -> Vec<Cell> {
        let name =
            Run::ours(self.report.naming.label(&pull.repo, pull.number), Tone::Label).to(Some(&pull.url));
        let mark = if pull.is_follow_up() { Some("(merged)") } else { pull.draft.then_some("(draft)") };
        let mut about = titled(name, mark.map(|mark| Run::ours(mark, Tone::Faint)), &pull.title);
        let alerts = [
            (pull.at_risk(), "! armed to merge over an open finding"),
            (!pull.complete, "! could not be fully read"),
        ];
        about.extend(
            alerts
                .into_iter()
                .filter(|(raised, _)| *raised)
                .map(|(_, alert)| Run::ours(alert, Tone::Danger).into()),
        );
        about.extend(obstacles(pull));
        about.extend(self.bullets(pull));
        // The rule has said it already.
        let is_repeat =
            |blocker: &&Blocker| pull.findings.iter().any(|finding| finding.message == blocker.cause);
        about.extend(pull.turn.blockers.iter().filter(|blocker| !is_repeat(blocker)).map(blocker));
        about.extend(super::parts::overlaps(pull));

        let who = words::who(&pull.turn).map(|who| match pull.turn.next[..] {
            [] => Run::ours(who, Tone::Plain).into(),
            _ => Run::theirs(who, Tone::Strong).into(),
        });
        let turn = who.into_iter().chain([Run::ours(words::why(&pull.turn), Tone::Faint).into()]).collect();
        vec![about, turn, vec![Run::ours(self.wait(pull), Tone::Plain).into()]]
    }

    /// One busy review must not push the other pull requests off the screen, so only its newest and
    /// gravest findings are listed.
    fn bullets(&self, pull: &PullReport) -> Vec<Paragraph> {
        let mut reviews: Vec<&Finding> =
            pull.findings.iter().filter(|finding| finding.rule.is_review_finding()).collect();
        reviews
            .sort_by_key(|finding| (!self.report.is_new(finding), finding.severity.unwrap_or(Severity::P2)));
        let fits = self.all || self.report.pull_requests.len() == 1 || reviews.len() <= REVIEW_ITEMS + 1;
        let left_out: HashSet<_> = reviews
            .iter()
            .skip(if fits { usize::MAX } else { REVIEW_ITEMS })
            .map(|finding| &finding.subject)
            .collect();
        let shown = pull.findings.iter().filter(|finding| !left_out.contains(&finding.subject));
        let more =
            Run::ours(format!("and {} more review findings; --all lists them", left_out.len()), Tone::Danger);
        shown
            .map(|finding| bullet(finding, self.age(finding)))
            .chain((!fits).then(|| Paragraph::new(Flow::Bullet, [more])))
            .collect()
    }

    fn age(&self, finding: &Finding) -> Option<Run> {
        if self.report.is_new(finding) {
            Some(Run::ours("NEW", Tone::Label))
        } else if finding.rounds > 1 {
            Some(Run::ours(format!("({} rounds)", finding.rounds), Tone::Faint))
        } else {
            None
        }
    }

    fn wait(&self, pull: &PullReport) -> String {
        words::wait(&pull.turn, self.report.swept_at)
    }

    fn lines(&self, pull: &PullReport) -> Vec<String> {
        let mut lines = self.main_lines(pull);
        let label = self.report.naming.for_lines().label(&pull.repo, pull.number);
        lines.extend(
            pull.overlaps
                .iter()
                .flatten()
                .map(|overlap| format!("{label} @{}: {}", pull.head.short(), words::overlap(overlap))),
        );
        lines
    }

    fn main_lines(&self, pull: &PullReport) -> Vec<String> {
        if !pull.findings.is_empty() {
            return pull.findings.iter().map(|finding| finding.line.clone()).collect();
        }
        let label = self.report.naming.for_lines().label(&pull.repo, pull.number);
        let who = words::who(&pull.turn).map(|who| format!("{who} to ")).unwrap_or_default();
        vec![format!(
            "{label} @{}: {who}{} ({})",
            pull.head.short(),
            words::why_in_full(&pull.turn),
            self.wait(pull)
        )]
    }

    fn merged_over(&self) -> Option<Paragraph> {
        let merged = self.report.resolved.iter().filter(|gone| gone.merged_over);
        let items = merged.map(|gone| {
            format!("{} ({})", self.report.naming.label(&gone.repo, gone.number), gone.finding.message)
        });
        listing("! Merged over an open finding:", Tone::Danger, items.collect())
    }

    fn resolved(&self) -> Option<Paragraph> {
        let mut counts = IndexMap::<(String, Option<Resolution>), usize>::new();
        for gone in self.report.resolved.iter().filter(|gone| !gone.merged_over) {
            let what = format!("{} {}", self.report.naming.label(&gone.repo, gone.number), gone.finding.rule);
            *counts.entry((what, gone.resolution)).or_default() += 1;
        }
        let item = |((what, resolution), number): ((String, Option<Resolution>), usize)| match (
            resolution.map(words::resolution),
            number,
        ) {
            (None, 1) => what,
            (None, _) => format!("{what} ({number})"),
            (Some(how), 1) => format!("{what} ({how})"),
            (Some(how), _) => format!("{what} ({number} {how})"),
        };
        listing("Resolved:", Tone::Good, counts.into_iter().map(item).collect())
    }

    fn changes(&self) -> Option<Paragraph> {
        let mut counts = BTreeMap::<ChangeKind, usize>::new();
        for item in &self.report.changes {
            *counts.entry(item.change).or_default() += 1;
        }
        listing(
            "Since the last round:",
            Tone::Strong,
            counts.iter().map(|(kind, count)| format!("{count} {kind}")).collect(),
        )
    }

    fn waiting(&self) -> Option<Paragraph> {
        if self.member.is_some() {
            return None;
        }
        let mut counts = BTreeMap::<String, usize>::new();
        for pull in self.report.pull_requests.iter().chain(&self.report.follow_ups) {
            for name in words::names_or_side(&pull.turn) {
                *counts.entry(inert::excerpt(name.as_str(), 60)).or_default() += 1;
            }
        }
        let mut counts: Vec<(String, usize)> = counts.into_iter().collect();
        counts.sort_by_key(|(name, count)| (Reverse(*count), name.to_lowercase()));
        listing(
            "Waiting on:",
            Tone::Strong,
            counts.iter().map(|(name, count)| format!("{name} ({count})")).collect(),
        )
    }

    /// Says how many pull requests are in the totals but have no row.
    fn hidden(&self) -> Option<Paragraph> {
        let left_out = self.report.pull_requests.iter().filter(|pull| !self.shows(pull));
        let (hidden, troubles) = (left_out.clone().count(), phrase::listing(&troubles(left_out)));
        let is_in_the_total = self.has_no_findings() && hidden == self.report.pull_requests.len();
        let of_which = if troubles.is_empty() || is_in_the_total {
            String::new()
        } else {
            format!(", of which {troubles}")
        };
        let text = format!("Counted but not shown: {hidden} with no findings{of_which}; --all lists them.");
        (hidden > 0 && !self.report.audit).then(|| Run::ours(text, Tone::Faint).into())
    }
}

/// Such as "2 have failing checks" and "1 is blocked".
fn troubles<'a>(pulls: impl Iterator<Item = &'a PullReport>) -> Vec<String> {
    let (mut calling, mut red, mut conflicting, mut blocked) = (0, 0, 0, 0);
    // The checks of a merged pull request are nobody's trouble.
    for pull in pulls.filter(|pull| pull.turn.task != Task::Merged) {
        calling += usize::from(pull.turn.task.waiting() == Waiting::Escalation);
        red += usize::from(pull.checks.state == CheckState::Failing);
        conflicting += usize::from(pull.conflict == Some(true));
        blocked += usize::from(!pull.turn.blockers.is_empty());
    }
    let mut parts = Vec::new();
    for (number, one, several) in [
        (calling, "needs a decision", "need a decision"),
        (red, "has failing checks", "have failing checks"),
        (conflicting, "has merge conflicts", "have merge conflicts"),
        (blocked, "is blocked", "are blocked"),
    ] {
        if number > 0 {
            parts.push(format!("{number} {}", if number == 1 { one } else { several }));
        }
    }
    parts
}

/// What stands between it and a merge without being a finding.
fn obstacles(pull: &PullReport) -> Vec<Paragraph> {
    let mut found = Vec::new();
    if let Some(call) = &pull.call {
        found
            .push(Paragraph::new(Flow::Bullet, [Run::theirs(&call.text, Tone::Warning).to(Some(&call.url))]));
    }
    if let Some(names) = words::failing_checks(pull) {
        let link = pull.checks.failing.first().and_then(|check| check.url.as_ref());
        let title = if names.is_empty() { "✗ checks fail" } else { "✗ checks fail:" };
        found.push(Paragraph::new(
            Flow::Clip,
            [Run::ours(title, Tone::Warning).to(link), Run::theirs(names, Tone::Plain)],
        ));
    }
    if pull.conflict == Some(true) {
        let base = Run::theirs(pull.base.as_deref().unwrap_or("its base"), Tone::Plain);
        found.push(Paragraph::new(Flow::Clip, [Run::ours("✗ conflicts with", Tone::Warning), base]));
    }
    found.extend(words::absence(&pull.turn).map(|absence| Run::theirs(absence, Tone::Warning).into()));
    found.extend(pull.parent.map(|parent| Run::ours(format!("↳ stacked on {parent}"), Tone::Faint).into()));
    found
}
