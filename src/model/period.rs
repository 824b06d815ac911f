//! A number of days in which pull requests merged.

use std::ops::Range;

use chrono::{NaiveDate, NaiveTime, TimeDelta};

use super::Time;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    pub days: u32,
    /// Its last day, in UTC. Without one it ends now.
    pub until: Option<NaiveDate>,
}

impl Period {
    /// A last day that has yet to come is taken as today.
    pub fn times(self, now: Time) -> Range<Time> {
        let end = match self.until {
            Some(day) => day.min(now.date_naive()).and_time(NaiveTime::MIN).and_utc() + TimeDelta::days(1),
            None => now,
        };
        end - TimeDelta::days(self.days.into())..end
    }

    /// A period that ends now also holds what merges while it is being read.
    pub fn holds(self, time: Time, now: Time) -> bool {
        let times = self.times(now);
        time >= times.start && (self.until.is_none() || time < times.end)
    }
}
