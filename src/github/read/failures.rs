//! Why a check is red, and how the base branch fares with it.

use crate::github::paging::{Cursors, Next, left_out, present};
use crate::github::wire::{Batcher, Load};
use crate::model::{Annotation, BaseCheck, CheckFailure as Failed, Failure, NodeId, Outcome, RepoName};

operations!("graphql/failures.graphql": CheckFailure, BaseChecks);

pub async fn of_check(batcher: &Batcher<'_>, check: &NodeId, name: &str) -> Result<Failed, Failure> {
    use check_failure::{CheckAnnotationLevel as Level, CheckConclusionState as Conclusion};
    let variables = check_failure::Variables { id: check.0.clone(), name: name.to_owned() };
    let mut answer = batcher.ask::<CheckFailure>(variables, Load::detail(60, 3)).await?;
    answer.errors.allow_forbidden("steps");
    let run = node!(answer.whole()?.node, check_failure::CheckFailureNode::CheckRun)?;

    let mut steps = run.steps.and_then(|steps| steps.nodes).into_iter().flatten().flatten();
    let failed_step =
        steps.find(|step| matches!(step.conclusion, Some(Conclusion::FAILURE | Conclusion::TIMED_OUT)));
    let mut annotations = Vec::new();
    for note in run.annotations.and_then(|notes| notes.nodes).into_iter().flatten().flatten() {
        if matches!(note.annotation_level, Some(Level::FAILURE)) {
            annotations.push(Annotation {
                path: note.path,
                line: note.location.start.line,
                message: note.message,
            });
        }
    }
    let attempts = run.check_suite.check_runs.and_then(|runs| runs.total_count.try_into().ok());
    Ok(Failed { summary: run.summary, step: failed_step.map(|step| step.name), annotations, attempts })
}

/// The checks of the newest commit of `base`.
pub async fn on_base(batcher: &Batcher<'_>, repo: &RepoName, base: &str) -> Result<Vec<BaseCheck>, Failure> {
    use base_checks::BaseChecksRepositoryRefTarget as Target;
    let mut checks = Vec::new();
    let mut cursors = Cursors::default();
    let mut after = None;
    loop {
        let variables = base_checks::Variables {
            owner: repo.owner().to_string(),
            name: repo.name().to_string(),
            ref_: format!("refs/heads/{base}"),
            after,
        };
        let data = batcher.ask::<BaseChecks>(variables, Load::detail(55, 1)).await?.whole()?;
        let branch = data.repository.ok_or_else(left_out)?.ref_;
        let Some(Target::Commit(commit)) = branch.and_then(|branch| branch.target) else { return Ok(checks) };
        let Some(rollup) = commit.status_check_rollup else { return Ok(checks) };
        checks.extend(present(rollup.contexts.nodes)?.into_iter().filter_map(base_check));
        let info = rollup.contexts.page_info;
        after = cursors.follow(Next { more: info.has_next_page, cursor: info.end_cursor })?;
        if after.is_none() {
            return Ok(checks);
        }
    }
}

fn base_check(
    node: base_checks::BaseChecksRepositoryRefTargetOnCommitStatusCheckRollupContextsNodes,
) -> Option<BaseCheck> {
    use base_checks::BaseChecksRepositoryRefTargetOnCommitStatusCheckRollupContextsNodes as Node;
    use base_checks::CheckConclusionState as Conclusion;
    match node {
        Node::CheckRun(run) => {
            let outcome = match run.conclusion {
                None => Outcome::Running,
                Some(Conclusion::SUCCESS | Conclusion::NEUTRAL) => Outcome::Passed,
                Some(Conclusion::FAILURE | Conclusion::TIMED_OUT | Conclusion::STARTUP_FAILURE) => {
                    Outcome::Failed
                }
                Some(Conclusion::SKIPPED) => return None,
                Some(_) => Outcome::Cancelled,
            };
            Some(BaseCheck { name: run.name, outcome, at: run.completed_at.or(run.started_at) })
        }
        Node::StatusContext(status) => Some(BaseCheck {
            name: status.context,
            outcome: status.state.into(),
            at: Some(status.created_at),
        }),
        Node::Unknown => None,
    }
}
