//! Runs many small reads as a few large requests.
//!
//! Callers [`ask`](Batcher::ask) for one typed query each. [`Batcher::run`] lets them all go as far
//! as they can, sends what they asked for together, and halves whatever fails.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use futures_channel::oneshot;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use graphql_client::GraphQLQuery;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use url::Url;

use super::client::{Budget, Call, Client, MAX_IN_FLIGHT, Request, SLOW, budget};
use super::document::{self, Query};
use super::misfits;
use super::older::Lacks;
use super::queue::{Lane, Load, Question, Queue, Room, Slot, Streak};
use super::reply::{Blame, Errors, Fault, Refusal, Reply, not_understood};
use crate::model::{Failure, Progress};

/// A request that fails for no clear reason is sent whole this many times before it is blamed.
const TRIES_AS_IT_IS: u32 = 3;
/// After this many refusals in a row, the batcher stops splitting requests to find the query at fault.
const MAX_REFUSALS: u32 = 6;
/// Far more than any real server lacks. It bounds one that names something new in every reply.
const MOST_LACKS: usize = 50;
const SMALLEST_SCALE: f64 = 1.0 / 128.0;

/// Data in which any null may be the work of one of `errors`.
pub struct Answer<T> {
    pub data: T,
    pub errors: Errors,
}

impl<T> Answer<T> {
    pub fn whole(self) -> Result<T, Failure> {
        self.errors.check().map(|()| self.data)
    }
}

pub struct Batcher<'a> {
    pub client: &'a Client,
    queue: RefCell<Queue>,
    max_refusals: u32,
    is_eager: Cell<bool>,
    spreads: Cell<bool>,
}

/// How the last requests went.
struct Health {
    /// The share of a full batch that is safe to send.
    scale: f64,
    /// The same for a page of the index. Only a failure shrinks it, since every extra page is a round trip to wait for.
    page_scale: f64,
    streak: Streak,
    refusals: u32,
    halted: Option<Failure>,
}

struct Outcome {
    slots: Vec<Slot>,
    /// The streak when it was sent. Requests that fail together count as one failure.
    streak: Streak,
    /// How many things the server was known to lack when it was sent.
    known_lacks: usize,
    result: Result<(Reply, Duration), Fault>,
}

impl<'a> Batcher<'a> {
    pub fn new(client: &'a Client) -> Self {
        Self {
            client,
            queue: RefCell::default(),
            max_refusals: MAX_REFUSALS,
            is_eager: Cell::new(false),
            spreads: Cell::new(false),
        }
    }

    /// For work that is no use in part, so that there is no point in finding which query was refused.
    pub fn all_or_nothing(client: &'a Client) -> Self {
        Self { max_refusals: 0, ..Self::new(client) }
    }

    /// Sends several requests before the first reply has said how many points are left.
    pub fn start_at_full_speed(&self) {
        self.is_eager.set(true);
    }

    /// From now on, spends more requests to end sooner, by sharing the waiting queries among the idle lanes.
    pub fn start_spreading(&self) {
        self.spreads.set(true);
    }

    pub async fn ask<Q: GraphQLQuery>(
        &self,
        variables: Q::Variables,
        load: Load,
    ) -> Result<Answer<Q::ResponseData>, Failure> {
        self.ask_with(Query::new::<Q>(variables), load, |data| serde_json::from_str(data)).await
    }

    /// [`Self::ask`], for a query that has no type. `decode` gets the reply's data.
    pub async fn ask_with<T>(
        &self,
        query: Query,
        load: Load,
        decode: impl Fn(&str) -> serde_json::Result<T>,
    ) -> Result<Answer<T>, Failure> {
        let root = query.operation.root.name.clone();
        self.answer(Question::Query(query), load, |raw| decode(&format!("{{\"{root}\":{raw}}}"))).await
    }

