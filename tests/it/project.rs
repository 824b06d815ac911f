//! What the project's own workflows may do.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_sweeps_only_read_never_block_and_never_run_a_pull_requests_code() {
    for (path, triggers) in [
        (".github/workflows/sweep.yml", ["schedule", "workflow_dispatch"]),
        (".github/workflows/sweep-pull-request.yml", ["pull_request", "issue_comment"]),
        ("docs/examples/sweep.yml", ["schedule", "workflow_dispatch"]),
    ] {
        let workflow = yaml(path);
        let keys = |value: &Value| value.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
        assert_eq!(keys(&workflow["on"]), triggers);
        assert_eq!(
            workflow["permissions"],
            json!({ "actions": "read", "checks": "read", "contents": "read", "issues": "read", "pull-requests": "read", "statuses": "read" })
        );
        // `needs` cannot cross workflows, so nothing can wait on a job that is alone in its own.
        assert_eq!(keys(&workflow["jobs"]), ["pr-sweep"]);
        let job = &workflow["jobs"]["pr-sweep"];
        assert_eq!(job["name"], "pr-sweep sweep");
        assert_eq!((&job["continue-on-error"], &job["permissions"]), (&json!(true), &Value::Null));
        for step in items(&job["steps"]) {
            let checks_out_default = text(&step["uses"]).starts_with("actions/checkout@")
                && step["with"]["ref"] == "${{ github.event.repository.default_branch }}";
            let sweeps = text(&step["uses"]).contains("/.github/actions/pr-sweep")
                && step["with"]["command"].is_null();
            assert!(checks_out_default || sweeps, "{path}: {step}");
        }
    }
    assert_eq!(
        GitHub::serve([]).command("check").current_dir(project_file("")).output().unwrap().status.code(),
        Some(0)
    );
}
