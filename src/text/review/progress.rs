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
        r"|\bout of (quota|credits)|\breviews? (was |is |are |has been )?(skipped|paused|failed|timed out|rate limited|disabled|not (run|performed))",
        r"|\b(was not|wasn.t|could not be|will not be|won.t be) reviewed|\b(not reviewing|(won.t|will not|cannot|can.t|could not|couldn.t) review)\b",
        r"|\b(unable|failed) to (review|run|(generate|create) a review)|\bskipp(ed|ing) (this |the )?(commit|pr|pull request|change)\b",
        r"|\bskipp(ed|ing) ([^ ]+ ){0,4}review\b|\b(too (large|big|many [a-z ]+)|larger than) (to|for|the) (an? )?([a-z]+ )?review",
    ))
});
/// A review may leave some files out and still be one.
static SKIPPED_FILES: Pattern = Pattern::new(|| {
    compile(
        r"\bfiles? (were |was |are )?(skipped|not reviewed)|\bskipp(ed|ing) (review (of|for) )?(\w+ ){0,2}files?\b",
    )
});
static WORKING: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(is|am|i.m|are|we.re|started|begun) (now |currently |still )?(reviewing|analy[sz]ing (your|this|the) (pr|pull|change|code|diff))",
        r"|^\W*(now |currently )?reviewing( (this|the|your|changes|commit|pr)\b[^,]*$|\W*$)",
        r"|\b(running|performing|start(ing|ed)|conducting|generating|preparing|working on) ([^ ]+ ){0,3}review\b",
        r"|\breview\W+(status\W+)?(is |has |has been )?(now |currently )?(in progress|underway|under way|running|started|queued)",
    ))
});
static FINISHED: Pattern = Pattern::new(|| {
    compile(
        r"^(.*?)\b(review (is |has |was )?(completed?|finished|done)|(finished|completed|done) (running|reviewing|[a-z ]{0,20}review))\b",
    )
});
/// It has not reviewed, but nothing shows that it is a review that it speaks of, or that one has begun.
static NOT_YET: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^\W*(skipp(ed|ing)|analy[sz]ing|working|looking|starting|on it)\b|\b(is|was|been|am|i.m) (skipp(ed|ing)|working|looking|analy[sz]ing|taking a look)",
        r"|\b(in progress|queued|please wait|hang tight|stand by|shortly)\b|(\bwill|.ll) (review|start|begin|take a look|be reviewed)",
    ))
});

pub fn state(document: &Document, profile: &Profile) -> BotState {
    let shown: Vec<String> =
        document.lines.iter().filter(|line| !line.fenced).map(|line| line.text().to_lowercase()).collect();
    let hidden: Vec<String> = document.hidden.iter().map(|text| text.to_lowercase()).collect();
    let says = |patterns: &[LazyPattern]| {
        patterns.iter().any(|pattern| shown.iter().chain(&hidden).any(|text| pattern.is_match(text)))
    };
    if says(&profile.working) {
        BotState::Working
    } else if says(&profile.skipped) {
        BotState::Skipped
    } else if says(&profile.notices) {
        BotState::Notice
    } else if profile.reviews {
        notice(&shown)
    } else {
        BotState::Spoke
    }
}

/// A notice is short, or has a short first line, where a review may discuss rate limits at length.
fn notice(lines: &[String]) -> BotState {
    const LONGEST_NOTICE: usize = 400;
    const LONGEST_FIRST_LINE: usize = 160;
    static CONDITION: Pattern = Pattern::new(|| compile(r"\b(when|once|after|until|as soon as)\b"));

    let is_short = lines.iter().map(String::len).sum::<usize>() <= LONGEST_NOTICE;
    let said = match lines {
        _ if is_short => lines,
        [first, ..] if first.len() <= LONGEST_FIRST_LINE => &lines[..1],
        _ => return BotState::Spoke,
    };
    let says =
        |words: &Pattern| said.iter().any(|line| words.is_match(line) && !SKIPPED_FILES.is_match(line));
    let has_finished = said.iter().any(|line| {
        says_it_found_nothing(line) || FINISHED.captures(line).is_some_and(|end| !CONDITION.is_match(&end[1]))
    });
    if says(&SKIPPED) {
        BotState::Skipped
    } else if has_finished {
        BotState::Spoke
    } else if says(&WORKING) {
        BotState::Working
    } else if says(&NOT_YET) {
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
