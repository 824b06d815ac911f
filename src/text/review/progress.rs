//! Whether a review bot says that it is at work, or that it did not review.

use super::profile::{LazyPattern, Profile};
use crate::text::markdown::Document;
use crate::text::{Pattern, compile};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BotState {
    Working,
    /// Skipped, failed or out of quota.
    Skipped,
    /// It only acknowledges a command or shows a status.
    Notice,
    /// None of those, so it may be a review.
    Spoke,
}

static SKIPPED: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(rate|usage|review|quota)[ -]limit(s|ed)?\b.{0,20}\b(exceeded|reached|hit)|\b(exceeded|reached|hit) (your|the|its) .{0,30}\b(limit|quota)",
        r"|\bout of (quota|credits)|\breviews? (was |is |are |has been )?(skipped|paused|failed|timed out|rate limited)|\b(was not|wasn.t|could not be) reviewed",
        r"|\b(unable|failed) to (review|run)|\bskipp(ed|ing) (this |the )?(commit|review|pr)\b",
    ))
});

pub fn state(document: &Document, profile: &Profile) -> BotState {
    /// A notice is short, where a review may discuss rate limits at length.
    const LONGEST_NOTICE: usize = 400;
    let shown = document.lines.iter().filter(|line| !line.fenced).map(|line| line.text());
    let texts: Vec<String> =
        shown.chain(document.hidden.iter().cloned()).map(|text| text.to_lowercase()).collect();
    let says = |patterns: &[LazyPattern]| {
        patterns.iter().any(|pattern| texts.iter().any(|text| pattern.is_match(text)))
    };
    let is_short = texts.iter().map(String::len).sum::<usize>() <= LONGEST_NOTICE;
    if says(&profile.working) {
        BotState::Working
    } else if says(&profile.skipped)
        || (profile.reviews && is_short && texts.iter().any(|text| SKIPPED.is_match(text)))
    {
        BotState::Skipped
    } else if says(&profile.notices) {
        BotState::Notice
    } else {
        BotState::Spoke
    }
}

/// A bot's check can end in success with a title which says that there was no review.
pub fn check_was_skipped(title: &str) -> bool {
    static BROKE: Pattern = Pattern::new(|| {
        compile(
            r"\b(timed[ -]out|time-?out)\W*$|\breview (has )?timed out|\bencountered an error|\breview (was )?(cancell?ed|errored|aborted|incomplete)|^\W*(skipped|error|failed|cancell?ed|timed out)\b|\bdid not (run|complete|finish)",
        )
    });
    let title = title.to_lowercase();
    SKIPPED.is_match(&title) || BROKE.is_match(&title)
}

/// Whether a comment reports a review that found nothing, which tells a review bot from any other app.
pub fn says_it_found_nothing(text: &str) -> bool {
    static NOTHING: Pattern = Pattern::new(|| {
        compile(
            r"\b(no ([a-z]+ )?(issues|bugs|problems|findings) (were )?(found|identified)|(found no|(did not|didn.t) find any) ([a-z]+ )?(issues|bugs|problems)|lgtm)\b",
        )
    });
    NOTHING.is_match(&text.to_lowercase())
}
