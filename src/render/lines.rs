//! The format for grep and chat: one item to a line, and nothing else unless the result is incomplete.

use super::page::Page;
use crate::text::inert;

pub fn render(page: &Page) -> String {
    let incomplete = page.incomplete().map(|paragraph| paragraph.text());
    page.lines.iter().chain(&incomplete).map(|line| inert::line(line) + "\n").collect()
}
