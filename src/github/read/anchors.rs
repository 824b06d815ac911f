//! The head and the last authored commit. The commit list is read only if the head is a merge or missing.

use crate::github::paging::read_on;
use crate::github::wire::{Batcher, Load};
use crate::model::{Anchors, Commit, Failure, NodeId, Oid, ProblemKind};

operations!("graphql/conversation.graphql": HeadCommit, Commits);

const FIRST_COMMITS: i64 = 5;

pub struct Head {
    pub oid: Oid,
    /// With the id of the last authored commit.
    pub anchors: Result<(Anchors, NodeId), Failure>,
}

struct Listed {
    id: NodeId,
    commit: Commit,
    merge: bool,
}

impl Listed {
    fn new(id: String, oid: Oid, at: DateTime, parents: i64) -> Self {
        Self { id: NodeId(id), commit: Commit { oid, at }, merge: parents >= 2 }
    }
}

pub async fn read(batcher: &Batcher<'_>, id: &NodeId) -> Result<Head, Failure> {
    use head_commit::HeadCommitNodeOnPullRequestHeadRefTarget as Target;
    let variables = head_commit::Variables { id: id.0.clone() };
    let mut answer = batcher.ask::<HeadCommit>(variables, Load::detail(15, 0)).await?;
    // The branch may be in a fork that the token cannot see. The commit list has the head too.
    answer.errors.allow_forbidden("headRef");
    let node = node!(answer.whole()?.node, head_commit::HeadCommitNode::PullRequest)?;
    let tip = match node.head_ref.and_then(|branch| branch.target) {
        Some(Target::Commit(tip)) => {
            Some(Listed::new(tip.id, tip.oid, tip.committed_date, tip.parents.total_count))
        }
        _ => None,
    };
    Ok(Head { anchors: anchors(batcher, id, &node.head_ref_oid, tip).await, oid: node.head_ref_oid })
}

async fn anchors(
    batcher: &Batcher<'_>,
    id: &NodeId,
    head: &Oid,
    tip: Option<Listed>,
) -> Result<(Anchors, NodeId), Failure> {
    let fetch = async |before: Option<String>| {
        let last = if before.is_some() { 100 } else { FIRST_COMMITS };
        let variables = commits::Variables { id: id.0.clone(), last, before };
        let data =
            batcher.ask::<Commits>(variables, Load::detail(20 + 3 * last as usize, 1)).await?.whole()?;
        let node = node!(data.node, commits::CommitsNode::PullRequest)?;
        Ok(page!(backward node.commits)?.map(|node| {
            let commit = node.commit;
            Listed::new(commit.id, commit.oid, commit.committed_date, commit.parents.total_count)
        }))
    };
    // The head need not be listed last.
    let not_head = |listed: &Listed| listed.commit.oid != *head;
    let newest_first = match tip {
        Some(tip) if !not_head(&tip) && !tip.merge => vec![tip],
        _ => {
            read_on(
                fetch(None).await?,
                |all| all.iter().skip_while(|listed| not_head(listed)).any(|listed| !listed.merge),
                fetch,
            )
            .await?
        }
    };
    let mut merges = Vec::new();
    for listed in newest_first.into_iter().skip_while(not_head) {
        if !listed.merge {
            merges.reverse();
            return Ok((Anchors { authored: listed.commit, merges }, listed.id));
        }
        merges.push(listed.commit);
    }
    let cause = if merges.is_empty() {
        "its head is not among its commits, or it has none"
    } else {
        "it has only merge commits"
    };
    Err(Failure::new(
        ProblemKind::Anchor,
        format!("{cause}, so its comments cannot be dated; push a commit or close it"),
    ))
}
