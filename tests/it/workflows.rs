//! The action's steps one at a time, which needs no act. Whole workflows run in `act.rs`.
#![cfg(unix)]

use std::process::Command;

use serde_json::{Value, json};

use crate::support::release::{self, ACTION, TAG};
use crate::support::*;

fn with_binary(repo: Repo) -> GitHub {
    let github = GitHub::serve([repo]);
    std::fs::create_dir_all(github.path("pr-sweep/bin")).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_pr-sweep"), github.path("pr-sweep/bin/pr-sweep")).unwrap();
    github
}

fn bash(github: &GitHub, script: &str) -> Command {
    let mut bash = Command::new("bash");
    bash.args(["-c", script]).current_dir(&github.folder).env_clear();
    bash.envs(github.command("").get_envs().filter_map(|(name, value)| Some((name, value?))));
    bash.envs([("GITHUB_REPOSITORY", "acme/app"), ("GITHUB_EVENT_PATH", "event.json")]);
    bash.env("RUNNER_TEMP", github.folder.path());
    bash.envs([("GITHUB_ACTIONS", "true"), ("GITHUB_RUN_ID", "77"), ("GITHUB_JOB", "gate")]);
    bash.env("GITHUB_STEP_SUMMARY", "summary");
    bash.env("GITHUB_ACTION_PATH", project_file(ACTION));
    bash
}

/// Runs the action's main step for an event on this pull request, or with `None` for the schedule.
fn run_action(github: &GitHub, number: Option<u32>, inputs: &Value) -> Run {
    let action = yaml(&format!("{ACTION}/action.yml"));
    let step = items(&action["runs"]["steps"]).iter().find(|step| step["id"] == "run").unwrap();
    github.write(
        "event.json",
        json!({ "pull_request": number.map(|number| json!({ "number": number })) }).to_string(),
    );
    let mut bash = bash(github, text(&step["run"]));
    for (variable, expression) in
        step["env"].as_object().unwrap().iter().filter(|(name, _)| *name != "GH_TOKEN")
    {
        let input = text(expression).trim_start_matches("${{ inputs.").trim_end_matches(" }}");
        let value = inputs.get(input).unwrap_or(&action["inputs"][input]["default"]);
        let value = value.as_str().map_or(value.to_string(), str::to_owned);
        let value = value.replace("${{ github.event.pull_request.head.sha }}", &pull(1).head());
        let flag = "${{ (github.event.pull_request || github.event.issue) && '--event' || '' }}";
        bash.env(variable, value.replace(flag, if number.is_some() { "--event" } else { "" }));
    }
    bash.output().unwrap().into()
}

fn inputs(path: &str, job: &str) -> Value {
    yaml(path)["jobs"][job]["steps"][0]["with"].clone()
}

#[test]
fn arguments_reach_no_shell() {
    let github = with_binary(app([pull(1)]));
    let run = run_action(&github, None, &json!({ "args": "$(touch hacked) *" }));
    assert!(run.code == 2 && !github.path("hacked").exists());
}

#[test]
fn a_released_workflow_that_waits_still_works() {
    let github = with_binary(app([pull(1), pull(2).draft()]));
    github.world(|world| world.forbidden.push(Forbidden::StatusContext));
    let [arm, hold] = ["arm", "hold"].map(|job| inputs("fixtures/v1/gate-workflow.yml", job));
    assert_eq!((run_action(&github, Some(1), &hold).code, github.take_writes().len()), (0, 0));
    assert_eq!((run_action(&github, Some(1), &arm).code, github.take_writes().len()), (0, 1));
    let strict = json!({ "command": "gate", "args": "--event" });
    let codes = [(2, &hold), (9, &hold), (2, &strict)]
        .map(|(number, inputs)| run_action(&github, Some(number), inputs).code);
    assert_eq!(codes, [0, 2, 1]);
}

#[test]
fn the_gates_workflow_takes_a_pull_request_through_its_life() {
    type Deed = fn(Pull, i64) -> Pull;
    let (event, schedule) = (Some(1), None);
    let life: [(&str, i64, Deed, Option<u32>, &str); 11] = [
        ("opened", 1, |pull, at| pull.commit(at), schedule, ""),
        (
            "labelled",
            1,
            |pull, at| pull.label("auto-merge").event("LabeledEvent", at, "mona", "auto-merge"),
            event,
            "",
        ),
        ("quiet", 20, |pull, _| pull, schedule, "enable"),
        (
            "a coverage comment",
            1,
            |pull, at| pull.comment(by("coverage[bot]", "91%").at(at)),
            event,
            "disable add",
        ),
        ("a late finding", 1, |pull, at| pull.thread(by(BOT, "P1: a leak").at(at)), event, "update"),
        ("resolved, with no event", 25, |pull, _| pull.resolved_by("rita"), schedule, "enable update"),
        ("a push", 1, |pull, at| pull.commit(at), event, "disable update"),
        (
            "labelled again",
            1,
            |pull, at| pull.event("LabeledEvent", at, "mona", "auto-merge"),
            event,
            "update",
        ),
        ("red", 25, |pull, _| pull.ready().check(check("test", "FAILURE")), schedule, "update"),
        ("nothing", 5, |pull, _| pull, schedule, ""),
        (
            "green, beside a cancelled run of the gate",
            5,
            |pull, at| {
                pull.check(Check { at: ago(at), ..check("test", "SUCCESS") })
                    .check(check("gate", "CANCELLED"))
            },
            schedule,
            "merge update",
        ),
    ];
    let (github, gate) = (with_binary(app([pull(1)])), inputs("docs/examples/gate.yml", "pr-sweep"));
    let mut at = 0;
    for (name, later, deed, trigger, expected) in life {
        at -= later;
        github.world(|world| {
            world.now = ago(at);
            world.edit(1, |pull| deed(pull, at));
        });
        let run = run_action(&github, trigger, &gate);
        let writes = github.take_writes();
        let verbs: Vec<&str> =
            writes.iter().map(|name| name.split(char::is_uppercase).next().unwrap()).collect();
        assert_eq!((run.code, verbs.join(" ").as_str()), (0, expected), "{name}: {run}");
    }
}

