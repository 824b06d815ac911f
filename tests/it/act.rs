//! The example workflows and the project's own sweeps, run whole under act, action and all.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::act::Runner;
use crate::support::gating::*;
use crate::support::*;

const BOARD: &str = "docs/examples/board.yml";
const GATE: &str = "docs/examples/gate.yml";
const GATE_WITH_APP: &str = "docs/examples/gate-with-app.yml";
const STATS: &str = "docs/examples/stats.yml";
const SWEEP: &str = "docs/examples/sweep.yml";

fn runner(pulls: impl IntoIterator<Item = Pull>) -> Runner {
    Runner::with_a_release(GitHub::serve([app(pulls)]))
}

/// The payload of an event on pull request 1, which has the gate's label.
fn payload(event: &str, action: &Value) -> Value {
    let labels = json!([{ "name": "auto-merge" }]);
    if event == "issue_comment" {
        return json!({ "action": action, "issue": { "number": 1, "labels": labels, "pull_request": { "url": "" } } });
    }
    let head = json!({ "repo": { "full_name": "acme/app" } });
    json!({ "action": action, "pull_request": { "number": 1, "labels": labels, "head": head, "user": { "login": TEAM } } })
}

/// Each event and action on a pull request that starts the workflow.
fn pull_request_events(workflow: &str) -> Vec<(String, Value)> {
    let mut events = Vec::new();
    for (event, trigger) in yaml(workflow)["on"].as_object().unwrap() {
        for action in trigger.get("types").map_or(&[][..], items) {
            events.push((event.clone(), payload(event, action)));
        }
    }
    events
}

#[test]
fn every_example_workflow_is_run_here() {
    let mut examples = files_under("docs/examples");
    examples.retain(|path| path.extension().is_some_and(|extension| extension == "yml"));
    examples.sort();
    assert_eq!(examples, [BOARD, GATE_WITH_APP, GATE, STATS, SWEEP].map(project_file));
}

#[test]
#[ignore = "needs act"]
fn a_second_sweep_restores_what_the_first_remembered() {
    for workflow in [SWEEP, ".github/workflows/sweep.yml"] {
        let runner = runner([pull(1).body("")]);
        let first = runner.succeed(workflow, "schedule", json!({}));
        assert!(first.contains("no Owner:/Reviewer: line") && !first.contains("rounds)"), "{first}");
        runner.github.take_calls();

        let second = runner.succeed(workflow, "workflow_dispatch", json!({}));
        assert!(second.contains("(2 rounds)"), "{second}");
        assert!(runner.github.take_calls().iter().all(|call| !call.asks("comments")));
    }
}

#[test]
#[ignore = "needs act"]
fn a_pull_requests_event_sweeps_only_that_one() {
    let runner = runner([pull(1).body(""), pull(2).body("")]);
    for (event, action) in [("pull_request", "opened"), ("issue_comment", "created")] {
        let log =
            runner.succeed(".github/workflows/sweep-pull-request.yml", event, payload(event, &json!(action)));
        assert!(log.contains("Change 1") && !log.contains("Change 2"), "{log}");
    }
}

#[test]
#[ignore = "needs act"]
fn the_board_is_uploaded_even_if_it_is_incomplete() {
    let runner = runner([pull(1)]);
    runner.succeed(BOARD, "schedule", json!({}));
    let page = runner.github.read("artifacts/board");
    assert!(page.starts_with("<!DOCTYPE html>") && page.contains("Change 1") && !page.contains("INCOMPLETE"));

    runner.github.world(|world| world.pull(1).forbidden = true);
    let job = runner.run(BOARD, "workflow_dispatch", json!({}));
    assert!(!job.failed_steps.is_empty(), "{}", job.log);
    assert!(runner.github.read("artifacts/board").contains("INCOMPLETE"));
}

#[test]
#[ignore = "needs act"]
fn stats_fill_the_job_summary_and_a_later_run_reads_no_conversation_again() {
    let runner = runner([pull(1).merged(10)]);
    for (event, reads_comments) in [("schedule", true), ("workflow_dispatch", false)] {
        let log = runner.succeed(STATS, event, json!({}));
        assert!(log.contains("| Owner | Merged |"), "{log}");
        assert_eq!(runner.github.take_calls().iter().any(|call| call.asks("comments")), reads_comments);
    }
}

