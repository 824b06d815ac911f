//! Runs the gate on every labelled pull request. It never waits for one, so it suits cron.

use std::collections::BTreeSet;

use futures_util::future::join;

use super::executor::Executor;
use super::reader::Reader;
use crate::app::source::{Wanted, only_the_list};
use crate::gate::{self, Judge, Pass, Run};
use crate::github::{self, Fetched, Plan, Select};
use crate::model::{Failure, Problem, ProblemKind, Progress, Target};

pub async fn run(reader: Reader<'_>, label: &str, targets: Vec<Target>, mut problems: Vec<Problem>) -> Pass {
    let observer = &reader.source.connection.observer;
    observer(Progress::ReadStarted);
    let reads = reader.request.stop.allow_during(read(reader, label, &targets)).await;
    observer(Progress::ReadEnded);
    let reads = reads.unwrap_or_else(|failure| {
        problems.push(failure.into());
        Vec::new()
    });
    let mut repositories = Vec::new();
    let mut run = Run::from(&reader.request.options);
    run.state.viewer = reads.iter().find_map(|fetched| fetched.viewer.clone());

    let mut executors = Vec::new();
    for (index, fetched) in reads.into_iter().enumerate() {
        problems.extend(fetched.problems);
        for mut repository in fetched.repositories {
            let pulls = std::mem::take(&mut repository.pull_requests);
            let judge = Judge::of(&repository, &run);
            for pull in pulls {
                let (repo, number) = (repository.name.clone(), pull.number);
                let is_named = targets.contains(&Target { repo: repo.clone(), number: Some(number) });
                if is_named || !gate::is_left_alone(&pull, &run) {
                    let mut decision = judge.decide(&pull, fetched.at);
                    if run.state.viewer.is_none() {
                        decision.fail(Failure::new(
                            ProblemKind::Auth,
                            "the token's login could not be read, so the gate cannot tell whether it or someone else enabled auto-merge; run again",
                        ));
                    }
                    let reading = reader.reading(decision, Some(pull), None);
                    executors.push(Executor::new(reader, repo, number, run.clone(), reading));
                }
            }
            // The second read is of repositories that the first has listed.
            if index == 0 {
                repositories.push(repository);
            }
        }
    }
    for executor in &mut executors {
        executor.disarm_if_due().await;
    }
    for executor in &mut executors {
        executor.execute().await;
    }
    Pass::new(label, &repositories, executors.into_iter().map(Executor::into_decision).collect(), problems)
}

/// The labelled pull requests, and then the others that the token's login has armed.
async fn read(reader: Reader<'_>, label: &str, targets: &[Target]) -> Vec<Fetched> {
    let organizations = &reader.source.targets.organizations;
    let index = Plan {
        organizations: organizations.clone(),
        ..reader.source.plan(targets.to_vec(), &Wanted::open(&only_the_list))
    };
    let labelled = reader.fetch(targets.to_vec(), organizations, Select::Labelled(label.to_owned()));
    let (mut labelled, open) = join(labelled, github::fetch(reader.client, &index, None)).await;

    let mut seen = BTreeSet::new();
    for repository in &labelled.repositories {
        seen.extend(repository.pull_requests.iter().map(|pull| (&repository.name, pull.number)));
    }
    let mut armed_without_label = Vec::new();
    for repository in &open.repositories {
        let armed = repository.pull_requests.iter().filter(|pull| pull.is_armed_by(labelled.viewer.as_ref()));
        let unseen = armed.filter(|pull| !seen.contains(&(&repository.name, pull.number)));
        armed_without_label
            .extend(unseen.map(|pull| Target { repo: repository.name.clone(), number: Some(pull.number) }));
    }
    labelled.problems.extend(open.problems);
    if armed_without_label.is_empty() {
        return vec![labelled];
    }
    vec![labelled, reader.fetch(armed_without_label, &[], Select::Named).await]
}
