//! The head and the last authored commit. The commit list is read only if the head changes nothing, or is missing.

use serde::Deserialize;

use crate::github::paging::{Page, left_out, present, read_on};
use crate::github::wire::{Batcher, Load};
use crate::model::{Anchors, Commit, Failure, NodeId, Oid, ProblemKind, RepoName, State, Time};

operations!("graphql/conversation.graphql": HeadCommit, Commits, OneCommit, CommitDates);

// The three operations share this fragment, so all are read into the type of one.
use commits::CommitFacts;

const FIRST_COMMITS: i64 = 5;

pub struct Head {
    pub oid: Oid,
    pub anchors: Result<Anchors, Failure>,
}

struct Listed {
    commit: Commit,
    merge: bool,
    first_parent: Option<Oid>,
}

impl Listed {
    fn new(facts: CommitFacts) -> Result<Self, Failure> {
        let merge = facts.parents.total_count >= 2;
        let parent = present(facts.parents.nodes)?.pop();
        let empty = !merge && parent.as_ref().is_some_and(|parent| parent.tree.oid == facts.tree.oid);
        let written_at = Some(facts.authored_date).filter(|at| *at < facts.committed_date);
        let commit = Commit { oid: facts.oid, at: facts.committed_date, written_at, empty, merge: false };
        Ok(Self { commit, merge, first_parent: parent.map(|parent| parent.oid) })
    }

    /// An "Update branch" merge or a commit that only runs CI again answers nothing.
    fn is_authored(&self) -> bool {
        !self.merge && !self.commit.empty
    }
}

pub async fn read(batcher: &Batcher<'_>, id: &NodeId, state: State) -> Result<Head, Failure> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Pull {
        head_ref_oid: Oid,
        head_ref: Option<Branch>,
    }

    #[derive(Deserialize)]
    struct Branch {
        target: Option<CommitFacts>,
    }
    let variables = head_commit::Variables { id: id.0.clone() };
    let mut answer = batcher.ask_as::<HeadCommit, Option<Pull>>(variables, Load::detail(12, 1)).await?;
    // The branch may be in a fork that the token cannot see. The commit list has the head too.
    let is_hidden = answer.errors.allow_forbidden("headRef");
    let pull = answer.whole()?.ok_or_else(left_out)?;
    let branch = if is_hidden { None } else { pull.head_ref };
    let tip = branch.and_then(|branch| branch.target).map(Listed::new).transpose()?;
    let anchors = match tip {
        Some(tip) if tip.commit.oid == pull.head_ref_oid && tip.is_authored() => anchors(vec![tip], state),
        _ => from_list(batcher, id, &pull.head_ref_oid, state).await,
    };
    Ok(Head { oid: pull.head_ref_oid, anchors })
}

async fn from_list(batcher: &Batcher<'_>, id: &NodeId, head: &Oid, state: State) -> Result<Anchors, Failure> {
    // The head need not be listed last.
    let not_head = |listed: &Listed| listed.commit.oid != *head;
    let enough = |all: &[Listed]| all.iter().skip_while(|listed| not_head(listed)).any(Listed::is_authored);
    let first = page(batcher, id, FIRST_COMMITS, None).await?;
    let newest_first = read_on(first, enough, async |before| page(batcher, id, 100, before).await).await?;
    anchors(newest_first.into_iter().skip_while(not_head).collect(), state)
}

/// The anchors of a head that was force-pushed away, or `None` if they cannot be found.
pub async fn of_old_head(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    head: &Oid,
) -> Result<Option<Anchors>, Failure> {
    const MOST_STEPS: usize = 30;
    let mut newest_first: Vec<Listed> = Vec::new();
    let mut next = Some(head.clone());
    while newest_first.len() < MOST_STEPS
        && let Some(oid) = next
    {
        let Some(listed) = one(batcher, repo, &oid).await? else { break };
        next = if listed.is_authored() { None } else { listed.first_parent.clone() };
        newest_first.push(listed);
    }
    Ok(anchors(newest_first, State::Open).ok())
}

/// When a commit was made, or `None` if GitHub no longer has it.
pub async fn date_of(batcher: &Batcher<'_>, repo: &RepoName, oid: &Oid) -> Result<Option<Time>, Failure> {
    Ok(one(batcher, repo, oid).await?.map(|listed| listed.commit.at))
}

pub async fn parent_of(batcher: &Batcher<'_>, repo: &RepoName, oid: &Oid) -> Result<Option<Oid>, Failure> {
    Ok(one(batcher, repo, oid).await?.and_then(|listed| listed.first_parent))
}

async fn one(batcher: &Batcher<'_>, repo: &RepoName, oid: &Oid) -> Result<Option<Listed>, Failure> {
    #[derive(Deserialize)]
    struct Found {
        object: Option<CommitFacts>,
    }
    let variables = one_commit::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        oid: oid.clone(),
    };
    let found = batcher.ask_as::<OneCommit, Option<Found>>(variables, Load::detail(8, 1)).await?.whole()?;
    found.ok_or_else(left_out)?.object.map(Listed::new).transpose()
}

/// Every commit, oldest first.
pub async fn commits(batcher: &Batcher<'_>, id: &NodeId) -> Result<Vec<Commit>, Failure> {
    let fetch = async |after| {
        let variables = commit_dates::Variables { id: id.0.clone(), after };
        let data = batcher.ask::<CommitDates>(variables, Load::detail(60, 1)).await?.whole()?;
        page!(node!(data.node, commit_dates::CommitDatesNode::PullRequest)?.commits)
    };
    let all = read_on(fetch(None).await?, |_| false, fetch).await?.into_iter().map(|node| node.commit);
    Ok(all
        .map(|commit| Commit {
            oid: commit.oid,
            at: commit.committed_date,
            written_at: None,
            empty: false,
            merge: commit.parents.total_count >= 2,
        })
        .collect())
}

async fn page(
    batcher: &Batcher<'_>,
    id: &NodeId,
    last: i64,
    before: Option<String>,
) -> Result<Page<Listed>, Failure> {
    let variables = commits::Variables { id: id.0.clone(), last, before };
    let load = Load::detail(20 + 4 * last as usize, 1 + last as usize);
    let data = batcher.ask::<Commits>(variables, load).await?.whole()?;
    let Page { items, next } = page!(backward node!(data.node, commits::CommitsNode::PullRequest)?.commits)?;
    Ok(Page {
        items: items.into_iter().map(|node| Listed::new(node.commit)).collect::<Result<_, _>>()?,
        next,
    })
}

/// `newest_first` starts at the head. If every commit is a merge or empty, the oldest empty one is the anchor.
fn anchors(mut newest_first: Vec<Listed>, state: State) -> Result<Anchors, Failure> {
    let authored = newest_first.iter().position(Listed::is_authored);
    let oldest_empty = newest_first.iter().rposition(|listed| !listed.merge);
    // Nobody can add a commit to one that has merged, such as a merge of one branch back into another.
    let oldest_merge = newest_first.len().checked_sub(1).filter(|_| state == State::Merged);
    let Some(index) = authored.or(oldest_empty).or(oldest_merge) else {
        let cause = if newest_first.is_empty() {
            "its head is not among its commits, or it has no commits"
        } else {
            "it has only merge commits"
        };
        let message = format!("{cause}, so its comments cannot be dated; push a commit or close it");
        return Err(Failure::new(ProblemKind::Anchor, message));
    };
    let authored = newest_first.remove(index).commit;
    Ok(Anchors { authored, later: newest_first.drain(..index).rev().map(|listed| listed.commit).collect() })
}
