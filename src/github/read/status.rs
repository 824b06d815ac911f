//! Conflicts, stacks, reactions and the merge state.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use tokio::sync::OnceCell;

use crate::github::paging::{left_out, read_on};
use crate::github::wire::{Batcher, Load};
use crate::model::{
    self, Emoji, Failure, Login, MergeMethod, NodeId, Number, Parent, ProblemKind, Reaction, Readiness,
    RepoName,
};

operations!("graphql/status.graphql": Mergeable, BranchPulls, Reactions, Mergeability);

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
        Err(failure) if failure.kind == ProblemKind::Forbidden => return Ok(Vec::new()),
        answer => answer?,
    };
    let node = node!(data.node, reactions::ReactionsNode::PullRequest)?;
    let mut found = Vec::new();
    for (emoji, page) in [(Emoji::Eyes, node.eyes), (Emoji::ThumbsUp, node.thumbs)] {
        for reaction in page.nodes.into_iter().flatten().flatten() {
            found.extend(reaction.user.map(|user| Reaction {
                login: Login::new(&user.login),
                emoji,
                at: reaction.created_at,
            }));
        }
    }
    Ok(found)
}

pub async fn mergeability(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    number: Number,
) -> Result<model::Mergeability, Failure> {
    use mergeability::MergeStateStatus as State;
    let variables = mergeability::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        number: number.0.into(),
    };
    let data = batcher.ask::<Mergeability>(variables, Load::detail(120, 0)).await?.whole()?;
    let repository = data.repository.ok_or_else(left_out)?;
    let pull = repository.pull_request.ok_or_else(left_out)?;
    let methods = [
        (repository.squash_merge_allowed, MergeMethod::Squash),
        (repository.merge_commit_allowed, MergeMethod::Merge),
        (repository.rebase_merge_allowed, MergeMethod::Rebase),
    ];
    Ok(model::Mergeability {
        readiness: match pull.merge_state_status {
            State::CLEAN | State::HAS_HOOKS => Readiness::Clean,
            State::UNSTABLE => Readiness::Unstable,
            State::UNKNOWN | State::Other(_) => Readiness::Unknown,
            _ => Readiness::Blocked,
        },
        auto_merge_allowed: repository.auto_merge_allowed,
        has_queue: pull.is_merge_queue_enabled,
        method: methods.into_iter().find_map(|(is_allowed, method)| is_allowed.then_some(method)),
    })
}
