//! The statistics: the plain answer, the tables, the gravest findings, and the policy lines to paste.

use serde::Serialize;

use crate::model::SourceFile;
use crate::render::View;
use crate::render::page::{Cell, Column, Flow, Page, Paragraph, Run, Tone};
use crate::render::stats_words::{self as words, Figures};
use crate::stats::Stats;

impl View for Stats {
    fn page(&self) -> Page {
        let answer = Run::ours(words::answer(self), Tone::Strong);
        // A comparison has the times in its table.
        let time = if self.previous.is_none() { words::time_to_merge(self) } else { None };
        let time = time.map(|text| Run::ours(text, Tone::Plain));
        let footer = vec![Paragraph::new(Flow::Wrap, [answer].into_iter().chain(time))];
        Page { footer, problems: self.problems.clone(), ..Page::default() }
    }

    fn later_pages(&self) -> Vec<Page> {
        let mut pages: Vec<Page> = words::comparison(self).into_iter().map(table).collect();
        if words::all_weeks(self).any(|week| week.merged > 0) {
            pages.push(table(words::weeks(self)));
        }
        if self.totals.merged == 0 {
            return pages;
        }
        pages.extend(words::of_people(self).into_iter().map(table));
        pages.push(Page { footer: [gravest(self), quiet_period(self)].concat(), ..Page::default() });
        pages
    }

    fn data(&self) -> impl Serialize {
        self
    }
}

fn table(figures: Figures) -> Page {
    let cell = |run: Run| -> Cell { vec![Paragraph::new(Flow::Clip, [run])] };
    let mut rows = Vec::new();
    for (name, values) in figures.rows {
        let values = values.into_iter().map(|value| cell(Run::ours(value, Tone::Plain)));
        let name =
            if figures.names_people { Run::theirs(name, Tone::Strong) } else { Run::ours(name, Tone::Plain) };
        rows.push([cell(name)].into_iter().chain(values).collect());
    }
    let column = |(index, title): (usize, &&'static str)| Column { title, share: (index > 0).then_some(20) };
    let caption = (!figures.caption.is_empty()).then(|| Run::ours(&figures.caption, Tone::Faint).into());
    Page {
        columns: figures.columns.iter().enumerate().map(column).collect(),
        rows,
        footer: caption.into_iter().collect(),
        ..Page::default()
    }
}

fn heading(text: &str) -> Paragraph {
    Paragraph::new(Flow::Heading, [Run::ours(text, Tone::Label)])
}

fn gravest(stats: &Stats) -> Vec<Paragraph> {
    let mut paragraphs = Vec::new();
    for found in &stats.gravest {
        let url = found.finding.urls.first();
        let name = Run::ours(stats.naming.label(&found.repo, found.number), Tone::Label).to(url);
        paragraphs
            .push(Paragraph::new(Flow::Bullet, [name, Run::theirs(&found.finding.message, Tone::Plain)]));
        paragraphs
            .extend(url.map(|url| Paragraph::new(Flow::Verbatim, [Run::ours(url.as_str(), Tone::Faint)])));
    }
    paragraphs.extend(words::more_gravest(stats).map(|more| Run::ours(more, Tone::Faint).into()));
    if !paragraphs.is_empty() {
        paragraphs.insert(0, heading("The gravest unanswered findings"));
    }
    paragraphs
}

fn quiet_period(stats: &Stats) -> Vec<Paragraph> {
    // A bot's login can hold only letters, digits and hyphens, so the sentence is safe as it is.
    let mut text = words::suggestion(stats);
    let lines = words::policy_lines(stats);
    if lines.is_some() {
        text += &format!(" Put this in {}:", SourceFile::POLICY);
    }
    let mut paragraphs = vec![heading("How long to wait"), Run::ours(text, Tone::Plain).into()];
    paragraphs.extend(lines.map(|lines| Paragraph::new(Flow::Verbatim, [Run::theirs(lines, Tone::Plain)])));
    paragraphs
}
