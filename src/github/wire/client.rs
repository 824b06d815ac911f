//! One request over HTTP, sent when the throttle allows and sent again after a rate limit.

use std::cell::{Cell, RefCell};
use std::error::Error;
use std::time::{Duration, Instant};

use chrono::{SubsecRound, Utc};
use reqwest::header::{ACCEPT, AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::{StatusCode, redirect};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use tokio::sync::Semaphore;
use url::Url;

use super::older::{Lacks, Missing};
use super::reply::{self, Allowance, Blame, Fault, Notice, Reply};
use super::throttle::{Permit, Throttle};
use crate::github::Endpoint;
use crate::model::{Cost, Failure, Fingerprint, Observer, PointsLeft, ProblemKind, Progress, Time};

operations!("graphql/budget.graphql": Budget);

pub const MAX_IN_FLIGHT: usize = 8;
const PACING: &str = "GitHub's limit of 90s of server time a minute";
/// Half of GitHub's cut-off: a reply this slow shrinks the batches before one fails.
pub const SLOW: Duration = Duration::from_secs(5);
/// GitHub now and then rejects a good token. One that has worked gets this many more chances in a row.
const STRAY_REJECTIONS: u32 = 5;
const MAX_REPLY_BYTES: u64 = 512 << 20;
/// A shorter token could be an ordinary word, and blanking it would change the facts.
const SHORTEST_REAL_TOKEN: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub timeout: Duration,
    pub max_wait: Duration,
    pub retry_for: Duration,
    /// Points that are never spent.
    pub reserve: u32,
}

/// What GitHub's headers say of the token. Only personal tokens have either.
#[derive(Clone, Debug, Default)]
pub struct TokenHeaders {
    pub scopes: Option<String>,
    pub expiry: Option<String>,
}

pub enum Call {
    /// The body of a GraphQL request.
    GraphQl(Value),
    /// A REST resource to get.
    Rest(Url),
}

pub struct Request {
    pub call: Call,
    pub summary: String,
    /// An estimate, used to keep the reserve.
    pub points: u32,
    pub timeout: Duration,
    /// The alias under which the body asks for its own cost.
    pub budget: Option<String>,
}

pub struct Client {
    http: reqwest::Client,
    pub(in crate::github) endpoint: Endpoint,
    token: SecretString,
    pub(in crate::github) limits: Limits,
    observer: Observer,
    throttle: RefCell<Throttle>,
    /// A read holds one of these for each request in flight, so that two reads at once share the limit.
    pub(super) seats: Semaphore,
    pub(super) lacks: RefCell<Lacks>,
    cost: Cell<Cost>,
    /// Whether retries were given up, with no reply since.
    pub(super) given_up: Cell<bool>,
    /// GitHub's latest `Date` header, and when it came.
    clock: Cell<Option<(Time, Instant)>>,
    interruptions: Cell<u64>,
    /// How many more times in a row a rejection of the token is treated as a glitch, and retried.
    forgiven: Cell<u32>,
    has_answered: Cell<bool>,
    token_headers: RefCell<TokenHeaders>,
    pub(in crate::github) last_write: Cell<Option<Instant>>,
}

/// A request in flight. Dropping it tells the throttle that the request has ended, even if its reply was never awaited.
struct Flight<'a> {
    client: &'a Client,
    points: u32,
    started: Instant,
}

impl Drop for Flight<'_> {
    fn drop(&mut self) {
        self.client.throttle.borrow_mut().finish(self.points, self.started.elapsed(), Instant::now());
    }
}

