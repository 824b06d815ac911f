//! A comment's source without its HTML, for a reader who sees it unrendered. Code is never touched.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::document::{Document, Line};
use super::html::{self, Token};

/// An address this long carries a whole prompt or a token, and tells a reader nothing.
const LONGEST_ADDRESS: usize = 250;

/// What else to leave out. Hidden comments and badges always go.
pub struct Plain<'a> {
    /// Whether images and very long addresses are only decoration.
    pub is_decorated: bool,
    /// Given the title of a `<details>`, in lower case.
    pub drops_fold: &'a dyn Fn(&str) -> bool,
    pub drops_line: &'a dyn Fn(&Line) -> bool,
}

impl Plain<'_> {
    pub fn render(&self, document: &Document) -> String {
        let source = &document.source;
        let mut editor =
            Editor { plain: self, source, edits: Vec::new(), folds: Vec::new(), link: None, pre: 0 };
        for (event, place) in Parser::new_ext(source, Options::empty()).into_offset_iter() {
            editor.event(event, place);
        }
        // HTML can put many lines on one line of the source, which goes only if they all do.
        let newlines: Vec<usize> = source.match_indices('\n').map(|(offset, _)| offset).collect();
        let row = |line: &Line| newlines.partition_point(|newline| *newline < line.offset);
        for lines in document.lines.chunk_by(|one, next| row(one) == row(next)) {
            if lines.iter().all(|line| !line.fenced && (self.drops_line)(line)) {
                let row = row(&lines[0]);
                let start = row.checked_sub(1).map_or(0, |above| newlines[above] + 1);
                editor.replace(start..newlines.get(row).copied().unwrap_or(source.len()), "");
            }
        }
        without_gaps(&editor.finish())
    }
}

struct Editor<'a> {
    plain: &'a Plain<'a>,
    source: &'a str,
    edits: Vec<(Range<usize>, String)>,
    folds: Vec<Fold>,
    link: Option<OpenLink>,
    /// How many `<pre>` are open.
    pre: usize,
}

struct Fold {
    start: usize,
    title: String,
    is_in_title: bool,
}

struct OpenLink {
    is_long: bool,
    has_image: bool,
    text: String,
}

