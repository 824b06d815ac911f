//! The sentences and tables of `stats`, which the terminal and the page share.

use chrono::TimeDelta;

use crate::model::Name;
use crate::stats::{FEWEST_REVIEWS, Owner, Reviewer, Spread, Stats};
use crate::text::inert;
use crate::text::phrase::{self, count};

/// A busy repository has hundreds of reviewers and owners, and the JSON has them all.
const MOST_ROWS: usize = 15;

/// Figures for some people, with a sentence that says how to read them.
pub struct Figures<'a> {
    pub title: &'static str,
    /// The first is over the names.
    pub columns: &'static [&'static str],
    pub rows: Vec<(&'a Name, Vec<String>)>,
    pub caption: String,
}

pub fn seconds(seconds: Option<u64>) -> String {
    seconds.map_or("-".into(), |seconds| phrase::span(TimeDelta::seconds(seconds as i64)))
}

/// The plain answer.
pub fn answer(stats: &Stats) -> String {
    let period = count(stats.days as usize, "day");
    let unread = match stats.unread {
        0 => String::new(),
        unread => format!(" That leaves out {} that could not be read.", count(unread, "more pull request")),
    };
    if stats.merged == 0 {
        return if stats.complete {
            format!("Nothing merged in the last {period}.")
        } else {
            format!("No merged pull request could be fully read.{unread}")
        };
    }
    format!(
        "In the last {period}, {} of {} merged over an unanswered finding, and {} got findings after the merge that nobody answered.{unread}",
        stats.merged_over,
        count(stats.merged, "pull request"),
        stats.late
    )
}

pub fn time_to_merge(stats: &Stats) -> Option<String> {
    let Spread { median, p95, .. } = stats.seconds_to_merge;
    median.map(|_| {
        format!("Half merged within {} of being opened, and 95% within {}.", seconds(median), seconds(p95))
    })
}

/// The suggested quiet period with what it rests on, or why there is none.
pub fn suggestion(stats: &Stats) -> String {
    let bots = || stats.reviewers.iter().filter(|reviewer| reviewer.bot);
    let slowest = bots().find(|bot| Some(&bot.name) == stats.slowest_bot.as_ref());
    if let Some((bot, period)) = slowest.zip(stats.suggested_quiet_period.as_ref()) {
        let Spread { p95, samples, .. } = bot.seconds_to_review;
        let name = inert::excerpt(bot.name.as_str(), 60);
        return format!(
            "The slowest review bot is {name}, which gave 95% of its {samples} reviews within {}. A gate should wait {period}.",
            seconds(p95)
        );
    }
    match bots().map(|bot| bot.seconds_to_review.samples).max() {
        Some(most) => format!(
            "No quiet period is suggested, because a bot needs {FEWEST_REVIEWS} reviews to count, and the busiest has {most}."
        ),
        None => "No quiet period is suggested, because no review bot reviewed any of them.".into(),
    }
}

pub fn policy_lines(stats: &Stats) -> Option<String> {
    stats
        .suggested_quiet_period
        .as_ref()
        .map(|period| format!(r#"{{ "sweep": {{ "quiet_period": "{period}" }} }}"#))
}

/// The busiest reviewers, in their own order, which is no ranking.
pub fn shown_reviewers(stats: &Stats) -> (Vec<&Reviewer>, String) {
    busiest(&stats.reviewers, |reviewer| reviewer.pull_requests)
}

pub fn tables(stats: &Stats) -> Vec<Figures<'_>> {
    let mut tables = vec![reviewers(stats), threads(stats), owners(stats)];
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn reviewers(stats: &Stats) -> Figures<'_> {
    let (shown, more) = shown_reviewers(stats);
    let figures = |reviewer: &Reviewer| {
        let mut cells = numbers([
            reviewer.pull_requests,
            reviewer.findings,
            reviewer.severe,
            reviewer.merged_over,
            reviewer.after_merge,
        ]);
        cells.extend([reviewer.seconds_to_review.median, reviewer.seconds_to_review.p95].map(seconds));
        cells
    };
    Figures {
        title: "Reviewers",
        columns: &["Reviewer", "PRs", "Findings", "P0/P1", "Open", "Late", "Median", "95%"],
        rows: shown.into_iter().map(|reviewer| (&reviewer.name, figures(reviewer))).collect(),
        caption: format!(
            "Open findings were unaddressed at the merge, and late ones came after it. The times are how long a review took to come.{more}"
        ),
    }
}

fn threads(stats: &Stats) -> Figures<'_> {
    let with_threads =
        shown_reviewers(stats).0.into_iter().filter(|reviewer| reviewer.inline_before_merge > 0);
    Figures {
        title: "Threads raised before the merge",
        columns: &["Reviewer", "Threads", "File changed", "Got a reply"],
        rows: with_threads
            .map(|reviewer| {
                (
                    &reviewer.name,
                    numbers([reviewer.inline_before_merge, reviewer.file_changed, reviewer.replied]),
                )
            })
            .collect(),
        caption: "A changed file is not a fix, so these figures rank nobody.".into(),
    }
}

fn owners(stats: &Stats) -> Figures<'_> {
    let (shown, more) = busiest(&stats.owners, |owner| owner.merged);
    let figures = |owner: &Owner| numbers([owner.merged, owner.findings, owner.rounds, owner.merged_over]);
    Figures {
        title: "Owners",
        columns: &["Owner", "Merged", "Findings", "Rounds", "Merged over"],
        rows: shown.into_iter().map(|owner| (&owner.name, figures(owner))).collect(),
        caption: format!("A round is a commit on which a finding was raised.{more}"),
    }
}

fn numbers<const N: usize>(values: [usize; N]) -> Vec<String> {
    values.iter().map(ToString::to_string).collect()
}

/// Those to show, and a sentence that counts the rest.
fn busiest<T>(all: &[T], activity: impl Fn(&T) -> usize) -> (Vec<&T>, String) {
    let mut places: Vec<usize> = (0..all.len()).collect();
    places.sort_by_key(|place| std::cmp::Reverse(activity(&all[*place])));
    places.truncate(MOST_ROWS);
    places.sort_unstable();
    let more = match all.len() - places.len() {
        0 => String::new(),
        more => format!(" The JSON has {more} more, with fewer pull requests."),
    };
    (places.into_iter().map(|place| &all[place]).collect(), more)
}
