//! Who is being waited on, and for how long.

use std::cmp::Reverse;

use chrono::TimeDelta;
use indexmap::IndexMap;
use maud::{Markup, html};

use crate::board::Board;
use crate::model::{Move, Name};
use crate::render::words;
use crate::text::{inert, phrase};

/// The shortest wait in each band, in days, longest first.
const BANDS: [(i64, &str); 4] =
    [(30, "over 30 days"), (7, "over a week"), (1, "over a day"), (0, "under a day")];
const MOST_BARS: usize = 8;

/// Everyone who has a move, with the waits that the chart counts. The filter knows each by their index.
pub struct Members(IndexMap<Name, Vec<TimeDelta>>);

fn band(wait: TimeDelta) -> usize {
    BANDS.iter().position(|(days, _)| wait.num_days() >= *days).unwrap_or(BANDS.len() - 1)
}

fn shown(name: &Name) -> String {
    inert::excerpt(name.as_str(), 60)
}

impl Members {
    pub fn of(board: &Board) -> Self {
        let mut waits = IndexMap::<Name, Vec<TimeDelta>>::new();
        for group in board.sections() {
            for turn in group.entries.iter().map(|entry| &entry.pull.turn) {
                for name in words::names_or_side(turn) {
                    let wait = (!group.id.is_folded()).then(|| board.report.swept_at - turn.since);
                    waits.entry(name).or_default().extend(wait);
                }
            }
        }
        waits.sort_keys();
        Self(waits)
    }

    /// In the order of their indexes.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.keys().map(shown)
    }

    /// The indexes of those whose move it is, as an attribute's value.
    pub fn indexes(&self, turn: &Move) -> String {
        let indexes = words::names_or_side(turn).into_iter().filter_map(|name| self.0.get_index_of(&name));
        indexes.map(|index| index.to_string()).collect::<Vec<_>>().join(" ")
    }

    pub fn chart(&self) -> Markup {
        let mut bars: Vec<(&Name, &Vec<TimeDelta>)> =
            self.0.iter().filter(|(_, waits)| !waits.is_empty()).collect();
        bars.sort_by_key(|(_, waits)| Reverse((waits.len(), waits.iter().max().copied())));
        // Whoever has been waited on longest is shown, however few their pull requests.
        let longest = (0..bars.len()).rev().max_by_key(|index| bars[*index].1.iter().max().copied());
        if let Some(longest) = longest.filter(|index| *index >= MOST_BARS) {
            bars.swap(MOST_BARS - 1, longest);
        }
        let Some(most) = bars.first().map(|(_, waits)| waits.len()) else { return html! {} };
        html! {
            aside.chart {
                h2 { "Who is being waited on" }
                table {
                    thead { tr { th scope="col" { "Who" } th scope="col" colspan="2" { "Pull requests" } th scope="col" { "Longest" } } }
                    tbody {
                        @for (name, waits) in bars.iter().take(MOST_BARS) {
                            tr {
                                th scope="row" { bdi { (shown(name)) } }
                                td.number { (waits.len()) }
                                td.bar { (bar(waits, most)) }
                                td { (phrase::span(TimeDelta::minutes(waits.iter().max().map_or(0, TimeDelta::num_minutes)))) }
                            }
                        }
                    }
                }
                p.legend {
                    @for (index, (_, name)) in BANDS.iter().enumerate() { span class={ "band" (index) } { (name) } }
                }
                p.faint {
                    span #more { @if bars.len() > MOST_BARS { "And " (bars.len() - MOST_BARS) " more. " } }
                    "Drafts, dormant pull requests and those from apps are left out."
                }
            }
        }
    }
}

/// A longer wait is both darker and taller, so that colour is not the only sign.
fn bar(waits: &[TimeDelta], most: usize) -> Markup {
    let counts: Vec<usize> =
        (0..BANDS.len()).map(|index| waits.iter().filter(|wait| band(**wait) == index).count()).collect();
    let parts = || counts.iter().enumerate().filter(|(_, count)| **count > 0);
    let description: Vec<String> =
        parts().map(|(index, count)| format!("{count} {}", BANDS[index].1)).collect();
    html! {
        svg viewBox={ "0 0 " (most) " 10" } preserveAspectRatio="none" role="img" {
            title { (description.join(", ")) }
            @for (index, count) in counts.iter().enumerate() {
                rect class={ "band" (index) } x=(counts[..index].iter().sum::<usize>()) y=(index) width=(count) height=(10 - 2 * index) {}
            }
        }
    }
}
