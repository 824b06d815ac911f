//! Labels, assignees and requested reviewers.

use crate::github::paging::{left_out, read_on};
use crate::github::wire::{Batcher, Lane, Load};
use crate::model::{Actor, Details, Failure, Login, Name, NodeId, ProblemKind, Readable, Team};

operations!("graphql/assignments.graphql": Labels, Requests, TeamNames, TeamMembers);

pub async fn labels(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Vec<String>, Failure> {
    let data = batcher
        .ask::<Labels>(labels::Variables { id: pull.0.clone() }, Load::detail(22, 1))
        .await?
        .whole()?;
    let connection = node!(data.node, labels::LabelsNode::PullRequest)?.labels.ok_or_else(left_out)?;
    page!(connection)?.map(|label| label.name).only()
}

pub struct Assignments {
    pending: Vec<Actor>,
    assignees: Vec<Name>,
}

impl Assignments {
    pub fn store_in(self, details: &mut Details) {
        let people = self.pending.iter().filter(|actor| !actor.bot).map(|actor| actor.login.name());
        details.requested = Readable::Known(people.chain(&self.assignees).cloned().collect());
        details.pending = self.pending;
        details.assignees = self.assignees;
    }
}

pub async fn requested(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Assignments, Failure> {
    use requests::RequestsNodeOnPullRequestReviewRequestsNodesRequestedReviewer as Reviewer;
    let mut answer =
        batcher.ask::<Requests>(requests::Variables { id: pull.0.clone() }, Load::detail(35, 2)).await?;
    answer.errors.allow_forbidden("requestedReviewer");
    let node = node!(answer.whole()?.node, requests::RequestsNode::PullRequest)?;
    let person = |login: &str| Actor { login: Login::new(login), bot: false };
    let mut pending = Vec::new();
    let mut readable_team = false;
    for request in page!(node.review_requests.ok_or_else(left_out)?)?.only()? {
        match request.requested_reviewer {
            Some(Reviewer::User(user)) => pending.push(person(&user.login)),
            Some(Reviewer::Mannequin(user)) => pending.push(person(&user.login)),
            Some(Reviewer::Bot(bot)) => pending.push(Actor { bot: true, ..person(&bot.login) }),
            Some(Reviewer::Team) => readable_team = true,
            Some(Reviewer::Unknown) | None => pending.push(person(Team::HIDDEN)),
        }
    }
    if readable_team {
        match team_names(batcher, pull).await {
            Ok(teams) if !teams.is_empty() => pending.extend(teams.iter().map(|team| person(team.as_str()))),
            // A classic token without read:org loses only the name. Any other failure would empty that team's queue.
            Err(failure) if failure.kind != ProblemKind::Forbidden => return Err(failure),
            _ => pending.push(person(Team::HIDDEN)),
        }
    }
    let assignees = page!(node.assignees)?.only()?.iter().map(|user| Name::new(&user.login)).collect();
    Ok(Assignments { pending, assignees })
}

async fn team_names(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Vec<Name>, Failure> {
    use team_names::TeamNamesNodeOnPullRequestReviewRequestsNodesRequestedReviewer as Reviewer;
    let load = Load { lane: Lane::Refusable, ..Load::detail(22, 1) };
    let data = batcher.ask::<TeamNames>(team_names::Variables { id: pull.0.clone() }, load).await?.whole()?;
    let connection =
        node!(data.node, team_names::TeamNamesNode::PullRequest)?.review_requests.ok_or_else(left_out)?;
    let teams = page!(connection)?
        .only()?
        .into_iter()
        .filter_map(|request| node!(request.requested_reviewer, Reviewer::Team).ok());
    Ok(teams.map(|team| Name::new(&team.combined_slug)).collect())
}

/// Everyone in a team or in its child teams.
pub async fn team_members(batcher: &Batcher<'_>, team: &Team) -> Result<Readable<Vec<Login>>, Failure> {
    let Team::Named { organization, slug } = team else { return Ok(Readable::Forbidden) };
    let fetch = async |after| {
        let variables =
            team_members::Variables { organization: organization.clone(), slug: slug.clone(), after };
        let load = Load { lane: Lane::Refusable, ..Load::detail(30, 1) };
        let data = batcher.ask::<TeamMembers>(variables, load).await?.whole()?;
        // GitHub gives null for a team that is secret.
        let secret = || Failure::new(ProblemKind::Forbidden, "the token cannot see the team");
        page!(data.organization.and_then(|organization| organization.team).ok_or_else(secret)?.members)
    };
    let members = async { read_on(fetch(None).await?, |_| false, &fetch).await };
    match members.await {
        Ok(users) => Ok(Readable::Known(users.iter().map(|user| Login::new(&user.login)).collect())),
        Err(failure) if matches!(failure.kind, ProblemKind::Forbidden | ProblemKind::NotFound) => {
            Ok(Readable::Forbidden)
        }
        Err(failure) => Err(failure),
    }
}
