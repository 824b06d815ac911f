//! Conflicts, stacks and reactions.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use tokio::sync::OnceCell;

use crate::github::paging::{left_out, read_on};
use crate::github::wire::{Batcher, Load};
use crate::model::{Emoji, Failure, Name, NodeId, Number, Parent, Reaction, RepoName};

operations!("graphql/status.graphql": Mergeable, BranchPulls, Reactions);

/// The index has set GitHub to work it out, which takes a moment.
pub async fn conflict(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Option<bool>, Failure> {
    tokio::time::sleep(Duration::from_secs(1)).await;
    let data = batcher
        .ask::<Mergeable>(mergeable::Variables { id: pull.0.clone() }, Load::detail(10, 0))
        .await?
        .whole()?;
    Ok(node!(data.node, mergeable::MergeableNode::PullRequest)?.mergeable.conflict())
}

/// Whether many pull requests merge into this branch as a matter of course, so that none is stacked on it.
pub fn is_long_lived(branch: &str, default_branch: Option<&str>) -> bool {
    Some(branch) == default_branch
        || ["develop", "dev", "staging"].contains(&branch)
        || branch.starts_with("release")
}

type Lookup = Rc<OnceCell<Result<Parent, Failure>>>;

/// Looks each base branch up once, however many pull requests share it.
#[derive(Default)]
pub struct Parents(RefCell<HashMap<(RepoName, String), Lookup>>);

impl Parents {
    pub async fn of_base(
        &self,
        batcher: &Batcher<'_>,
        repo: &RepoName,
        base: &str,
    ) -> Result<Parent, Failure> {
        let lookup = self.0.borrow_mut().entry((repo.clone(), base.to_owned())).or_default().clone();
        lookup.get_or_init(|| parent(batcher, repo, base)).await.clone()
    }
}

async fn parent(batcher: &Batcher<'_>, repo: &RepoName, base: &str) -> Result<Parent, Failure> {
    let fetch = async |after| {
        let variables = branch_pulls::Variables {
            owner: repo.owner().to_string(),
            name: repo.name().to_string(),
            branch: base.to_owned(),
            ref_: format!("refs/heads/{base}"),
            after,
        };
        let mut answer = batcher.ask::<BranchPulls>(variables, Load::detail(25, 1)).await?;
        // A branch that is not known to be protected may be a parent, which is the safe side.
        answer.errors.allow_forbidden("ref");
        let repository = answer.whole()?.repository.ok_or_else(left_out)?;
        let is_protected = repository.ref_.is_some_and(|branch| branch.ref_update_rule.is_some());
        // Forks reuse branch names.
        Ok::<_, Failure>(page!(repository.pull_requests)?.map(|pull| {
            u32::try_from(pull.number).ok().filter(|_| !pull.is_cross_repository && !is_protected).map(Number)
        }))
    };
    let found = read_on(fetch(None).await?, |all| all.iter().any(Option::is_some), fetch).await?;
    Ok(found.into_iter().flatten().next().map_or(Parent::None, Parent::Is))
}

/// A token that may not read them sees none, which only makes an awaited bot look silent.
pub async fn reactions(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Vec<Reaction>, Failure> {
    let variables = reactions::Variables { id: pull.0.clone() };
    let data = match batcher.ask::<Reactions>(variables, Load::detail(35, 2).apart()).await?.whole() {
        Err(failure) if failure.kind == crate::model::ProblemKind::Forbidden => return Ok(Vec::new()),
        answer => answer?,
    };
    let node = node!(data.node, reactions::ReactionsNode::PullRequest)?;
    let mut found = Vec::new();
    for (emoji, page) in [(Emoji::Eyes, node.eyes), (Emoji::ThumbsUp, node.thumbs)] {
        for reaction in page.nodes.into_iter().flatten().flatten() {
            found.extend(reaction.user.map(|user| Reaction {
                login: Name::new(&user.login),
                emoji,
                at: reaction.created_at,
            }));
        }
    }
    Ok(found)
}
