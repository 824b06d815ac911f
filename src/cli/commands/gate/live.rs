//! The gate against live GitHub: read, decide, perhaps wait, and with `--apply` act on the decision.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use chrono::{TimeDelta, Utc};

use super::{Args, OUTPUT};
use crate::cli::actions;
use crate::cli::console::Console;
use crate::gate::{self, Action, Decision, Reason, Terms};
use crate::github::{self, Armed, Client, Plan, Purpose, Writer};
use crate::model::{Comment, Failure, Number, PullRequest, Snapshot, Target};
use crate::render::views::gate_comment;
use crate::text::phrase;

pub async fn run(
    args: &Args,
    client: &Client,
    target: &Target,
    number: Number,
    terms: Terms,
    console: &Console,
) -> Decision {
    let purpose = Purpose::Gate { verdicts: args.require_verdict };
    let plan = Plan {
        purpose,
        targets: vec![target.clone()],
        organizations: Vec::new(),
        policy: args.policy.read(),
        ledger: None,
    };
    let writer = Writer::new(client, target.repo.clone(), number);
    let mut gate = Gate { args, client, plan, target, terms, writer, actions: Vec::new() };
    let mut reading = gate.until_quiet(console).await;
    if args.apply {
        gate.apply(&mut reading).await;
    }
    reading.decision.actions = gate.actions;
    reading.decision
}

struct Gate<'a> {
    args: &'a Args,
    client: &'a Client,
    plan: Plan,
    target: &'a Target,
    terms: Terms,
    writer: Writer<'a>,
    actions: Vec<Action>,
}

/// A decision, and the pull request that it was made on.
struct Reading {
    decision: Decision,
    pull: Option<PullRequest>,
}

impl Reading {
    fn comment(&self) -> Option<&Comment> {
        self.pull.as_ref()?.details.conversation.as_ref()?.gate_comment()
    }
}

impl Gate<'_> {
    async fn read(&self) -> Reading {
        let fetched = github::fetch(self.client, &self.plan, &mut HashMap::new()).await;
        // The earlier of the two clocks, so that neither running ahead can shorten the period.
        let now = fetched.at.min(Utc::now());
        let facts = Snapshot {
            repositories: fetched.repositories,
            problems: fetched.problems,
            ..Snapshot::empty(now)
        };
        let decision = gate::decide(&facts, self.target, &self.terms);
        let pull = facts.into_pulls().next();
        pull.iter().for_each(|pull| self.writer.remember(&pull.id));
        Reading { decision, pull }
    }

    async fn until_quiet(&mut self, console: &Console) -> Reading {
        let mut waited = Duration::ZERO;
        loop {
            let Reading { mut decision, pull } = self.read().await;
            // An output that cannot be written must stop the gate before it arms anything.
            actions::append(OUTPUT, "").unwrap_or_else(|failure| decision.fail(failure));
            self.terms.head = self.terms.head.take().or_else(|| decision.head.clone());
            let Some(wait) = self.args.wait.then(|| decision.next_wait(waited)).flatten() else {
                return Reading { decision, pull };
            };
            // An old arm survives a writer's push, and would merge it while we sleep.
            if self.args.apply && !self.disarm(&mut decision).await {
                return Reading { decision, pull };
            }
            sleep(wait, console).await;
            waited += wait;
        }
    }

    async fn apply(&mut self, reading: &mut Reading) {
        if reading.decision.is_clear() && !self.args.no_arm {
            self.arm(reading).await.unwrap_or_else(|failure| reading.decision.fail(failure));
        }
        // Disarming comes before the comment, since it is the urgent one.
        let declined = !reading.decision.is_clear();
        if declined {
            self.disarm(&mut reading.decision).await;
        }
        if let Err(failure) = self.keep_comment(reading).await {
            reading.decision.fail(failure);
            if !declined {
                self.disarm(&mut reading.decision).await;
            }
        }
    }

    /// Arms, and then decides again, since a finding may have landed meanwhile.
    async fn arm(&mut self, reading: &mut Reading) -> Result<(), Failure> {
        let Some(pull) = reading.pull.clone().filter(|pull| gate::can_arm(pull, &self.terms)) else {
            return Ok(());
        };
        let armed = self.writer.arm(&pull.head, self.args.merge_method).await;
        if matches!(armed, Ok(Armed::Yes)) {
            self.actions.push(Action::Armed);
            self.terms.armed = true;
        }
        *reading = self.read().await;
        match armed {
            // A push or a finding explains a refusal better than GitHub's words do.
            _ if !reading.decision.is_clear() => {}
            Err(failure) => return Err(failure),
            Ok(Armed::Yes) => {}
            Ok(Armed::Ready(_)) if !self.args.merge_if_ready => self.actions.push(Action::Ready),
            Ok(Armed::Ready(method)) => {
                self.writer.merge(&pull.id, &pull.head, method).await?;
                self.actions.push(Action::Merged);
            }
        }
        Ok(())
    }

    /// Returns whether it worked. If not, the decision becomes an error.
    async fn disarm(&mut self, decision: &mut Decision) -> bool {
        let result = self.writer.disarm().await;
        self.actions.extend((result == Ok(true)).then_some(Action::Disarmed));
        result.map_err(|failure| decision.fail(failure)).is_ok()
    }

    async fn keep_comment(&mut self, reading: &Reading) -> Result<(), Failure> {
        let (existing, decision) = (reading.comment(), &reading.decision);
        let is_due = match decision.reason() {
            Reason::Findings => true,
            Reason::QuietAndClean => existing.is_some(),
            _ => false,
        };
        let body = gate_comment(&decision.findings);
        let is_current = |comment: Option<&Comment>| {
            comment.is_some_and(|comment| comment.body.replace('\r', "").trim() == body)
        };
        let Some(pull) = reading.pull.as_ref().filter(|_| is_due && !is_current(existing)) else {
            return Ok(());
        };
        let landed = async || {
            let again = self.read().await;
            again
                .decision
                .problems()
                .first()
                .map_or(Ok(is_current(again.comment())), |problem| Err(problem.failure.clone()))
        };
        self.writer.comment(&pull.id, existing.map(|comment| &comment.id), &body, landed).await?;
        self.actions.push(Action::Commented);
        Ok(())
    }
}

async fn sleep(wait: Duration, console: &Console) {
    let text = |left: Duration| {
        format!(
            "waiting {} for the conversation to go quiet",
            phrase::span(TimeDelta::seconds(left.as_secs_f64().round() as i64))
        )
    };
    if !console.is_live() {
        console.note(&text(wait));
    }
    console.start_progress("{spinner} {wide_msg}");
    let end = Instant::now() + wait;
    while let Some(left) = end.checked_duration_since(Instant::now()) {
        console.progress().set_message(text(left));
        tokio::time::sleep(left.min(Duration::from_secs(1))).await;
    }
    console.end_progress();
}
