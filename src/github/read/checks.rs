//! The head's check runs and commit statuses, one by one.

use std::collections::HashSet;

use futures_util::future::try_join_all;
use indexmap::IndexMap;

use crate::github::paging::{Cursors, Next, left_out, unless_forbidden};
use crate::github::wire::{Batcher, Load};
use crate::model::{
    ActionsRun, Check, Checks, EarlierFailures, Failure, Link, Login, NodeId, Outcome, Overall, Readable,
};

operations!("graphql/status.graphql": CheckList, CheckWorkflow);

use check_list::CheckListNodeOnPullRequestStatusCheckRollupContextsNodes as Node;

/// A check's address is chosen by the app that reports it, so an invalid one must not make the reply unreadable.
#[allow(clippy::upper_case_acronyms, reason = "the schema names its scalars")]
type URI = String;

struct Listed {
    check: Check,
    /// `None` for a commit status.
    id: Option<String>,
    /// Later checks have higher values. GitHub's list is not in order of time.
    order: i64,
}

pub async fn read(batcher: &Batcher<'_>, pull: &NodeId, run: Option<&ActionsRun>) -> Result<Checks, Failure> {
    let mut checks = Checks { seen_from_actions: run.is_some(), ..Checks::default() };
    let mut listed = Vec::new();
    let mut is_any_hidden = false;
    let mut cursors = Cursors::default();
    let mut after = None;
    loop {
        let variables = check_list::Variables { id: pull.0.clone(), first: 100, after };
        let mut answer = batcher.ask::<CheckList>(variables, Load::detail(55, 1)).await?;
        // A private app's name is hidden, and the rest of its check is whole.
        answer.errors.allow_forbidden("app");
        is_any_hidden |= answer.errors.allow_forbidden("statusCheckRollup");
        let Some(rollup) =
            node!(answer.whole()?.node, check_list::CheckListNode::PullRequest)?.status_check_rollup
        else {
            checks.overall = if is_any_hidden { Readable::Forbidden } else { Readable::Known(Overall::None) };
            break;
        };
        checks.overall = Readable::Known(rollup.state.into());
        for node in rollup.contexts.nodes.unwrap_or_else(|| vec![None]) {
            match node {
                Some(node) => listed.extend(convert(node)),
                None if is_any_hidden => {}
                None => return Err(left_out()),
            }
        }
        let info = rollup.contexts.page_info;
        after = cursors.follow(Next { more: info.has_next_page, cursor: info.end_cursor })?;
        if after.is_none() {
            break;
        }
    }
    let own = run.map(|run| own_jobs(&listed, run)).unwrap_or_default();
    let mut newest = Vec::new();
    for current in try_join_all(by_name(listed, &own).into_iter().map(|runs| current(batcher, runs))).await? {
        newest.extend(current.checks.into_iter().map(Readable::Known));
        checks.ambiguous.extend(current.ambiguous);
    }
    newest.extend(is_any_hidden.then_some(Readable::Forbidden));
    checks.list = Readable::Known(newest);
    Ok(checks)
}

/// The checks of each name and app, oldest first.
fn by_name(mut listed: Vec<Listed>, own: &HashSet<String>) -> Vec<Vec<Listed>> {
    listed.sort_by_key(|item| item.order);
    let mut groups = IndexMap::<_, Vec<Listed>>::new();
    for mut item in listed {
        let is_of_this_run = item.check.is_actions_job() && own.contains(&item.check.name);
        item.check.own = is_of_this_run || Check::is_named_for_pr_sweep(&item.check.name);
        // A status replaces the one before it, whoever posts it.
        let is_status = item.id.is_none();
        let app = if is_status { None } else { item.check.app.clone() };
        groups.entry((item.check.name.clone(), app, is_status)).or_default().push(item);
    }
    groups.sort_keys();
    groups.into_values().collect()
}

/// The checks of one name that nothing has replaced.
struct Current {
    checks: Vec<Check>,
    /// Their name, if the token cannot tell whether one of them has replaced another.
    ambiguous: Option<String>,
}