#[test]
fn the_action_remembers_deliveries_and_the_boards_cache() {
    let github = with_binary(app([pull(1)]));
    let board = run_action(&github, None, &json!({ "command": "board", "remember": "daily" }));
    assert!(board.code == 0 && github.path("pr-sweep/rounds/pr-sweep").is_dir(), "{board}");
    let dispatch = json!({ "command": "dispatch", "args": "--exec true", "remember": "cron" });
    assert!(run_action(&github, None, &dispatch).stdout.contains("delivered"));
    assert!(run_action(&github, None, &dispatch).stdout.contains("sent before"));
}

#[test]
fn the_action_installs_only_a_release_of_its_own_source_with_the_right_checksum() {
    let step =
        |github: &GitHub, name: &str| bash(github, &format!("bash \"$GITHUB_ACTION_PATH/step.sh\" {name}"));
    let source = release::source();
    assert_eq!(source.trim().len(), 64);
    let (asset, binary) = (format!("pr-sweep-{TAG}-linux-arm64"), "#!/bin/sh\necho released\n");
    let sum = release::checksum(binary);
    let release = |source: &str, body: &str| {
        let sums = format!("{}  {asset}.sig\n{sum}  {asset}\n", "0".repeat(64));
        vec![
            ("source.txt".into(), source.into()),
            ("checksums.txt".into(), sums),
            (asset.clone(), body.into()),
        ]
    };
    let rows = [
        ("a release", release(&source, binary), "ARM64", 0, true),
        ("none", Vec::new(), "ARM64", 0, false),
        ("of other source", release("0123", binary), "ARM64", 0, false),
        ("not for this machine", release(&source, binary), "X86", 0, false),
        ("altered", release(&source, "#!/bin/sh\necho altered\n"), "ARM64", 1, false),
    ];
    for (name, files, arch, code, is_installed) in rows {
        let github = GitHub::serve([]);
        let variables = [
            ("RELEASES", &*release::serve(files)),
            ("RUNNER_OS", "Linux"),
            ("RUNNER_ARCH", arch),
            ("GITHUB_OUTPUT", "output"),
        ];
        let run = Run::from(step(&github, "download").envs(variables).output().unwrap());
        let says_so = github.read("output").contains("installed=true");
        let printed =
            Command::new(github.path("pr-sweep/bin/pr-sweep")).output().ok().map(|output| output.stdout);
        let expected = is_installed.then(|| b"released\n".to_vec());
        assert_eq!((run.code, says_so, printed), (code, is_installed, expected), "{name}: {run}");
    }
}

#[cfg(unix)]
#[test]
fn the_action_downloads_a_private_copys_release_with_the_token() {
    use std::os::unix::fs::PermissionsExt;
    let github = GitHub::serve([]);
    let step = |name: &str| {
        bash(&github, &format!("PATH=\"$PWD:$PATH\" bash \"$GITHUB_ACTION_PATH/step.sh\" {name}"))
    };
    let asset = format!("pr-sweep-{TAG}-linux-amd64");
    let sum = release::checksum("binary");
    github.write("source.txt", release::source());
    github.write("checksums.txt", format!("{sum}  {asset}\n"));
    github.write(&asset, "binary");
    // As `gh release download TAG --repo REPO --pattern NAME --output FILE` does.
    github.write("gh", "#!/bin/sh\n[ \"$GH_TOKEN\" = reader ] && cp \"$7\" \"$9\"\n");
    std::fs::set_permissions(github.path("gh"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let releases = release::serve(Vec::new());
    for (token, is_installed) in [("another", false), ("reader", true)] {
        let variables = [
            ("RELEASES", &*releases),
            ("RUNNER_OS", "Linux"),
            ("RUNNER_ARCH", "X64"),
            ("GITHUB_OUTPUT", "output"),
            ("DOWNLOAD_TOKEN", token),
        ];
        assert_eq!(Run::from(step("download").envs(variables).output().unwrap()).code, 0);
        assert_eq!(github.read("output").contains("installed=true"), is_installed);
    }
}
