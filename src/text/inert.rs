//! Makes text from GitHub harmless to a terminal and to the Actions runner.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Whether the character could move the cursor, start an escape or reorder what is around it.
pub fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line that does nothing when printed, wherever on a line it is put.
pub fn line(text: &str) -> String {
    joined(words(text))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || is_active(c)).filter(|word| !word.is_empty())
}

fn joined<'a>(words: impl Iterator<Item = &'a str>) -> String {
    guard_start(&words.collect::<Vec<_>>().join(" ").replace("##[", "## ["))
}

/// Several lines that do nothing when printed. They may be code, so their spacing is kept.
pub fn block(text: &str) -> String {
    let lines = text.lines().map(|line| {
        let line = line.replace(|c| c != '\t' && is_active(c), "\u{fffd}").replace("##[", "## [");
        if is_workflow_command(&line) { guard_start(&line) } else { line }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Tells a workflow command from a C++ or Rust path such as `::std::mem`. The runner's other commands all have a hyphen.
fn is_workflow_command(line: &str) -> bool {
    const COMMANDS: [&str; 7] = ["debug", "echo", "endgroup", "error", "group", "notice", "warning"];
    let Some(rest) = line.trim_start().strip_prefix("::") else { return false };
    let name = rest.split([':', ' ']).next().unwrap_or_default().to_lowercase();
    name.contains('-') || name.is_empty() || COMMANDS.contains(&name.as_str())
}

/// Keeps a line that starts with `::` from being a workflow command, at the same width.
pub fn guard_start(line: &str) -> String {
    if line.trim_start().starts_with("::") { line.replacen("::", "∶:", 1) } else { line.to_owned() }
}

/// [`line`], cut to `width` columns.
pub fn excerpt(text: &str, width: usize) -> String {
    // Marks take no columns, so the number of characters needs a bound of its own.
    let end = text.char_indices().nth(width * 16).map_or(text.len(), |(index, _)| index);
    let mut next_column = 0;
    let may_show = |word: &&str| {
        let column = next_column;
        next_column += word.width() + 1;
        column <= width + 1
    };
    let text = joined(words(&text[..end]).take_while(may_show));
    if text.width() <= width {
        return text;
    }
    let mut used = 0;
    let fits = |grapheme: &&str| {
        used += grapheme.width();
        used < width
    };
    format!("{}…", text.graphemes(true).take_while(fits).collect::<String>().trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_and_escapes_are_disarmed() {
        assert_eq!(line("\n ::error::a\x1b[2J\u{202e}b ###[c] a::b"), "∶:error::a [2J b ### [c] a::b");
    }

    #[test]
    fn excerpts_are_cut_by_columns() {
        assert_eq!(excerpt("重试上传的文件", 7), "重试上…");
        assert_eq!(excerpt("exact", 5), "exact");
        assert_eq!(excerpt("exact and more", 5), "exac…");
    }
}
