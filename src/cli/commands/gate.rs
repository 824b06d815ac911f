//! `gate`: its arguments, and telling the decision to people and to Actions.

use crate::app::gate::Request;
use crate::app::{self, Source, Stop};
use crate::cli::args::{LiveArgs, Output, Replay, TargetArgs, label};
use crate::cli::console::{Console, Exit};
use crate::cli::{actions, signals};
use crate::gate::{Action, Decision, Options};
use crate::model::{Failure, MergeMethod, Oid, ProblemKind, Reason};
use crate::policy::QuietPeriod;
use crate::render::{Format, View};

const OUTPUT: &str = "GITHUB_OUTPUT";

const EXAMPLES: &str = "\
Examples:
  pr-sweep gate --demo --label auto-merge    See it decide, with no token
  pr-sweep gate acme/app#7                   Decide, and change nothing
  pr-sweep gate acme/app#7 --wait --apply    Wait for reviews, then act
  pr-sweep gate --apply --merge-if-ready     Merge the checked-out branch
  pr-sweep gate --org acme --label auto-merge --apply --merge-if-ready
                                             Act on every labelled pull request

For one pull request, the exit status is 0 if clear, 1 if declined and 2 on error.
For repositories, it is 0 unless there was an error.";

/// Enable auto-merge only once reviews are finished and answered
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    targets: TargetArgs,
    /// Let only pull requests with this label merge, in place of the policy's merge_label. This also allows a whole repository as a target
    #[arg(long, value_parser = label)]
    label: Option<String>,
    #[command(flatten)]
    output: Output,
    /// How long to wait after the last push or review activity. A bare number is minutes. Without --label, 0 turns the whole gate off [default: the policy's, or 20m]
    #[arg(long, value_name = "PERIOD")]
    quiet_period: Option<QuietPeriod>,
    /// Wait for the quiet period, review bots and checks, for at most three quiet periods
    #[arg(long, conflicts_with_all = ["from", "demo"])]
    wait: bool,
    /// Decline unless this commit is the pull request's head
    #[arg(long, value_name = "SHA")]
    expect_head: Option<Oid>,
    /// Decline unless the pull request has reviewers, and they have approved the current work
    #[arg(long)]
    require_verdict: bool,
    /// Enable auto-merge if the pull request is clear, and otherwise disable it and say why in a comment. Without this flag, nothing is changed
    #[arg(long, conflicts_with_all = ["from", "demo"], help_heading = "Acting")]
    apply: bool,
    /// Never enable auto-merge. Only disable it and comment
    #[arg(long, help_heading = "Acting")]
    no_arm: bool,
    /// Merge directly if the pull request could merge now, since GitHub then refuses to enable auto-merge
    #[arg(long, help_heading = "Acting")]
    merge_if_ready: bool,
    /// How to merge [default: one that the repository and the base's rules allow, squash first]
    #[arg(long, value_enum, value_name = "METHOD", help_heading = "Acting")]
    merge_method: Option<MergeMethod>,
    #[command(flatten, next_help_heading = "Input")]
    replay: Replay,
    #[command(flatten)]
    live: LiveArgs,
}

pub async fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    let targets = args.targets.targets().narrowed_to_one();
    let mut source = Source { origin: args.replay.origin(), ..args.live.source(targets, console) };
    if args.label.is_none() {
        source = app::gate::target(&source).await?;
    }
    let request = Request {
        options: args.options(),
        wait: args.wait,
        failure: actions::append(OUTPUT, "").err(),
        stop: if args.apply { signals::stop_on_signal()? } else { Stop::default() },
    };
    let gate = Gate { source, request, console, format: args.output.format };
    let targets = &gate.source.targets;
    match &args.label {
        Some(label) if targets.name_an_issue() => gate.pass(label).await,
        Some(_) if targets.name_one_pull_request() => gate.one().await,
        Some(_) if args.wait || args.expect_head.is_some() => {
            let message =
                "--wait and --expect-head are for one pull request; for repositories, run it again from cron";
            Err(Failure::new(ProblemKind::Target, message))
        }
        Some(label) => gate.pass(label).await,
        None => gate.one().await,
    }
}

impl Args {
    fn options(&self) -> Options {
        Options {
            period: self.quiet_period.map(|period| period.0),
            expected_head: self.expect_head.clone(),
            require_verdict: self.require_verdict,
            label: self.label.clone(),
            apply: self.apply,
            no_arm: self.no_arm,
            merge_if_ready: self.merge_if_ready,
            method: self.merge_method,
        }
    }
}

struct Gate<'a> {
    source: Source,
    request: Request,
    console: &'a Console,
    format: Format,
}

impl Gate<'_> {
    async fn one(&self) -> Result<Exit, Failure> {
        let mut decision = app::gate::one(&self.source, &self.request).await;
        if let Err(failure) = write_outputs(&decision) {
            app::gate::retract(&self.source, &self.request, &mut decision, failure).await;
        }
        self.warn(std::slice::from_ref(&decision));
        self.console.notes(&decision.notes);
        self.console.problems(decision.problems());
        if let Err(failure) = self.show(&decision) {
            app::gate::retract(&self.source, &self.request, &mut decision, failure).await;
            self.console.problems(decision.problems());
            write_outputs(&decision)?;
        }
        if decision.reason() == Reason::Error {
            return Ok(Exit::Error);
        }
        Ok(if decision.is_clear() { Exit::Success } else { Exit::Negative })
    }

    async fn pass(&self, label: &str) -> Result<Exit, Failure> {
        let mut pass = app::gate::pass(&self.source, &self.request, label).await;
        self.warn(&pass.decisions);
        self.console.notes(&pass.notes);
        self.console.problems(&pass.problems);
        if let Err(failure) = self.show(&pass) {
            for decision in
                pass.decisions.iter_mut().filter(|decision| decision.actions.contains(&Action::Armed))
            {
                app::gate::retract(&self.source, &self.request, decision, failure.clone()).await;
                self.console.problems(decision.problems());
            }
            return Err(failure);
        }
        Ok(if pass.is_complete() { Exit::Success } else { Exit::Error })
    }

    fn warn(&self, decisions: &[Decision]) {
        if decisions.iter().any(|decision| decision.reason() == Reason::Disabled) {
            self.console.warn(
                &"a quiet period of 0 turns the whole gate off: review findings are not consulted either",
            );
        }
        if decisions.iter().any(|decision| decision.actions.contains(&Action::Ready)) {
            self.console.warn(&"nothing was armed, because the pull request could merge right now; --merge-if-ready merges it");
        }
    }

    fn show(&self, view: &impl View) -> Result<(), Failure> {
        self.console.show(view, self.format)?;
        actions::offer_summary(view, self.console);
        Ok(())
    }
}

fn write_outputs(decision: &Decision) -> Result<(), Failure> {
    let head = decision.head.as_ref().map(Oid::to_string).unwrap_or_default();
    actions::append(
        OUTPUT,
        &format!("clear={}\nreason={}\nhead={head}\n", u8::from(decision.is_clear()), decision.reason()),
    )
}
