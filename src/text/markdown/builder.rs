//! Turns the parser's events, and the raw HTML among them, into a [`Document`].

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::document::{Document, Line, Quote, Section, Span, Style};
use super::html::{self, Token};
use crate::text::{Pattern, compile};

/// The level of a `<details>`, which no heading closes.
const DETAILS: u8 = 0;

/// The parser's time for each line grows with the depth of the quotes and lists around it.
static DEEP_NESTING: Pattern = Pattern::new(|| {
    compile(
        r"(?m)^((?:[ \t]*(?:>|[-+*][ \t]|[0-9]{1,9}[.)][ \t])){16})(?:[ \t]*(?:>|[-+*][ \t]|[0-9]{1,9}[.)][ \t]))+",
    )
});

static SEVERITY_BADGE: Pattern = Pattern::new(|| {
    compile(
        r"(?i)^\W*(p[0-3]\b|severity\b|priority\b|(critical|high|medium|low|major|minor|blocker|blocking|nit|nitpick)( (severity|priority|risk|badge))*\W*$)",
    )
});

impl Document {
    pub fn parse(text: &str) -> Self {
        let source = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let source = DEEP_NESTING.replace_all(&source, "$1").into_owned();
        let options = Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS | Options::ENABLE_GFM;
        let mut builder = Builder { last_closed: LastClosed::find(&source), ..Builder::default() };
        for (event, range) in Parser::new_ext(&source, options).into_offset_iter() {
            builder.event(event, range.start);
        }
        builder.end_line();
        Self { source, ..builder.document }
    }
}

/// Where the last closing tag of each kind is. A tag that is never closed must not hide the rest of a comment.
#[derive(Default)]
struct LastClosed {
    pre: usize,
    blockquote: usize,
    details: usize,
}

impl LastClosed {
    fn find(source: &str) -> Self {
        if !source.contains("</") {
            return Self::default();
        }
        let lower = source.to_ascii_lowercase();
        let last = |tag| lower.rfind(tag).unwrap_or(0);
        Self { pre: last("</pre"), blockquote: last("</blockquote"), details: last("</details") }
    }
}

/// The HTML elements that are open. Those opened in a Markdown quote end with it.
#[derive(Clone, Copy, Default)]
struct OpenTags {
    pre: usize,
    /// The length of [`Builder::quotes`].
    quotes: usize,
    /// The length of [`Builder::sections`].
    sections: usize,
}

/// How many of each inline element are open.
#[derive(Default)]
struct Inline {
    code: usize,
    struck: usize,
    emphasis: usize,
    kbd: usize,
    is_in_link: bool,
}

#[derive(Default)]
struct Builder {
    document: Document,
    line: Line,
    inline: Inline,
    quotes: Vec<Quote>,
    fences: usize,
    pre: usize,
    /// What was open outside each Markdown quote that is open.
    outside_quotes: Vec<OpenTags>,
    last_closed: LastClosed,
    /// Whether each open list item is ticked.
    items: Vec<bool>,
    /// Open sections, each with its heading level.
    sections: Vec<(u8, usize)>,
    open_details: usize,
    in_title: bool,
    is_after_rule: bool,
    /// An HTML block and its offset, gathered whole because a tag or comment can span lines.
    raw: Option<(usize, String)>,
    /// The alternative text of the Markdown image that is open.
    alt: Option<String>,
}

