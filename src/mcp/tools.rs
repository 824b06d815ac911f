//! Each tool: when to use it, its schemas, and the use case behind it.

use std::num::NonZeroUsize;

use rmcp::model::{self, CallToolResult, ContentBlock, JsonObject, ToolAnnotations};
use schemars::JsonSchema;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::arguments::{self, Repositories};
use super::{budget, reach, schemas};
use crate::app::{self, Member, Source};
use crate::gate::{self, Decision};
use crate::model::Reason;
use crate::orders::{Budget, Orders};
use crate::render::json;
use crate::render::output::{BoardOutput, ReportOutput};

/// Clients cut an error that is longer than 10,000 characters, and an inbox's cursor must cover only what is read.
const MOST_BYTES_OF_AN_ERROR: usize = 9_500;

/// What a call takes from the server's command line, unless it gives its own.
#[derive(Clone)]
pub struct Defaults {
    pub source: Source,
    pub budget: NonZeroUsize,
    /// Whether a call may name targets beyond those of `source`.
    pub any_repository: bool,
}

#[derive(Clone, Copy, strum::EnumIter, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Tool {
    Inbox,
    Show,
    Gate,
    Sweep,
    Board,
}

impl Tool {
    pub fn describe(self) -> model::Tool {
        match self {
            Self::Inbox => self.with::<arguments::Inbox, Orders>(
                "Use this first, to learn what you must do. It gives a work order for each pull request whose move is \
                 the member's, longest wait first: `ask` says what to do and how to record it, and the rest is the \
                 evidence, with review findings whole, failing checks and conflicts. `commands` are ready to run. If `omitted` is above 0, call it \
                 again with `after` set to `cursor`.",
            ),
            Self::Show => self.with::<arguments::Show, Orders>(
                "Use this when you have one pull request in hand, such as after a push or a reply. It reads it afresh, \
                 and gives its work order whoever's move it is: what is still open, and who must act.",
            ),
            Self::Gate => self.with::<arguments::Gate, Decision>(
                "Use this just before you merge a pull request or enable auto-merge. Go ahead only if `clear` is true; \
                 otherwise `reason` says what stands in the way. It only decides, and merges nothing.",
            ),
            Self::Sweep => self.with::<Repositories, ReportOutput<'_>>(
                "Use this to drive a team's round. It lists every open pull request with whose move it is and its \
                 findings in one line each: nobody assigned, a wrong name, or a review finding that nobody answered. \
                 In a busy repository the least urgent are left out; for one member's work, use inbox.",
            ),
            Self::Board => self.with::<Repositories, BoardOutput<'_>>(
                "Use this for a maintainer's overview. It puts every open pull request in one group by who must act: \
                 ready to merge, maintainers, reviewers, owners, nobody, apps, drafts and dormant.",
            ),
        }
    }

    fn with<Input: JsonSchema, Output: JsonSchema>(self, description: &'static str) -> model::Tool {
        model::Tool::new(<&str>::from(self), description, schemas::input::<Input>())
            .with_raw_output_schema(schemas::output::<Output>())
            .annotate(
                ToolAnnotations::new().read_only(true).destructive(false).idempotent(true).open_world(true),
            )
    }

    /// Wrong arguments are the tool's error and not the protocol's, so that a model sees why.
    pub async fn call(self, defaults: Defaults, arguments: JsonObject) -> CallToolResult {
        let result = match self {
            Self::Inbox => inbox(defaults, arguments).await,
            Self::Show => show(defaults, arguments).await,
            Self::Gate => gate(defaults, arguments).await,
            Self::Sweep => sweep(defaults, arguments).await,
            Self::Board => board(defaults, arguments).await,
        };
        result.unwrap_or_else(|cause| CallToolResult::error(vec![ContentBlock::text(cause)]))
    }
}

type Answer = Result<CallToolResult, String>;

async fn inbox(defaults: Defaults, arguments: JsonObject) -> Answer {
    let arguments::Inbox { member, targets, org, budget: bytes, after } = parse(arguments)?;
    let request = app::inbox::Request {
        member: Member::named(&member)?,
        budget: defaults.for_orders(bytes),
        after: after.unwrap_or_default().parse()?,
        refresh: false,
        patience: Default::default(),
    };
    let orders =
        app::inbox::run(&defaults.reading(Repositories { targets, org, budget: None })?, &request).await;
    answer(&orders, orders.complete)
}

async fn show(defaults: Defaults, arguments: JsonObject) -> Answer {
    let arguments::Show { target, budget: bytes } = parse(arguments)?;
    let request = app::show::Request {
        budget: defaults.for_orders(bytes),
        after: Default::default(),
        patience: Default::default(),
    };
    let orders = app::show::run(&defaults.reading(Repositories::one(target))?, &request).await.orders;
    answer(&orders, orders.complete)
}

async fn gate(defaults: Defaults, arguments: JsonObject) -> Answer {
    let arguments::Gate { target, expect_head, require_verdict, budget: bytes } = parse(arguments)?;
    let options = gate::Options {
        expected_head: expect_head.map(|head| head.parse()).transpose()?,
        require_verdict: require_verdict == Some(true),
        ..Default::default()
    };
    let request = app::gate::Request { options, ..Default::default() };
    let decision = app::gate::one(&defaults.reading(Repositories::one(target))?, &request).await;
    answer_with(budget::gate(&decision, defaults.bytes(bytes)), decision.reason() != Reason::Error)
}

async fn sweep(defaults: Defaults, arguments: JsonObject) -> Answer {
    let asked: Repositories = parse(arguments)?;
    let bytes = defaults.bytes(asked.budget);
    let request = app::sweep::Request { cached: true, ..Default::default() };
    let report = app::sweep::run(&defaults.reading(asked)?, &request).await.report;
    answer_with(budget::sweep(&report, bytes), report.complete)
}

async fn board(defaults: Defaults, arguments: JsonObject) -> Answer {
    let asked: Repositories = parse(arguments)?;
    let bytes = defaults.bytes(asked.budget);
    let board = app::board::run(&defaults.reading(asked)?, &app::board::Request::default()).await;
    answer_with(budget::board(&board, bytes), board.report.complete)
}

fn parse<T: DeserializeOwned>(arguments: JsonObject) -> Result<T, String> {
    serde_path_to_error::deserialize(serde_json::Value::Object(arguments))
        .map_err(|error| format!("wrong arguments ({error}); see the tool's input schema"))
}

impl Defaults {
    fn reading(&self, asked: Repositories) -> Result<Source, String> {
        let targets = asked.or(&self.source.targets)?;
        if !self.any_repository {
            reach::check(&self.source, &targets)?;
        }
        Ok(Source { targets, ..self.source.clone() })
    }

    fn bytes(&self, asked: Option<NonZeroUsize>) -> usize {
        asked.unwrap_or(self.budget).get()
    }

    fn for_orders(&self, asked: Option<NonZeroUsize>) -> Budget {
        Budget {
            bytes: self.bytes(asked),
            bytes_of_an_error: Some(MOST_BYTES_OF_AN_ERROR),
            measure: |orders| json::render(orders).len(),
        }
    }
}

fn answer(result: &impl Serialize, is_complete: bool) -> Answer {
    answer_with(serde_json::to_value(result), is_complete)
}

/// An incomplete read is an error that still carries what was read.
fn answer_with(json: serde_json::Result<serde_json::Value>, is_complete: bool) -> Answer {
    let value = json.map_err(|error| error.to_string())?;
    Ok(if is_complete { CallToolResult::structured(value) } else { CallToolResult::structured_error(value) })
}
