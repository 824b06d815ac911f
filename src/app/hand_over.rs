//! Hands one pull request's order to the user's command, as `dispatch --moves` would.

use std::time::Duration;

use chrono::Utc;

use super::details;
use super::source::Source;
use super::stop::Stop;
use super::user_command::{Output, UserCommand};
use super::wanted::{Wanted, by_assessment};
use crate::dispatch::{self, History, Invitation, Kind, Options};
use crate::model::{Failure, Name, ProblemKind, Target};
use crate::orders::{self, Loads};
use crate::rules;

pub struct Request {
    pub pull_request: Target,
    pub member: Name,
    /// How busy each member is, which one pull request cannot show.
    pub loads: Loads,
    pub command: UserCommand,
    pub command_timeout: Duration,
    pub stop: Stop,
}

pub async fn run(source: &Source, request: &Request) -> Result<(), Failure> {
    let invitation = request.stop.allow_during(invitation(source, request)).await??;
    request.command.deliver(&invitation, request.command_timeout, Output::Hidden, &request.stop).await
}

/// It reads the pull request afresh, since an agent will act on what it is given.
async fn invitation(source: &Source, request: &Request) -> Result<Invitation, Failure> {
    let source = source.pointed_at(&request.pull_request);
    let member = request.member.clone();
    let needs = by_assessment(move |assessment| {
        let mut needs = orders::to_write(assessment, Some(&member));
        needs.extend(rules::to_know_teams(&assessment.turn));
        if assessment.context.pull.merged_at.is_some() {
            needs.extend(rules::follow_ups::needs(assessment));
        }
        needs
    });
    let loaded = source.load(Wanted { follow_ups: Some(&needs), ..Wanted::open(&needs) }).await;
    let shell = details::shell(&source);
    let options = Options {
        mode: None,
        moves: true,
        picked: Some(&request.member),
        shell: shell.as_ref(),
        reoffer_after: Duration::ZERO,
        now: Utc::now(),
    };
    let dispatch = dispatch::plan(&loaded.snapshot, &mut History::default(), &options);
    let is_their_move = |invitation: &&Invitation| {
        Some(invitation.number) == request.pull_request.number
            && invitation.member == request.member
            && matches!(invitation.kind, Kind::Addressed | Kind::Move)
    };
    let Some(mut invitation) = dispatch.invitations.iter().find(is_their_move).cloned() else {
        let cause = match (dispatch.problems().first(), dispatch.open.first()) {
            (Some(problem), _) => problem.failure.to_string(),
            (None, Some(open)) => open.reason.clone(),
            (None, None) => "it is no longer their move".into(),
        };
        return Err(Failure::new(
            ProblemKind::Delivery,
            format!("{} was not invited: {cause}", request.member),
        ));
    };
    if let Some(order) = &mut invitation.order {
        request.loads.rank(order);
    }
    Ok(invitation)
}
