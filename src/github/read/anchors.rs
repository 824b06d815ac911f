//! The head and the last authored commit. The commit list is read only if the head is a merge or missing.

use super::paging::read_on;
use crate::github::queries::{self, commits};
use crate::github::wire::{Batcher, Load};
use crate::model::{Anchors, Commit, Failure, NodeId, Oid, ProblemKind};

const FIRST_COMMITS: i64 = 5;

pub struct Listed {
    pub id: NodeId,
    pub commit: Commit,
    pub merge: bool,
}

macro_rules! listed {
    ($facts:expr) => {{
        let facts = $facts;
        $crate::github::read::anchors::Listed {
            id: NodeId(facts.id),
            commit: $crate::model::Commit { oid: facts.oid, at: facts.committed_date },
            merge: facts.parents.total_count >= 2,
        }
    }};
}

/// The anchors, and the id of the last authored commit.
pub async fn read(
    batcher: &Batcher<'_>,
    id: &NodeId,
    head: &Oid,
    tip: Option<Listed>,
) -> Result<(Anchors, NodeId), Failure> {
    let fetch = async |before: Option<String>| {
        let last = if before.is_some() { 100 } else { FIRST_COMMITS };
        let variables = commits::Variables { id: id.0.clone(), last, before };
        let data = batcher
            .ask::<queries::Commits>(variables, Load::detail(20 + 3 * last as usize, 1))
            .await?
            .whole()?;
        let node = node!(data.node, commits::CommitsNode::PullRequest)?;
        page_back!(node.commits).map(|page| page.map(|node| listed!(node.commit)))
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
