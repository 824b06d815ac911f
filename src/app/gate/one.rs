//! The gate for one pull request: read, perhaps wait, and act.

use std::time::{Duration, Instant};

use super::executor::Executor;
use super::reader::Reader;
use crate::gate::{Decision, Run};
use crate::model::{Number, Observer, Progress, Reason, RepoName, Target};

pub async fn run(reader: Reader<'_>, repo: &RepoName, number: Number) -> Decision {
    let mut run = Run::from(&reader.request.options);
    let reading = reader.read_one(&Target { repo: repo.clone(), number: Some(number) }, &mut run).await;
    run.state.head = reading.decision.head.clone();
    let mut executor = Executor::new(reader, repo.clone(), number, run, reading);
    if reader.request.wait {
        wait(reader, &mut executor).await;
    }
    executor.execute().await;
    executor.into_decision()
}

async fn wait(reader: Reader<'_>, executor: &mut Executor<'_>) {
    let observer = &reader.source.connection.observer;
    let mut waited = Duration::ZERO;
    while let Some(wait) = executor.reading.decision.next_wait(waited) {
        // Auto-merge stays enabled after a writer's push, and could merge the pull request while the gate sleeps.
        executor.disarm_if_due().await;
        let decision = &executor.reading.decision;
        let why = match decision.reason() {
            Reason::Error => return,
            Reason::ReviewRunning => "a review bot",
            Reason::Checks => "the checks",
            _ => "the conversation to go quiet",
        };
        if waited.is_zero() {
            decision.warnings.iter().for_each(|warning| observer(Progress::Warning(warning)));
        }
        if let Err(failure) = reader.request.stop.allow_during(sleep(wait, why, observer)).await {
            observer(Progress::Sleeping { why, left: Duration::ZERO, total: wait });
            return executor.reading.decision.fail(failure);
        }
        waited += wait;
        executor.read_again().await;
    }
}

async fn sleep(total: Duration, why: &str, observer: &Observer) {
    let end = Instant::now() + total;
    let mut left = total;
    loop {
        observer(Progress::Sleeping { why, left, total });
        if left.is_zero() {
            return;
        }
        tokio::time::sleep(left.min(Duration::from_secs(1))).await;
        left = end.saturating_duration_since(Instant::now());
    }
}
