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
const BATCH_MILLIS: f64 = 2500.0;
/// While other requests are in flight, a batch waits until it is this full, since their answers add to it.
const WORTH_SENDING: f64 = 0.25;
/// How many requests' worth of follow-ups may wait while first looks go ahead of them.
const MOST_BATCHES_HELD_BACK: f64 = 4.0;
/// A read is near its end when this many requests could carry all the queries that wait.
const BATCHES_NEAR_THE_END: f64 = 4.0;
const MAX_SLOTS: usize = 100;
/// The variables that are page sizes, and so can shrink without changing an answer.
const PAGE_SIZES: [&str; 4] = ["first", "last", "repositories", "pulls"];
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

/// The order of the queries within a lane. A read ends when its longest chain of queries does, so chains start early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Part of a long conversation, which takes many round trips.
    LongChain,
    /// The first look at an ordinary pull request.
    FirstLook,
    /// A query that a first look has called for.
    FollowUp,
    /// The answer seldom leads to another query, so it can fill the last requests.
    Low,
}

/// What the requests in flight hold, which says whether their answers are worth waiting for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InFlight {
    Nothing,
    OnlyLowPriority,
    LeadsToMore,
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
    pub priority: Priority,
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
        Self {
            lane: Lane::Detail,
            priority: Priority::FollowUp,
            millis,
            connections,
            max_timelines: None,
            shares_root: true,
        }
    }

    pub fn low_priority(self) -> Self {
        Self { priority: Priority::Low, ..self }
    }

    pub fn in_a_long_chain(self) -> Self {
        Self { priority: Priority::LongChain, ..self }
    }

    /// Adds a query about the same object.
    fn add(&mut self, other: Self) {
        self.millis += other.millis;
        self.connections += other.connections;
        self.max_timelines = self.max_timelines.or(other.max_timelines);
        self.priority = self.priority.min(other.priority);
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
    fn is_low_priority(&self) -> bool {
        self.load.priority == Priority::Low
    }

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

    /// The next request's slots, at `scale` times the usual size.
    pub fn take(&mut self, scale: f64, in_flight: InFlight) -> Option<Vec<Slot>> {
        let budget = BATCH_MILLIS * scale;
        if let Some(slots) = self.fresh.get_mut(&Lane::Detail) {
            sort_by_priority(slots, budget);
        }
        let mut lanes = self.fresh.iter_mut().filter(|(_, slots)| !slots.is_empty());
        let ready = lanes.find(|(lane, slots)| should_send_now(**lane, slots, budget, in_flight));
        let slots = ready.map_or(&mut self.suspect, |(_, slots)| slots);
        let mut batch: Vec<Slot> = slots.drain(..fitting(slots, budget).0).collect();
        for slot in batch.iter_mut().filter(|slot| slot.load.lane == Lane::Index) {
            slot.scale = slot.scale.min(scale);
        }
        Some(batch).filter(|batch| !batch.is_empty())
    }
}

fn should_send_now(lane: Lane, slots: &VecDeque<Slot>, budget: f64, in_flight: InFlight) -> bool {
    if in_flight == InFlight::Nothing || matches!(lane, Lane::Index | Lane::Rest) {
        return true;
    }
    // Low-priority answers would add little to this batch, and a chain of queries is waiting for it.
    if in_flight == InFlight::OnlyLowPriority && leads_to_more(slots) {
        return true;
    }
    let (count, millis) = fitting(slots, budget);
    count < slots.len() || millis >= budget * WORTH_SENDING
}

/// Whether the answer to any of these slots is likely to call for another query.
pub fn leads_to_more<'a>(slots: impl IntoIterator<Item = &'a Slot>) -> bool {
    !slots.into_iter().all(Slot::is_low_priority)
}

fn server_millis<'a>(slots: impl IntoIterator<Item = &'a Slot>) -> f64 {
    slots.into_iter().map(|slot| slot.load.millis as f64).sum()
}

fn sort_by_priority(slots: &mut VecDeque<Slot>, budget: f64) {
    let waiting = slots.iter().filter(|slot| slot.load.priority > Priority::FirstLook);
    // A half-read pull request takes memory, and is wasted if a rate limit stops the run. So only a few may wait.
    let has_backlog = server_millis(waiting) > MOST_BATCHES_HELD_BACK * budget;
    slots.make_contiguous().sort_by_key(|slot| {
        let is_put_off = has_backlog && slot.load.priority == Priority::FirstLook;
        (is_put_off, slot.load.priority)
    });
}

/// How many slots from the front fit in one request, and their server time. The first always does.
fn fitting(slots: &VecDeque<Slot>, budget: f64) -> (usize, f64) {
    let mut count = 0;
    let mut millis = 0.0;
    let mut max_batch = MAX_SLOTS;
    let mut timelines = 0;
    let low_millis = server_millis(slots.iter().filter(|slot| slot.is_low_priority()));
    // Near the end of a read, low-priority queries that fill a request by themselves must not slow down one that others wait for.
    let is_near_the_end = server_millis(slots) <= BATCHES_NEAR_THE_END * budget;
    let keeps_low_apart =
        is_near_the_end && low_millis > budget && !slots.front().is_some_and(Slot::is_low_priority);
    for slot in slots {
        if keeps_low_apart && slot.is_low_priority() && millis >= budget * WORTH_SENDING {
            break;
        }
        if let Some(most) = slot.load.max_timelines {
            timelines += 1;
            if timelines > most {
                break;
            }
        }
        max_batch = max_batch.min(slot.max_batch);
        let total = millis + slot.load.millis as f64;
        if count > 0 && (count >= max_batch || total > budget || slot.load.lane != slots[0].load.lane) {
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

    fn is_sent(load: Load, in_flight: InFlight) -> bool {
        let mut queue = Queue::default();
        queue.push(Question::Query(Query::new::<Budget>(budget::Variables)), load, oneshot::channel().0);
        queue.take(1.0, in_flight).is_some()
    }

    #[test]
    fn a_small_follow_up_waits_only_for_answers_that_will_add_to_it() {
        let follow_up = Load::detail(20, 1);
        assert!(!is_sent(follow_up, InFlight::LeadsToMore));
        assert!(is_sent(follow_up, InFlight::OnlyLowPriority));
        assert!(is_sent(follow_up, InFlight::Nothing));
    }

    #[test]
    fn a_low_priority_query_waits_until_it_is_the_last_or_its_batch_is_worth_sending() {
        assert!(!is_sent(Load::detail(20, 1).low_priority(), InFlight::OnlyLowPriority));
        assert!(is_sent(Load::detail(20, 1).low_priority(), InFlight::Nothing));
        assert!(is_sent(Load::detail(1000, 1).low_priority(), InFlight::LeadsToMore));
    }
}
