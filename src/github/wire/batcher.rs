//! Runs many small reads as a few large requests.
//!
//! Callers [`ask`](Batcher::ask) for one typed query each. [`Batcher::run`] lets them all go as far
//! as they can, sends what they asked for together, and halves whatever fails.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use futures_channel::oneshot;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use graphql_client::GraphQLQuery;
use serde_json::{Map, Value};

use super::client::{Client, Event, Request};
use super::document::{self, Operation};
use super::queue::{Lane, Load, Queue, Slot, Streak};
use super::reply::{Errors, Fault, Reply};
use crate::github::queries::{Budget, budget};
use crate::model::{Failure, ProblemKind};

const MAX_IN_FLIGHT: usize = 4;
/// Half of GitHub's cut-off: a reply this slow shrinks the batches before one fails.
const SLOW: Duration = Duration::from_secs(5);
/// After this many refusals in a row, it is no use looking for the one query to blame.
const MAX_REFUSALS: u32 = 6;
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
}

/// How the last requests went.
struct Weather {
    /// The share of a full batch that is safe to send.
    scale: f64,
    streak: Streak,
    refusals: u32,
    halted: Option<Failure>,
}

struct Outcome {
    slots: Vec<Slot>,
    /// The streak when it was sent. Requests that fail together count as one failure.
    streak: Streak,
    result: Result<(Reply, Duration), Fault>,
}

impl<'a> Batcher<'a> {
    pub fn new(client: &'a Client) -> Self {
        Self { client, queue: RefCell::default(), max_refusals: MAX_REFUSALS }
    }

    /// For work that is no use in part, so that there is no point in finding which query was refused.
    pub fn all_or_nothing(client: &'a Client) -> Self {
        Self { max_refusals: 0, ..Self::new(client) }
    }

    pub async fn ask<Q: GraphQLQuery>(
        &self,
        variables: Q::Variables,
        load: Load,
    ) -> Result<Answer<Q::ResponseData>, Failure> {
        let odd = |cause: String| {
            Failure::new(
                ProblemKind::BadReply,
                format!(
                    "GitHub's reply could not be understood ({cause}); run again, and upgrade pr-sweep if it lasts"
                ),
            )
        };
        let body = Q::build_query(variables);
        let operation = Operation::find(body.query, body.operation_name);
        let Ok(Value::Object(variables)) = serde_json::to_value(body.variables) else {
            unreachable!("variables are a struct")
        };
        let (caller, answer) = oneshot::channel();
        self.queue.borrow_mut().push(Slot::new(operation, variables, load, caller));

        let (raw, errors) = answer.await.map_err(|_| odd("no answer".into()))??;
        let data = raw.ok_or_else(|| "a field is missing".to_owned()).and_then(|raw| {
            serde_json::from_str(&format!("{{\"{}\":{raw}}}", operation.root_field()))
                .map_err(|error| error.to_string())
        });
        match data {
            Ok(data) => Ok(Answer { data, errors }),
            Err(cause) => Err(errors.check().err().unwrap_or_else(|| odd(cause))),
        }
    }

