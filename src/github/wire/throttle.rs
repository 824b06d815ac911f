//! When the next request may go: rate-limit pauses, the reserve of points, and server-time pacing.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use chrono::TimeDelta;

use super::reply::Allowance;
use crate::model::{Failure, ProblemKind, Time};
use crate::text::phrase;

/// GitHub allows this much server time in any span of the same length.
const WINDOW: Duration = Duration::from_mins(1);
/// GitHub cuts a query off here, so any longer wait was not its work.
const CUT_OFF: Duration = Duration::from_secs(10);
/// What a request in flight is taken to cost until it is measured.
const IN_FLIGHT: Duration = Duration::from_secs(3);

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
    in_flight: u32,
    points_in_flight: u32,
}

#[derive(Debug, PartialEq)]
pub enum Permit {
    Go,
    /// A wait that was announced when it began.
    Paused(Duration),
    /// The last minute's server time leaves no room for this long.
    Pace(Duration),
    /// The requests in flight may take less than was set aside for them. Ask again after the next reply, or after this long.
    AfterAReply(Duration),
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
            in_flight: 0,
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
        if let Some(wait) = self.wait_for(IN_FLIGHT, now) {
            self.paced_until = Some(now + wait);
            return Permit::Pace(wait);
        }
        if let Some(wait) = self.wait_for(IN_FLIGHT * (self.in_flight + 1), now) {
            return Permit::AfterAReply(wait);
        }
        self.start(points);
        Permit::Go
    }

    /// How long until there may be server time for one pull request's whole read, if there is none now.
    pub fn wait_for_room(&mut self, now: Instant) -> Option<Duration> {
        self.wait_for(WINDOW / 3, now)
    }

    fn wait_for(&mut self, wanted: Duration, now: Instant) -> Option<Duration> {
        while self.recent.pop_front_if(|(ended, _)| now - *ended >= WINDOW).is_some() {}
        let used: Duration = self.recent.iter().map(|(_, took)| *took).sum();
        if used + wanted <= WINDOW {
            return None;
        }
        let (oldest, _) = self.recent.front()?;
        Some(WINDOW - (now - *oldest))
    }

    pub fn allowance(&self) -> Option<Allowance> {
        self.allowance
    }

    pub fn pause_left(&self, now: Instant) -> Duration {
        self.paused_until.map_or(Duration::ZERO, |until| until.saturating_duration_since(now))
    }

    pub fn start(&mut self, points: u32) {
        self.in_flight += 1;
        self.points_in_flight += points;
    }

    pub fn finish(&mut self, points: u32, took: Duration, now: Instant) {
        self.in_flight -= 1;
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

    #[test]
    fn four_busy_lanes_stay_within_a_minute_of_server_time_a_minute() {
        let (start, took) = (Instant::now(), seconds(2));
        let mut throttle = Throttle::new(Duration::ZERO, 0);
        let mut ends: Vec<u64> = Vec::new();
        for second in 0..300 {
            let now = start + seconds(second);
            for _ in ends.iter().filter(|end| **end == second) {
                throttle.finish(1, took, now);
            }
            while throttle.in_flight < 4 && throttle.ask(1, now, NOON) == Permit::Go {
                ends.push(second + 2);
            }
        }
        let busiest =
            (0..300).map(|from| ends.iter().filter(|end| (from..from + 60).contains(*end)).count() * 2).max();
        assert!((Some(50)..=Some(60)).contains(&busiest), "{busiest:?}");
    }

    #[test]
    fn a_read_that_fits_in_the_minute_waits_only_for_its_own_replies() {
        let now = Instant::now();
        let mut throttle = Throttle::new(Duration::ZERO, 0);
        for _ in 0..26 {
            throttle.start(1);
            throttle.finish(1, seconds(2), now);
        }
        assert_eq!(throttle.ask(1, now, NOON), Permit::Go);
        assert_eq!(throttle.ask(1, now, NOON), Permit::Go);
        assert_eq!(throttle.ask(1, now, NOON), Permit::AfterAReply(WINDOW));

        throttle.finish(1, seconds(2), now);
        assert_eq!(throttle.ask(1, now, NOON), Permit::Go);

        throttle.finish(1, seconds(2), now);
        throttle.finish(1, seconds(2), now);
        assert_eq!(throttle.ask(1, now, NOON), Permit::Pace(WINDOW), "58 of the 60 seconds are spent");
        assert_eq!(throttle.ask(1, now, NOON), Permit::Paused(WINDOW), "the wait is announced once");
        assert_eq!(throttle.pause_left(now), Duration::ZERO, "an urgent write is not held back");
        assert_eq!(throttle.ask(1, now + WINDOW, NOON), Permit::Go);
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
