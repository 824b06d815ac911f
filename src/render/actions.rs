//! What GitHub Actions shows: the step summary and an annotation.

use super::markdown;
use super::page::View;
use crate::text::{inert, phrase};

/// The runner drops a larger summary whole.
pub const SUMMARY_LIMIT: usize = 1 << 20;

/// The table and every line verbatim, in at most `room` bytes, with a count of what is left out.
pub fn summary(view: &impl View, room: usize) -> String {
    /// For the headings, fences and counts.
    const MARGIN: usize = 4096;
    let page = view.page();
    let footer = markdown::footer(&page);
    // Only short tables come later, so they are never cut.
    let later = view.later_pages().iter().map(markdown::render).collect::<Vec<_>>().join("\n");
    let mut room = room.saturating_sub(footer.len() + later.len() + MARGIN);
    let mut left_out = Vec::new();
    // Each part may take its share of what is left, so that no one of them crowds out the others.
    let mut fit = |items: Vec<String>, noun: &str, share: usize| {
        let (most, mut used) = (room / share, 0);
        let fitting = items.iter().take_while(|item| {
            used += item.len();
            used <= most
        });
        let count = fitting.count();
        left_out.extend((count < items.len()).then(|| phrase::count(items.len() - count, noun)));
        let kept = items[..count].concat();
        room -= kept.len();
        kept
    };
    let problems = fit(markdown::problems(&page).collect(), "problem", 4);
    let lines = fit(page.lines.iter().map(|line| inert::line(line) + "\n").collect(), "line", 2);
    let table = markdown::table(&page, [fit(markdown::rows(&page).collect(), "table row", 1)]);

    let fence = markdown::fence_for(&lines, 3);
    let lines = if lines.is_empty() { lines } else { format!("{fence}text\n{lines}{fence}\n") };
    let cut = if left_out.is_empty() {
        String::new()
    } else {
        format!("Left out to stay under 1 MiB: {}. The step's log has everything.\n", left_out.join(", "))
    };
    let blocks = ["\n## pr-sweep\n".into(), footer, problems, cut, table, lines, later];
    blocks.into_iter().filter(|block: &String| !block.is_empty()).collect::<Vec<_>>().join("\n")
}

pub fn warning(message: &str) -> String {
    format!("::warning title=pr-sweep::{}", inert::excerpt(message, 1000).replace('%', "%25"))
}
