//! The tables of the statistics.

use std::cmp::Reverse;

use chrono::NaiveDate;

use super::sentences::{percent, seconds};
use crate::stats::{Owner, Reviewer, Stats, Totals, Week};

/// A busy repository has hundreds of reviewers and owners.
const MOST_ROWS: usize = 15;

/// A table, with a sentence that says how to read it.
pub struct Figures {
    pub title: &'static str,
    /// The first is over the rows' names.
    pub columns: &'static [&'static str],
    pub rows: Vec<(String, Vec<String>)>,
    /// Whether the rows' names come from GitHub.
    pub names_people: bool,
    pub caption: String,
}

pub fn day(date: NaiveDate) -> String {
    date.format("%-d %b %Y").to_string()
}

/// Each figure of the period before, beside this one's.
pub fn comparison(stats: &Stats) -> Option<Figures> {
    let (before, now) = (stats.previous.as_ref()?, &stats.totals);
    let row =
        |name: &str, figure: fn(&Totals) -> String| (name.to_owned(), vec![figure(before), figure(now)]);
    let rows = vec![
        row("Merged", |totals| totals.merged.to_string()),
        row("Over a finding", |totals| share(totals.merged_over, totals.merged)),
        row("With a late finding", |totals| share(totals.late, totals.merged)),
        row("Median time to merge", |totals| seconds(totals.seconds_to_merge.median)),
        row("95% merged within", |totals| seconds(totals.seconds_to_merge.p95)),
        row("Suggested quiet period", |totals| totals.suggested_quiet_period.clone().unwrap_or("-".into())),
    ];
    let (first, second) = (day(before.start.date_naive()), day(now.start.date_naive()));
    Some(Figures {
        title: "Beside the period before",
        columns: &["Pull requests", "Before", "Now"],
        rows,
        names_people: false,
        caption: format!("The period before began on {first}, and this one on {second}."),
    })
}

fn share(part: usize, whole: usize) -> String {
    if whole == 0 { "-".into() } else { format!("{part} ({})", percent(part, whole)) }
}

/// Oldest first, with those of the period before.
pub fn all_weeks(stats: &Stats) -> impl Iterator<Item = &Week> {
    stats.previous.iter().chain([&stats.totals]).flat_map(|totals| &totals.weeks)
}

pub fn weeks(stats: &Stats) -> Figures {
    let row = |week: &Week| (day(week.start), numbers([week.merged, week.merged_over, week.late]));
    let caption = match stats.totals.days % 7 {
        0 => String::new(),
        1 => "A period's first week has only one day.".into(),
        days => format!("A period's first week has only {days} days."),
    };
    Figures {
        title: "Merges over findings, by week",
        columns: &["Week from", "Merged", "Over a finding", "With a late one"],
        rows: all_weeks(stats).map(row).collect(),
        names_people: false,
        caption,
    }
}

pub fn of_people(stats: &Stats) -> Vec<Figures> {
    // Bots are few, and the suggested quiet period speaks of them, so they are the last to be left out.
    let is_slowest = |reviewer: &Reviewer| Some(&reviewer.name) == stats.totals.slowest_bot.as_ref();
    let weight = |reviewer: &Reviewer| (is_slowest(reviewer), reviewer.bot, reviewer.pull_requests);
    let with_threads = stats.reviewers.iter().filter(|reviewer| reviewer.inline_before_merge > 0);
    let mut tables = vec![
        reviewers(busiest(stats, &stats.reviewers, weight)),
        threads(busiest(stats, with_threads, weight)),
        owners(busiest(stats, &stats.owners, |owner| owner.merged)),
    ];
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn reviewers(Shown { items, more }: Shown<'_, Reviewer>) -> Figures {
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
        rows: items.into_iter().map(|reviewer| (reviewer.name.to_string(), figures(reviewer))).collect(),
        names_people: true,
        caption: format!(
            "Open findings were unaddressed at the merge, and late ones came after it. The times are how long a review took to come.{more}"
        ),
    }
}

fn threads(Shown { items, more }: Shown<'_, Reviewer>) -> Figures {
    let figures = |reviewer: &Reviewer| {
        numbers([reviewer.inline_before_merge, reviewer.file_changed, reviewer.replied])
    };
    Figures {
        title: "Threads raised before the merge",
        columns: &["Reviewer", "Threads", "File changed", "Got a reply"],
        rows: items.into_iter().map(|reviewer| (reviewer.name.to_string(), figures(reviewer))).collect(),
        names_people: true,
        caption: format!("A changed file is not a fix, so these figures rank nobody.{more}"),
    }
}

fn owners(Shown { items, more }: Shown<'_, Owner>) -> Figures {
    let figures = |owner: &Owner| numbers([owner.merged, owner.findings, owner.rounds, owner.merged_over]);
    Figures {
        title: "Owners",
        columns: &["Owner", "Merged", "Findings", "Rounds", "Merged over"],
        rows: items.into_iter().map(|owner| (owner.name.to_string(), figures(owner))).collect(),
        names_people: true,
        caption: format!("A round is a commit on which a finding was raised.{more}"),
    }
}

fn numbers<const N: usize>(values: [usize; N]) -> Vec<String> {
    values.iter().map(ToString::to_string).collect()
}

struct Shown<'a, T> {
    /// In their own order, which is no ranking.
    items: Vec<&'a T>,
    /// A sentence that counts the rest, after a space.
    more: String,
}

fn busiest<'a, T, Weight: Ord>(
    stats: &Stats,
    all: impl IntoIterator<Item = &'a T>,
    weight: impl Fn(&T) -> Weight,
) -> Shown<'a, T> {
    let mut kept: Vec<(usize, &T)> = all.into_iter().enumerate().collect();
    let mut more = String::new();
    if !stats.shows_all && kept.len() > MOST_ROWS {
        more = format!(" That leaves out {} more. --all lists every one.", kept.len() - MOST_ROWS);
        kept.sort_by_key(|(_, item)| Reverse(weight(item)));
        kept.truncate(MOST_ROWS);
        kept.sort_by_key(|(place, _)| *place);
    }
    Shown { items: kept.into_iter().map(|(_, item)| item).collect(), more }
}
