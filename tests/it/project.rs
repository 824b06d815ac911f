//! What the project's workflows and its action may do.

use serde_json::{Value, json};

use crate::support::*;

fn yaml(path: &str) -> Value {
    serde_norway::from_str(&std::fs::read_to_string(project_file(path)).unwrap()).unwrap()
}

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
            json!({ "checks": "read", "contents": "read", "issues": "read", "pull-requests": "read", "statuses": "read" })
        );
        // `needs` cannot cross workflows, so nothing can wait on a job that is alone in its own.
        assert_eq!(keys(&workflow["jobs"]), ["sweep"]);
        let job = &workflow["jobs"]["sweep"];
        assert_eq!((&job["continue-on-error"], &job["permissions"]), (&json!(true), &Value::Null));
        for step in items(&job["steps"]) {
            let checks_out_default = text(&step["uses"]).starts_with("actions/checkout@")
                && step["with"]["ref"] == "${{ github.event.repository.default_branch }}";
            let sweeps = text(&step["uses"]).contains("/.github/actions/pr-sweep")
                && step["with"]["command"].is_null();
            assert!(checks_out_default || sweeps, "{path}: {step}");
        }
    }
    assert!(yaml(".github/workflows/sweep.yml")["jobs"]["sweep"]["steps"][1]["with"]["remember"].is_string());
    assert_eq!(
        GitHub::serve([]).command("check").current_dir(project_file("")).output().unwrap().status.code(),
        Some(0)
    );
}

/// Runs the action's last step with the inputs that the example workflows give it.
#[cfg(unix)]
#[test]
fn the_action_runs_the_examples() {
    let github = GitHub::serve([app([pull(1), pull(2).body("").draft()])]);
    std::fs::create_dir_all(github.path("pr-sweep/bin")).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_pr-sweep"), github.path("pr-sweep/bin/pr-sweep")).unwrap();
    let action = yaml(".github/actions/pr-sweep/action.yml");
    let last = items(&action["runs"]["steps"]).last().unwrap();
    let step = |number: u32, inputs: &Value| {
        github.write("event.json", json!({ "pull_request": { "number": number } }).to_string());
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", text(&last["run"])]).current_dir(&github.folder).env_clear();
        for (variable, expression) in last["env"].as_object().unwrap() {
            let input = text(expression).trim_start_matches("${{ inputs.").trim_end_matches(" }}");
            let value = inputs.get(input).unwrap_or(&action["inputs"][input]["default"]);
            bash.env(
                variable,
                value.as_str().map_or(value.to_string(), |value| {
                    value.replace("${{ github.event.pull_request.head.sha }}", &pull(1).head())
                }),
            );
        }
        bash.envs(github.command("").get_envs().filter_map(|(name, value)| Some((name, value?))));
        bash.envs([
            ("GITHUB_REPOSITORY", "acme/app"),
            ("GITHUB_EVENT_PATH", "event.json"),
            ("RUNNER_TEMP", "."),
        ]);
        Run::from(bash.env("GITHUB_ACTION_PATH", project_file(".github/actions/pr-sweep")).output().unwrap())
    };

    let sweep = &yaml("docs/examples/sweep.yml")["jobs"]["sweep"]["steps"][0]["with"];
    step(1, sweep);
    assert!(step(1, sweep).stdout.contains("(2 rounds)"));

    let jobs = &yaml("docs/examples/gate.yml")["jobs"];
    let (arm, hold) = (&jobs["arm"]["steps"][0]["with"], &jobs["hold"]["steps"][0]["with"]);
    assert_eq!((step(1, hold).code, github.take_writes().len()), (0, 0));
    assert_eq!((step(1, arm).code, github.take_writes().len()), (0, 1));
    let strict = json!({ "command": "gate", "args": "--event" });
    assert_eq!([step(2, hold).code, step(9, hold).code, step(2, &strict).code], [0, 2, 1]);
    assert!(step(1, &json!({ "args": "$(touch hacked) *" })).code == 2 && !github.path("hacked").exists());
}
