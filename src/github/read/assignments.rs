//! Labels, assignees and requested reviewers.

use crate::github::paging::left_out;
use crate::github::wire::{Batcher, Lane, Load};
use crate::model::{Failure, Name, NodeId};

operations!("graphql/assignments.graphql": Labels, Requests, TeamNames);

/// Stands in for a team whose name the token may not read. It is still a reviewer.
const UNNAMED_TEAM: &str = "a team";

pub async fn labels(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Vec<String>, Failure> {
    let data = batcher
        .ask::<Labels>(labels::Variables { id: pull.0.clone() }, Load::detail(22, 1))
        .await?
        .whole()?;
    let connection = node!(data.node, labels::LabelsNode::PullRequest)?.labels.ok_or_else(left_out)?;
    page!(connection)?.map(|label| label.name).only()
}

/// The requested people and teams, then the assignees.
pub async fn requested(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Vec<Name>, Failure> {
    use requests::RequestsNodeOnPullRequestReviewRequestsNodesRequestedReviewer as Reviewer;
    let mut answer =
        batcher.ask::<Requests>(requests::Variables { id: pull.0.clone() }, Load::detail(35, 2)).await?;
    answer.errors.allow_forbidden("requestedReviewer");
    let node = node!(answer.whole()?.node, requests::RequestsNode::PullRequest)?;
    let (mut names, mut readable_team) = (Vec::new(), false);
    for request in page!(node.review_requests.ok_or_else(left_out)?)?.only()? {
        match request.requested_reviewer {
            Some(Reviewer::User(user)) => names.push(Name::new(&user.login)),
            Some(Reviewer::Mannequin(user)) => names.push(Name::new(&user.login)),
            Some(Reviewer::Team) => readable_team = true,
            Some(Reviewer::Bot) => {}
            Some(Reviewer::Unknown) | None => names.push(Name::new(UNNAMED_TEAM)),
        }
    }
    if readable_team {
        let teams = team_names(batcher, pull).await.ok().filter(|teams| !teams.is_empty());
        names.extend(teams.unwrap_or_else(|| vec![Name::new(UNNAMED_TEAM)]));
    }
    names.extend(page!(node.assignees)?.only()?.iter().map(|user| Name::new(&user.login)));
    Ok(names)
}

async fn team_names(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Vec<Name>, Failure> {
    use team_names::TeamNamesNodeOnPullRequestReviewRequestsNodesRequestedReviewer as Reviewer;
    let load = Load { lane: Lane::Teams, ..Load::detail(22, 1) };
    let data = batcher.ask::<TeamNames>(team_names::Variables { id: pull.0.clone() }, load).await?.data;
    let connection =
        node!(data.node, team_names::TeamNamesNode::PullRequest)?.review_requests.ok_or_else(left_out)?;
    let teams = page!(connection)?
        .only()?
        .into_iter()
        .filter_map(|request| node!(request.requested_reviewer, Reviewer::Team).ok());
    Ok(teams.map(|team| Name::new(&team.combined_slug)).collect())
}