impl Builder {
    fn event(&mut self, event: Event<'_>, offset: usize) {
        match event {
            Event::Start(Tag::Image { .. }) => self.alt = Some(String::new()),
            Event::End(TagEnd::Image) => {
                let alt = self.alt.take().unwrap_or_default();
                self.image(&alt, offset);
            }
            Event::Text(text) | Event::Code(text) if self.alt.is_some() => {
                self.alt.get_or_insert_default().push_str(&text)
            }
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) => self.lines(&text, offset),
            Event::Code(text) => self.push(&text, offset, Style { code: true, ..self.style() }),
            Event::Html(text) => self.raw.get_or_insert((offset, String::new())).1.push_str(&text),
            Event::InlineHtml(text) => self.html(&text, offset),
            Event::TaskListMarker(ticked) => {
                self.items.pop();
                self.items.push(ticked);
            }
            Event::Rule => self.rule(),
            _ => self.end_line(),
        }
    }

    /// A horizontal rule ends what stands under the last heading, unless it only underlines that heading.
    fn rule(&mut self) {
        self.end_line();
        if self.document.lines.last().is_some_and(|line| line.title) {
            return;
        }
        self.is_after_rule = true;
        if self.sections.len() > self.sections_outside_quote() {
            self.sections.pop_if(|(level, _)| *level != DETAILS);
        }
    }

    /// Nothing in a quotation can end a section that began outside it.
    fn sections_outside_quote(&self) -> usize {
        self.outside_quotes.last().map_or(0, |outside| outside.sections)
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Emphasis | Tag::Strong => self.inline.emphasis += 1,
            Tag::Strikethrough => self.inline.struck += 1,
            Tag::Link { dest_url, .. } => self.open_link(dest_url.into_string()),
            block => {
                self.end_line();
                match block {
                    Tag::Heading { level, .. } => self.open_section(level as u8),
                    Tag::BlockQuote(alert) => {
                        self.outside_quotes.push(OpenTags {
                            pre: self.pre,
                            quotes: self.quotes.len(),
                            sections: self.sections.len(),
                        });
                        self.open_quote(alert.is_some());
                    }
                    Tag::CodeBlock(_) => self.fences += 1,
                    Tag::Item => self.items.push(false),
                    _ => {}
                }
            }
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong => close(&mut self.inline.emphasis),
            TagEnd::Strikethrough => close(&mut self.inline.struck),
            TagEnd::Link => self.inline.is_in_link = false,
            block => {
                if let Some((offset, raw)) = self.raw.take() {
                    self.html(&raw, offset);
                }
                self.end_line();
                self.in_title = false;
                // A stray <code> or <s> must not hide the rest of the comment.
                self.inline = Inline::default();
                match block {
                    TagEnd::BlockQuote(_) => {
                        let outside = self.outside_quotes.pop().unwrap_or_default();
                        self.pre = self.pre.min(outside.pre);
                        self.quotes.truncate(outside.quotes);
                        let inside = self.sections.split_off(outside.sections.min(self.sections.len()));
                        self.open_details -= inside.iter().filter(|(level, _)| *level == DETAILS).count();
                    }
                    TagEnd::CodeBlock => close(&mut self.fences),
                    TagEnd::Item => {
                        self.items.pop();
                    }
                    _ => {}
                }
            }
        }
    }

    fn html(&mut self, raw: &str, start: usize) {
        for (place, token) in html::tokens(raw) {
            let offset = start + place.start;
            match token {
                Token::Text(text) => self.lines(&text, offset),
                Token::Comment(text) if self.quote() != Quote::Quotation => {
                    self.document.hidden.push(text.trim().into())
                }
                Token::Comment(_) => {}
                Token::Open { name, alt, href } => {
                    self.open_tag(&name, &alt, offset);
                    if let Some(href) = href {
                        self.open_link(href);
                    }
                }
                Token::Close(name) => self.close_tag(&name),
            }
        }
    }

    fn open_tag(&mut self, name: &str, alt: &str, offset: usize) {
        if is_block(name) {
            self.end_line();
        }
        match name {
            "img" => self.image(alt, offset),
            "pre" if offset < self.last_closed.pre => self.pre += 1,
            // Bots indent a <details> this way.
            "blockquote" if offset < self.last_closed.blockquote => self.open_quote(self.open_details > 0),
            "details" if offset < self.last_closed.details => self.open_section(DETAILS),
            // It lasts until the next heading, and hides nothing.
            "details" => self.open_section(6),
            "summary" => self.in_title = true,
            _ => match heading_level(name) {
                Some(level) => self.open_section(level),
                None => self.counter(name).into_iter().for_each(|open| *open += 1),
            },
        }
    }

    fn close_tag(&mut self, name: &str) {
        if is_block(name) {
            self.end_line();
            self.in_title = false;
        }
        match name {
            "a" => self.inline.is_in_link = false,
            "pre" => close(&mut self.pre),
            // A stray one must not end a Markdown quote, and make its words the author's own.
            "blockquote"
                if self.quotes.len() > self.outside_quotes.last().map_or(0, |outside| outside.quotes + 1) =>
            {
                self.quotes.pop();
            }
            "details" if self.open_details > 0 => {
                self.open_details -= 1;
                while self.sections.pop().is_some_and(|(level, _)| level != DETAILS) {}
            }
            _ => self.counter(name).into_iter().for_each(close),
        }
    }

    fn counter(&mut self, tag: &str) -> Option<&mut usize> {
        match tag {
            "code" | "tt" | "samp" => Some(&mut self.inline.code),
            "kbd" => Some(&mut self.inline.kbd),
            "s" | "del" | "strike" => Some(&mut self.inline.struck),
            "b" | "strong" | "i" | "em" | "sub" | "sup" => Some(&mut self.inline.emphasis),
            _ => None,
        }
    }

    fn open_link(&mut self, address: String) {
        self.line.links.push(address);
        self.inline.is_in_link = true;
    }

    /// A linked image that gives no severity is a button, and would hide how its line begins.
    fn image(&mut self, alt: &str, offset: usize) {
        if !self.inline.is_in_link || SEVERITY_BADGE.is_match(alt) {
            self.push(alt, offset, Style { image: true, badge: true, ..self.style() });
        }
    }

    fn open_section(&mut self, level: u8) {
        if level == DETAILS {
            self.open_details += 1;
        } else {
            self.in_title = true;
            let outside = self.sections_outside_quote();
            while self.sections.len() > outside && self.sections.pop_if(|(open, _)| *open >= level).is_some()
            {
            }
        }
        let parent = self.section();
        self.sections.push((level, self.document.sections.len()));
        self.document.sections.push(Section { title: None, parent });
    }

    fn open_quote(&mut self, for_layout: bool) {
        let own_words = for_layout && self.quote() != Quote::Quotation;
        self.quotes.push(if own_words { Quote::Callout } else { Quote::Quotation });
    }

    fn section(&self) -> Option<usize> {
        self.sections.last().map(|(_, index)| *index)
    }

    fn quote(&self) -> Quote {
        self.quotes.last().copied().unwrap_or_default()
    }

    fn style(&self) -> Style {
        let Inline { code, struck, emphasis, kbd, .. } = self.inline;
        Style {
            code: code + kbd > 0,
            struck: struck > 0,
            emphasis: emphasis > 0,
            image: false,
            badge: kbd > 0,
        }
    }

    fn lines(&mut self, text: &str, mut offset: usize) {
        for (index, piece) in text.split('\n').enumerate() {
            if index > 0 {
                self.end_line();
            }
            self.push(piece, offset, self.style());
            offset += piece.len() + 1;
        }
    }

    fn push(&mut self, text: &str, offset: usize, style: Style) {
        match self.line.spans.last_mut() {
            Some(last) if last.style == style => last.text.push_str(text),
            Some(_) => self.line.spans.push(Span { text: text.into(), style }),
            None if text.trim().is_empty() => {}
            None => {
                self.line.offset = offset;
                self.line.spans.push(Span { text: text.trim_start().into(), style });
            }
        }
    }

    fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.line);
        if line.spans.is_empty() {
            return;
        }
        line.spans.shrink_to_fit();
        let section = self.section();
        if self.in_title
            && let Some(index) = section
        {
            self.document.sections[index].title.get_or_insert(self.document.lines.len());
        }
        self.document.lines.push(Line {
            quote: self.quote(),
            fenced: self.fences > 0 || self.pre > 0,
            folded: self.open_details > 0,
            follows_rule: std::mem::take(&mut self.is_after_rule),
            listed: !self.items.is_empty(),
            ticked: self.items.last() == Some(&true),
            title: self.in_title,
            section,
            ..line
        });
    }
}

fn close(open: &mut usize) {
    *open = open.saturating_sub(1);
}

fn heading_level(tag: &str) -> Option<u8> {
    tag.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
}

fn is_block(tag: &str) -> bool {
    const BLOCKS: [&str; 14] = [
        "blockquote",
        "br",
        "dd",
        "details",
        "div",
        "dt",
        "hr",
        "li",
        "p",
        "pre",
        "summary",
        "td",
        "th",
        "tr",
    ];
    BLOCKS.contains(&tag) || heading_level(tag).is_some()
}
