//! The head's check runs and commit statuses, one by one.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::github::paging::{Cursors, Next, left_out};
use crate::github::wire::{Batcher, Load};
use crate::model::{ActionsRun, Check, Checks, Failure, Link, Login, NodeId, Outcome, Overall};

operations!("graphql/status.graphql": CheckList);

use check_list::CheckListNodeOnPullRequestStatusCheckRollupContextsNodes as Node;

/// Whoever reports a check chooses its address, which must not spoil the reply.
#[allow(clippy::upper_case_acronyms, reason = "the schema names its scalars")]
type URI = String;

struct Listed {
    check: Check,
    is_status: bool,
    /// It rises with time. List order does not.
    order: i64,
}

pub async fn read(batcher: &Batcher<'_>, pull: &NodeId, run: Option<&ActionsRun>) -> Result<Checks, Failure> {
    let mut checks = Checks { seen_from_actions: run.is_some(), list: Some(Vec::new()), ..Checks::default() };
    let mut listed = Vec::new();
    let mut cursors = Cursors::default();
    let mut after = None;
    loop {
        let variables = check_list::Variables { id: pull.0.clone(), first: 100, after };
        let mut answer = batcher.ask::<CheckList>(variables, Load::detail(55, 1)).await?;
        checks.partial |= answer.errors.allow_forbidden("statusCheckRollup");
        let Some(rollup) =
            node!(answer.whole()?.node, check_list::CheckListNode::PullRequest)?.status_check_rollup
        else {
            checks.overall = if checks.partial { Overall::Unknown } else { Overall::None };
            return Ok(checks);
        };
        checks.overall = rollup.state.into();
        for node in rollup.contexts.nodes.unwrap_or_else(|| vec![None]) {
            match node {
                Some(node) => listed.extend(convert(node)),
                None if checks.partial => {}
                None => return Err(left_out()),
            }
        }
        let info = rollup.contexts.page_info;
        after = cursors.follow(Next { more: info.has_next_page, cursor: info.end_cursor })?;
        if after.is_none() {
            checks.list = Some(newest_of_each(listed, run));
            return Ok(checks);
        }
    }
}

fn newest_of_each(mut listed: Vec<Listed>, run: Option<&ActionsRun>) -> Vec<Check> {
    let own = run.map(|run| own_jobs(&listed, run)).unwrap_or_default();
    listed.sort_by_key(|item| item.order);
    let mut newest = IndexMap::new();
    for Listed { mut check, is_status, .. } in listed {
        check.own = is_job(&check) && own.contains(&check.name);
        // A status replaces the one before it, whoever posts it.
        newest.insert((check.name.clone(), check.app.clone().filter(|_| !is_status), is_status), check);
    }
    newest.sort_keys();
    newest.into_values().collect()
}

/// A scheduled run has no check on the head, but earlier runs of its job may have left theirs.
fn own_jobs(listed: &[Listed], run: &ActionsRun) -> HashSet<String> {
    let marker = run.id.as_ref().map(|id| format!("/actions/runs/{id}/"));
    let is_ours = |check: &&Check| {
        check.url.as_ref().zip(marker.as_ref()).is_some_and(|(url, marker)| url.as_str().contains(marker))
    };
    let ours = listed.iter().map(|item| &item.check).filter(is_ours);
    ours.map(|check| check.name.clone()).chain(run.job.clone()).collect()
}

fn is_job(check: &Check) -> bool {
    check.app.as_ref().is_none_or(|app| app.key() == "github-actions")
}

fn convert(node: Node) -> Option<Listed> {
    use check_list::{CheckConclusionState as Conclusion, CheckStatusState};
    let link = |url: Option<String>| url.and_then(|url| Link::try_from(url).ok());
    match node {
        Node::CheckRun(run) => {
            let outcome = match run.conclusion.filter(|_| matches!(run.status, CheckStatusState::COMPLETED)) {
                None => Outcome::Running,
                Some(Conclusion::SUCCESS) => Outcome::Passed,
                Some(Conclusion::FAILURE | Conclusion::TIMED_OUT | Conclusion::STARTUP_FAILURE) => {
                    Outcome::Failed
                }
                Some(Conclusion::NEUTRAL) => Outcome::Neutral,
                Some(Conclusion::SKIPPED) => Outcome::Skipped,
                Some(_) => Outcome::Cancelled,
            };
            let check = Check {
                name: run.name,
                app: run.check_suite.app.map(|app| Login::new(&app.slug)),
                outcome,
                at: run.completed_at.or(run.started_at),
                required: run.is_required,
                own: false,
                title: run.title,
                url: link(run.details_url),
            };
            Some(Listed { check, is_status: false, order: run.database_id.unwrap_or(i64::MAX) })
        }
        Node::StatusContext(status) => {
            let check = Check {
                name: status.context,
                app: status.creator.map(|creator| Login::new(&creator.login)),
                outcome: match status.state {
                    StatusState::Success => Outcome::Passed,
                    StatusState::Failure => Outcome::Failed,
                    StatusState::Pending => Outcome::Running,
                },
                at: Some(status.created_at),
                required: status.is_required,
                own: false,
                title: status.description,
                url: link(status.target_url),
            };
            Some(Listed { check, is_status: true, order: status.created_at.timestamp() })
        }
        Node::Unknown => None,
    }
}