impl Editor<'_> {
    fn replace(&mut self, place: Range<usize>, text: &str) {
        self.edits.push((place, text.to_owned()));
    }

    fn event(&mut self, event: Event<'_>, place: Range<usize>) {
        match event {
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.html(place),
            Event::Start(Tag::Image { dest_url, .. }) if self.plain.is_decorated || is_badge(&dest_url) => {
                self.link.iter_mut().for_each(|link| link.has_image = true);
                self.replace(place, "");
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                let is_long = self.plain.is_decorated && dest_url.len() > LONGEST_ADDRESS;
                self.link = Some(OpenLink { is_long, has_image: false, text: String::new() });
            }
            Event::End(TagEnd::Link) => match self.link.take() {
                Some(link) if link.has_image => self.replace(place, ""),
                Some(link) if link.is_long => self.replace(place, &link.text),
                _ => {}
            },
            Event::Text(text) | Event::Code(text) => {
                self.link.iter_mut().for_each(|link| link.text += &text);
                self.note_title(&text);
                let written = &self.source[place.clone()];
                if written.starts_with('&') && written.ends_with(';') && text.chars().count() == 1 {
                    self.replace(place, &text);
                }
            }
            _ => {}
        }
    }

    fn note_title(&mut self, text: &str) {
        if let Some(fold) = self.folds.last_mut().filter(|fold| fold.is_in_title) {
            fold.title += &text.to_lowercase();
        }
    }

    fn html(&mut self, block: Range<usize>) {
        for (place, token) in html::tokens(&self.source[block.clone()]) {
            let place = block.start + place.start..block.start + place.end;
            match token {
                Token::Comment(_) => self.replace(place, ""),
                Token::Text(text) => {
                    self.note_title(&text);
                    self.replace(place, &text);
                }
                Token::Open { name, .. } => self.open(&name, place),
                Token::Close(name) => self.close(&name, place),
            }
        }
    }

    fn open(&mut self, name: &str, place: Range<usize>) {
        match name {
            "details" => {
                self.folds.push(Fold { start: place.start, title: String::new(), is_in_title: false })
            }
            "summary" => self.folds.last_mut().into_iter().for_each(|fold| fold.is_in_title = true),
            "pre" => self.pre += 1,
            _ => {}
        }
        let is_decoration = self.plain.is_decorated || self.source.get(place.clone()).is_some_and(is_badge);
        match name {
            "img" | "a" if is_decoration => self.replace(place, ""),
            "li" => self.replace(place, "\n- "),
            _ => self.tag(name, place),
        }
    }

    fn close(&mut self, name: &str, place: Range<usize>) {
        match name {
            "details" => {
                if let Some(fold) = self.folds.pop().filter(|fold| (self.plain.drops_fold)(fold.title.trim()))
                {
                    self.replace(fold.start..place.end, "");
                }
            }
            "summary" => self.folds.last_mut().into_iter().for_each(|fold| fold.is_in_title = false),
            "pre" => self.pre = self.pre.saturating_sub(1),
            _ => {}
        }
        match name {
            "a" if self.plain.is_decorated => self.replace(place, ""),
            "li" => self.replace(place, ""),
            _ => self.tag(name, place),
        }
    }

    /// Something that only looks like an HTML tag, as in `Vec<String>`, is the writer's own text.
    fn tag(&mut self, name: &str, place: Range<usize>) {
        let text = match name {
            "code" | "tt" if self.pre > 0 => "",
            "code" | "tt" => "`",
            "s" | "del" | "strike" => "~~",
            "td" | "th" => " ",
            "br" | "hr" | "p" | "pre" | "div" | "tr" | "details" | "summary" => "\n",
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "\n",
            "b" | "strong" | "i" | "em" | "ins" | "sub" | "sup" | "span" | "kbd" | "blockquote" => "",
            "table" | "thead" | "tbody" | "ul" | "ol" | "dl" | "dt" | "dd" | "picture" | "source" => "",
            _ => return,
        };
        self.replace(place, text);
    }

    /// Where edits overlap, the one that starts first and reaches furthest wins.
    fn finish(mut self) -> String {
        self.edits.sort_by_key(|(place, _)| (place.start, std::cmp::Reverse(place.end)));
        let mut text = String::new();
        let mut done = 0;
        for (place, replacement) in self.edits {
            if let Some(kept) = self.source.get(done..place.start) {
                text += kept;
                text += &replacement;
            }
            done = done.max(self.source.ceil_char_boundary(place.end));
        }
        text + &self.source[done..]
    }
}

fn is_badge(address: &str) -> bool {
    address.contains("img.shields.io") || address.contains("badge.svg")
}

/// Closes up the blank lines and rules that the edits leave, outside fenced code.
fn without_gaps(text: &str) -> String {
    let mut kept = String::new();
    let mut fence: Option<&str> = None;
    let mut is_after_gap = false;
    for line in text.lines() {
        let content = line.trim_start_matches(['>', ' ', '\t']).trim_end();
        let is_gap = content.chars().all(|c| matches!(c, '-' | '*' | '_' | '#') || c.is_whitespace());
        if fence.is_none() && is_gap {
            is_after_gap = !kept.is_empty();
            continue;
        }
        let marks = &content[..content.len() - content.trim_start_matches(['`', '~']).len()];
        match fence {
            Some(opening) if marks == content && marks.starts_with(opening) => fence = None,
            None if marks.len() >= 3 && !content[marks.len()..].contains('`') => fence = Some(marks),
            _ => {}
        }
        if std::mem::take(&mut is_after_gap) {
            kept.push('\n');
        }
        kept += line;
        kept.push('\n');
    }
    kept.trim_end().to_owned()
}
