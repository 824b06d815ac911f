//! The mutations, with the refusals that GitHub gives.

use std::cell::RefCell;

use serde_json::{Value, json};

use super::graph::{FORBIDDEN, Object, record, split_id, unmodelled};
use super::{Event, Landed, Post, World, by};

pub fn mutation<'a>(world: &'a mut World, sent: &'a mut Vec<String>) -> Object<'a> {
    let state = RefCell::new((world, sent));
    let fields = move |name: &str, args: &Value| {
        let (world, sent) = &mut *state.borrow_mut();
        sent.push(name.into());
        apply(world, name, &args["input"])?;
        let mut payload = format!("{name}Payload");
        payload[..1].make_ascii_uppercase();
        record(&payload, json!({ "clientMutationId": null }))
    };
    Object::new("Mutation", fields)
}

fn apply(world: &mut World, name: &str, input: &Value) -> Result<(), String> {
    if world.forbids(name) {
        return Err(FORBIDDEN.into());
    }
    let id = ["pullRequestId", "subjectId", "id"].iter().find_map(|key| input[key].as_str()).unwrap();
    let (_, repo, number, item) = split_id(id);
    let (now, viewer) = (world.now, world.viewer);
    let repo = world.repos.iter_mut().find(|candidate| candidate.id == repo).unwrap();
    let (methods, has_queue, allows_auto_merge) =
        (repo.merge_methods.clone(), repo.merge_queue, repo.auto_merge_allowed);
    let rules = repo.rules.clone();
    let event = |kind| Event { kind, at: now, actor: viewer.into(), subject: String::new() };
    let pull = repo.pulls.iter_mut().find(|pull| pull.number == number).unwrap();
    let refuse = |when: bool, message: &str| {
        if when { Err(format!("UNPROCESSABLE|{message}")) } else { Ok(()) }
    };
    let (body, method) = (input["body"].as_str().unwrap_or_default(), input["mergeMethod"].as_str());
    refuse(body.chars().count() > 65_536, "Body is too long")?;
    if let Some(method) = method {
        refuse(pull.draft, "Pull request is a draft")?;
        refuse(input["expectedHeadOid"] != pull.head(), "Expected head oid does not match")?;
        let is_allowed = methods.contains(&method)
            && (rules.merge_methods.is_empty() || rules.merge_methods.contains(&method));
        refuse(!is_allowed, "Merge method is not allowed")?;
        refuse(pull.in_stack, "This pull request is part of a stack")?;
    }
    let can_merge = rules.let_merge(pull);
    match name {
        "enablePullRequestAutoMerge" => {
            refuse(!allows_auto_merge, "Auto merge is not allowed for this repository")?;
            refuse(can_merge && !has_queue, "Pull request is in clean status")?;
            pull.queued = can_merge;
            pull.armed = method.map(str::to_owned).filter(|_| !pull.queued);
            pull.armed_by = None;
            pull.events.push(event("AutoMergeEnabledEvent"));
        }
        "enqueuePullRequest" => {
            refuse(
                !has_queue || !can_merge || input["expectedHeadOid"] != pull.head(),
                "It cannot be queued",
            )?;
            pull.queued = true;
            pull.events.push(event("AddedToMergeQueueEvent"));
        }
        "disablePullRequestAutoMerge" => {
            refuse(pull.armed.take().is_none(), "Can't disable auto-merge for this pull request")?;
            pull.events.push(event("AutoMergeDisabledEvent"));
        }
        "dequeuePullRequest" => {
            refuse(!std::mem::take(&mut pull.queued), "Pull request is not in the queue")?;
            pull.events.push(event("RemovedFromMergeQueueEvent"));
        }
        "mergePullRequest" => {
            refuse(has_queue, "Changes must be made through the merge queue")?;
            refuse(!can_merge, "Pull Request is not mergeable")?;
            (pull.state, pull.merged, pull.merged_by) = ("MERGED", Some(now), Some(viewer));
            if pull.base.is_empty() {
                let files = pull.paths().cloned().collect();
                repo.main.push(Landed { at: now, files, from: Some(number), ..Landed::default() });
            }
        }
        "updatePullRequestBranch" => {
            refuse(
                input["expectedHeadOid"] != pull.head(),
                "expected head sha didn't match current head ref.",
            )?;
            refuse(pull.fork, "user doesn't have permission to update head repository")?;
            refuse(pull.conflict == Some(true), "merge conflict between base and head")?;
            *pull = pull.clone().updated_at(now);
        }
        "addComment" => *pull = pull.clone().comment(Post { at: now, ..by(viewer, body) }),
        "updateIssueComment" => {
            let comment = pull.comments.iter_mut().find(|comment| comment.id == item).unwrap();
            (comment.body, comment.edited) = (body.into(), Some(now));
        }
        "deleteIssueComment" => {
            let index = pull.comments.iter().position(|comment| comment.id == item);
            pull.comments.remove(index.ok_or("NOT_FOUND|Could not resolve to a node")?);
        }
        _ => unmodelled("Mutation", name),
    }
    Ok(())
}