    /// [`Self::ask`], with the root field read as a `T`, so that operations with one shape can share a type.
    pub async fn ask_as<Q: GraphQLQuery, T: DeserializeOwned>(
        &self,
        variables: Q::Variables,
        load: Load,
    ) -> Result<Answer<T>, Failure> {
        self.answer(Question::Query(Query::new::<Q>(variables)), load, |raw| serde_json::from_str(raw)).await
    }

    /// Gets a REST resource, with the same limits and retries as a query.
    pub async fn get<T: DeserializeOwned>(&self, url: Url) -> Result<T, Failure> {
        let load = Load { lane: Lane::Rest, ..Load::detail(250, 0) };
        self.answer(Question::Rest(url), load, |raw| serde_json::from_str(raw)).await?.whole()
    }

    async fn answer<T>(
        &self,
        question: Question,
        load: Load,
        decode: impl Fn(&str) -> serde_json::Result<T>,
    ) -> Result<Answer<T>, Failure> {
        let operation = match &question {
            Question::Query(query) => Some(query.operation.clone()),
            Question::Rest(_) => None,
        };
        let (caller, answer) = oneshot::channel();
        self.queue.borrow_mut().push(question, load, caller);
        let (raw, mut errors) = answer.await.map_err(|_| not_understood("no answer"))??;
        let Some(raw) = raw else { return errors.check().and(Err(not_understood("a field is missing"))) };
        let lacks = self.client.lacks.borrow();
        let was_trimmed = operation.as_ref().is_some_and(|operation| lacks.trim(operation).is_some());
        let cause = match decode(raw.get()) {
            Ok(data) if !was_trimmed => return Ok(Answer { data, errors }),
            // A field that was not asked for decodes as a null, which would pass for an answer.
            Ok(_) => "a field is missing".to_owned(),
            Err(error) => error.to_string(),
        };
        if let Some((operation, mut value)) = operation.zip(serde_json::from_str(raw.get()).ok()) {
            for misfit in misfits::take_out(&operation, &lacks, &mut value) {
                errors.add_misfit(&operation.root.name, misfit);
            }
            let is_explained = was_trimmed || errors.check().is_err();
            if let (true, Ok(data)) = (is_explained, decode(&value.to_string())) {
                return Ok(Answer { data, errors });
            }
        }
        errors.check()?;
        Err(not_understood(&cause))
    }

    /// Runs `work` to completion, and sends the queries that it asks for. It may wait for other things too, such as a timer.
    pub async fn run<T>(&self, work: impl Future<Output = T>) -> T {
        // Otherwise tokio could make it yield, which looks like having more to ask.
        let mut work = pin!(tokio::task::unconstrained(work));
        let mut health =
            Health { scale: 1.0, page_scale: 1.0, streak: Streak::default(), refusals: 0, halted: None };
        let mut flights = FuturesUnordered::new();
        poll_fn(|context| {
            loop {
                if let Poll::Ready(output) = poll_until_blocked(work.as_mut(), context) {
                    return Poll::Ready(output);
                }
                let most = self.most_in_flight(&health);
                // With GraphQL's minute of server time used up, its requests go one at a time.
                let is_busy = self.client.is_busy();
                while flights.len() < most {
                    let room = Room {
                        scale: health.scale,
                        page_scale: health.page_scale,
                        awaits_replies: !flights.is_empty(),
                        spread: if self.spreads.get() && !is_busy { most - flights.len() } else { 1 },
                        only_rest: is_busy && !flights.is_empty(),
                    };
                    let Some(slots) = self.queue.borrow_mut().take(room) else { break };
                    if let Some(failure) = &health.halted {
                        fail(slots, failure);
                        continue;
                    }
                    flights.push(self.send(slots, health.streak));
                }
                match flights.poll_next_unpin(context) {
                    Poll::Ready(Some(outcome)) => self.land(outcome, &mut health),
                    Poll::Ready(None) | Poll::Pending => return Poll::Pending,
                }
            }
        })
        .await
    }

