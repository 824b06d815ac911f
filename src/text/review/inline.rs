//! A thread's first comment, which is a finding unless it clearly says otherwise.

use super::assessment::{Assessment, Reason};
use super::gist::summary;
use super::labels::{self, Content, Kind, Label};
use super::phrases::DEFECT;
use super::praise::{asks_for_nothing, is_only_praise, short_text};
use super::profile::Profile;
use crate::model::Severity;
use crate::text::markdown::{Document, Line};
use crate::text::{Pattern, compile};

/// A mark that opens or closes a comment. What follows it tells "Optional: …" from "Optional fields …".
static MINOR: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^[\W_]*((this is|it.s|that.s|just|totally|very|strictly) )*(optional|non[ -]?blocking|not (a )?block(ing|er))( (nit|suggestion|comment|note|thought|question))?",
        r"\s*([:：,;.!)\]—–]|- |but\b|$)|^[\W_]*[a-z]+ \((optional|non[ -]?blocking|if-minor)[,)]",
        r"|[(\[](nit|nitpick|fyi|optional|non[ -]?blocking|not (a )?block(ing|er))[)\]]\W*$|[.,;] (non[ -]?blocking|not (a )?block(ing|er))( though)?\W*$",
    ))
});
/// Leave to ignore a comment. It is only politeness where a defect follows.
static LEFT_TO_THE_AUTHOR: Pattern = Pattern::new(|| {
    const PHRASES: &str = r"((totally |entirely )?up to you|your call|feel free to (ignore|skip|disregard)( (this|it|me))?|take it or leave it|not a big deal|no strong (opinion|feelings?))";
    compile(&format!(
        r"^[\W_]*(it.s |this is )?{PHRASES}\s*([:,;.!)—–-]|but\b|$)|[.,;(—–-] ?(but )?{PHRASES}( though)?\W*$"
    ))
});
/// A line that only says which commit the comment is about.
static NAMES_A_COMMIT: Pattern = Pattern::new(|| compile(r"^([Ii]n )?([Cc]ommit )?[0-9a-f]{7,40}:?\s*$"));
/// A bot's remark that the code is right.
static AGREES: Pattern = Pattern::new(|| {
    compile(r"((this|the) changes? (is|are|looks?) (correct|good|fine)|(是正确的|没有问题)[^，。]{0,2})\W*$")
});

/// `bot` is the profile of its author if that is a bot, since bots have more ways to mark a nit.
pub fn first_comment(document: &Document, bot: Option<&Profile>) -> Assessment {
    let lines: Vec<&Line> = document.lines.iter().filter(|line| line.is_live()).collect();
    let severity = severity(&lines, bot);
    if severity == Some(Severity::P3) {
        return Assessment::none(Reason::Minor);
    }
    let text = short_text(document).unwrap_or_default();
    if severity.is_none() && LEFT_TO_THE_AUTHOR.is_match(&text) && !DEFECT.is_match(&text) {
        return Assessment::none(Reason::Minor);
    }
    let agrees = bot.is_some() && AGREES.is_match(&text);
    if severity.is_none() && (agrees || is_only_praise(document)) {
        return Assessment::none(Reason::Praise);
    }
    let profile = bot.unwrap_or(Profile::plain());
    let marked_addressed =
        profile.addressed_notes.iter().any(|note| lines.iter().any(|line| line.text().starts_with(note)));
    Assessment {
        marked_addressed,
        ..Assessment::finding(Reason::OpensThread, severity, summary(document, profile))
    }
}

/// The worst severity that the lines are labelled with. P3 must speak for the whole comment.
pub(super) fn severity(lines: &[&Line], bot: Option<&Profile>) -> Option<Severity> {
    let profile = bot.unwrap_or(Profile::plain());
    let lines: Vec<&Line> = lines
        .iter()
        .copied()
        .filter(|line| !line.is_signature() && !NAMES_A_COMMIT.is_match(&line.text()))
        .collect();
    let opening = lines.first()?.text().to_lowercase();
    let applies = |label: &Label, index: usize| match (label.severity, label.kind) {
        (Severity::P3, Kind::Certain) if index == 0 && label.opens_line => true,
        (Severity::P3, _) => bot.is_some() && (index == 0 || label.named),
        _ => label.content != Content::Nothing && (label.is_blocking() || index == 0 || label.named),
    };
    let mut labels = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        labels.extend(labels::find(line, profile).into_iter().filter(|label| applies(label, index)));
    }
    let (categories, ranks): (Vec<Label>, Vec<Label>) =
        labels.into_iter().partition(|label| label.kind == Kind::Category);
    let worst = |labels: &[Label]| labels.iter().map(|label| label.severity).min();
    let symbol = profile
        .symbols
        .iter()
        .find(|(symbol, _)| opening.starts_with(*symbol))
        .map(|(_, severity)| *severity);
    // A mark at the end of a line speaks for that line alone.
    let is_minor = MINOR.find(&opening).is_some_and(|mark| mark.start() == 0 || lines.len() == 1)
        || calls_itself_a_nit(&lines[0].prose().to_lowercase(), lines.len() == 1);
    worst(&ranks).or(symbol).or(is_minor.then_some(Severity::P3)).or_else(|| worst(&categories))
}

/// Whether the word for a nit, wherever it stands in the first line, speaks of the whole comment.
fn calls_itself_a_nit(opening: &str, is_only_line: bool) -> bool {
    const MOST_WORDS_BEFORE: usize = 8;
    static MARK: Pattern = Pattern::new(|| compile(r"\b(nits?|nit-?pick(s|y|ing)?|fyi)\b"));
    /// The comment denies that it is a nit, or has one beside its real point.
    static SET_APART: Pattern = Pattern::new(|| {
        compile(concat!(
            r"(\b(not|no|than|beyond|besides|(apart|aside) from|unlike|except|and|also|plus|the|my|your)\b|n['’]t\b)",
            r"[\s,]*((just|only|merely|really|a|an|one|small|tiny|minor|other|earlier|previous) )*$",
        ))
    });
    static GOES_ON: Pattern =
        Pattern::new(|| compile(r"^ aside\b|\b(but|however|also|more importantly)\b(.*)"));
    static ENDS: Pattern = Pattern::new(|| compile(r"^( (though|really|only|here))?\W*$"));

    let Some(mark) = MARK.find(opening) else { return false };
    let (before, after) = (&opening[..mark.start()], &opening[mark.end()..]);
    let has_another_point = GOES_ON
        .captures(after)
        .is_some_and(|more| more.get(2).is_none_or(|rest| DEFECT.is_match(rest.as_str())));
    let opens = before.split_whitespace().count() <= MOST_WORDS_BEFORE
        && before.rsplit_once(". ").is_none_or(|(first, _)| first.split(", ").all(asks_for_nothing))
        && !DEFECT.is_match(before);
    let closes = is_only_line && ENDS.is_match(after);
    !SET_APART.is_match(before) && !has_another_point && (opens || closes)
}
