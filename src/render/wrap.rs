//! Breaks a paragraph into lines of so many columns, and tells which run each part of a line came from.

use std::borrow::Cow;

use textwrap::core::Word;
use textwrap::{WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthStr;

use super::page::{Flow, Paragraph, Run};
use crate::text::inert;

pub struct Line<'a> {
    /// A bullet, a bar or spaces.
    pub margin: &'static str,
    /// The spaces between runs belong to none.
    pub parts: Vec<(String, Option<&'a Run>)>,
}

impl Line<'_> {
    /// Without the margin.
    pub fn text(&self) -> String {
        self.parts.iter().map(|(text, _)| text.as_str()).collect()
    }
}

/// The margin of its first line, and that of the others.
fn margins(paragraph: &Paragraph) -> (&'static str, &'static str) {
    match paragraph.flow {
        Flow::Bullet => ("  • ", "    "),
        Flow::Quote => ("  │ ", "  │ "),
        Flow::Verbatim => ("    ", "    "),
        Flow::Wrap | Flow::Heading | Flow::Clip => ("", ""),
    }
}

/// How many columns it takes on one line.
pub fn natural_width(paragraph: &Paragraph) -> usize {
    margins(paragraph).0.width() + paragraph.text().width()
}

pub fn lines(paragraph: &Paragraph, width: usize) -> Vec<Line<'_>> {
    let (text, (first_margin, later_margin)) = (paragraph.text(), margins(paragraph));
    let broken: Vec<Cow<'_, str>> = match paragraph.flow {
        Flow::Verbatim => vec![text.as_str().into()],
        Flow::Clip => vec![clip(paragraph, width).into()],
        _ => {
            let options = textwrap::Options::new(width.saturating_sub(first_margin.width()).max(2))
                .word_separator(WordSeparator::Custom(words))
                .word_splitter(WordSplitter::NoHyphenation);
            textwrap::wrap(&text, options)
        }
    };
    let mut lines = Vec::new();
    let mut start = 0;
    for line in &broken {
        start += text[start..].find(line.as_ref()).unwrap_or(0);
        let margin = if lines.is_empty() { first_margin } else { later_margin };
        lines.push(Line { margin, parts: parts(line, start, &paragraph.runs) });
        start = text.floor_char_boundary(start + line.len());
    }
    lines
}

fn clip(paragraph: &Paragraph, width: usize) -> String {
    let mut kept = paragraph.clone();
    while natural_width(&kept) > width && kept.runs.last().is_some_and(|run| run.is_optional) {
        kept.runs.pop();
    }
    inert::excerpt(&kept.text(), width)
}

/// A long path may also break after a slash.
fn words(text: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    const LONG: usize = 30;
    let parts = text
        .split_inclusive(' ')
        .flat_map(|word| word.split_inclusive(move |c| c == '/' && word.len() > LONG));
    Box::new(parts.map(Word::from))
}

/// Splits `line`, which starts at `start` in its paragraph's text, where its runs begin and end.
fn parts<'a>(line: &str, start: usize, runs: &'a [Run]) -> Vec<(String, Option<&'a Run>)> {
    let cut = |offset: usize| line.ceil_char_boundary(offset.saturating_sub(start));
    let (mut parts, mut done, mut offset) = (Vec::new(), 0, 0);
    for run in runs {
        let (from, to) = (cut(offset), cut(offset + run.text.len()));
        offset += run.text.len() + 1;
        if from < to {
            parts.push((line[done..from].to_owned(), None));
            parts.push((line[from..to].to_owned(), Some(run)));
            done = to;
        }
    }
    parts.push((line[done..].to_owned(), None));
    parts.retain(|(text, _)| !text.is_empty());
    parts
}
