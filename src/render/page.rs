//! What to show, in no particular format.

use serde::{Deserialize, Serialize};

use crate::model::{Link, Problem};
use crate::text::{inert, phrase};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Label,
    Good,
    Warning,
    Danger,
}

/// Text in one tone, already made inert for terminals.
#[derive(Clone, Debug)]
pub struct Run {
    pub text: String,
    pub tone: Tone,
    pub link: Option<Link>,
    /// Whether someone else wrote any of it, so that it must not be read as markup.
    pub foreign: bool,
    /// Whether its last character is a full stop of ours, and no part of their text.
    pub ends_sentence: bool,
    /// Whether a line that is too long drops it whole, instead of cutting it.
    pub is_optional: bool,
}

impl Run {
    pub fn ours(text: impl AsRef<str>, tone: Tone) -> Self {
        Self {
            text: inert::line(text.as_ref()),
            tone,
            link: None,
            foreign: false,
            ends_sentence: false,
            is_optional: false,
        }
    }

    pub fn theirs(text: impl AsRef<str>, tone: Tone) -> Self {
        Self { foreign: true, ..Self::ours(text, tone) }
    }

    /// One line that keeps its spacing, as code must.
    pub fn spaced(line: &str, tone: Tone) -> Self {
        Self { text: inert::block(line).replace('\t', "    "), ..Self::theirs("", tone) }
    }

    pub fn with_full_stop(self) -> Self {
        if self.text.is_empty() { self } else { Self { text: self.text + ".", ends_sentence: true, ..self } }
    }

    pub fn if_it_fits(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub fn to(self, link: Option<&Link>) -> Self {
        Self { link: link.cloned(), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flow {
    Wrap,
    Heading,
    /// One line, cut if it is too long.
    Clip,
    /// Under a list item, and never broken, so that it can be copied.
    Verbatim,
    /// An item of a list.
    Bullet,
    /// Someone's words, set off by a bar.
    Quote,
}

/// Runs with a space between each two.
#[derive(Clone, Debug)]
pub struct Paragraph {
    pub runs: Vec<Run>,
    pub flow: Flow,
}

impl Paragraph {
    pub fn new(flow: Flow, runs: impl IntoIterator<Item = Run>) -> Self {
        Self { runs: runs.into_iter().filter(|run| !run.text.is_empty()).collect(), flow }
    }

    pub fn blank() -> Self {
        Self::new(Flow::Wrap, [])
    }

    pub fn text(&self) -> String {
        self.runs.iter().map(|run| run.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

impl From<Run> for Paragraph {
    fn from(run: Run) -> Self {
        Self::new(Flow::Wrap, [run])
    }
}

pub type Cell = Vec<Paragraph>;

#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub title: &'static str,
    /// The most of the screen that it may take, in percent. The column with `None` takes what is left.
    pub share: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Page {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
    /// Whether rows that take several lines go without blank lines between them.
    pub is_compact: bool,
    /// The same content, an item to a line.
    pub lines: Vec<String>,
    pub footer: Vec<Paragraph>,
    pub problems: Vec<Problem>,
}

impl Page {
    pub fn incomplete(&self) -> Option<Paragraph> {
        incomplete(&self.problems)
    }
}

/// What stands in place of an all-clear when anything went wrong.
pub fn incomplete(problems: &[Problem]) -> Option<Paragraph> {
    let count = phrase::count(problems.len(), "problem");
    let runs = [
        Run::ours("INCOMPLETE:", Tone::Danger),
        Run::ours(format!("{count}, so this is not the whole picture."), Tone::Plain),
    ];
    (!problems.is_empty()).then(|| Paragraph::new(Flow::Wrap, runs))
}

/// Where the text is going.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub width: usize,
    pub colour: bool,
    pub links: bool,
}

/// A result that can be shown in every format.
pub trait View {
    fn page(&self) -> Page;
    fn data(&self) -> impl Serialize;

    /// What follows the first page, for a result with several tables.
    fn later_pages(&self) -> Vec<Page> {
        Vec::new()
    }
}
