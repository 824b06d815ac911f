//! Keeping the base green: a red base, stale checks, and taking turns.

mod day;
mod red;
mod stale;
mod turns;

use serde_json::{Value, json};

use crate::support::gating::*;
use crate::support::*;

const APP: &str = "merger[bot]";

/// Passed, labelled and mergeable. It changes only this file, and its `test` ended as `state` says.
fn tested(number: u32, path: &str, pushed: i64, state: &'static str) -> Pull {
    let blank =
        labelled(number).with(|pull| pull.commits.clear()).empty_commit(pushed).changing(path).pushed(pushed);
    let test = Check { at: ago(pushed - 1), ..check("test", state) };
    blank.check(test).comment(signed("Reviewer2", "Verdict: PASS").at(pushed - 2)).ready()
}

fn green(number: u32, path: &str) -> Pull {
    tested(number, path, 120, "SUCCESS")
}

/// What it waits for, its first blocker, and whose move it is.
fn turn(pull: &Value) -> String {
    let words = [&pull["waiting"], &pull["blockers"][0]["kind"]].into_iter().chain(items(&pull["next"]));
    words.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
}

/// Each row is a repository, and the gate's reason and the sweep's move for its first pull request.
fn check_repositories(rows: Vec<(&str, Repo, &str, &str)>) {
    for (name, repo, reason, expected) in rows {
        let github = GitHub::serve([repo]);
        let report = github.json("acme/app --save saved.json");
        assert_eq!(
            (turn(&report["pull_requests"][0]).as_str(), &report["complete"]),
            (expected, &json!(true)),
            "{name}"
        );
        let replayed = github.json("--from saved.json");
        for key in ["pull_requests", "bases", "follow_ups", "problems"] {
            assert_eq!(replayed[key], report[key], "{name}");
        }
        assert_eq!(github.json("gate acme/app#1")["reason"], reason, "{name}");
    }
}

fn as_an_app(repo: Repo) -> GitHub {
    let github = GitHub::serve([repo]);
    github.world(|world| world.viewer = APP);
    github
}