impl Client {
    pub fn new(
        endpoint: Endpoint,
        token: SecretString,
        limits: Limits,
        observer: Observer,
    ) -> Result<Self, Failure> {
        let mut bearer =
            HeaderValue::from_str(&format!("Bearer {}", token.expose_secret())).map_err(|_| {
                Failure::new(
                    ProblemKind::Auth,
                    "the token holds a character that no token has; copy it again",
                )
            })?;
        bearer.set_sensitive(true);
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("pr-sweep/", env!("CARGO_PKG_VERSION")))
            .default_headers(HeaderMap::from_iter([(AUTHORIZATION, bearer)]))
            .redirect(redirect::Policy::none());
        if endpoint.url.scheme() == "http" {
            // A proxy would see the token in clear, and no root certificates are needed.
            builder = builder.no_proxy().tls_certs_only([]);
        }
        let http = builder.build().map_err(|error| {
            Failure::new(
                ProblemKind::Network,
                format!("cannot set up HTTPS ({}); install the system's CA certificates", cause(&error)),
            )
        })?;
        let throttle = RefCell::new(Throttle::new(limits.max_wait, limits.reserve));
        Ok(Self {
            http,
            endpoint,
            token,
            limits,
            observer,
            throttle,
            seats: Semaphore::new(MAX_IN_FLIGHT),
            lacks: RefCell::default(),
            cost: Cell::default(),
            given_up: Cell::default(),
            clock: Cell::default(),
            interruptions: Cell::default(),
            forgiven: Cell::default(),
            has_answered: Cell::default(),
            token_headers: RefCell::default(),
            last_write: Cell::default(),
        })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Self::fingerprint_of(&self.token)
    }

    /// Tells two tokens apart, without giving either away.
    pub fn fingerprint_of(token: &SecretString) -> Fingerprint {
        Fingerprint::of([token.expose_secret()])
    }

    pub fn token_headers(&self) -> TokenHeaders {
        self.token_headers.borrow().clone()
    }

    /// How far this machine's clock is ahead of GitHub's. `None` until GitHub has said.
    pub fn clock_skew(&self) -> Option<chrono::TimeDelta> {
        self.clock.get().map(|_| Utc::now() - self.now())
    }

    pub fn cost(&self) -> Cost {
        self.cost.get()
    }

    /// `None` until GitHub has said.
    pub fn points_left(&self) -> Option<PointsLeft> {
        let allowance = self.throttle.borrow().allowance()?;
        let until_reset = (allowance.resets_at - self.now()).to_std().ok()?;
        Some(PointsLeft { remaining: allowance.remaining, until_reset })
    }

    /// When GitHub last answered, by its own clock, which dates everything that is read.
    pub(in crate::github) fn answered_at(&self) -> Time {
        self.clock.get().map_or_else(|| Utc::now().trunc_subsecs(0), |(date, _)| date)
    }

    pub(in crate::github) fn now(&self) -> Time {
        self.clock.get().map_or_else(Utc::now, |(date, received)| date + received.elapsed())
    }

    /// A gate that has already sat out an outage must get on to disarming, and not sit it out again.
    pub(super) fn retry_for(&self) -> Duration {
        if self.given_up.get() {
            self.limits.retry_for.min(Duration::from_secs(1))
        } else {
            self.limits.retry_for
        }
    }

    pub(in crate::github) fn tell(&self, event: Progress<'_>) {
        (self.observer)(event);
    }

    /// How many pauses and failures there have been. A read that spans one may be out of date in part.
    pub fn interruptions(&self) -> u64 {
        self.interruptions.get()
    }

    /// Returns the reply and how long GitHub took over it.
    pub(in crate::github) async fn exchange(&self, request: &Request) -> Result<(Reply, Duration), Fault> {
        loop {
            self.admit(request.points).await?;
            match self.send(request).await {
                Err(Fault::Limited { .. }) => {}
                other => return other,
            }
        }
    }

    /// For a request that must not be sent late: it waits for nothing, and is not sent again after a limit.
    pub(in crate::github) async fn exchange_at_once(
        &self,
        request: &Request,
    ) -> Result<(Reply, Duration), Fault> {
        self.throttle.borrow_mut().start(request.points);
        self.send(request).await
    }

    async fn send(&self, request: &Request) -> Result<(Reply, Duration), Fault> {
        let flight = Flight { client: self, points: request.points, started: Instant::now() };
        let received = self.post(request).await;
        let took = flight.started.elapsed();
        drop(flight);

        let bytes = received.as_ref().map_or(0, |(_, _, body)| body.len());
        let result = received.and_then(|(status, notice, body)| match request.call {
            Call::GraphQl(_) => reply::interpret(status, notice, &body, self.now()),
            Call::Rest(_) => reply::interpret_rest(status, notice, body, self.now()),
        });
        let result = self.in_context(result, took);
        let points = result.as_ref().map_or(0, |reply| self.charge(reply, request));
        let spent = self.cost.get();
        self.cost.set(Cost { requests: spent.requests + 1, points: spent.points + u64::from(points) });
        let failure = result.as_ref().err().map(Fault::failure);
        self.tell(Progress::Request { summary: &request.summary, bytes, took, points, failure });

        if matches!(result, Err(Fault::Passing(..) | Fault::Limited { .. })) {
            self.interruptions.update(|count| count + 1);
        }
        if let Err(Fault::Limited { wait, which }) = result {
            self.pause(wait, which)?;
        }
        result.map(|reply| (reply, took))
    }

    /// What a fault means can depend on how long it took, and on what came before it.
    fn in_context(&self, result: Result<Reply, Fault>, took: Duration) -> Result<Reply, Fault> {
        match result {
            Ok(reply) => {
                self.forgiven.set(STRAY_REJECTIONS);
                self.has_answered.set(true);
                Ok(reply)
            }
            Err(Fault::Fatal(failure)) if failure.kind == ProblemKind::Auth && self.forgiven.get() > 0 => {
                self.forgiven.update(|chances| chances - 1);
                Err(Fault::Passing(failure, Blame::Unclear))
            }
            Err(Fault::Passing(failure, _)) if took > SLOW => Err(Fault::Passing(failure, Blame::TooHeavy)),
            Err(fault) => Err(fault),
        }
    }

    /// Until the first reply says how many points are left, a second request could cut into the reserve.
    pub(super) fn may_send_several(&self) -> bool {
        self.has_answered.get() || self.limits.reserve == 0
    }

    /// Whether the last minute holds so much server time that requests should go one at a time.
    pub(super) fn is_busy(&self) -> bool {
        self.throttle.borrow_mut().is_busy(Instant::now())
    }

    pub(super) fn learn(&self, missing: Missing) {
        let warning = missing.costs_a_fact().then(|| reply::too_old_for(&missing));
        let is_news = self.lacks.borrow_mut().learn(missing);
        if let (true, Some(warning)) = (is_news, warning) {
            self.tell(Progress::Warning(&warning));
        }
    }

    /// Sits out a rate limit that has been announced.
    pub(in crate::github) async fn wait_out_pause(&self) {
        let left = self.throttle.borrow().pause_left(Instant::now());
        tokio::time::sleep(left).await;
    }

    async fn admit(&self, points: u32) -> Result<(), Fault> {
        loop {
            let permit = self.throttle.borrow_mut().ask(points, Instant::now(), self.now());
            match permit {
                Permit::Go => return Ok(()),
                Permit::Paused(wait) => tokio::time::sleep(wait).await,
                Permit::Reserve(wait) => {
                    let reserve = self.limits.reserve;
                    self.pause(
                        wait,
                        &format!("the rate limit, whose last {reserve} points are kept for the gate,"),
                    )?;
                }
                Permit::Pace(wait) => {
                    self.tell(Progress::Waiting { why: PACING, wait });
                    tokio::time::sleep(wait).await;
                }
            }
            self.interruptions.update(|count| count + 1);
        }
    }

    /// Sits out the limit on server time until a whole read is likely to fit under it.
    pub(in crate::github) async fn make_room(&self) {
        loop {
            let Some(wait) = self.throttle.borrow_mut().wait_for_room(Instant::now()) else { return };
            self.tell(Progress::Waiting { why: PACING, wait });
            tokio::time::sleep(wait).await;
        }
    }

    fn pause(&self, wait: Duration, why: &str) -> Result<(), Fault> {
        self.throttle.borrow_mut().pause(wait, why, Instant::now(), self.now()).map_err(Fault::Fatal)?;
        self.tell(Progress::Waiting { why: why.trim_end_matches(','), wait });
        Ok(())
    }

    /// What the request cost, by GitHub's own count where it gives one.
    fn charge(&self, reply: &Reply, request: &Request) -> u32 {
        let raw = request.budget.as_ref().and_then(|alias| reply.data.get(alias));
        let Some(budget) =
            raw.and_then(|raw| serde_json::from_str::<budget::BudgetRateLimit>(raw.get()).ok())
        else {
            return request.points;
        };
        let remaining = budget.remaining.try_into().unwrap_or(0);
        self.throttle.borrow_mut().observe(Allowance { remaining, resets_at: budget.reset_at }, self.now());
        budget.cost.try_into().unwrap_or(request.points)
    }

    async fn post(&self, request: &Request) -> Result<(StatusCode, Notice, String), Fault> {
        let broken = |error| self.broken(&error, request.timeout);
        let builder = match &request.call {
            Call::GraphQl(body) => self.http.post(self.endpoint.url.clone()).json(body),
            Call::Rest(url) => self.http.get(url.clone()).header(ACCEPT, "application/vnd.github+json"),
        };
        let mut response = builder.timeout(request.timeout).send().await.map_err(broken)?;
        let notice = Notice::read(response.headers());
        let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        self.token_headers.replace(TokenHeaders {
            scopes: header("x-oauth-scopes"),
            expiry: header("github-authentication-token-expiration"),
        });
        self.clock.set(notice.date.map(|date| (date, Instant::now())).or(self.clock.get()));
        // REST calls have an allowance of their own, which says nothing about the points that are left.
        if let (Some(allowance), Call::GraphQl(_)) = (notice.allowance, &request.call) {
            self.throttle.borrow_mut().observe(allowance, self.now());
        }

        let mut body = Vec::new();
        let mut size = response.content_length().unwrap_or(0);
        while size <= MAX_REPLY_BYTES {
            let Some(chunk) = response.chunk().await.map_err(broken)? else {
                return Ok((response.status(), notice, self.without_token(body)));
            };
            body.extend_from_slice(&chunk);
            size = body.len() as u64;
        }
        Err(Fault::Fatal(Failure::new(
            ProblemKind::BadReply,
            "a reply is over the limit of 512 MiB; check that the API address is GitHub's",
        )))
    }

    /// Whatever echoes the token, an error page or a comment, must not carry it into the output.
    fn without_token(&self, body: Vec<u8>) -> String {
        let text = String::from_utf8(body)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        let token = self.token.expose_secret();
        if token.len() >= SHORTEST_REAL_TOKEN && text.contains(token) {
            text.replace(token, "[token]")
        } else {
            text
        }
    }

    fn broken(&self, error: &reqwest::Error, timeout: Duration) -> Fault {
        let host = self.endpoint.url.authority();
        let what = if error.is_timeout() {
            format!("no reply from {host} within {timeout:.0?} (--timeout)")
        } else if error.is_connect() {
            format!("cannot connect to {host} ({})", cause(error))
        } else {
            format!("the connection to {host} broke ({})", cause(error))
        };
        Fault::Passing(
            Failure::new(ProblemKind::Network, what),
            if error.is_timeout() { Blame::TooHeavy } else { Blame::Unclear },
        )
    }
}

/// The innermost error, which is the one that says what happened.
fn cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source())
        .last()
        .map(ToString::to_string)
        .unwrap_or_default()
}
