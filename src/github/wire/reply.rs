//! Tells what a reply means. Status 200 proves nothing: most of GitHub's failures come with it.

use std::collections::HashMap;
use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::document::alias;
use super::misfits::{Flaw, Misfit};
use super::older::Missing;
use crate::model::{Failure, Number, ProblemKind, Time};
use crate::text::inert;

/// Why a request brought no data.
#[derive(Debug)]
pub enum Fault {
    /// The request may work if it is sent again, or in smaller parts. If it was a write, it may have taken effect.
    Passing(Failure, Blame),
    /// Nothing was done, and nothing may be sent for this long.
    Limited { wait: Duration, which: &'static str },
    /// This request will never work, though others may.
    Refused(Refusal),
    /// No request will work.
    Fatal(Failure),
}

#[derive(Debug)]
pub struct Refusal {
    pub failure: Failure,
    /// What GitHub said, on one line.
    pub words: String,
    /// What the request named, and the server is too old to have.
    pub missing: Vec<Missing>,
}

impl Refusal {
    fn new(failure: Failure, words: &str) -> Self {
        Self { failure, words: inert::excerpt(words, 1000), missing: Vec::new() }
    }
}

/// Whether a smaller request would do better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blame {
    TooHeavy,
    /// The failure may have had nothing to do with the size of the request.
    Unclear,
}

impl Fault {
    pub fn failure(&self) -> Failure {
        match self {
            Self::Passing(failure, _) | Self::Fatal(failure) => failure.clone(),
            Self::Refused(refusal) => refusal.failure.clone(),
            Self::Limited { which, .. } => Failure::new(ProblemKind::RateLimit, format!("hit {which}")),
        }
    }
}

/// The root fields that were answered, and the errors beneath them.
#[derive(Debug)]
pub struct Reply {
    pub data: HashMap<String, Box<RawValue>>,
    pub errors: Errors,
}

#[derive(Clone, Debug, Deserialize)]
struct GraphError {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(default)]
    message: String,
    path: Option<Vec<Value>>,
    extensions: Option<Extensions>,
    /// For a value that could not be decoded: the pull request that it is in.
    #[serde(skip)]
    number: Option<Number>,
}

/// What GitHub adds to an error in the query's own text.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extensions {
    code: Option<String>,
    type_name: Option<String>,
    field_name: Option<String>,
}

/// This and the next are the kinds of the errors that pr-sweep itself adds to a reply.
const UNDECODABLE: &str = "UNDECODABLE";
const TOO_NEW: &str = "TOO_NEW";

pub fn not_understood(cause: &str) -> Failure {
    let message = format!(
        "GitHub's reply could not be understood ({cause}); run again, and if it lasts, report what `pr-sweep doctor` says"
    );
    Failure::new(ProblemKind::BadReply, message)
}

impl GraphError {
    fn is(&self, kinds: &[&str]) -> bool {
        self.kind.as_deref().is_some_and(|kind| kinds.contains(&kind))
    }

    fn is_passing(&self) -> bool {
        let message = self.message.to_lowercase();
        self.is(&["RESOURCE_LIMITS_EXCEEDED", "MAX_NODE_LIMIT_EXCEEDED", "SERVICE_UNAVAILABLE", "INTERNAL"])
            || (self.kind.is_none()
                && ["something went wrong", "timeout", "timedout"].iter().any(|sign| message.contains(sign)))
    }

    fn missing(&self) -> Option<Missing> {
        let Extensions { code, type_name, field_name } = self.extensions.clone()?;
        match code?.as_str() {
            "undefinedField" => Some(Missing::Field { object: type_name?, name: field_name? }),
            "undefinedType" => Some(Missing::Type(type_name?)),
            _ => None,
        }
    }

    fn refusal(&self) -> Refusal {
        Refusal::new(self.failure(), &self.message)
    }

    fn failure(&self) -> Failure {
        let detail = quoted(&self.message);
        if self.is(&[UNDECODABLE]) {
            not_understood(&self.message)
        } else if self.is(&[TOO_NEW]) {
            Failure::new(ProblemKind::Forbidden, &self.message)
        } else if self.is(&["NOT_FOUND"]) {
            Failure::new(
                ProblemKind::NotFound,
                format!("not found ({detail}); check the spelling, and that the token can see it"),
            )
        } else if self.is(&["FORBIDDEN", "INSUFFICIENT_SCOPES"]) {
            Failure::new(ProblemKind::Forbidden, format!("not permitted ({detail}); {PERMISSIONS}"))
        } else {
            Failure::new(ProblemKind::Server, format!("GitHub refused ({detail})"))
        }
    }
}

pub const PERMISSIONS: &str = "the token needs contents: read, pull-requests: read and issues: read, and must pass any SAML or IP restriction; `pr-sweep doctor` tells which";

