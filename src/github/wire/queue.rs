//! Queries that wait to be sent, and the choice of which go together.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures_channel::oneshot;
use serde_json::value::RawValue;
use url::Url;

use super::document::Query;
use super::reply::Errors;
use crate::model::Failure;

/// Server time for one request. GitHub cuts off at 10 s, and each request costs 0.4 s by itself.
const BATCH_MILLIS: f64 = 2800.0;
/// While other requests are in flight, a batch waits until it is this full, since their answers add to it.
const WORTH_SENDING: f64 = 0.25;
/// A smaller share of a batch would save less time than a request's point is worth.
const SMALLEST_SHARE_MILLIS: f64 = 700.0;
const MAX_SLOTS: usize = 100;
/// The variables that are page sizes, and so can shrink without changing an answer.
const PAGE_SIZES: [&str; 2] = ["first", "last"];
/// Enough to halve a page of 100 down to 1 and try that three times.
const MAX_TRIES: u32 = 9;

/// Queries share a request only within a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    /// Pages that everything else waits for, so they go first and at once.
    Index,
    Detail,
    /// Queries for which GitHub may refuse the whole request.
    Refusable,
    /// REST calls, each of which is a request of its own.
    Rest,
}

/// What the next request has to go by.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// The share of a full batch that is safe to send.
    pub scale: f64,
    /// The share of a full page of the index that is safe to ask for.
    pub page_scale: f64,
    /// Whether requests are in flight, whose answers may add to a small batch.
    pub awaits_replies: bool,
    /// Over how many requests the waiting queries may be spread, so that they are answered sooner.
    pub spread: usize,
    /// Whether GraphQL has no room just now.
    pub only_rest: bool,
}

/// One thing that a caller wants from GitHub.
pub enum Question {
    Query(Query),
    Rest(Url),
}

impl Question {
    fn can_share_root(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Query(ours), Self::Query(theirs)) if ours.can_share_root(theirs))
    }
}

/// What a query is expected to cost.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub lane: Lane,
    pub millis: usize,
    /// GitHub charges a point for each hundred.
    pub connections: usize,
    /// If it reads a timeline, the most that its request may read.
    pub max_timelines: Option<usize>,
    /// Whether other queries about its object may share its root field.
    pub shares_root: bool,
}

impl Load {
    pub fn detail(millis: usize, connections: usize) -> Self {
        Self { lane: Lane::Detail, millis, connections, max_timelines: None, shares_root: true }
    }

    /// Adds a query about the same object.
    fn add(&mut self, other: Self) {
        self.millis += other.millis;
        self.connections += other.connections;
        self.max_timelines = self.max_timelines.or(other.max_timelines);
    }

    /// For a field that the token may be refused, where a refusal would null the whole object.
    pub fn apart(self) -> Self {
        Self { shares_root: false, ..self }
    }
}

/// A run of failures.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Streak {
    pub tries: u32,
    since: Option<Instant>,
}

impl Streak {
    pub fn extend(&mut self) {
        self.tries += 1;
        self.since.get_or_insert_with(Instant::now);
    }

    pub fn backoff(&self) -> Duration {
        self.since.map_or(Duration::ZERO, |_| {
            (Duration::from_millis(50) * 2_u32.pow(self.tries.min(7))).min(Duration::from_secs(4))
        })
    }

    /// How long the next try may take after its back-off, or `None` if it is time to give up.
    pub fn time_left(&self, retry_for: Duration) -> Option<Duration> {
        let Some(since) = self.since else { return Some(Duration::MAX) };
        if self.tries >= MAX_TRIES {
            return None;
        }
        retry_for.checked_sub(since.elapsed() + self.backoff())
    }
}

pub type RawAnswer = Result<(Option<Rc<RawValue>>, Errors), Failure>;

/// One root field of a request: the queries about one object, and the callers who wait for them.
pub struct Slot {
    pub asked: Vec<(Question, oneshot::Sender<RawAnswer>)>,
    pub load: Load,
    pub failures: u32,
    /// The failures of requests that held only this slot.
    pub alone: Streak,
    /// What its page sizes are multiplied by, which shrinks after failures.
    scale: f64,
    /// The largest number of slots that a request with this slot may have.
    max_batch: usize,
}

impl Slot {
    pub fn queries(&self) -> Vec<Query> {
        let mut queries = Vec::new();
        for (question, _) in &self.asked {
            if let Question::Query(query) = question {
                queries.push(query.clone());
            }
        }
        for (name, size) in queries.iter_mut().flat_map(|query| &mut query.variables) {
            if PAGE_SIZES.contains(&name.as_str()) {
                *size = size.as_f64().map(|size| ((size * self.scale) as u64).max(1)).into();
            }
        }
        queries
    }

    /// Records that a request of `size` slots failed. With `halves`, the next try has half the slots, or half the page size if it was alone.
    pub fn note_failure(&mut self, size: usize, halves: bool) {
        self.failures += 1;
        if size == 1 {
            self.alone.extend();
        }
        if halves {
            self.max_batch = size.div_ceil(2);
            self.scale /= if size == 1 { 2.0 } else { 1.0 };
        }
    }

    pub fn fail(self, failure: &Failure) {
        for (_, caller) in self.asked {
            // A caller that has gone no longer wants its answer.
            let _ = caller.send(Err(failure.clone()));
        }
    }
}

