//! The figures. These types are JSON output, and their comments its schema's text.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{Cost, Located, Name, Naming, Problem, RepoName, Time};

/// The output of `pr-sweep stats --format json`. Fields may be added.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Stats {
    pub version: u32,
    /// False if anything could not be read.
    pub complete: bool,
    pub swept_at: Time,
    pub repositories: Vec<RepoName>,
    #[serde(flatten)]
    pub totals: Totals,
    /// Only with `--compare`: the same figures for the period before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous: Option<Totals>,
    /// Bots first, and then by name.
    pub reviewers: Vec<Reviewer>,
    /// By name.
    pub owners: Vec<Owner>,
    /// The findings behind `merged_over` and `late`, gravest first. Without `--all`, only the first five.
    pub gravest: Vec<Located>,
    /// How many more of them there are.
    pub gravest_omitted: usize,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    pub cost: Cost,
    /// Whether a pull request needs its repository's name to be told apart.
    #[serde(skip)]
    pub naming: Naming,
    /// The period's last day, if one was given.
    #[serde(skip)]
    pub until: Option<NaiveDate>,
    /// Whether every reviewer and owner is to be shown.
    #[serde(skip)]
    pub shows_all: bool,
}

/// The figures of a whole period.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Totals {
    /// The period runs from this moment up to `end`.
    pub start: Time,
    pub end: Time,
    pub days: u32,
    /// The merged pull requests that were read whole. Every other figure is about these.
    pub merged: usize,
    /// The merged pull requests that could not be read whole, and so are left out.
    pub unread: usize,
    /// How many merged over an unaddressed review finding.
    pub merged_over: usize,
    /// How many got a finding after the merge that nobody has answered.
    pub late: usize,
    /// From opening to merging.
    pub seconds_to_merge: Spread,
    /// The slowest review bot's 95th percentile, rounded up to a minute. Null if no bot has ten reviews.
    pub suggested_quiet_period: Option<String>,
    /// The bot that the suggestion rests on.
    pub slowest_bot: Option<Name>,
    /// Oldest first. The first can be shorter than seven days.
    pub weeks: Vec<Week>,
}

/// Some waits, in seconds. Each percentile is one of the waits, and is null if there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Spread {
    pub median: Option<u64>,
    pub p95: Option<u64>,
    /// How many waits these rest on.
    pub samples: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Reviewer {
    pub name: Name,
    pub bot: bool,
    /// How many they reviewed.
    pub pull_requests: usize,
    /// All that they raised, answered or not. A thread counts once.
    pub findings: usize,
    /// Those marked P0 or P1.
    pub severe: usize,
    /// Those that are threads.
    pub inline: usize,
    /// Those threads that were raised before the merge.
    pub inline_before_merge: usize,
    /// How many of those had their file changed before the merge. A changed file is not a fix.
    pub file_changed: usize,
    /// How many of those got a reply from an owner or from the author's login.
    pub replied: usize,
    /// Their findings that were unaddressed at the merge.
    pub merged_over: usize,
    /// Their findings that came after the merge.
    pub after_merge: usize,
    /// To their first review of each commit, from that commit, its being ready or their being asked, whichever came last.
    pub seconds_to_review: Spread,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Owner {
    pub name: Name,
    pub merged: usize,
    /// The findings on their pull requests, late ones included.
    pub findings: usize,
    /// The commits on which a finding was raised before the merge.
    pub rounds: usize,
    /// How many of their pull requests merged over an unaddressed finding.
    pub merged_over: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Week {
    pub start: NaiveDate,
    pub merged: usize,
    pub merged_over: usize,
    pub late: usize,
}

impl Stats {
    /// The bot that the suggested quiet period rests on.
    pub fn slowest_bot(&self) -> Option<&Reviewer> {
        let name = self.totals.slowest_bot.as_ref()?;
        self.reviewers.iter().find(|reviewer| reviewer.name == *name)
    }
}

impl Spread {
    pub fn of(mut seconds: Vec<u64>) -> Self {
        seconds.sort_unstable();
        let percentile = |percent: usize| {
            let rank = (seconds.len() * percent).div_ceil(100);
            seconds.get(rank.checked_sub(1)?).copied()
        };
        Self { median: percentile(50), p95: percentile(95), samples: seconds.len() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_the_wait_at_its_nearest_rank() {
        assert_eq!(
            Spread::of((1..=21).rev().collect()),
            Spread { median: Some(11), p95: Some(20), samples: 21 }
        );
        assert_eq!(Spread::of(vec![7]), Spread { median: Some(7), p95: Some(7), samples: 1 });
        assert_eq!(Spread::of(Vec::new()), Spread::default());
    }
}