/// Errors with the paths of the fields that they nulled.
#[derive(Clone, Debug, Default)]
pub struct Errors(Vec<GraphError>);

impl Errors {
    /// Removes and returns the errors at or beneath the field or index `step`.
    pub fn under(&mut self, step: impl Into<Value>) -> Errors {
        let step = step.into();
        let beneath = |error: &mut GraphError| {
            error.path.as_mut().is_some_and(|path| path.first() == Some(&step) && !path.remove(0).is_null())
        };
        Errors(self.0.extract_if(.., beneath).collect())
    }

    /// The errors at or beneath these fields, and those with no field.
    pub fn in_fields(&self, fields: &[String]) -> Errors {
        let is_ours = |error: &&GraphError| {
            error.path.iter().flatten().next().is_none_or(|step| fields.iter().any(|field| step == field))
        };
        Errors(self.0.iter().filter(is_ours).cloned().collect())
    }

    /// Forgets refusals at or beneath a field of this name, for what the caller can do without.
    /// Returns whether there were any.
    pub fn allow_forbidden(&mut self, field: &str) -> bool {
        let before = self.0.len();
        self.0.retain(|error| {
            !(error.is(&["FORBIDDEN", TOO_NEW]) && error.path.iter().flatten().any(|step| step == field))
        });
        self.0.len() < before
    }

    /// `root` is the name of the query's root field.
    pub fn add_misfit(&mut self, root: &str, Misfit { path, flaw, number }: Misfit) {
        let (kind, message) = match flaw {
            Flaw::NotA(expected) => {
                (UNDECODABLE, format!("{root}{} is not a valid {expected}", dotted(&path)))
            }
            Flaw::NotAsked(missing) => (TOO_NEW, too_old_for(&missing)),
        };
        self.0.push(GraphError {
            kind: Some(kind.into()),
            message,
            path: Some(path),
            extensions: None,
            number,
        });
    }

    /// The pull request in which a value could not be decoded.
    pub fn pull_request(&self) -> Option<Number> {
        self.0.iter().find_map(|error| error.number)
    }

    /// Each failure, with the path of its field. One that the server lacks is not given as a want of permission.
    pub fn each(&self) -> impl Iterator<Item = (Failure, String)> {
        self.0.iter().map(|error| {
            let mut failure = error.failure();
            if error.is(&[TOO_NEW]) {
                failure.kind = ProblemKind::BadReply;
            }
            (failure, dotted(error.path.as_deref().unwrap_or_default()))
        })
    }

    pub fn check(&self) -> Result<(), Failure> {
        self.0.first().map_or(Ok(()), |error| Err(error.failure()))
    }

    /// Why a write was not made.
    pub fn refusal(&self) -> Option<Refusal> {
        self.0.first().map(GraphError::refusal)
    }
}

pub fn too_old_for(missing: &Missing) -> String {
    let field = quoted(&missing.to_string());
    format!(
        "the server is too old to have the field {field}, so what it gives is unknown; upgrade the server"
    )
}

/// As in `.nodes[2].title`.
fn dotted(path: &[Value]) -> String {
    path.iter()
        .map(|step| step.as_str().map_or_else(|| format!("[{step}]"), |field| format!(".{field}")))
        .collect()
}

/// What is left of the token's hourly points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    pub remaining: u32,
    pub resets_at: Time,
}

/// What the headers say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Notice {
    pub date: Option<Time>,
    pub allowance: Option<Allowance>,
    retry_after: Option<Duration>,
}

impl Notice {
    pub fn read(headers: &HeaderMap) -> Self {
        let text = |name| headers.get(name)?.to_str().ok();
        let number = |name| text(name)?.trim().parse::<u32>().ok();
        let resets_at =
            number("x-ratelimit-reset").and_then(|seconds| Time::from_timestamp(seconds.into(), 0));
        Self {
            date: text("date")
                .and_then(|date| chrono::DateTime::parse_from_rfc2822(date).ok())
                .map(|date| date.to_utc()),
            allowance: number("x-ratelimit-remaining")
                .zip(resets_at)
                .map(|(remaining, resets_at)| Allowance { remaining, resets_at }),
            retry_after: number("retry-after").map(|seconds| Duration::from_secs(seconds.into())),
        }
    }
}