/// Two workflows can each have a job of the same name, and then neither job replaces the other.
async fn current(batcher: &Batcher<'_>, runs: Vec<Listed>) -> Result<Current, Failure> {
    let Some(last) = newest(runs.iter()) else { return Ok(Current { checks: Vec::new(), ambiguous: None }) };
    let is_rival = |other: &Listed| {
        let is_unsound =
            matches!(other.check.outcome, Outcome::Failed | Outcome::Running | Outcome::Cancelled);
        is_unsound && other.check.is_actions_job() && other.check.actions_run() != last.actions_run()
    };
    if last.own || !runs.iter().any(is_rival) {
        return Ok(Current { checks: vec![last], ambiguous: None });
    }
    let lookups = runs.iter().map(|run| workflow_of(batcher, run));
    let (workflows, ambiguous) = match unless_forbidden(try_join_all(lookups).await)? {
        Readable::Known(workflows) => (workflows, None),
        // Taking each run for a workflow of its own can hide no failure.
        _ => {
            let run_ids = runs.iter().map(|run| run.check.actions_run().map(str::to_owned));
            (run_ids.collect(), Some(last.name))
        }
    };
    let mut by_workflow = IndexMap::<_, Vec<&Listed>>::new();
    for (workflow, run) in workflows.into_iter().zip(&runs) {
        by_workflow.entry(workflow).or_default().push(run);
    }
    let checks = by_workflow.into_values().filter_map(|runs| newest(runs.into_iter())).collect();
    Ok(Current { checks, ambiguous })
}

/// A skipped run never replaces one that ran. `runs` are oldest first.
fn newest<'a>(runs: impl Iterator<Item = &'a Listed> + Clone) -> Option<Check> {
    let last = runs.clone().max_by_key(|run| run.check.outcome != Outcome::Skipped)?;
    let mut check = last.check.clone();
    for run in runs.filter(|run| run.check.outcome == Outcome::Failed && !std::ptr::eq(*run, last)) {
        if run.check.actions_run() == last.check.actions_run() {
            check.earlier_failures.in_this_run += 1;
        } else {
            check.earlier_failures.in_other_runs += 1;
        }
    }
    Some(check)
}

async fn workflow_of(batcher: &Batcher<'_>, job: &Listed) -> Result<Option<String>, Failure> {
    let Some(id) = job.id.clone() else { return Ok(None) };
    let data =
        batcher.ask::<CheckWorkflow>(check_workflow::Variables { id }, Load::detail(5, 0)).await?.whole()?;
    let suite = node!(data.node, check_workflow::CheckWorkflowNode::CheckRun)?.check_suite;
    Ok(suite.workflow_run.map(|run| run.workflow.id))
}

/// A scheduled run has no check on the head, but earlier runs of its job may have left theirs.
fn own_jobs(listed: &[Listed], run: &ActionsRun) -> HashSet<String> {
    let checks = listed.iter().map(|item| &item.check);
    let ours = checks.filter(|check| run.id.is_some() && check.actions_run() == run.id.as_deref());
    ours.map(|check| check.name.clone()).chain(run.job.clone()).collect()
}

fn convert(node: Node) -> Option<Listed> {
    use check_list::CheckStatusState;
    let link = |url: Option<String>| url.and_then(|url| Link::try_from(url).ok());
    match node {
        Node::CheckRun(run) => {
            let has_finished = matches!(run.status, CheckStatusState::COMPLETED);
            let conclusion = if has_finished { run.conclusion } else { None };
            let check = Check {
                name: run.name,
                app: run.check_suite.app.map(|app| Login::new(&app.slug)),
                outcome: conclusion.into(),
                at: run.completed_at.or(run.started_at),
                required: run.is_required,
                own: false,
                title: run.title,
                url: link(run.details_url),
                id: Some(NodeId(run.id.clone())),
                earlier_failures: EarlierFailures::default(),
            };
            Some(Listed { check, id: Some(run.id), order: run.database_id.unwrap_or(i64::MAX) })
        }
        Node::StatusContext(status) => {
            let check = Check {
                name: status.context,
                app: status.creator.map(|creator| Login::new(&creator.login)),
                outcome: status.state.into(),
                at: Some(status.created_at),
                required: status.is_required,
                own: false,
                title: status.description,
                url: link(status.target_url),
                id: None,
                earlier_failures: EarlierFailures::default(),
            };
            Some(Listed { check, id: None, order: status.created_at.timestamp() })
        }
        Node::Unknown => None,
    }
}
