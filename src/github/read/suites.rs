//! A commit's check suites, which date its push and show the Actions runs that have not begun.

use super::past_checks;
use crate::github::paging::{Page, left_out, read_on, unless_forbidden};
use crate::github::wire::{Batcher, Load};
use crate::model::{ActionsRun, Check, Failure, Oid, Readable, RepoName, Suites, Time};

operations!("graphql/suites.graphql": CheckSuites, CheckSuiteRuns);

const ACTIONS: &str = "github-actions";

/// With `has_checks`, a commit that has no suite is dated by its first check or status.
pub async fn read(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    commit: &Oid,
    has_checks: bool,
) -> Result<Readable<Suites>, Failure> {
    use check_suites::CheckSuitesRepositoryObject as Object;
    let fetch = async |after| {
        let variables = check_suites::Variables {
            owner: repo.owner().to_string(),
            name: repo.name().to_string(),
            oid: commit.clone(),
            after,
        };
        let mut answer = batcher.ask::<CheckSuites>(variables, Load::detail(20, 1)).await?;
        // A private app's name is hidden, and the rest of its suite is whole.
        answer.errors.allow_forbidden("app");
        match answer.whole()?.repository.ok_or_else(left_out)?.object {
            Some(Object::Commit(commit)) => page!(commit.check_suites.ok_or_else(left_out)?),
            _ => Page::new(Some(Vec::new()), false, None),
        }
    };
    let read = async {
        let all = read_on(fetch(None).await?, |_| false, &fetch).await?;
        // Other apps leave empty suites queued for ever, and give one that asks for action the same conclusion.
        let runs = || all.iter().filter(|suite| suite.app.as_ref().is_some_and(|app| app.slug == ACTIONS));
        let awaiting =
            runs().filter(|suite| matches!(suite.conclusion, Some(CheckConclusionState::ActionRequired)));
        let mut pushed_at = all.iter().map(|suite| suite.created_at).min();
        if pushed_at.is_none() && has_checks {
            pushed_at = past_checks::first_began_at(batcher, repo, commit).await?;
        }
        Ok(Suites {
            pushed_at,
            awaiting_approval: awaiting.map(|suite| suite.created_at).collect(),
            has_unfinished_run: runs().any(|suite| suite.conclusion.is_none()),
        })
    };
    unless_forbidden(read.await)
}

/// When each unfinished Actions run began that has no job yet, other than those of pr-sweep's own workflow.
pub async fn queued_runs(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    commit: &Oid,
    own: Option<&ActionsRun>,
) -> Result<Vec<Time>, Failure> {
    let fetch = async |after| {
        let variables = check_suite_runs::Variables {
            owner: repo.owner().to_string(),
            name: repo.name().to_string(),
            oid: commit.clone(),
            after,
        };
        let mut answer = batcher.ask::<CheckSuiteRuns>(variables, Load::detail(80, 101)).await?;
        answer.errors.allow_forbidden("app");
        // Without actions: read, every run counts.
        answer.errors.allow_forbidden("workflowRun");
        let object = answer.whole()?.repository.ok_or_else(left_out)?.object;
        page!(
            node!(object, check_suite_runs::CheckSuiteRunsRepositoryObject::Commit)?
                .check_suites
                .ok_or_else(left_out)?
        )
    };
    let own_workflow = own.and_then(|run| run.workflow.as_ref());
    let mut queued = Vec::new();
    for suite in read_on(fetch(None).await?, |_| false, &fetch).await? {
        let workflow = suite.workflow_run.map(|run| run.workflow.name);
        let is_own =
            workflow.is_some_and(|name| Some(&name) == own_workflow || Check::is_named_for_pr_sweep(&name));
        let is_unfinished_run =
            suite.conclusion.is_none() && suite.app.is_some_and(|app| app.slug == ACTIONS);
        if is_unfinished_run && !is_own && suite.check_runs.is_none_or(|runs| runs.total_count == 0) {
            queued.push(suite.created_at);
        }
    }
    Ok(queued)
}
