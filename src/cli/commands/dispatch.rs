//! `dispatch`: plan the invitations, deliver them, and remember which arrived.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use chrono::{SubsecRound, Utc};

use super::Output;
use crate::cli::console::Console;
use crate::cli::courier::Courier;
use crate::cli::files::{self, Lock};
use crate::cli::source::SourceArgs;
use crate::cli::targets::Targets;
use crate::cli::{Exit, duration};
use crate::dispatch::{self, Delivery, Dispatch, History, Mode, Terms};
use crate::github::Purpose;
use crate::model::{Failure, ProblemKind};
use crate::text::saved;

const EXAMPLES: &str = "\
Examples:
  pr-sweep dispatch --demo      See who would be invited, with no token
  pr-sweep dispatch acme/app --exec ./wake-agent --state dispatch.json
                                Invite each member once for each head

It never writes to GitHub. Exits 0, or 2 if anything was not read or delivered.";

/// Invite members to review, by the trust they have earned
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    output: Output,
    /// How every open request is offered [default: its Mode: line, else solo]
    #[arg(long, value_enum)]
    mode: Option<Mode>,
    /// Run this for each invitation, with no shell and the invitation as JSON on stdin
    #[arg(long, value_name = "COMMAND", help_heading = "Delivery")]
    exec: Option<Courier>,
    /// Longest time for one run of the command [default: that of --timeout]
    #[arg(long, value_name = "DURATION", value_parser = duration, help_heading = "Delivery")]
    exec_timeout: Option<Duration>,
    /// Remember deliveries here, so that a member is invited once for each head
    #[arg(long, value_name = "FILE", help_heading = "Delivery")]
    state: Option<PathBuf>,
    /// Pass a claim that nobody took to the next candidate after this long
    #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = duration, help_heading = "Delivery")]
    reoffer_after: Duration,
    #[command(flatten)]
    source: SourceArgs,
}

pub async fn run(args: &Args, console: &Console) -> Result<Exit, Failure> {
    // Locked before the read, so that a run which had to wait does not act on old facts.
    let (mut state, unusable) = State::open(args.state.as_deref(), console)
        .map_or_else(|failure| (State::default(), Some(failure)), |state| (state, None));
    let (snapshot, _) =
        args.source.source(&args.targets).load(Purpose::Sweep, &mut HashMap::new(), console).await;
    state.history.prune(&snapshot);
    let terms = Terms {
        mode: args.mode,
        history: &state.history,
        reoffer_after: args.reoffer_after,
        now: Utc::now(),
    };
    let mut dispatch = dispatch::plan(&snapshot, &terms);

    let delivered = match (unusable, &args.exec) {
        (Some(failure), _) => Err(failure),
        (None, Some(courier)) => {
            deliver(&mut dispatch, courier, args.exec_timeout.unwrap_or(args.source.api.timeout), &mut state)
                .await
        }
        (None, None) => Ok(()),
    };
    delivered.unwrap_or_else(|failure| dispatch.add_problem(failure));
    dispatch.notes.iter().for_each(|note| console.note(note));
    console.problems(dispatch.problems());
    console.show(&dispatch, args.output.format)?;
    Ok(if dispatch.problems().is_empty() { Exit::Success } else { Exit::Error })
}

/// A failed delivery does not stop the others. A state that cannot be saved does, or they would repeat.
async fn deliver(
    dispatch: &mut Dispatch,
    courier: &Courier,
    limit: Duration,
    state: &mut State<'_>,
) -> Result<(), Failure> {
    state.save()?;
    for index in 0..dispatch.invitations.len() {
        let invitation = &mut dispatch.invitations[index];
        if invitation.delivery != Delivery::Pending {
            continue;
        }
        match courier.deliver(invitation, limit).await {
            Ok(()) => {
                invitation.delivery = Delivery::Delivered;
                state.history.record(invitation, Utc::now().trunc_subsecs(3));
                state.save()?;
            }
            Err(failure) => {
                invitation.delivery = Delivery::Failed;
                let problem = failure.in_pull(&invitation.repo, invitation.number);
                dispatch.add_problem(problem);
            }
        }
    }
    Ok(())
}

#[derive(Default)]
struct State<'a> {
    history: History,
    file: Option<(&'a Path, Lock)>,
}

impl<'a> State<'a> {
    fn open(path: Option<&'a Path>, console: &Console) -> Result<Self, Failure> {
        const MAX_BYTES: u64 = 64 << 20;
        let Some(path) = path else { return Ok(Self::default()) };
        let lock = files::lock(path, console).map_err(|cause| unusable(path, &cause))?;
        let history = match files::is_missing(path) {
            true => History::default(),
            false => files::read(path, MAX_BYTES).and_then(|text| saved::versioned(&text)).map_err(|cause| {
                unusable(path, &format!("{cause}. It was left as it is and nothing was delivered; moving it away invites everyone again"))
            })?,
        };
        Ok(Self { history, file: Some((path, lock)) })
    }

    fn save(&self) -> Result<(), Failure> {
        self.file.as_ref().map_or(Ok(()), |(path, _)| {
            files::write_json(path, &self.history).map_err(|cause| unusable(path, &cause))
        })
    }
}

fn unusable(path: &Path, cause: &str) -> Failure {
    Failure::new(ProblemKind::State, format!("{}: {cause}", path.display()))
}
