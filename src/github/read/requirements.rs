//! What a base branch requires, and how far a pull request meets that.

use futures_util::future::join;

use crate::github::paging::{Page, left_out, read_on, unless_forbidden};
use crate::github::wire::{Batcher, Load};
use crate::model::{self, BaseRules, Failure, MergeMethod, NodeId, Number, RepoName, Requirements};

operations!("graphql/requirements.graphql": Protection, Rulesets, ReviewDecision, MergeState, MergeSettings);

type Rule = rulesets::RulesetsRepositoryRuledRulesNodes;

pub async fn of_branch(batcher: &Batcher<'_>, repo: &RepoName, branch: &str) -> Result<BaseRules, Failure> {
    let (protection, rulesets) = join(protection(batcher, repo, branch), rules(batcher, repo, branch)).await;
    Ok(BaseRules { protection: unless_forbidden(protection)?, rulesets: unless_forbidden(rulesets)? })
}

async fn protection(batcher: &Batcher<'_>, repo: &RepoName, branch: &str) -> Result<Requirements, Failure> {
    let variables = protection::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        ref_: format!("refs/heads/{branch}"),
    };
    let data = batcher.ask::<Protection>(variables, Load::detail(10, 0)).await?.whole()?;
    let branch = data.repository.ok_or_else(left_out)?.protected;
    let Some(rule) = branch.and_then(|branch| branch.ref_update_rule) else {
        return Ok(Requirements::default());
    };
    let checks: Vec<String> = rule.required_status_check_contexts.into_iter().flatten().flatten().collect();
    let approvals = rule.required_approving_review_count.unwrap_or(0).unsigned_abs() as usize;
    Ok(Requirements {
        protected: true,
        up_to_date: !checks.is_empty(),
        checks,
        reviews: approvals > 0 || rule.requires_code_owner_reviews,
        approvals,
        resolved_threads: rule.requires_conversation_resolution,
        forbidden_methods: if rule.requires_linear_history { vec![MergeMethod::Merge] } else { Vec::new() },
    })
}

async fn rules(batcher: &Batcher<'_>, repo: &RepoName, branch: &str) -> Result<Requirements, Failure> {
    let fetch = async |after| {
        let variables = rulesets::Variables {
            owner: repo.owner().to_string(),
            name: repo.name().to_string(),
            ref_: format!("refs/heads/{branch}"),
            after,
        };
        let data = batcher.ask::<Rulesets>(variables, Load::detail(20, 1)).await?.whole()?;
        match data.repository.ok_or_else(left_out)?.ruled.and_then(|branch| branch.rules) {
            Some(rules) => page!(rules),
            None => Page::new(Some(Vec::new()), false, None),
        }
    };
    let mut required = Requirements::default();
    for rule in read_on(fetch(None).await?, |_| false, fetch).await? {
        add_rule(&mut required, rule);
    }
    Ok(required)
}

fn add_rule(required: &mut Requirements, rule: Rule) {
    use rulesets::{
        PullRequestAllowedMergeMethods as Allowed, RulesetsRepositoryRuledRulesNodesParameters as Parameters,
    };
    if matches!(rule.type_, rulesets::RepositoryRuleType::REQUIRED_LINEAR_HISTORY) {
        required.forbidden_methods.push(MergeMethod::Merge);
    }
    match rule.parameters {
        Some(Parameters::RequiredStatusChecksParameters(checks)) => {
            required.protected = true;
            required.up_to_date |= checks.strict_required_status_checks_policy;
            required.checks.extend(checks.required_status_checks.into_iter().map(|check| check.context));
        }
        Some(Parameters::PullRequestParameters(review)) => {
            required.protected = true;
            required.reviews = true;
            required.approvals =
                required.approvals.max(review.required_approving_review_count.unsigned_abs() as usize);
            required.resolved_threads |= review.required_review_thread_resolution;
            let Some(allowed) = review.allowed_merge_methods else { return };
            let mut forbidden = vec![MergeMethod::Squash, MergeMethod::Merge, MergeMethod::Rebase];
            for method in allowed {
                let method = match method {
                    Allowed::SQUASH => MergeMethod::Squash,
                    Allowed::MERGE => MergeMethod::Merge,
                    Allowed::REBASE => MergeMethod::Rebase,
                    Allowed::Other(_) => continue,
                };
                forbidden.retain(|other| *other != method);
            }
            required.forbidden_methods.extend(forbidden);
        }
        _ => {}
    }
}

pub async fn review_decision(batcher: &Batcher<'_>, pull: &NodeId) -> Result<model::ReviewDecision, Failure> {
    use review_decision::PullRequestReviewDecision as Decision;
    let variables = review_decision::Variables { id: pull.0.clone() };
    let data = batcher.ask::<ReviewDecision>(variables, Load::detail(20, 0)).await?.whole()?;
    Ok(match node!(data.node, review_decision::ReviewDecisionNode::PullRequest)?.review_decision {
        None => model::ReviewDecision::Undecided,
        Some(Decision::APPROVED) => model::ReviewDecision::Satisfied,
        Some(Decision::CHANGES_REQUESTED) => model::ReviewDecision::ChangesRequested,
        Some(Decision::REVIEW_REQUIRED | Decision::Other(_)) => model::ReviewDecision::ReviewRequired,
    })
}

pub async fn merge_state(batcher: &Batcher<'_>, pull: &NodeId) -> Result<model::MergeState, Failure> {
    use merge_state::MergeStateStatus as State;
    let variables = merge_state::Variables { id: pull.0.clone() };
    let data = batcher.ask::<MergeState>(variables, Load::detail(110, 0).apart()).await?.whole()?;
    Ok(match node!(data.node, merge_state::MergeStateNode::PullRequest)?.merge_state_status {
        State::CLEAN | State::HAS_HOOKS => model::MergeState::Clean,
        State::UNSTABLE => model::MergeState::Unstable,
        State::BEHIND => model::MergeState::Behind,
        State::UNKNOWN | State::Other(_) => model::MergeState::Unknown,
        _ => model::MergeState::Blocked,
    })
}

pub async fn merge_settings(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    number: Number,
) -> Result<model::MergeSettings, Failure> {
    let variables = merge_settings::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        number: number.0.into(),
    };
    let data = batcher.ask::<MergeSettings>(variables, Load::detail(10, 0).apart()).await?.whole()?;
    let repository = data.repository.ok_or_else(left_out)?;
    let methods = [
        (repository.squash_merge_allowed, MergeMethod::Squash),
        (repository.merge_commit_allowed, MergeMethod::Merge),
        (repository.rebase_merge_allowed, MergeMethod::Rebase),
    ];
    Ok(model::MergeSettings {
        auto_merge_allowed: repository.auto_merge_allowed,
        has_queue: repository.pull_request.ok_or_else(left_out)?.is_merge_queue_enabled,
        methods: methods
            .into_iter()
            .filter_map(|(is_allowed, method)| is_allowed.then_some(method))
            .collect(),
    })
}