/// `now` is GitHub's time, against which a reset is measured.
pub fn interpret(status: StatusCode, notice: Notice, body: &str, now: Time) -> Result<Reply, Fault> {
    #[derive(Default, Deserialize)]
    struct Envelope {
        data: Option<HashMap<String, Box<RawValue>>>,
        errors: Option<Vec<GraphError>>,
        message: Option<String>,
    }
    let Envelope { data, errors, message } = serde_json::from_str(body).unwrap_or_default();
    let errors = errors.unwrap_or_default();
    let message = message.or_else(|| errors.first().map(|error| error.message.clone())).unwrap_or_default();
    let detail = if message.is_empty() {
        format!("HTTP {status}")
    } else {
        format!("HTTP {}: {}", status.as_u16(), quoted(&message))
    };

    let lower = message.to_lowercase();
    let secondary = lower.contains("secondary rate limit") || lower.contains("abuse detection");
    let spent = notice.allowance.is_some_and(|allowance| allowance.remaining == 0);
    let throttled = matches!(status.as_u16(), 403 | 429);
    if !secondary
        && (errors.iter().any(|error| error.is(&["RATE_LIMITED", "RATE_LIMIT"])) || (throttled && spent))
    {
        let until_reset =
            notice.allowance.map(|allowance| (allowance.resets_at - now).to_std().unwrap_or_default());
        return Err(limited(until_reset.or(notice.retry_after), "the hourly rate limit"));
    }
    if secondary || status == StatusCode::TOO_MANY_REQUESTS || (throttled && notice.retry_after.is_some()) {
        return Err(limited(notice.retry_after, "a secondary rate limit"));
    }

    let passing = |what: String, blame| Fault::Passing(Failure::new(ProblemKind::Server, what), blame);
    let gave_up = errors.iter().find(|error| error.is_passing());
    let is_too_heavy = matches!(status.as_u16(), 408 | 413 | 499 | 504)
        || gave_up.is_some_and(|error| !error.is(&["SERVICE_UNAVAILABLE", "INTERNAL"]));
    let blame = if is_too_heavy { Blame::TooHeavy } else { Blame::Unclear };
    let fatal = |kind, message: String| Err(Fault::Fatal(Failure::new(kind, message)));
    match status.as_u16() {
        200 => {}
        401 => {
            return fatal(
                ProblemKind::Auth,
                format!(
                    "GitHub rejected the token ({detail}); set GH_TOKEN to a valid one, or run `gh auth login`, and check it with `pr-sweep doctor`"
                ),
            );
        }
        403 => {
            let failure =
                Failure::new(ProblemKind::Forbidden, format!("not permitted ({detail}); {PERMISSIONS}"));
            return Err(Fault::Refused(Refusal::new(failure, &message)));
        }
        408 | 413 | 499.. => return Err(passing(format!("GitHub failed ({detail})"), blame)),
        300..=399 => {
            return fatal(
                ProblemKind::Endpoint,
                format!(
                    "the API redirects ({detail}), and the token does not follow; give the final address with --api-url"
                ),
            );
        }
        _ => {
            return fatal(
                ProblemKind::Endpoint,
                format!("the API refused the request ({detail}); check that its address ends in /graphql"),
            );
        }
    }
    if let Some(error) = gave_up {
        return Err(passing(format!("GitHub gave up on the query ({})", quoted(&error.message)), blame));
    }
    let placeless = |error: &&GraphError| data.is_none() || error.path.as_ref().is_none_or(Vec::is_empty);
    if let Some(error) = errors.iter().find(placeless) {
        let missing = errors.iter().filter_map(GraphError::missing).collect();
        return Err(Fault::Refused(Refusal { missing, ..error.refusal() }));
    }
    let data = data.ok_or_else(|| passing("the reply was cut short or held no data".into(), blame))?;
    Ok(Reply { data, errors: Errors(errors) })
}

/// A REST reply, as if it were the first root field of a query. Limits and outages look the same in both APIs.
pub fn interpret_rest(status: StatusCode, notice: Notice, body: String, now: Time) -> Result<Reply, Fault> {
    if status != StatusCode::OK {
        return interpret(status, notice, &body, now).map_err(|fault| match fault {
            // One resource that is missing or has moved says nothing about the endpoint.
            Fault::Fatal(failure) if failure.kind == ProblemKind::Endpoint => {
                let failure = Failure::new(ProblemKind::NotFound, format!("not found (HTTP {status})"));
                Fault::Refused(Refusal::new(failure, status.as_str()))
            }
            other => other,
        });
    }
    let resource = RawValue::from_string(body).map_err(|_| {
        Fault::Passing(Failure::new(ProblemKind::Server, "the reply was cut short"), Blame::Unclear)
    })?;
    Ok(Reply { data: HashMap::from([(alias(0), resource)]), errors: Errors::default() })
}

fn limited(wait: Option<Duration>, which: &'static str) -> Fault {
    // At least a second, so that a reset in the past cannot make a busy loop.
    Fault::Limited { wait: wait.unwrap_or(Duration::from_mins(1)).max(Duration::from_secs(1)), which }
}

fn quoted(message: &str) -> String {
    inert::excerpt(message.trim_end_matches('.'), 240)
}