#[test]
#[ignore = "needs act"]
fn the_gates_schedule_acts_on_every_labelled_pull_request_whatever_its_own_runs_left() {
    let name = yaml(GATE)["jobs"]["pr-sweep"]["name"].take();
    let earlier_run = check(text(&name), "CANCELLED");
    let green = labelled(1).ready().check(check("test", "SUCCESS")).check(earlier_run);
    // Only its name sets this job apart from the gate's.
    let red = labelled(4).ready().check(check("gate", "FAILURE"));
    for event in ["schedule", "workflow_dispatch"] {
        let runner = runner([green.clone(), labelled(2), pull(3).ready(), red.clone()]);
        runner.succeed(GATE, event, json!({}));
        assert_eq!(runner.github.take_writes(), [MERGE, ARM, "addComment"]);
        assert_eq!(runner.github.world(|world| world.pull(1).state), "MERGED");
    }
}

#[test]
#[ignore = "needs act"]
fn each_event_of_the_gate_disarms_its_own_pull_request_over_a_finding() {
    let events = pull_request_events(GATE);
    assert_eq!(events.len(), 11);
    let at_risk = |number| labelled(number).armed().thread(leak());
    let runner = runner([at_risk(1), at_risk(2)]);
    for (event, payload) in events {
        runner.github.world(|world| *world.pull(1) = at_risk(1));
        let log = runner.succeed(GATE, &event, payload.clone());
        assert_eq!(runner.github.take_writes(), [DISARM, "addComment"], "{payload}\n{log}");
        assert!(runner.github.world(|world| world.pull(1).armed.is_none()));
    }
}

#[test]
#[ignore = "needs act"]
fn taking_the_label_off_disarms() {
    let runner = runner([pull(1).armed().event("UnlabeledEvent", 1, "mona", "auto-merge")]);
    let mut unlabelled = payload("pull_request", &json!("unlabeled"));
    unlabelled["pull_request"]["labels"] = json!([]);
    unlabelled["label"] = json!({ "name": "auto-merge" });
    runner.succeed(GATE, "pull_request", unlabelled);
    assert_eq!(runner.github.take_writes(), [DISARM]);
}

#[test]
#[ignore = "needs act"]
fn the_gate_skips_an_event_that_has_a_read_only_token_or_is_none_of_its_business() {
    let runner = runner([fork(labelled(1).armed().thread(leak()))]);
    let rows = [
        ("pull_request", "synchronize", "/pull_request/head/repo/full_name", json!("outsider/app")),
        ("pull_request_review", "submitted", "/pull_request/head/repo/full_name", json!("outsider/app")),
        ("pull_request", "synchronize", "/pull_request/user/login", json!("dependabot[bot]")),
        ("pull_request", "synchronize", "/pull_request/labels", json!([])),
        ("issue_comment", "created", "/issue/pull_request", Value::Null),
    ];
    for (event, action, field, value) in rows {
        let mut payload = payload(event, &json!(action));
        *payload.pointer_mut(field).unwrap() = value;
        let job = runner.run(GATE, event, payload);
        assert!(!job.has_run && runner.github.take_calls().is_empty(), "{field}\n{}", job.log);
    }
    // A comment on a fork's pull request has the repository's own token.
    runner.succeed(GATE, "issue_comment", payload("issue_comment", &json!("created")));
    assert_eq!(runner.github.take_writes(), [DISARM, "addComment"]);
}

#[test]
#[ignore = "needs act"]
fn an_error_fails_the_gates_job() {
    let runner = runner([labelled(1).with(|pull| pull.forbidden = true)]);
    let job = runner.run(GATE, "schedule", json!({}));
    assert!(!job.failed_steps.is_empty() && job.log.contains("not permitted"), "{}", job.log);
}

#[test]
#[ignore = "needs act"]
fn a_commit_that_is_no_release_is_built_once() {
    let runner = Runner::after_a_release(GitHub::serve([app([pull(1).body("")])]));
    for is_built in [true, false] {
        let log = runner.succeed(SWEEP, "schedule", json!({}));
        assert!(log.contains("Change 1") && log.contains("built from source") == is_built, "{log}");
    }
}

#[test]
#[ignore = "needs act"]
fn with_an_apps_token_every_event_is_a_pass_that_merges_one_and_updates_the_next() {
    let events = [
        ("schedule", json!({})),
        ("workflow_run", json!({ "action": "completed" })),
        ("issue_comment", payload("issue_comment", &json!("created"))),
    ];
    for (event, payload) in events {
        let colliding = (1..=3).map(|number| labelled(number).ready().check(check("test", "SUCCESS")));
        let github = GitHub::serve([app(colliding).settings(json!({ "update_branch": true }))]);
        github.world(|world| world.viewer = "merger[bot]");
        let runner = Runner::with_a_release(github);
        runner.succeed(GATE_WITH_APP, event, payload);
        assert_eq!(runner.github.take_writes(), [MERGE, "updatePullRequestBranch"], "{event}");
        assert!(runner.github.take_calls().iter().all(|call| call.token.ends_with("-app")), "{event}");
    }
}
