//! The few fixed ways to say that a pull request must not merge yet.

use unicode_segmentation::UnicodeSegmentation;

use super::markdown::{Document, Line};
use super::{Pattern, compile};

/// Whether a line outside a list opens with "Do not merge", "Hold", "Wait" or `/hold`.
pub fn is_a_stop(document: &Document) -> bool {
    static STOP: Pattern = Pattern::new(|| {
        compile(r"^(@[\w-]+[,:]? +)*\W*(please,? )?((do not|don['’]?t) merge\b|(hold|wait)($|[^\w-]))")
    });
    let is_said = |line: &&Line| {
        let opens_with_code =
            line.spans.first().is_some_and(|span| span.style.code && !span.text.starts_with('/'));
        line.is_live() && !line.listed && !line.folded && !opens_with_code
    };
    let mut lines = document.lines.iter().filter(is_said).map(|line| line.text().trim().to_lowercase());
    lines.any(|line| STOP.is_match(&line) && line != "/hold cancel")
}

/// Whether all that it says is `/unhold`, or `/hold cancel` as Prow has it.
pub fn is_only_unhold(document: &Document) -> bool {
    let mut lines = document.lines.iter().filter(|line| !line.is_signature());
    let (Some(line), None) = (lines.next(), lines.next()) else { return false };
    line.is_live() && ["/unhold", "/hold cancel"].contains(&line.text().trim().to_lowercase().as_str())
}

/// Whether a title opens with "WIP" or "Do not merge", bracketed or not.
pub fn is_a_hold(title: &str) -> bool {
    static HOLD: Pattern =
        Pattern::new(|| compile(r"^\W*(wip|(do[\s_-]*not|don['’]?t)[\s_-]*merge)($|[^a-z0-9])"));
    HOLD.is_match(&title.to_lowercase())
}

/// Whether `label` contains the words of `part`, whole and in order, whatever their case, spaces and punctuation.
pub fn contains_words(label: &str, part: &str) -> bool {
    let wanted = words(part).concat();
    // A part that is all symbols would otherwise match every label.
    if wanted.is_empty() {
        return label.contains(part);
    }
    let words = words(label);
    (0..words.len()).any(|start| (start..words.len()).any(|end| words[start..=end].concat() == wanted))
}

/// In lower case. A capital letter after a small one begins a word, and so does each character of a script without spaces.
fn words(label: &str) -> Vec<String> {
    static HUMP: Pattern = Pattern::new(|| compile(r"(\p{Ll})(\p{Lu})"));
    let spaced = HUMP.replace_all(label, "$1 $2").replace(|c: char| !c.is_alphanumeric(), " ");
    spaced.unicode_words().map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stops_as_people_write_them() {
        let is_one = |text: &&str| is_a_stop(&Document::parse(text));
        let stops = [
            "**Do not merge**",
            "Don’t merge yet.",
            "@mona wait, one more thing",
            "Done.\n\n## Hold on",
            "/hold",
            "⛔ Please hold.",
        ];
        let others = [
            "Waiting for CI.",
            "- Hold the lock less",
            "> Wait",
            "`wait` is gone",
            "Wait-free now.",
            "/hold cancel",
            "I can wait.",
        ];
        assert!(stops.iter().all(is_one) && !others.iter().any(is_one));
    }

    #[test]
    fn titles_and_labels_that_hold() {
        assert!(
            ["WIP", "[WIP] Try", "wip: try", "(DO NOT MERGE) x", "🚧 Do-not-merge", "WIP修正"]
                .into_iter()
                .all(is_a_hold)
        );
        assert!(!["Wipe the cache", "Remove WIP notes", "Do not merged"].into_iter().any(is_a_hold));
        let holds = |label| contains_words(label, "do-not-merge");
        assert!(
            ["status: do not merge", "DO_NOT_MERGE/hold", "DoNotMergeYet", "donotmerge"]
                .into_iter()
                .all(holds)
        );
        assert!(!["undo-not-merge", "do-not-merged"].into_iter().any(holds));
        assert!(
            contains_words("状态：禁止合并", "禁止合并")
                && contains_words("⛔ stop", "⛔")
                && !contains_words("go", "⛔")
        );
    }
}
