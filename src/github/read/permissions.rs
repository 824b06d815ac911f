//! Whether a commenter is a collaborator. GitHub shows a private member's comments as an outsider's.

use serde::Deserialize;

use crate::github::wire::Batcher;
use crate::model::{Failure, Login, ProblemKind, Readable, RepoName};

#[derive(Deserialize)]
struct Permission {
    /// One of admin, write, read and none. The triage role counts as read here.
    permission: String,
    role_name: Option<String>,
}

/// Everyone may read a public repository, so it takes the triage role or a higher one.
pub async fn is_collaborator(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    login: &Login,
) -> Result<Readable<bool>, Failure> {
    let path =
        ["repos", repo.owner().as_str(), repo.name().as_str(), "collaborators", login.as_str(), "permission"];
    match batcher.get::<Permission>(batcher.client.endpoint.rest(&path)).await {
        Ok(found) => {
            let can_push = matches!(found.permission.as_str(), "admin" | "maintain" | "write");
            Ok(Readable::Known(can_push || found.role_name.as_deref() == Some("triage")))
        }
        Err(failure) if matches!(failure.kind, ProblemKind::Forbidden | ProblemKind::NotFound) => {
            Ok(Readable::Forbidden)
        }
        Err(failure) => Err(failure),
    }
}