    /// The limit is kept here, because a wait in the client counts as an interruption, after which the gate reads again.
    fn most_in_flight(&self, health: &Health) -> usize {
        // While requests fail, one at a time is enough to find out when they stop.
        let is_failing = health.streak.tries > 0;
        let may_send_several = self.is_eager.get() || self.client.may_send_several();
        if is_failing || !may_send_several { 1 } else { MAX_IN_FLIGHT }
    }

    async fn send(&self, slots: Vec<Slot>, streak: Streak) -> Outcome {
        let time_left =
            streak.time_left(self.client.retry_for()).unwrap_or_default().max(Duration::from_secs(1));
        let timeout = self.client.limits.timeout.min(time_left);
        let known_lacks = self.client.lacks.borrow().count();
        let request = request_for(&slots, &self.client.lacks.borrow(), timeout);
        if streak.tries > 0 {
            self.client.tell(Progress::Waiting { why: "GitHub to recover", wait: streak.backoff() });
            tokio::time::sleep(streak.backoff()).await;
        }
        let _seat = self.client.seats.acquire().await;
        Outcome { result: self.client.exchange(&request).await, slots, streak, known_lacks }
    }

    fn land(&self, Outcome { slots, streak, known_lacks, result }: Outcome, health: &mut Health) {
        let retry_for = self.client.retry_for();
        match result {
            Ok((mut reply, took)) => {
                self.client.given_up.set(false);
                health.streak = Streak::default();
                health.refusals = 0;
                health.scale =
                    (health.scale * if took > SLOW { 0.6 } else { 1.25 }).clamp(SMALLEST_SCALE, 1.0);
                if took <= SLOW {
                    health.page_scale = (health.page_scale * 1.25).min(1.0);
                }
                for (index, slot) in slots.into_iter().enumerate() {
                    let alias = document::alias(index);
                    deliver(slot, reply.data.remove(&alias).map(Rc::from), &reply.errors.under(alias));
                }
            }
            Err(Fault::Passing(cause, blame)) => {
                let shrinks =
                    blame == Blame::TooHeavy || slots.iter().any(|slot| slot.failures + 1 >= TRIES_AS_IT_IS);
                let failure = Failure::new(
                    cause.kind,
                    format!(
                        "{cause}, and retries did not help; check the network and GitHub's status, then run again"
                    ),
                );
                if streak == health.streak {
                    health.streak.extend();
                    // One pull request that fails by itself says nothing about batch sizes.
                    if shrinks && (slots.len() > 1 || slots[0].load.lane == Lane::Index) {
                        health.scale = (health.scale / 2.0).max(SMALLEST_SCALE);
                        health.page_scale = (health.page_scale / 2.0).max(SMALLEST_SCALE);
                    }
                }
                if health.streak.time_left(retry_for).is_none() {
                    self.client.given_up.set(true);
                    health.halted.get_or_insert(failure.clone());
                }
                self.try_again(slots, &failure, shrinks);
            }
            Err(Fault::Refused(refusal)) if slots[0].load.lane == Lane::Rest => fail(slots, &refusal.failure),
            Err(Fault::Refused(Refusal { failure, missing, .. })) => {
                let is_too_new = !missing.is_empty();
                missing.into_iter().for_each(|missing| self.client.learn(missing));
                // A request that ran beside this one may have brought the same news first.
                let would_ask_less = self.client.lacks.borrow().count() > known_lacks;
                if is_too_new && would_ask_less && known_lacks < MOST_LACKS {
                    slots.into_iter().for_each(|slot| self.queue.borrow_mut().push_suspect(slot));
                    return;
                }
                health.refusals += 1;
                // One query can get a whole request refused, and must not cost the others their answers.
                if slots.len() > 1
                    && slots[0].load.lane != Lane::Refusable
                    && health.refusals <= self.max_refusals
                {
                    self.try_again(slots, &failure, true);
                } else {
                    fail(slots, &failure);
                }
            }
            Err(fault) => fail(slots, health.halted.get_or_insert(fault.failure())),
        }
    }

