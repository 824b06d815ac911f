//! Runs a whole workflow with act, on this machine and against the fake GitHub.
//!
//! GitHub's own actions are replaced by the stand-ins in tests/actions. The release that the action downloads is a
//! script that starts the binary under test.

use std::cell::Cell;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::release::{self, ACTION, TAG};
use super::{GitHub, TOKEN, items, project_file, yaml};

const BINARY: &str = concat!("#!/bin/sh\nexec '", env!("CARGO_BIN_EXE_pr-sweep"), "' \"$@\"\n");

/// A real build takes minutes, so this only installs the binary under test where `cargo install` would.
const CARGO: &str = r#"#!/bin/sh
test "$1" = install && test -f Cargo.lock || exit 1
while [ "$1" != --root ]; do shift; done
mkdir -p "$2/bin" && cp "$(dirname "$0")/pr-sweep" "$2/bin"
echo "built from source"
"#;

pub struct Runner {
    pub github: GitHub,
    releases: String,
    last_run_id: Cell<u32>,
}

/// What one run of a workflow did.
#[derive(Debug)]
pub struct Job {
    /// Whether any step ran, which is not so if the job's `if` was false.
    pub has_run: bool,
    /// The steps that failed, also in a job that may continue on error.
    pub failed_steps: Vec<String>,
    pub log: String,
}

impl Runner {
    /// The action's commit is that of a release.
    pub fn with_a_release(github: GitHub) -> Self {
        Self::new(github, release::source())
    }

    /// The action's commit came after the release, so the action has to build it.
    pub fn after_a_release(github: GitHub) -> Self {
        Self::new(github, "the fingerprint of older source".into())
    }

    fn new(github: GitHub, released_source: String) -> Self {
        for folder in ["cache", "artifacts", "programs", "workspace", "source"] {
            fs::create_dir(github.path(folder)).unwrap();
        }
        github.write("cache/keys", "");
        for (name, script) in [("programs/cargo", CARGO), ("programs/pr-sweep", BINARY)] {
            github.write(name, script);
            fs::set_permissions(github.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        }
        // act copies an action's whole repository, which must therefore not hold target/.
        let source = [".github", "Cargo.toml", "Cargo.lock", "src", "graphql", "fixtures"].map(project_file);
        assert!(
            Command::new("cp").arg("-R").args(source).arg(github.path("source")).status().unwrap().success()
        );

        let mut files = vec![("source.txt".to_owned(), released_source)];
        let mut checksums = String::new();
        for platform in ["linux-amd64", "linux-arm64", "darwin-amd64", "darwin-arm64"] {
            let asset = format!("pr-sweep-{TAG}-{platform}");
            checksums += &format!("{}  {asset}\n", release::checksum(BINARY));
            files.push((asset, BINARY.into()));
        }
        files.push(("checksums.txt".into(), checksums));
        Self { github, releases: release::serve(files), last_run_id: Cell::new(100) }
    }

    /// Runs `workflow` for an event in acme/app. As on GitHub, each run has a new id, token and machine.
    pub fn run(&self, workflow: &str, event: &str, mut payload: Value) -> Job {
        assert!(is_triggered(workflow, event, &payload), "{workflow} does not run on {event}: {payload}");
        payload["repository"] = json!({ "full_name": "acme/app", "default_branch": "main" });
        self.github.write("event.json", payload.to_string());
        self.last_run_id.update(|id| id + 1);

        let output = self.act().arg(event).arg("--workflows").arg(project_file(workflow)).output();
        let output = output.expect("act must be installed; .ci/run shows how");
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let mut job = Job { has_run: false, failed_steps: Vec::new(), log: String::new() };
        for line in printed.lines() {
            let entry: Value = serde_json::from_str(line).unwrap_or_else(|_| json!({ "msg": line }));
            job.log += entry["msg"].as_str().unwrap_or_default().trim_end();
            job.log += "\n";
            job.has_run |= entry["stepResult"].is_string();
            if entry["stepResult"] == "failure" {
                job.failed_steps.push(entry["msg"].to_string());
            }
        }
        assert!(output.status.success() || !job.failed_steps.is_empty(), "act failed:\n{}", job.log);
        job
    }

    /// [`Self::run`], for a job that must run to its end. Returns the log.
    pub fn succeed(&self, workflow: &str, event: &str, payload: Value) -> String {
        let job = self.run(workflow, event, payload);
        assert!(job.has_run && job.failed_steps.is_empty(), "{event}: {:?}\n{}", job.failed_steps, job.log);
        job.log
    }

    fn act(&self) -> Command {
        let path = |name: &str| self.github.path(name).display().to_string();
        let run_id = self.last_run_id.get().to_string();
        let mut act = Command::new("act");
        act.current_dir(path("workspace")).stdin(Stdio::null()).env_clear();
        act.env("PATH", format!("{}:{}", path("programs"), std::env::var("PATH").unwrap()));
        act.env("HOME", path(&format!("home-{run_id}")));

        // These keep act away from Docker, and from every address but loopback.
        act.env("ACT_DISABLE_VERSION_CHECK", "1");
        act.args(["--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-"]);
        act.args(["--action-offline-mode", "--no-cache-server"]);
        act.args(["--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"]);

        let stand_in = |name: &str| project_file("tests/actions").join(name).display().to_string();
        for (repository, folder) in [
            ("OWNER/pr-sweep@COMMIT".to_owned(), path("source")),
            (format!("actions/cache@{}", cache_version()), stand_in("cache")),
            ("actions/checkout@v6".to_owned(), stand_in("checkout")),
            ("actions/create-github-app-token@v2".to_owned(), stand_in("create-github-app-token")),
            ("actions/upload-artifact@v6".to_owned(), stand_in("upload-artifact")),
        ] {
            act.arg(format!("--local-repository={repository}={folder}"));
        }
        for (name, value) in [
            ("GITHUB_GRAPHQL_URL", self.github.url.clone()),
            ("GITHUB_API_URL", self.github.url.replace("/graphql", "")),
            ("GITHUB_SERVER_URL", self.releases.clone()),
            ("GITHUB_REPOSITORY", "acme/app".into()),
            ("GITHUB_RUN_ID", run_id.clone()),
            ("CACHE_STORE", path("cache")),
            ("ARTIFACT_STORE", path("artifacts")),
            ("DEFAULT_BRANCH", path("source")),
        ] {
            act.arg(format!("--env={name}={value}"));
        }
        act.arg(format!("--secret=GITHUB_TOKEN={TOKEN}-{run_id}"));
        act.args(["--var=GATE_APP_ID=1", &format!("--secret=GATE_APP_KEY={TOKEN}-app")]);
        act.args(["--json", "--strict", "--eventpath", &path("event.json")]);
        act
    }
}

/// act does not look at an event's `types`.
fn is_triggered(workflow: &str, event: &str, payload: &Value) -> bool {
    let workflow = yaml(workflow);
    let Some(trigger) = workflow["on"].get(event) else { return false };
    trigger.get("types").is_none_or(|types| items(types).contains(&payload["action"]))
}

/// The commit of actions/cache that the action is pinned to.
fn cache_version() -> String {
    let action = fs::read_to_string(project_file(ACTION).join("action.yml")).unwrap();
    let (_, rest) = action.split_once("actions/cache/restore@").unwrap();
    rest.split_whitespace().next().unwrap().to_owned()
}
