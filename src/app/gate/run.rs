//! The gate against live GitHub: read, decide, perhaps wait, and with `--apply` act on the decision.

use std::time::{Duration, Instant};

use chrono::Utc;

use super::request::{Acting, Request};
use crate::app::source::{Source, by_policy};
use crate::gate::{self, Action, Decision, Options, Step};
use crate::github::{self, Armed, Client, Plan, Select, Writer};
use crate::model::{Comment, Fact, Failure, Number, Observer, Progress, PullRequest, Snapshot, Target};
use crate::render::views::gate_comment;

pub async fn run(
    source: &Source,
    request: &Request,
    client: &Client,
    target: &Target,
    number: Number,
) -> Decision {
    let require_verdict = request.options.require_verdict;
    let plan = Plan {
        targets: vec![target.clone()],
        organizations: Vec::new(),
        select: Select::Named,
        policy: source.policy_file(),
        ledger: None,
        all_or_nothing: true,
        viewer: false,
        actions_run: None,
        needs: &by_policy(move |policy, pull| {
            &(&gate::needs(policy, require_verdict) | &[Fact::Activity].into())
                | &crate::rules::to_judge_review(policy, pull)
        }),
    };
    let writer = Writer::new(client, target.repo.clone(), number);
    let options = request.options.clone();
    let mut gate = Gate { request, client, plan, target, options, writer, actions: Vec::new() };
    let mut reading = gate.until_quiet(&source.connection.observer).await;
    if let Some(acting) = request.acting {
        gate.execute(acting, &mut reading).await;
    }
    reading.decision.actions = gate.actions;
    reading.decision
}

struct Gate<'a> {
    request: &'a Request,
    client: &'a Client,
    plan: Plan<'a>,
    target: &'a Target,
    options: Options,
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
        self.pull.as_ref()?.gate_comment()
    }
}

impl Gate<'_> {
    async fn read(&self) -> Reading {
        let fetched = github::fetch(self.client, &self.plan, None).await;
        // The earlier of the two clocks, so that neither running ahead can shorten the period.
        let now = fetched.at.min(Utc::now());
        let facts = Snapshot {
            repositories: fetched.repositories,
            problems: fetched.problems,
            ..Snapshot::empty(now)
        };
        let mut decision = gate::decide(&facts, self.target, &self.options);
        self.request.failure.iter().for_each(|failure| decision.fail(failure.clone()));
        let pull = facts.into_pulls().next();
        pull.iter().for_each(|pull| self.writer.remember(&pull.id));
        Reading { decision, pull }
    }

    async fn until_quiet(&mut self, observer: &Observer) -> Reading {
        let mut waited = Duration::ZERO;
        loop {
            let Reading { mut decision, pull } = self.read().await;
            self.options.head = self.options.head.take().or_else(|| decision.head.clone());
            let Some(wait) = self.request.wait.then(|| decision.next_wait(waited)).flatten() else {
                return Reading { decision, pull };
            };
            // An old arm survives a writer's push, and would merge it while we sleep.
            if self.request.acting.is_some() && !self.disarm(&mut decision).await {
                return Reading { decision, pull };
            }
            sleep(wait, observer).await;
            waited += wait;
        }
    }

    /// Takes the first step not yet taken, until none is left. Each can change the decision, and so the steps.
    async fn execute(&mut self, acting: Acting, reading: &mut Reading) {
        let mut taken = Vec::new();
        loop {
            let steps =
                gate::reconcile(&reading.decision, reading.pull.as_ref(), &self.options, acting.may_arm);
            let Some(step) = steps.into_iter().find(|step| !taken.contains(step)) else { return };
            taken.push(step);
            let result = match step {
                Step::Arm => self.arm(acting, reading).await,
                Step::Comment => self.keep_comment(reading).await,
                Step::Disarm => {
                    self.disarm(&mut reading.decision).await;
                    Ok(())
                }
            };
            result.unwrap_or_else(|failure| reading.decision.fail(failure));
        }
    }

    /// Arms, and then decides again, since a finding may have landed meanwhile.
    async fn arm(&mut self, acting: Acting, reading: &mut Reading) -> Result<(), Failure> {
        let Some(pull) = reading.pull.clone() else { return Ok(()) };
        let armed = self.writer.arm(&pull.head, acting.method).await;
        if matches!(armed, Ok(Armed::Yes)) {
            self.actions.push(Action::Armed);
            self.options.armed = true;
        }
        *reading = self.read().await;
        match armed {
            // A push or a finding explains a refusal better than GitHub's words do.
            _ if !reading.decision.is_clear() => {}
            Err(failure) => return Err(failure),
            Ok(Armed::Yes) => {}
            Ok(Armed::Ready(_)) if !acting.merge_if_ready => self.actions.push(Action::Ready),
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
        let body = gate_comment(&decision.findings);
        let is_current = |comment: Option<&Comment>| {
            comment.is_some_and(|comment| comment.body.replace('\r', "").trim() == body)
        };
        let Some(pull) = reading.pull.as_ref().filter(|_| !is_current(existing)) else {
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

async fn sleep(total: Duration, observer: &Observer) {
    let end = Instant::now() + total;
    let mut left = total;
    loop {
        observer(Progress::Sleeping { why: "the conversation to go quiet", left, total });
        if left.is_zero() {
            return;
        }
        tokio::time::sleep(left.min(Duration::from_secs(1))).await;
        left = end.saturating_duration_since(Instant::now());
    }
}
