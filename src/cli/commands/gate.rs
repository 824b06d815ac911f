//! `gate`: its arguments, and telling the decision to people and to Actions.

use crate::app::gate::{Acting, Request};
use crate::app::{self, Source, Targets};
use crate::cli::actions;
use crate::cli::args::{LiveArgs, Output, Replay};
use crate::cli::console::{Console, Exit};
use crate::gate::{Action, Decision, Options, Reason};
use crate::model::{Address, Failure, MergeMethod, Oid};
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
    live: LiveArgs,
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
    let source = Source { origin: args.replay.origin(), ..args.live.source(targets, console) };
    let request = Request {
        options: Options {
            period: args.quiet_period.map(|period| period.0),
            head: args.expect_head.clone(),
            require_verdict: args.require_verdict,
            armed: false,
        },
        wait: args.wait,
        acting: args.apply.then_some(Acting {
            may_arm: !args.no_arm,
            merge_if_ready: args.merge_if_ready,
            method: args.merge_method,
        }),
        failure: actions::append(OUTPUT, "").err(),
    };
    app::gate::run(&source, &request).await
}
