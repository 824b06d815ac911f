//! Comments that ask for nothing: praise, thanks and "LGTM".

use unicode_segmentation::UnicodeSegmentation;

use super::phrases::is_among;
use crate::text::markdown::{Document, Line};
use crate::text::{Pattern, compile};

const PRAISE: &str = "lgtm nice nicely neat great good excellent awesome cool perfect beautiful elegant love cleaner clearer \
                      kudos отлично";
const THANKS: &str = "thanks thank thx ty спасибо danke merci gracias obrigado 谢谢 感谢 ありがとう ありがとうございます 감사합니다";
const FILLERS: &str = "very really much so super way a an the this that these it is it's that's i we you to me for lot now and \
                       oh ah wow looks reads one job idea tests done simpler better clean solution approach adding fixing doing here";
/// Each of these can also be an order, so it counts only where a noun stands.
const NOUNS: &str = "look catch work call find cleanup refactor test fix change";
const BEFORE_A_NOUN: &str = "a an the this that these for clean";

/// How some projects say LGTM, with or without the commit.
static BARE_ACK: Pattern =
    Pattern::new(|| compile(r"^\s*(re-?)?(ut|t|cr)?ack( +(https://\S+/)?[0-9a-f]{7,40})?[\s.!]*$"));

/// Words that soften praise without asking for anything.
static HEDGE: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b((at|on|from|after) (a |the )?(first |quick |brief )*(glance|sight|look|read|skim|pass)|so far|overall|in general|i think|imh?o|fwiw",
        r"|as far as i can (tell|see)|afaic[ts]|from (my (side|end|point of view)|what i can (see|tell)))\b",
    ))
});

/// All that a short comment says, in lower case. `None` if it is long, asks a question, or quotes or shows something.
pub(super) fn short_text(document: &Document) -> Option<String> {
    const LONGEST: usize = 300;
    if document.lines.len() > LONGEST || !document.lines.iter().all(|line| line.is_live()) {
        return None;
    }
    let lines = document.lines.iter().filter(|line| !line.is_signature()).map(Line::text);
    let text = lines.collect::<Vec<_>>().join("\n");
    // Neither step below can shrink a text to less than a third.
    if text.len() > 3 * LONGEST {
        return None;
    }
    let text = text.to_lowercase().replace('’', "'");
    (text.len() <= LONGEST && !text.contains(['?', '？'])).then_some(text)
}

pub fn is_only_praise(document: &Document) -> bool {
    static MENTION: Pattern = Pattern::new(|| compile(r"\B@[a-z0-9_/-]+"));
    let Some(text) = short_text(document) else { return false };
    let text = MENTION.replace_all(&text, " ");
    let text = HEDGE.replace_all(&text, " ");
    // Scripts without spaces are cut into single characters, so the whole text is tried as one word too.
    let whole = text.trim_matches(|c: char| !c.is_alphanumeric());
    if BARE_ACK.is_match(&text) || is_among(PRAISE, whole) || is_among(THANKS, whole) {
        return true;
    }
    if text.contains(['👎', '🛑', '⛔', '✋', '❌']) {
        return false;
    }
    // This goes first because it rules out most comments at their first word.
    if !text.replace("+1", " ").split([',', '.', '!', ';', ':', '—', '\n']).all(asks_for_nothing) {
        return false;
    }
    text.contains(['👍', '🎉', '❤', '💯', '🙏', '👏', '🚀'])
        || text.trim() == "+1"
        || text.unicode_words().any(|word| is_among(PRAISE, word) || is_among(THANKS, word))
}

/// "Thanks for the fix" asks for nothing, and "now fix the tests" does.
pub(super) fn asks_for_nothing(clause: &str) -> bool {
    let mut previous = "";
    for word in clause.unicode_words() {
        let is_noun =
            is_among(NOUNS, word) && (is_among(BEFORE_A_NOUN, previous) || is_among(PRAISE, previous));
        if !is_noun && ![PRAISE, THANKS, FILLERS].iter().any(|list| is_among(list, word)) {
            return false;
        }
        previous = word;
    }
    true
}

/// Whether it says that the work is good, and nothing else. Thanks alone do not, and nor does a first glance.
pub fn is_only_lgtm(document: &Document) -> bool {
    let says_so = short_text(document).is_some_and(|text| {
        let is_sure = !HEDGE.is_match(&text);
        BARE_ACK.is_match(&text) || (is_sure && (text.contains("lgtm") || text.contains("looks good to me")))
    });
    says_so && is_only_praise(document)
}