    fn try_again(&self, slots: Vec<Slot>, failure: &Failure, in_halves: bool) {
        let size = slots.len();
        for mut slot in slots {
            slot.note_failure(size, in_halves);
            match slot.alone.time_left(self.client.retry_for()) {
                Some(_) => self.queue.borrow_mut().push_suspect(slot),
                None => slot.fail(failure),
            }
        }
    }
}

fn request_for(slots: &[Slot], lacks: &Lacks, timeout: Duration) -> Request {
    let summary = summary(slots);
    if let (Question::Rest(url), _) = &slots[0].asked[0] {
        return Request { call: Call::Rest(url.clone()), summary, points: 0, timeout, budget: None };
    }
    let mut groups: Vec<Vec<Query>> = slots.iter().map(Slot::queries).collect();
    for query in groups.iter_mut().flatten() {
        if let Some(trimmed) = lacks.trim(&query.operation) {
            query.operation = Arc::new(trimmed);
        }
    }
    groups.push(vec![Query::new::<Budget>(budget::Variables)]);
    let connections: usize = slots.iter().map(|slot| slot.load.connections).sum();
    Request {
        call: Call::GraphQl(document::merge(&groups)),
        summary,
        points: ((connections + 50) / 100).max(1) as u32,
        timeout,
        budget: Some(document::alias(slots.len())),
    }
}

fn fail(slots: Vec<Slot>, failure: &Failure) {
    slots.into_iter().for_each(|slot| slot.fail(failure));
}

/// Gives each caller the shared object, with the errors in the fields that it asked for.
fn deliver(slot: Slot, raw: Option<Rc<RawValue>>, errors: &Errors) {
    // An error in any field can null the whole object.
    let is_null = raw.as_ref().is_none_or(|raw| raw.get() == "null");
    let is_shared = slot.asked.len() > 1;
    for (question, caller) in slot.asked {
        let errors = match question {
            Question::Query(query) if is_shared && !is_null => errors.in_fields(&query.operation.keys),
            _ => errors.clone(),
        };
        // A caller that has gone no longer wants its answer.
        let _ = caller.send(Ok((raw.clone(), errors)));
    }
}

fn summary(slots: &[Slot]) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    for (question, _) in slots.iter().flat_map(|slot| &slot.asked) {
        let name = match question {
            Question::Query(query) => query.operation.name,
            Question::Rest(url) => url.path(),
        };
        *counts.entry(name).or_default() += 1;
    }
    counts.iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
}

/// Polls `work` until it is done or can do no more, so that a batch holds all that could be asked.
fn poll_until_blocked<T>(mut work: Pin<&mut impl Future<Output = T>>, context: &Context<'_>) -> Poll<T> {
    struct Signal {
        woken: AtomicBool,
        task: Waker,
    }
    impl Wake for Signal {
        fn wake(self: Arc<Self>) {
            self.woken.store(true, Ordering::Relaxed);
            self.task.wake_by_ref();
        }
    }
    let signal = Arc::new(Signal { woken: AtomicBool::new(false), task: context.waker().clone() });
    let waker = Waker::from(signal.clone());
    loop {
        let poll = work.as_mut().poll(&mut Context::from_waker(&waker));
        if poll.is_ready() || !signal.woken.swap(false, Ordering::Relaxed) {
            return poll;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::github::{Endpoint, Limits};

    #[tokio::test]
    async fn work_may_wait_for_a_timer_without_being_polled_meanwhile() {
        let limits = Limits { timeout: SLOW, max_wait: SLOW, retry_for: SLOW, reserve: 0 };
        let endpoint = Endpoint::at("http://127.0.0.1:9/graphql").unwrap();
        let client = Client::new(endpoint, "token".into(), limits, Arc::new(|_| {})).unwrap();
        let mut timer = pin!(tokio::time::sleep(Duration::from_millis(50)));
        let mut polls = 0;
        let work = poll_fn(|context| {
            polls += 1;
            timer.as_mut().poll(context)
        });
        Batcher::new(&client).run(work).await;
        assert!(polls <= 3, "{polls}");
    }
}
