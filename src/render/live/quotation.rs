//! A comment as a person reads it in a terminal: without its markup, and with its code as it was spaced.

use crate::render::page::{Flow, Paragraph, Run, Tone};
use crate::text::markdown::{Document, Line, Quote};

/// Only about the first `most_bytes` of `text` are shown.
pub fn of(text: &str, most_bytes: usize) -> Vec<Paragraph> {
    let shown = &text[..text.floor_char_boundary(most_bytes)];
    // The pane says who wrote it.
    let mut runs: Vec<Run> =
        Document::parse(shown).lines.iter().filter(|line| !line.is_signature()).map(run).collect();
    if shown.len() < text.len() {
        runs.push(Run::ours("… The rest is on GitHub.", Tone::Faint));
    }
    runs.into_iter().map(|run| Paragraph::new(Flow::Quote, [run])).collect()
}

fn run(line: &Line) -> Run {
    if line.fenced {
        return Run::spaced(&format!("  {}", line.text()), Tone::Plain);
    }
    let mut text = String::new();
    for span in line.spans.iter().filter(|span| !span.style.struck) {
        text += &if span.style.code { format!("`{}`", span.text) } else { span.text.clone() };
    }
    if line.quote == Quote::Quotation {
        Run::theirs(format!("> {text}"), Tone::Faint)
    } else if line.listed {
        Run::theirs(format!("- {text}"), Tone::Plain)
    } else if line.is_set_off() {
        Run::theirs(text, Tone::Strong)
    } else {
        Run::theirs(text, Tone::Plain)
    }
}

/// The end of a thread's diff, which is the part that the thread is about.
pub fn of_diff(hunk: &str) -> Vec<Paragraph> {
    const MOST_LINES: usize = 6;
    const LONGEST_LINE: usize = 300;
    let lines: Vec<&str> = hunk.lines().filter(|line| !line.starts_with("@@")).collect();
    let mut paragraphs = Vec::new();
    for line in &lines[lines.len().saturating_sub(MOST_LINES)..] {
        let tone = if line.starts_with('+') { Tone::Good } else { Tone::Faint };
        let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
        paragraphs.push(Paragraph::new(Flow::Quote, [Run::spaced(line, tone)]));
    }
    paragraphs
}
