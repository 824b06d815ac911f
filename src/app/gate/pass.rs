//! Runs the gate on every labelled pull request. It never waits for one, so it suits cron.

use std::collections::BTreeSet;

use futures_util::future::join;

use super::executor::Executor;
use super::reader::Reader;
use crate::app::wanted::{Wanted, only_the_list};
use crate::gate::{self, Judge, Lineup, Pass, Run};
use crate::github::{self, Fetched, Plan, Select};
use crate::model::{Failure, Problem, ProblemKind, Progress, Reason, Repository, Target, Time};

const NEEDS_AN_APP: &str = "the policy sets update_branch, but an update by a workflow's own token starts no checks, so no branch was updated; give the gate an app's token, or turn update_branch off";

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

    let mut lines = Vec::new();
    for (index, fetched) in reads.into_iter().enumerate() {
        problems.extend(fetched.problems);
        for mut repository in fetched.repositories {
            // The second read is of repositories that the first has listed.
            let is_first_read = index == 0;
            let takes_turns = fetched.whole.contains(&repository.name);
            let line = Line::of(&mut repository, takes_turns, fetched.at, reader, &targets, &run);
            if line.takes_turns && line.judge.cannot_update {
                problems.push(Failure::new(ProblemKind::Auth, NEEDS_AN_APP).in_repo(&repository.name));
            }
            lines.push(line);
            repositories.extend(is_first_read.then_some(repository));
        }
    }
    for executor in lines.iter_mut().flat_map(|line| &mut line.executors) {
        executor.disarm_if_due().await;
    }
    for line in &mut lines {
        line.execute().await;
    }
    let decisions = lines.into_iter().flat_map(|line| line.executors).map(Executor::into_decision);
    Pass::new(label, &repositories, decisions.collect(), problems)
}

/// The pull requests of one repository that the pass decides, oldest first.
struct Line<'a> {
    judge: Judge,
    read_at: Time,
    takes_turns: bool,
    executors: Vec<Executor<'a>>,
}

impl<'a> Line<'a> {
    /// Takes the pull requests out of `repository`, and decides each as if it were alone.
    fn of(
        repository: &mut Repository,
        takes_turns: bool,
        read_at: Time,
        reader: Reader<'a>,
        targets: &[Target],
        run: &Run,
    ) -> Self {
        let mut pulls = std::mem::take(&mut repository.pull_requests);
        pulls.sort_by_key(|pull| (pull.created_at, pull.number));
        let (repo, judge) = (&repository.name, Judge::of(repository, run));
        let mut executors = Vec::new();
        for pull in pulls {
            let is_a_target = targets.contains(&Target { repo: repo.clone(), number: Some(pull.number) });
            if !is_a_target && gate::is_left_alone(&pull, run) {
                continue;
            }
            let mut decision = judge.decide(&pull, read_at, run);
            if run.state.viewer.is_none() {
                decision.fail(Failure::new(
                    ProblemKind::Auth,
                    "the token's login could not be read, so the gate cannot tell whether it or someone else enabled auto-merge; run again",
                ));
            }
            let number = pull.number;
            let reading = reader.reading(decision, Some(pull), None);
            executors.push(Executor::new(reader, repo.clone(), number, run.clone(), reading));
        }
        Self { judge, read_at, takes_turns, executors }
    }

    /// Acts on each in turn, and decides it again where what became of the older ones bears on it.
    async fn execute(&mut self) {
        let mut lineup = Lineup::new(self.takes_turns);
        for executor in &mut self.executors {
            let Some(pull) = executor.reading.pull.clone() else { continue };
            executor.run.state.lineup = lineup;
            if executor.run.state.lineup.bears_on(&pull)
                && executor.reading.decision.reason() != Reason::Error
            {
                executor.reading.decision = self.judge.decide(&pull, self.read_at, &executor.run);
            }
            executor.execute().await;
            lineup = std::mem::take(&mut executor.run.state.lineup);
            // A push in between can have changed its files.
            lineup.add(executor.reading.pull.as_ref().unwrap_or(&pull), executor.place());
        }
    }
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
