//! `dispatch`: plan the invitations, deliver them, and remember which arrived.

use std::path::PathBuf;
use std::time::Duration;

use chrono::{SubsecRound, Utc};

use super::delivery::DeliveryCommand;
use super::source::{Source, Wanted, by_policy};
use crate::dispatch::{self, Delivery, Dispatch, Mode, Options};
use crate::model::Failure;
use crate::rules;
use crate::store::DeliveryFile;

pub struct Request {
    pub mode: Option<Mode>,
    pub command: Option<DeliveryCommand>,
    pub command_timeout: Duration,
    pub state: Option<PathBuf>,
    pub reoffer_after: Duration,
}

pub async fn run(source: &Source, request: &Request) -> Dispatch {
    // Locked before the read, so that a run which had to wait does not act on old facts.
    let (mut state, unusable) =
        match DeliveryFile::open(request.state.as_deref(), &source.connection.observer).await {
            Ok(state) => (state, None),
            Err(failure) => (DeliveryFile::default(), Some(failure)),
        };
    let snapshot = source.load(Wanted::open(&by_policy(rules::to_judge))).await.snapshot;
    state.history.prune(&snapshot);
    let options = Options {
        mode: request.mode,
        history: &state.history,
        reoffer_after: request.reoffer_after,
        now: Utc::now(),
    };
    let mut dispatch = dispatch::plan(&snapshot, &options);

    let delivered = match (unusable, &request.command) {
        (Some(failure), _) => Err(failure),
        (None, Some(command)) => deliver(&mut dispatch, command, request.command_timeout, &mut state).await,
        (None, None) => Ok(()),
    };
    delivered.unwrap_or_else(|failure| dispatch.add_problem(failure));
    dispatch
}

/// A failed delivery does not stop the others. A state that cannot be saved does, or they would repeat.
async fn deliver(
    dispatch: &mut Dispatch,
    command: &DeliveryCommand,
    limit: Duration,
    state: &mut DeliveryFile<'_>,
) -> Result<(), Failure> {
    state.save()?;
    for index in 0..dispatch.invitations.len() {
        let invitation = &mut dispatch.invitations[index];
        if invitation.delivery != Delivery::Pending {
            continue;
        }
        match command.deliver(invitation, limit).await {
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
