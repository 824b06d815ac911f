//! The board in about a screen: a line for each of a group's longest waits, and a count of the rest.

use serde::Serialize;

use super::parts::{blocker, listing};
use crate::board::{Board, Entry, Group, GroupId};
use crate::model::PullReport;
use crate::render::output::BoardOutput;
use crate::render::page::{Cell, Column, Flow, Page, Paragraph, Run, Tone};
use crate::render::red_base::{self, Break};
use crate::render::{View, marks, words};
use crate::text::phrase::count;

const COLUMNS: &[Column] = &[
    Column { title: "Pull request", share: None },
    Column { title: "", share: Some(10) },
    Column { title: "Whose move", share: Some(17) },
    Column { title: "Next step", share: Some(24) },
    Column { title: "Waited", share: Some(10) },
];

pub struct BoardView<'a> {
    pub board: &'a Board,
    /// How many of each group to show. `None` unfolds everything.
    pub limit: Option<usize>,
}

impl View for BoardView<'_> {
    fn page(&self) -> Page {
        let report = &self.board.report;
        let mut page = Page {
            columns: COLUMNS.to_vec(),
            is_compact: true,
            problems: report.problems.clone(),
            ..Page::default()
        };
        let (breaks, more_breaks) = red_base::breaks(&report.bases);
        page.rows.extend(breaks.iter().map(|red| self.red_base_row(red)));
        page.rows.extend(more_breaks.map(|more| across(Some(Run::ours(more, Tone::Danger)))));
        page.lines.extend(breaks.iter().map(|red| red.sentence(report.naming.for_lines(), report.swept_at)));
        let mut folded = Vec::new();
        let mut marks_shown = String::new();
        for group in self.board.sections() {
            page.lines.extend(group.entries.iter().map(|entry| self.line(group, &entry.pull)));
            if group.id.is_folded() && self.limit.is_some() {
                folded.push(self.summary(group));
                continue;
            }
            if !page.rows.is_empty() {
                page.rows.push(across(None));
            }
            let heading = format!("{} ({})", words::title_of(group), group.entries.len());
            page.rows.push(across(Some(Run::ours(heading, Tone::Strong))));
            let shown = group.entries.len().min(self.limit.unwrap_or(usize::MAX));
            for entry in &group.entries[..shown] {
                marks_shown.extend(marks::of(&entry.pull).into_iter().map(|mark| mark.text));
                page.rows.push(self.row(entry));
            }
            if shown < group.entries.len() {
                page.rows.push(across(Some(Run::ours(
                    format!("and {} more", group.entries.len() - shown),
                    Tone::Faint,
                ))));
            }
        }
        let legend: Vec<String> = marks::LEGEND
            .iter()
            .filter(|(mark, _)| marks_shown.contains(*mark))
            .map(|(mark, meaning)| format!("{mark} {meaning}"))
            .collect();
        if !legend.is_empty() {
            page.footer.push(Run::ours(legend.join(", "), Tone::Faint).into());
        }
        page.footer.extend(self.at_risk());
        page.footer.extend(folded);
        if report.complete || !report.repositories.is_empty() {
            page.footer.push(self.total());
        }
        page
    }

    fn data(&self) -> impl Serialize {
        BoardOutput::from(self.board)
    }
}

impl BoardView<'_> {
    /// It stands for its suspect's follow-up too.
    fn red_base_row(&self, red: &Break<'_>) -> Vec<Cell> {
        let report = &self.board.report;
        let clipped = |run| vec![Paragraph::new(Flow::Clip, [run])];
        vec![
            super::parts::red_base(red, report.naming),
            Cell::new(),
            clipped(Run::theirs(red.who(), Tone::Plain)),
            clipped(Run::ours(red_base::STEP, Tone::Plain)),
            clipped(Run::ours(red.wait(report.swept_at), Tone::Faint)),
        ]
    }

    fn row(&self, Entry { pull, place }: &Entry) -> Vec<Cell> {
        let report = &self.board.report;
        let name = Run::ours(report.naming.label(&pull.repo, pull.number), Tone::Label).to(Some(&pull.url));
        let who = match words::who(&pull.turn) {
            Some(who) if pull.turn.next.is_empty() => Run::ours(who, Tone::Faint),
            who => Run::theirs(who.unwrap_or_default(), Tone::Plain),
        };
        let labels = place
            .labels
            .iter()
            .flatten()
            .map(|label| Run::theirs(format!("[{label}]"), Tone::Faint).if_it_fits());
        let cells = [
            Paragraph::new(
                Flow::Clip,
                [name, Run::theirs(&pull.title, Tone::Plain)].into_iter().chain(labels),
            ),
            Paragraph::new(
                Flow::Clip,
                marks::of(pull).into_iter().map(|mark| Run::ours(mark.text, mark.tone)),
            ),
            Paragraph::new(Flow::Clip, [who]),
            Paragraph::new(Flow::Clip, [Run::ours(words::why(&pull.turn), Tone::Plain)]),
            Paragraph::new(Flow::Clip, [Run::ours(words::wait(&pull.turn, report.swept_at), Tone::Faint)]),
        ];
        let mut row: Vec<Cell> = cells.into_iter().map(|cell| vec![cell]).collect();
        row[0].extend(pull.turn.blockers.first().map(blocker));
        row[0].extend(words::duplicates(pull).take(1).map(|finding| super::parts::bullet(finding, None)));
        row[0].extend(super::parts::overlaps(pull).take(1));
        row
    }

    fn line(&self, group: &Group, pull: &PullReport) -> String {
        let report = &self.board.report;
        let who = words::who(&pull.turn).map(|who| format!("{who} to ")).unwrap_or_default();
        let (name, wait) = (
            report.naming.for_lines().label(&pull.repo, pull.number),
            words::wait(&pull.turn, report.swept_at),
        );
        format!(
            "{}: {name} {who}{} ({wait}): {}",
            words::title_of(group),
            words::why_in_full(&pull.turn),
            pull.title
        )
    }

    fn at_risk(&self) -> Option<Paragraph> {
        let names = self.board.at_risk().map(|pull| self.board.report.naming.label(&pull.repo, pull.number));
        listing("! Armed to merge over an open finding:", Tone::Danger, names.collect())
    }

    fn summary(&self, group: &Group) -> Paragraph {
        let heading =
            Run::ours(format!("{} ({})", words::title_of(group), group.entries.len()), Tone::Strong);
        let detail = match group.id {
            GroupId::Apps => Run::theirs(words::counts_by_author(group), Tone::Plain),
            GroupId::Dormant => Run::ours(words::dormancy(self.board.active), Tone::Plain),
            _ => Run::ours("", Tone::Plain),
        };
        Paragraph::new(Flow::Wrap, [heading, detail])
    }

    fn total(&self) -> Paragraph {
        let board = self.board;
        let is_folded = |group: &Group| {
            self.limit.is_some_and(|limit| group.entries.len() > if group.id.is_folded() { 0 } else { limit })
        };
        let hint = if board.sections().any(is_folded) { " --all lists every one." } else { "" };
        let narrowed = if board.filter.narrows() { "Matching: " } else { "" };
        let pulls = words::open_count(board.len(), board.report.is_all_listed());
        let place = count(board.report.repositories.len(), "repository");
        Run::ours(format!("{narrowed}{pulls} in {place}.{hint}"), Tone::Plain).into()
    }
}

/// A row with nothing but its first cell.
fn across(run: Option<Run>) -> Vec<Cell> {
    let mut row = vec![Cell::new(); COLUMNS.len()];
    row[0].extend(run.map(Paragraph::from));
    row
}
