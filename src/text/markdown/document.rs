//! The lines that a reader sees, and how each is set.

/// How a run of text is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub code: bool,
    pub struck: bool,
    pub emphasis: bool,
    /// An image's alternative text.
    pub image: bool,
    /// An image, or a `<kbd>`, which bots use as one.
    pub badge: bool,
}

#[derive(Debug)]
pub struct Span {
    pub text: String,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quote {
    #[default]
    None,
    /// A quote used for layout, such as an alert box: still the author's own words.
    Callout,
    Quotation,
}

#[derive(Debug, Default)]
pub struct Line {
    /// Where it starts in [`Document::source`].
    pub offset: usize,
    pub spans: Vec<Span>,
    pub links: Vec<String>,
    pub quote: Quote,
    /// In a code block.
    pub fenced: bool,
    /// In a `<details>`.
    pub folded: bool,
    pub listed: bool,
    /// The first line after a horizontal rule.
    pub follows_rule: bool,
    /// In a list item whose box is ticked.
    pub ticked: bool,
    /// A heading, or the summary of a `<details>`.
    pub title: bool,
    /// The innermost of [`Document::sections`] that holds it.
    pub section: Option<usize>,
}

impl Line {
    /// The line as it reads, without struck text.
    pub fn text(&self) -> String {
        self.spans.iter().filter(|span| !span.style.struck).map(|span| span.text.as_str()).collect()
    }

    /// The line with a space in place of each code span and image.
    pub fn prose(&self) -> String {
        self.spans
            .iter()
            .map(|span| if span.style.code || span.style.image { " " } else { &span.text })
            .collect()
    }

    /// Whether it is outside code blocks and quotes of any kind.
    pub fn is_prose(&self) -> bool {
        !self.fenced && self.quote == Quote::None
    }

    /// Whether it is its author speaking now, and not recalling or showing something.
    pub fn is_live(&self) -> bool {
        !self.fenced && !self.ticked && self.quote != Quote::Quotation
    }

    /// Whether it is a heading, or bold all through as a heading would be.
    pub fn is_set_off(&self) -> bool {
        self.title
            || self.spans.iter().all(|span| span.style.emphasis || !span.text.contains(char::is_alphanumeric))
    }

    /// Whether it is a `Written-by:` line.
    pub fn is_signature(&self) -> bool {
        self.field().is_some_and(|(key, value)| key == "writtenby" && !value.is_empty())
    }

    /// The key and value of a prose line `key: value`. The key is in lower case, letters only.
    pub fn field(&self) -> Option<(String, String)> {
        const LONGEST_KEY: usize = 24;
        const COLONS: [char; 2] = [':', '：'];
        let first = self.spans.iter().find(|span| span.text.chars().any(char::is_alphanumeric))?;
        if !self.is_prose() || first.style.code {
            return None;
        }
        // Every line is asked several times, so only its start is searched for the colon.
        let visible = self.spans.iter().filter(|span| !span.style.struck);
        let mut start = visible.flat_map(|span| span.text.chars()).take(LONGEST_KEY + 1);
        if !start.any(|c| COLONS.contains(&c)) {
            return None;
        }
        let text = self.text();
        let (key, value) = text.split_once(COLONS).filter(|(key, _)| key.len() <= LONGEST_KEY)?;
        let key = key.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
        Some((key, value.trim().to_owned()))
    }
}

/// What stands under a heading or in a `<details>`.
#[derive(Debug)]
pub struct Section {
    /// Its title's index in [`Document::lines`].
    pub title: Option<usize>,
    /// Always an earlier section.
    pub parent: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Document {
    /// The text as given, with plain line ends.
    pub source: String,
    pub lines: Vec<Line>,
    pub sections: Vec<Section>,
    /// The contents of HTML comments outside code and quotations.
    pub hidden: Vec<String>,
}

impl Document {
    /// The title of each section that holds `line`, the innermost first. Only so many are told, which keeps the work linear.
    pub fn titles_over(&self, line: &Line) -> impl Iterator<Item = &Line> {
        const DEEPEST: usize = 16;
        let sections = std::iter::successors(line.section, |section| self.sections[*section].parent);
        sections.take(DEEPEST).filter_map(|section| Some(&self.lines[self.sections[section].title?]))
    }

    /// The number of `line` in the source, from 1.
    pub fn number_of(&self, line: &Line) -> usize {
        1 + self.source.bytes().take(line.offset).filter(|byte| *byte == b'\n').count()
    }
}
