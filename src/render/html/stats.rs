//! The statistics as a page, with two charts. Each chart is a table, so it reads without its drawing.

use maud::{Markup, html};

use super::frame::Frame;
use crate::model::SourceFile;
use crate::render::stats_words::{self as words, Figures};
use crate::stats::{Spread, Stats, Week};
use crate::text::inert;
use crate::text::phrase::count;

/// The marks on the scale of time, in seconds.
const TICKS: [(u64, &str); 6] =
    [(10, "10s"), (60, "1m"), (600, "10m"), (3600, "1h"), (86_400, "1d"), (2_592_000, "30d")];

pub fn render(stats: &Stats, is_demo: bool) -> String {
    let frame = Frame {
        subject: "Review statistics",
        repositories: &stats.repositories,
        read_at: (!is_demo).then_some(stats.swept_at),
        problems: &stats.problems,
        notes: &stats.notes,
        style: include_str!("stats.css"),
        script: "",
    };
    let merged = count(stats.totals.merged, "merged pull request");
    let byline = html! {
        @if stats.complete { (merged) }
        @else if stats.totals.merged > 0 { "At least " (merged) }
        @else { "An unknown number of merged pull requests" }
    };
    let lead = html! { p.answer { (words::answer(stats)) } };
    let body = html! {
        main {
            @if let Some(figures) = words::comparison(stats) { (table(&figures)) }
            @if words::all_weeks(stats).any(|week| week.merged > 0) { (weeks(stats)) }
            @if stats.totals.merged > 0 {
                (times(stats))
                @for figures in words::of_people(stats) { (table(&figures)) }
                (gravest(stats))
            }
        }
    };
    frame.around(byline, lead, body)
}

fn weeks(stats: &Stats) -> Markup {
    let Figures { title, caption, .. } = words::weeks(stats);
    let most = words::all_weeks(stats).map(|week| week.merged).max().unwrap_or(0).max(1);
    let starts_the_period =
        |week: &Week| stats.previous.is_some() && week.start == stats.totals.start.date_naive();
    html! {
        section #weeks .tall[stats.previous.is_some()] {
            h2 { (title) }
            table.plot {
                thead { tr { th scope="col" { "From" } th scope="col" { "Pull requests" } th scope="col" { "Merged" } th scope="col" { "Over" } th scope="col" { "Late" } } }
                tbody {
                    @for week in words::all_weeks(stats) {
                        tr.start[starts_the_period(week)] {
                            th scope="row" title=(words::day(week.start)) { (week.start.format("%-d %b")) }
                            td.drawing {
                                svg viewBox={ "0 0 " (most) " 10" } preserveAspectRatio="none" aria-hidden="true" {
                                    rect.all width=(week.merged) height="10" {}
                                    rect.over width=(week.merged_over) height="5" {}
                                    rect.late y="5" width=(week.late) height="5" {}
                                }
                            }
                            td { (week.merged) } td { (week.merged_over) } td { (week.late) }
                        }
                    }
                }
            }
            p.legend { span.all { "merged" } span.over { "over a finding (top)" } span.late { "with a late finding (bottom)" } }
            p.faint { @if stats.previous.is_some() { "The period before is above the line. " } (caption) }
        }
    }
}

/// Places times from left to right. They range from seconds to days, so equal steps are equal ratios.
struct Scale {
    ticks: &'static [(u64, &'static str)],
}

impl Scale {
    fn up_to(longest: u64) -> Self {
        let last = TICKS.iter().position(|(seconds, _)| *seconds >= longest).unwrap_or(TICKS.len() - 1);
        Self { ticks: &TICKS[..=last.max(2)] }
    }

    /// In percent, with room at each end for a label.
    fn place(&self, seconds: u64) -> String {
        let (first, last) = (self.ticks[0].0, self.ticks[self.ticks.len() - 1].0);
        let share =
            (seconds.clamp(first, last) as f64 / first as f64).ln() / (last as f64 / first as f64).ln();
        format!("{:.1}%", 6.0 + 88.0 * share)
    }
}

fn times(stats: &Stats) -> Markup {
    let bots = stats.reviewers.iter().filter(|bot| bot.bot && bot.seconds_to_review.samples > 0);
    let mut rows: Vec<(String, &str, Spread)> =
        bots.map(|bot| (inert::excerpt(bot.name.as_str(), 60), "review", bot.seconds_to_review)).collect();
    rows.push(("Time to merge".into(), "merge", stats.totals.seconds_to_merge));
    let slowest = stats.slowest_bot();
    let period =
        slowest.and_then(|bot| bot.seconds_to_review.p95).map(|seconds| seconds.max(1).next_multiple_of(60));
    let scale =
        Scale::up_to(rows.iter().filter_map(|(.., spread)| spread.p95).chain(period).max().unwrap_or(0));
    html! {
        section #times {
            h2 { "Time to review, against time to merge" }
            @for (name, kind, spread) in &rows {
                p.series {
                    bdi { (name) }
                    span.faint { "median " (words::seconds(spread.median)) ", 95% " (words::seconds(spread.p95)) ", of " (spread.samples) }
                }
                @let (median, p95) = (scale.place(spread.median.unwrap_or(0)), scale.place(spread.p95.unwrap_or(0)));
                svg.range aria-hidden="true" {
                    line.track x1="0" x2="100%" y1="50%" y2="50%" {}
                    @if let Some(at) = period.map(|seconds| scale.place(seconds)) { line.period x1=(at) x2=(at) y1="0" y2="100%" {} }
                    line class=(kind) x1=(median) x2=(p95) y1="50%" y2="50%" {}
                    circle class=(kind) cx=(median) cy="50%" r="6" {}
                }
            }
            svg.axis aria-hidden="true" { @for (seconds, label) in scale.ticks { text x=(scale.place(*seconds)) y="12" { (label) } } }
            p.faint {
                "A dot is the median, and its line runs to the 95th percentile."
                @if period.is_some() { " The dashed line is the suggested quiet period." }
            }
            p.suggestion { (words::suggestion(stats)) }
            @if let Some(lines) = words::policy_lines(stats) {
                p.faint { "Put this in " code { (SourceFile::POLICY) } ":" }
                pre { code { (lines) } }
            }
        }
    }
}

fn table(figures: &Figures) -> Markup {
    html! {
        section.wide[figures.columns.len() > 5] {
            h2 { (figures.title) }
            table.figures.people[figures.names_people] {
                thead { tr { @for title in figures.columns { th scope="col" { (title) } } } }
                tbody {
                    @for (name, values) in &figures.rows {
                        tr { th scope="row" { bdi { (inert::excerpt(name, 100)) } } @for value in values { td { (value) } } }
                    }
                }
            }
            p.faint { (figures.caption) }
        }
    }
}

fn gravest(stats: &Stats) -> Markup {
    html! {
        @if !stats.gravest.is_empty() {
            section #gravest .wide {
                h2 { "The gravest unanswered findings" }
                ul {
                    @for found in &stats.gravest {
                        li { a href=[found.finding.urls.first()] { b { (stats.naming.label(&found.repo, found.number)) } " " bdi { (found.finding.message) } } }
                    }
                }
                @if let Some(more) = words::more_gravest(stats) { p.faint { (more) } }
            }
        }
    }
}
