//! What the statistics say, in sentences.

use std::cmp::Ordering;

use chrono::TimeDelta;

use crate::stats::{FEWEST_REVIEWS, Reviewer, Spread, Stats, Totals};
use crate::text::inert;
use crate::text::phrase::{self, count};

pub fn seconds(seconds: Option<u64>) -> String {
    seconds.map_or("-".into(), |seconds| phrase::span(TimeDelta::seconds(seconds as i64)))
}

/// As in "29%". Only none is 0%, and only all is 100%.
pub fn percent(part: usize, whole: usize) -> String {
    match (200 * part + whole).checked_div(2 * whole) {
        None => "-".into(),
        Some(0) if part > 0 => "<1%".into(),
        Some(100) if part < whole => ">99%".into(),
        Some(rounded) => format!("{rounded}%"),
    }
}

/// As in "the last 30 days".
fn period(stats: &Stats) -> String {
    let days = count(stats.totals.days as usize, "day");
    match stats.until {
        Some(day) => format!("the {days} to {}", day.format("%-d %B %Y")),
        None => format!("the last {days}"),
    }
}

/// The plain answer.
pub fn answer(stats: &Stats) -> String {
    let (now, period) = (&stats.totals, period(stats));
    let before = stats.previous.as_ref();
    let mut text = match before {
        _ if now.merged == 0 && stats.complete => format!("Nothing merged in {period}."),
        _ if now.merged == 0 => "No merged pull request could be fully read.".into(),
        Some(before) if before.merged > 0 => compared(now, before, &period),
        _ => format!(
            "In {period}, {} of {} merged over an unanswered finding, and {} got findings after the merge that nobody answered.",
            now.merged_over,
            count(now.merged, "pull request"),
            now.late
        ),
    };
    if before.is_some_and(|before| before.merged == 0) && now.merged > 0 {
        let nothing = if stats.complete { "Nothing merged in" } else { "Nothing could be read of" };
        text += &format!(" {nothing} the period before, so there is nothing to compare with.");
    }
    let unread = now.unread + before.map_or(0, |before| before.unread);
    if unread > 0 {
        text += &format!(" That leaves out {} that could not be read.", count(unread, "more pull request"));
    }
    text
}

/// It compares shares, since a busier period has more of everything.
fn compared(now: &Totals, before: &Totals, period: &str) -> String {
    let change = |part: fn(&Totals) -> usize| {
        let (share, earlier) = (percent(part(now), now.merged), percent(part(before), before.merged));
        let counts =
            format!("({} of {}, after {} of {})", part(now), now.merged, part(before), before.merged);
        match (part(now) * before.merged).cmp(&(part(before) * now.merged)) {
            _ if share == earlier => format!("stayed at {share} {counts}"),
            Ordering::Less => format!("fell from {earlier} to {share} {counts}"),
            _ => format!("rose from {earlier} to {share} {counts}"),
        }
    };
    format!(
        "In {period}, the share of pull requests that merged over an unanswered finding {}. The share with an unanswered finding after the merge {}.",
        change(|totals| totals.merged_over),
        change(|totals| totals.late)
    )
}

pub fn time_to_merge(stats: &Stats) -> Option<String> {
    let Spread { median, p95, .. } = stats.totals.seconds_to_merge;
    median.map(|_| {
        format!("Half merged within {} of being opened, and 95% within {}.", seconds(median), seconds(p95))
    })
}

/// The suggested quiet period with what it rests on, or why there is none.
pub fn suggestion(stats: &Stats) -> String {
    let bots = || stats.reviewers.iter().filter(|reviewer| reviewer.bot);
    let name = |bot: &Reviewer| inert::excerpt(bot.name.as_str(), 60);
    let Some((bot, period)) = stats.slowest_bot().zip(stats.totals.suggested_quiet_period.as_ref()) else {
        return match bots().map(|bot| bot.seconds_to_review.samples).max() {
            Some(most) => format!(
                "No quiet period is suggested, because a bot needs {FEWEST_REVIEWS} reviews to count, and the busiest has {most}."
            ),
            None => "No quiet period is suggested, because no review bot reviewed any of them.".into(),
        };
    };
    let Spread { p95, samples, .. } = bot.seconds_to_review;
    let figures = format!(
        "{}, which gave 95% of its {samples} reviews within {}. A gate should wait {period}.",
        name(bot),
        seconds(p95)
    );
    let slower: Vec<String> = bots().filter(|other| other.seconds_to_review.p95 > p95).map(name).collect();
    if slower.is_empty() {
        return format!("The slowest review bot is {figures}");
    }
    format!(
        "Of the bots with at least {FEWEST_REVIEWS} reviews, the slowest is {figures} {} took longer, but gave too few reviews to count.",
        phrase::listing(&slower)
    )
}

pub fn policy_lines(stats: &Stats) -> Option<String> {
    let period = stats.totals.suggested_quiet_period.as_ref()?;
    Some(format!(r#"{{ "sweep": {{ "quiet_period": "{period}" }} }}"#))
}

pub fn more_gravest(stats: &Stats) -> Option<String> {
    let more = stats.gravest_omitted;
    (more > 0).then(|| format!("That leaves out {}. --all lists every one.", count(more, "more finding")))
}