#[derive(Default)]
pub struct Queue {
    fresh: BTreeMap<Lane, VecDeque<Slot>>,
    /// Slots that have failed. They go last, so that one bad query cannot hold up the rest.
    suspect: VecDeque<Slot>,
}

impl Queue {
    pub fn push(&mut self, question: Question, load: Load, caller: oneshot::Sender<RawAnswer>) {
        let lane = self.fresh.entry(load.lane).or_default();
        // One pull request's readers ask in turn, so only the last slot can be about the same object.
        let shared = lane.back_mut().filter(|slot| {
            load.shares_root
                && slot.load.shares_root
                && slot.asked.iter().all(|(other, _)| other.can_share_root(&question))
        });
        match shared {
            Some(slot) => {
                slot.load.add(load);
                slot.asked.push((question, caller));
            }
            None => lane.push_back(Slot {
                asked: vec![(question, caller)],
                load,
                failures: 0,
                alone: Streak::default(),
                scale: 1.0,
                max_batch: if load.lane == Lane::Rest { 1 } else { MAX_SLOTS },
            }),
        }
    }

    pub fn push_suspect(&mut self, slot: Slot) {
        self.suspect.push_back(slot);
    }

    /// The next request's slots.
    pub fn take(&mut self, room: Room) -> Option<Vec<Slot>> {
        let full = BATCH_MILLIS * room.scale;
        if room.only_rest {
            return self.fresh.get_mut(&Lane::Rest)?.pop_front().map(|slot| vec![slot]);
        }
        let mut lanes = self.fresh.iter_mut().filter(|(_, slots)| !slots.is_empty());
        let ready = lanes.find(|(lane, slots)| should_send_now(**lane, slots, full, room));
        let (slots, spread) = ready.map_or((&mut self.suspect, 1), |(_, slots)| (slots, room.spread));
        let count = fitting(slots, full, share(slots, spread)).0;
        let mut batch: Vec<Slot> = slots.drain(..count).collect();
        for slot in batch.iter_mut().filter(|slot| slot.load.lane == Lane::Index) {
            slot.scale = slot.scale.min(room.page_scale);
        }
        Some(batch).filter(|batch| !batch.is_empty())
    }
}

fn should_send_now(lane: Lane, slots: &VecDeque<Slot>, full: f64, room: Room) -> bool {
    if !room.awaits_replies || matches!(lane, Lane::Index | Lane::Rest) {
        return true;
    }
    let (count, millis) = fitting(slots, full, full);
    count < slots.len() || millis >= full * WORTH_SENDING
}

/// The server time of one request, if the slots are shared evenly among up to `spread` of them.
fn share(slots: &VecDeque<Slot>, spread: usize) -> f64 {
    let millis: f64 = slots.iter().map(|slot| slot.load.millis as f64).sum();
    millis / (millis / SMALLEST_SHARE_MILLIS).floor().clamp(1.0, spread as f64)
}

/// How many slots from the front go in one request, and their server time. The first always does.
/// They stay within `most` milliseconds, and as near to `aim` as they can.
fn fitting(slots: &VecDeque<Slot>, most: f64, aim: f64) -> (usize, f64) {
    let mut count = 0;
    let mut millis = 0.0;
    let mut max_batch = MAX_SLOTS;
    let mut timelines = 0;
    for slot in slots {
        if let Some(most) = slot.load.max_timelines {
            timelines += 1;
            if timelines > most {
                break;
            }
        }
        max_batch = max_batch.min(slot.max_batch);
        let total = millis + slot.load.millis as f64;
        let is_full = count >= max_batch || total > most || total - aim > aim - millis;
        if count > 0 && (is_full || slot.load.lane != slots[0].load.lane) {
            break;
        }
        count += 1;
        millis = total;
    }
    (count, millis)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::github::wire::client::{Budget, budget};

    /// The sizes of the requests that are sent at once, for `count` queries of 100 ms each.
    fn sent(count: usize, mut room: Room) -> Vec<usize> {
        let mut queue = Queue::default();
        for _ in 0..count {
            let question = Question::Query(Query::new::<Budget>(budget::Variables));
            queue.push(question, Load::detail(100, 1), oneshot::channel().0);
        }
        let mut sizes = Vec::new();
        while let Some(batch) = queue.take(room) {
            sizes.push(batch.len());
            room = Room { awaits_replies: true, spread: room.spread.max(2) - 1, ..room };
        }
        sizes
    }

    const IDLE: Room =
        Room { scale: 1.0, page_scale: 1.0, awaits_replies: false, spread: 1, only_rest: false };

    #[test]
    fn a_small_batch_waits_for_the_answers_that_may_add_to_it() {
        assert_eq!(sent(1, IDLE), [1]);
        assert!(sent(6, Room { awaits_replies: true, ..IDLE }).is_empty());
        assert_eq!(sent(7, Room { awaits_replies: true, ..IDLE }), [7]);
    }

    #[test]
    fn queries_are_spread_over_idle_lanes_in_shares_that_are_worth_a_request() {
        assert_eq!(sent(66, IDLE), [28, 28, 10]);
        assert_eq!(sent(60, Room { spread: 6, ..IDLE }), [10; 6]);
        assert_eq!(sent(22, Room { spread: 8, ..IDLE }), [7, 8, 7]);
        assert_eq!(sent(13, Room { spread: 8, ..IDLE }), [13]);
    }
}
