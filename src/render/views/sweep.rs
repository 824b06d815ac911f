//! The round driver's table.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::parts::{bullet, label};
use crate::model::{Finding, Name, PullReport, Report, RuleId, Severity};
use crate::render::output::ReportOutput;
use crate::render::page::{Cell, Column, Flow, Page, Paragraph, Run, Tone};
use crate::render::{View, words};
use crate::text::inert;
use crate::text::phrase::{count, span};

const COLUMNS: &[Column] = &[
    Column { title: "Pull request", share: None },
    Column { title: "Whose move", share: Some(22) },
    Column { title: "Waiting", share: Some(10) },
];
/// How many names or resolved findings the footer lists.
const FOOTER_ITEMS: usize = 10;
/// How many review findings a row lists.
const REVIEW_ITEMS: usize = 3;
const LONG_NAME: usize = 20;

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
        let everything = self.all || self.member.is_some();
        let mut shown: Vec<&PullReport> =
            report.pull_requests.iter().filter(|pull| everything || !pull.findings.is_empty()).collect();
        shown.sort_by_key(|pull| pull.turn.since);
        let total = Run::ours(self.total(), if self.is_all_clear() { Tone::Good } else { Tone::Plain });
        let read_any = report.complete || !report.repositories.is_empty();
        Page {
            columns: COLUMNS,
            rows: shown.iter().map(|pull| self.row(pull)).collect(),
            lines: shown.iter().flat_map(|pull| self.lines(pull)).collect(),
            footer: [self.resolved(), self.waiting(), read_any.then(|| total.into())]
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
    pub fn is_all_clear(&self) -> bool {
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
        match flagged {
            0 if report.complete && report.repositories.is_empty() => "Nothing to sweep.".into(),
            _ if self.member.is_some() => {
                format!("In this queue: {pulls} with {findings}{new}, from {place}.")
            }
            0 if report.complete => format!("All clear: no findings on {pulls} in {place}."),
            0 => format!("Listed {pulls} in {place}."),
            _ => format!("{findings}{new} on {flagged} of {pulls} in {place}."),
        }
    }

    fn row(&self, pull: &PullReport) -> Vec<Cell> {
        let name =
            Run::ours(label(&pull.repo, pull.number, self.report.qualified), Tone::Label).to(Some(&pull.url));
        // A long name gets a line of its own, so that neither its number nor the title is cut off.
        let (above, beside) =
            if name.text.len() > LONG_NAME { (Some(name), None) } else { (None, Some(name)) };
        let draft = pull.draft.then(|| Run::ours("(draft)", Tone::Faint));
        let title = [beside, draft, Some(Run::theirs(&pull.title, Tone::Strong))].into_iter().flatten();
        let mut about: Cell =
            above.map(Paragraph::from).into_iter().chain([Paragraph::new(Flow::Clip, title)]).collect();
        let alerts =
            [(pull.at_risk(), "! armed to merge over an open finding"), (!pull.complete, "! not read whole")];
        about.extend(
            alerts
                .into_iter()
                .filter(|(raised, _)| *raised)
                .map(|(_, alert)| Run::ours(alert, Tone::Danger).into()),
        );
        about.extend(self.bullets(pull));

        let who = (!pull.turn.next.is_empty())
            .then(|| Run::theirs(Name::join(&pull.turn.next), Tone::Strong).into());
        let turn =
            who.into_iter().chain([Run::ours(words::why(pull.turn.task), Tone::Faint).into()]).collect();
        vec![about, turn, vec![Run::ours(self.wait(pull), Tone::Plain).into()]]
    }

    /// One busy review must not push the other pull requests off the screen, so only its newest and
    /// gravest findings are listed.
    fn bullets(&self, pull: &PullReport) -> Vec<Paragraph> {
        let mut reviews: Vec<&Finding> =
            pull.findings.iter().filter(|finding| finding.rule == RuleId::UnaddressedFinding).collect();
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
        match finding.rounds {
            _ if self.report.is_new(finding) => Some(Run::ours("NEW", Tone::Label)),
            0 | 1 => None,
            rounds => Some(Run::ours(format!("({rounds} rounds)"), Tone::Faint)),
        }
    }

    fn wait(&self, pull: &PullReport) -> String {
        let waited = self.report.swept_at - pull.turn.since;
        if waited.num_minutes() < 1 {
            "<1m".into()
        } else {
            span(chrono::TimeDelta::minutes(waited.num_minutes()))
        }
    }

    fn lines(&self, pull: &PullReport) -> Vec<String> {
        if !pull.findings.is_empty() {
            return pull.findings.iter().map(|finding| finding.line.clone()).collect();
        }
        let label = label(&pull.repo, pull.number, self.report.qualified);
        let who = if pull.turn.next.is_empty() {
            String::new()
        } else {
            format!("{} to ", Name::join(&pull.turn.next))
        };
        vec![format!(
            "{label} @{}: {who}{} ({})",
            pull.head.short(),
            words::why(pull.turn.task),
            self.wait(pull)
        )]
    }

    fn resolved(&self) -> Option<Paragraph> {
        let items = self.report.resolved.iter().map(|gone| {
            format!("{} {}", label(&gone.repo, gone.number, self.report.qualified), gone.finding.rule)
        });
        listing("Resolved:", Tone::Good, items.collect())
    }

    fn waiting(&self) -> Option<Paragraph> {
        let mut counts = BTreeMap::<&Name, usize>::new();
        for name in self.report.pull_requests.iter().flat_map(|pull| &pull.turn.next) {
            *counts.entry(name).or_default() += 1;
        }
        let mut counts: Vec<(&Name, usize)> = counts.into_iter().filter(|_| self.member.is_none()).collect();
        counts.sort_by_key(|(_, count)| Reverse(*count));
        listing(
            "Waiting on:",
            Tone::Strong,
            counts
                .iter()
                .map(|(name, count)| format!("{} ({count})", inert::excerpt(name.as_str(), 60)))
                .collect(),
        )
    }
}

fn listing(title: &str, tone: Tone, mut items: Vec<String>) -> Option<Paragraph> {
    if items.len() > FOOTER_ITEMS {
        let more = items.split_off(FOOTER_ITEMS).len();
        items.push(format!("and {more} more"));
    }
    (!items.is_empty()).then(|| {
        Paragraph::new(Flow::Wrap, [Run::ours(title, tone), Run::theirs(items.join(", "), Tone::Plain)])
    })
}
