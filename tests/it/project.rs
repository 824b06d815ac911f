//! The project's own rules: the order of imports, and what its workflows may do.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::*;

const LAYERS: [&[&str]; 7] = [
    &["model"],
    &["text"],
    &["policy", "trust"],
    &["rules"],
    &["dispatch", "gate", "rounds"],
    &["github", "render"],
    &["cli"],
];
/// Layers before this one are pure.
const FIRST_IMPURE: usize = 5;

pub fn files_under(folder: &str) -> Vec<PathBuf> {
    let mut pending = vec![project_file(folder)];
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => files.push(path),
        }
    }
    files
}

#[test]
fn imports_run_downward_and_only_the_top_layers_touch_the_world() {
    let layer = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));
    let imports = regex::Regex::new(r"\bcrate::(\{[^}]*\}|[a-z_]+)").unwrap();
    for path in files_under("src") {
        let relative = path.strip_prefix(project_file("src")).unwrap().with_extension("");
        let module = relative.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main", "exercise", "samples"].contains(&module) {
            continue;
        }
        let own = layer(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        let source = std::fs::read_to_string(&path).unwrap();
        for found in imports.captures_iter(&source) {
            for used in found[1].split(|c: char| !c.is_alphanumeric()).filter(|used| *used != module) {
                let allowed =
                    layer(used).is_none_or(|theirs| theirs < own || (module, used) == ("trust", "policy"));
                assert!(allowed, "{} imports {used}", path.display());
            }
        }
        let world =
            ["std::env", "std::fs", "std::process", "println!"].into_iter().filter(|_| module != "cli");
        let impure = ["async ", "::now(", "reqwest", "tokio"]
            .into_iter()
            .filter(|_| own < FIRST_IMPURE || module == "render");
        for forbidden in world.chain(impure) {
            assert!(!source.contains(forbidden), "{} uses {forbidden}", path.display());
        }
    }
}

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
            json!({ "contents": "read", "issues": "read", "pull-requests": "read" })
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
