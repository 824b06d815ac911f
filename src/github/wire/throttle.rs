//! When the next request may go: rate-limit pauses, the reserve of points, and server-time pacing.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use chrono::TimeDelta;

use super::reply::Allowance;
use crate::model::{Failure, ProblemKind, Time};
use crate::text::phrase;

/// The span over which GitHub adds up server time, of which response times are only a rough measure.
const WINDOW: Duration = Duration::from_mins(1);
/// GitHub's limit for GraphQL. Requests that go one at a time cannot add to a window faster than this.
const BUSY: Duration = Duration::from_mins(1);
/// GitHub's limit for all of its APIs together.
const FULL: Duration = Duration::from_secs(90);
/// GitHub cuts a query off here, so any longer wait was not its work.
const CUT_OFF: Duration = Duration::from_secs(10);
/// The server time that the gate leaves free for reading one pull request.
const ONE_READ: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Throttle {
    /// What is left of `--max-wait`.
    patience: Duration,
    reserve: u32,
    paused_until: Option<Instant>,
    /// The end of the last wait for server time, which is announced for only the first request that meets it.
    paced_until: Option<Instant>,
    allowance: Option<Allowance>,
    /// When each recent request ended, and how long it took.
    recent: VecDeque<(Instant, Duration)>,
    points_in_flight: u32,
}

#[derive(Debug, PartialEq)]
pub enum Permit {
    Go,
    /// A wait that was announced when it began.
    Paused(Duration),
    /// The last minute's server time leaves no room for this long.
    Pace(Duration),
    /// The request would cut into the reserve before this reset.
    Reserve(Duration),
}

impl Throttle {
    pub fn new(max_wait: Duration, reserve: u32) -> Self {
        let recent = VecDeque::new();
        Self {
            patience: max_wait,
            reserve,
            paused_until: None,
            paced_until: None,
            allowance: None,
            recent,
            points_in_flight: 0,
        }
    }

    /// Asks to send a request of about `points`. `Go` must be followed by [`Self::finish`].
    pub fn ask(&mut self, points: u32, now: Instant, server_now: Time) -> Permit {
        if let Some(until) = self.paused_until.max(self.paced_until).filter(|until| *until > now) {
            return Permit::Paused(until - now);
        }
        let wanted = self.reserve + self.points_in_flight + points;
        if let Some(low) = self.allowance.filter(|allowance| self.reserve > 0 && allowance.remaining < wanted)
            && let Ok(wait) = (low.resets_at - server_now).to_std()
        {
            return Permit::Reserve(wait.max(Duration::from_secs(1)));
        }
        if let Some(wait) = self.wait_until_under(FULL, now) {
            self.paced_until = Some(now + wait);
            return Permit::Pace(wait);
        }
        self.start(points);
        Permit::Go
    }

    /// How long until there may be server time for one pull request's whole read, if there is none now.
    pub fn wait_for_room(&mut self, now: Instant) -> Option<Duration> {
        self.wait_until_under(FULL - ONE_READ, now)
    }

    pub fn is_busy(&mut self, now: Instant) -> bool {
        self.wait_until_under(BUSY, now).is_some()
    }

    /// How long until the window holds less server time than `limit`. `None` if it does already.
    fn wait_until_under(&mut self, limit: Duration, now: Instant) -> Option<Duration> {
        while self.recent.pop_front_if(|(ended, _)| now - *ended >= WINDOW).is_some() {}
        let mut used = Duration::ZERO;
        for (ended, took) in self.recent.iter().rev() {
            used += *took;
            if used >= limit {
                return Some(WINDOW - (now - *ended));
            }
        }
        None
    }

    pub fn allowance(&self) -> Option<Allowance> {
        self.allowance
    }

    pub fn pause_left(&self, now: Instant) -> Duration {
        self.paused_until.map_or(Duration::ZERO, |until| until.saturating_duration_since(now))
    }

    pub fn start(&mut self, points: u32) {
        self.points_in_flight += points;
    }

    pub fn finish(&mut self, points: u32, took: Duration, now: Instant) {
        self.points_in_flight -= points;
        self.recent.push_back((now, took.min(CUT_OFF)));
    }

    /// Replies arrive out of order, so until the reset the lowest figure is the newest.
    pub fn observe(&mut self, seen: Allowance, server_now: Time) {
        if self
            .allowance
            .is_none_or(|known| known.resets_at <= server_now || seen.remaining < known.remaining)
        {
            self.allowance = Some(seen);
        }
    }