    /// Drives `work`, which must wait for nothing but this batcher, to its end.
    pub async fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        let mut weather = Weather { scale: 1.0, streak: Streak::default(), refusals: 0, halted: None };
        let mut flights = FuturesUnordered::new();
        loop {
            if let Poll::Ready(output) = settle(work.as_mut()) {
                return output;
            }
            // While requests fail, one at a time is enough to find out when they stop.
            let most = if weather.streak.tries == 0 { MAX_IN_FLIGHT } else { 1 };
            while flights.len() < most {
                let Some(slots) = self.queue.borrow_mut().take(weather.scale, flights.is_empty()) else {
                    break;
                };
                match &weather.halted {
                    Some(failure) => fail(slots, failure),
                    None => flights.push(self.send(slots, weather.streak)),
                }
            }
            if let Some(outcome) = flights.next().await {
                self.land(outcome, &mut weather);
            }
        }
    }

    async fn send(&self, slots: Vec<Slot>, streak: Streak) -> Outcome {
        let time_left =
            streak.time_left(self.client.retry_for()).unwrap_or_default().max(Duration::from_secs(1));
        let budget = Budget::build_query(budget::Variables);
        let budget = (Operation::find(budget.query, budget.operation_name), Map::new());
        let connections: usize = slots.iter().map(|slot| slot.load.connections).sum();
        let request = Request {
            body: document::merge(
                slots.iter().map(|slot| (slot.operation, slot.variables())).chain([budget]),
            ),
            summary: summary(&slots),
            points: ((connections + 50) / 100).max(1) as u32,
            timeout: self.client.limits.timeout.min(time_left),
            budget: Some(document::alias(slots.len())),
        };
        if streak.tries > 0 {
            self.client.tell(Event::Waiting { why: "GitHub to recover", wait: streak.backoff() });
            tokio::time::sleep(streak.backoff()).await;
        }
        Outcome { result: self.client.exchange(&request).await, slots, streak }
    }

    fn land(&self, Outcome { slots, streak, result }: Outcome, weather: &mut Weather) {
        let retry_for = self.client.retry_for();
        match result {
            Ok((mut reply, took)) => {
                self.client.given_up.set(false);
                (weather.streak, weather.refusals) = (Streak::default(), 0);
                weather.scale =
                    (weather.scale * if took > SLOW { 0.6 } else { 1.25 }).clamp(SMALLEST_SCALE, 1.0);
                for (index, slot) in slots.into_iter().enumerate() {
                    let alias = document::alias(index);
                    let _ = slot.caller.send(Ok((reply.data.remove(&alias), reply.errors.under(alias))));
                }
            }
            Err(Fault::Passing(cause)) => {
                let failure = Failure::new(
                    cause.kind,
                    format!(
                        "{cause}, and retries did not help; check the network and GitHub's status, then run again"
                    ),
                );
                if streak == weather.streak {
                    weather.streak.extend();
                    // One pull request that fails by itself says nothing about batch sizes.
                    if slots.len() > 1 || slots[0].load.lane == Lane::Index {
                        weather.scale = (weather.scale / 2.0).max(SMALLEST_SCALE);
                    }
                }
                if weather.streak.time_left(retry_for).is_none() {
                    self.client.given_up.set(true);
                    weather.halted.get_or_insert(failure.clone());
                }
                self.halve(slots, &failure);
            }
            Err(Fault::Refused(failure)) => {
                weather.refusals += 1;
                // One query can get a whole request refused, and must not cost the others their answers.
                if slots.len() > 1
                    && slots[0].load.lane != Lane::Teams
                    && weather.refusals <= self.max_refusals
                {
                    self.halve(slots, &failure);
                } else {
                    fail(slots, &failure);
                }
            }
            Err(fault) => fail(slots, weather.halted.get_or_insert(fault.failure())),
        }
    }

    fn halve(&self, slots: Vec<Slot>, failure: &Failure) {
        let size = slots.len();
        for mut slot in slots {
            slot.halve(size);
            match slot.alone.time_left(self.client.retry_for()) {
                Some(_) => self.queue.borrow_mut().push_suspect(slot),
                None => fail([slot], failure),
            }
        }
    }
}

fn fail(slots: impl IntoIterator<Item = Slot>, failure: &Failure) {
    for slot in slots {
        let _ = slot.caller.send(Err(failure.clone()));
    }
}

fn summary(slots: &[Slot]) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    for slot in slots {
        *counts.entry(slot.operation.name).or_default() += 1;
    }
    counts.iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
}

/// Polls `work` until it is done or can do no more, so that a batch holds all that could be asked.
fn settle<T>(mut work: Pin<&mut impl Future<Output = T>>) -> Poll<T> {
    struct Woken(AtomicBool);
    impl Wake for Woken {
        fn wake(self: Arc<Self>) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
    let woken = Arc::new(Woken(AtomicBool::new(false)));
    let waker = Waker::from(woken.clone());
    loop {
        let poll = work.as_mut().poll(&mut Context::from_waker(&waker));
        if poll.is_ready() || !woken.0.swap(false, Ordering::Relaxed) {
            return poll;
        }
    }
}
