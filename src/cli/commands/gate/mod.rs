//! `gate`: its arguments, and telling the decision to people and to Actions.

mod live;

use std::time::Duration;

use super::Output;
use crate::cli::connect::Api;
use crate::cli::console::Console;
use crate::cli::source::{PolicyOverride, Replay, Source};
use crate::cli::targets::Targets;
use crate::cli::{Exit, actions};
use crate::gate::{self, Action, Decision, Reason, Terms};
use crate::github::MergeMethod;
use crate::model::{Address, Failure, Number, Oid, ProblemKind, Target};
use crate::policy::QuietPeriod;

const OUTPUT: &str = "GITHUB_OUTPUT";

const EXAMPLES: &str = "\
Examples:
  pr-sweep gate --demo 921                   See it decline, with no token
  pr-sweep gate acme/app#7                   Decide, and change nothing
  pr-sweep gate acme/app#7 --wait --apply    Wait for quiet, then arm or disarm
  pr-sweep gate --event --apply --no-arm     On a review event: only ever disarm

Exits 0 if clear, 1 if declined, 2 on error.";

/// Decide whether auto-merge may be armed now
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// OWNER/REPO#N, a pull request's URL, or N in the current repository
    #[arg(value_name = "TARGET", required_unless_present = "event")]
    address: Option<Address>,
    /// Take the pull request from the Actions event in GITHUB_EVENT_PATH
    #[arg(long, conflicts_with = "address")]
    event: bool,
    #[command(flatten)]
    output: Output,
    /// How long the conversation must have been still; a bare number is minutes, and 0 turns the gate off [default: the policy's, else 20m]
    #[arg(long, value_name = "PERIOD")]
    quiet_period: Option<QuietPeriod>,
    /// Sleep out the quiet period and read again, for up to three periods
    #[arg(long, conflicts_with_all = ["from", "demo"])]
    wait: bool,
    /// Decline unless this is the head
    #[arg(long, value_name = "SHA")]
    expect_head: Option<Oid>,
    /// Decline until every reviewer, and at least one, has passed the current work
    #[arg(long)]
    require_verdict: bool,
    /// Act on the answer: arm if clear, otherwise disarm and list any findings in a comment
    #[arg(long, conflicts_with_all = ["from", "demo"], help_heading = "Acting")]
    apply: bool,
    /// Never arm, only disarm and comment
    #[arg(long, requires = "apply", help_heading = "Acting")]
    no_arm: bool,
    /// Merge a clear pull request that GitHub will not arm because it could merge now
    #[arg(long, requires = "apply", help_heading = "Acting")]
    merge_if_ready: bool,
    /// How to merge [default: one the repository allows, squash first]
    #[arg(long, value_enum, value_name = "METHOD", requires = "apply", help_heading = "Acting")]
    merge_method: Option<MergeMethod>,
    #[command(flatten, next_help_heading = "Input")]
    replay: Replay,
    #[command(flatten)]
    policy: PolicyOverride,
    #[command(flatten)]
    api: Api,
}

pub async fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    let mut decision = decide(args, console).await;
    let head = decision.head.as_ref().map(Oid::to_string).unwrap_or_default();
    let outputs =
        format!("clear={}\nreason={}\nhead={head}\n", u8::from(decision.is_clear()), decision.reason());
    actions::append(OUTPUT, &outputs).unwrap_or_else(|failure| decision.fail(failure));

    if decision.reason() == Reason::Disabled {
        console
            .warn(&"a quiet period of 0 turns the whole gate off: review findings are not consulted either");
    }
    if decision.actions.contains(&Action::Ready) {
        console.warn(
            &"nothing was armed, because the pull request could merge right now; --merge-if-ready merges it",
        );
    }
    console.problems(decision.problems());
    console.show(&decision, args.output.format)?;
    Ok(match decision.reason() {
        Reason::Error => Exit::Error,
        _ if decision.is_clear() => Exit::Success,
        _ => Exit::Negative,
    })
}

async fn decide(args: &Args, console: &Console) -> Decision {
    let targets = Targets {
        addresses: args.address.iter().cloned().collect(),
        event: args.event,
        ..Targets::default()
    };
    let period = args.quiet_period.map(|period| period.0);
    let terms =
        Terms { period, head: args.expect_head.clone(), require_verdict: args.require_verdict, armed: false };
    let mut known = None;
    let decided = async {
        if args.replay.is_on() {
            let facts = Source {
                targets: &targets,
                replay: &args.replay,
                policy: args.policy.read(),
                ledger: None,
                api: &args.api,
            }
            .replayed();
            let failures = facts.problems.iter().map(|problem| problem.failure.clone());
            let (target, _) =
                one_pull_request(&facts.scope.targets, failures.filter(|_| facts.only_pull().is_none()))?;
            return Ok(gate::decide(&facts, &target, &terms));
        }
        let (found, failures) = targets.resolve(Some(&args.api.endpoint()?), None);
        let (target, number) = one_pull_request(&found, failures)?;
        let target = known.insert(target);
        if period == Some(Duration::ZERO) && !args.apply {
            return Ok(Decision::bare(Some(target), Reason::Disabled));
        }
        // The gate may spend the points that other commands keep for it.
        let client = args.api.client(0, console)?;
        Ok(live::run(args, &client, target, number, terms, console).await)
    };
    decided.await.unwrap_or_else(|failure| {
        let mut decision = Decision::bare(known.as_ref(), Reason::Error);
        decision.fail(failure);
        decision
    })
}

fn one_pull_request(
    targets: &[Target],
    failures: impl IntoIterator<Item = Failure>,
) -> Result<(Target, Number), Failure> {
    match (failures.into_iter().next(), targets) {
        (Some(failure), _) => Err(failure),
        (None, [target @ Target { number: Some(number), .. }]) => Ok((target.clone(), *number)),
        _ => {
            Err(Failure::new(ProblemKind::Target, "the gate needs one pull request; name it as OWNER/REPO#N"))
        }
    }
}
