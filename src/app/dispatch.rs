//! `dispatch`: plan the invitations, deliver them, and remember which arrived.

use std::path::PathBuf;
use std::time::Duration;

use chrono::{SubsecRound, Utc};

use super::details;
use super::load::Loaded;
use super::source::{Source, now};
use super::stop::Stop;
use super::user_command::{Output, UserCommand};
use super::wanted::{Wanted, by_assessment};
use crate::dispatch::{self, Delivered, Delivery, Dispatch, Mode, Options};
use crate::model::{Failure, Snapshot};
use crate::store::DeliveryFile;
use crate::{orders, rules};

pub struct Request {
    pub mode: Option<Mode>,
    pub moves: bool,
    pub command: Option<UserCommand>,
    pub command_timeout: Duration,
    pub state: Option<PathBuf>,
    pub reoffer_after: Duration,
    pub stop: Stop,
}

pub async fn run(source: &Source, request: &Request) -> Dispatch {
    let read = request.stop.allow_during(read(source, request)).await;
    let (state, mut loaded) =
        read.unwrap_or_else(|failure| (Err(failure), Loaded::without_github(Snapshot::empty(now()))));
    let (mut state, unusable) = match state {
        Ok(state) => (state, None),
        Err(failure) => (DeliveryFile::default(), Some(failure)),
    };
    state.history.update(&loaded.snapshot);
    if request.moves {
        state.history.conflicts.apply_to(&mut loaded.snapshot);
    }
    let shell = details::shell(source);
    let options = Options {
        mode: request.mode,
        moves: request.moves,
        picked: None,
        shell: shell.as_ref(),
        reoffer_after: request.reoffer_after,
        now: Utc::now(),
    };
    let mut dispatch = dispatch::plan(&loaded.snapshot, &mut state.history, &options);
    if request.moves {
        let mut chosen = details::Chosen::new();
        for invitation in
            dispatch.invitations.iter().filter(|invitation| invitation.delivery == Delivery::Pending)
        {
            chosen
                .entry((invitation.repo.clone(), invitation.number))
                .or_default()
                .push(invitation.member.clone());
        }
        match request.stop.allow_during(details::read(&mut loaded, &chosen)).await {
            Ok(true) => dispatch = dispatch::plan(&loaded.snapshot, &mut state.history, &options),
            Ok(false) => {}
            Err(interrupted) => dispatch.add_problem(interrupted),
        }
    }
    if let Some(failure) = unusable {
        dispatch.add_problem(failure);
    } else if let Some(command) = &request.command {
        let delivered = deliver(&mut dispatch, command, request, &mut state).await;
        let saved = state.save();
        delivered.and(saved).unwrap_or_else(|failure| dispatch.add_problem(failure));
    }
    dispatch
}

async fn read<'a>(source: &Source, request: &'a Request) -> (Result<DeliveryFile<'a>, Failure>, Loaded) {
    // Locked before the read, so that a run which had to wait does not act on old facts.
    let state = DeliveryFile::open(request.state.as_deref(), &source.connection.observer).await;
    let moves = request.moves;
    let needs = by_assessment(move |assessment| {
        if moves {
            &orders::to_tell_news(assessment) | &rules::to_know_teams(&assessment.turn).collect()
        } else {
            assessment.to_read()
        }
    });
    (state, source.load(Wanted::round(&needs)).await)
}

/// A failed delivery does not stop the others. A failure to save the state does, because unrecorded deliveries would be repeated.
async fn deliver(
    dispatch: &mut Dispatch,
    command: &UserCommand,
    request: &Request,
    state: &mut DeliveryFile<'_>,
) -> Result<(), Failure> {
    state.save()?;
    for index in 0..dispatch.invitations.len() {
        let invitation = &mut dispatch.invitations[index];
        if invitation.delivery != Delivery::Pending {
            continue;
        }
        request.stop.check()?;
        match command.deliver(invitation, request.command_timeout, Output::ToStderr, &request.stop).await {
            Ok(()) => {
                invitation.delivery = Delivery::Delivered;
                state.record(Delivered::new(invitation, Utc::now().trunc_subsecs(3)))?;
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