    /// Stops all requests for `wait`, if `--max-wait` has that much left. Overlapping waits count once.
    pub fn pause(
        &mut self,
        wait: Duration,
        why: &str,
        now: Instant,
        server_now: Time,
    ) -> Result<(), Failure> {
        let paused = self.pause_left(now);
        let Some(patience) = self.patience.checked_sub(wait.saturating_sub(paused)) else {
            let delta = TimeDelta::from_std(wait).unwrap_or(TimeDelta::MAX);
            let until = server_now.checked_add_signed(delta).unwrap_or(server_now).format("%H:%M:%S UTC");
            let message = format!(
                "stopped by {why} until {until}, {} from now; run again then, or raise --max-wait",
                phrase::span(delta)
            );
            return Err(Failure::new(ProblemKind::RateLimit, message));
        };
        self.patience = patience;
        self.paused_until = Some(now + wait.max(paused));
        self.allowance = None;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOON: Time = Time::UNIX_EPOCH;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    /// A throttle that has seen one request of two seconds end in each of `count` seconds, and the time of the last.
    fn after_requests(count: u64) -> (Throttle, Instant) {
        let start = Instant::now();
        let mut throttle = Throttle::new(Duration::ZERO, 0);
        for second in 1..=count {
            throttle.start(1);
            throttle.finish(1, seconds(2), start + seconds(second));
        }
        (throttle, start + seconds(count))
    }

    #[test]
    fn a_minute_of_server_time_slows_requests_and_stops_none() {
        let (mut throttle, now) = after_requests(29);
        assert!(!throttle.is_busy(now));

        let (mut throttle, now) = after_requests(44);
        assert!(throttle.is_busy(now));
        assert_eq!(throttle.ask(1, now, NOON), Permit::Go);
        assert!(!throttle.is_busy(now + seconds(31)), "by then only 29 of them are in the window");
    }

    #[test]
    fn ninety_seconds_of_server_time_stop_requests_until_enough_of_it_has_left_the_window() {
        let (mut throttle, now) = after_requests(47);
        assert_eq!(
            throttle.ask(1, now, NOON),
            Permit::Pace(seconds(16)),
            "the third request ended 44 seconds ago"
        );
        assert_eq!(throttle.ask(1, now, NOON), Permit::Paused(seconds(16)), "the wait is announced once");
        assert_eq!(throttle.pause_left(now), Duration::ZERO, "an urgent write is not held back");
        assert_eq!(throttle.ask(1, now + seconds(16), NOON), Permit::Go);
    }

    #[test]
    fn the_gate_waits_until_a_whole_read_fits() {
        let (mut throttle, now) = after_requests(39);
        assert_eq!(throttle.wait_for_room(now), None);
        let (mut throttle, now) = after_requests(40);
        assert_eq!(throttle.wait_for_room(now), Some(seconds(21)));
    }

    #[test]
    fn the_reserve_counts_requests_in_flight() {
        let mut throttle = Throttle::new(Duration::ZERO, 100);
        throttle.observe(Allowance { remaining: 103, resets_at: NOON + seconds(90) }, NOON);
        throttle.observe(Allowance { remaining: 200, resets_at: NOON + seconds(90) }, NOON);
        assert_eq!(throttle.ask(2, Instant::now(), NOON), Permit::Go);
        assert_eq!(throttle.ask(2, Instant::now(), NOON), Permit::Reserve(seconds(90)));
        throttle.observe(Allowance { remaining: 200, resets_at: NOON + seconds(900) }, NOON + seconds(90));
        assert_eq!(throttle.ask(2, Instant::now(), NOON), Permit::Go);
    }

    #[test]
    fn overlapping_waits_count_once_against_the_limit() {
        let now = Instant::now();
        let mut throttle = Throttle::new(seconds(100), 0);
        assert!(throttle.pause(seconds(60), "a limit", now, NOON).is_ok());
        assert!(throttle.pause(seconds(60), "a limit", now + seconds(1), NOON).is_ok());
        assert_eq!(throttle.ask(1, now + seconds(1), NOON), Permit::Paused(seconds(60)));
        let refusal = throttle.pause(seconds(60), "a limit", now + seconds(61), NOON).unwrap_err();
        assert!(refusal.message.contains("00:01:00 UTC"), "{refusal}");
    }
}
