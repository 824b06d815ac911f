//! The frozen samples in the folders fixtures/v* must open whole in every release. Never edit them.

use std::collections::BTreeSet;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::*;

/// Serves `repos`, with every sample of one folder of fixtures/ in the working folder.
fn with_samples_of(folder: &str, repos: impl IntoIterator<Item = Repo>) -> GitHub {
    let github = GitHub::serve(repos);
    for sample in files_under(&format!("fixtures/{folder}")) {
        std::fs::copy(&sample, github.folder.path().join(sample.file_name().unwrap())).unwrap();
    }
    github
}

fn with_samples(repo: Repo) -> GitHub {
    with_samples_of("v1", [repo])
}

/// Saves a sample again in today's format, and checks that the copy has every text and gives the same report.
fn assert_nothing_is_lost(github: &GitHub, sample: &str) -> Value {
    fn texts(value: &Value) -> BTreeSet<&str> {
        match value {
            Value::String(text) => BTreeSet::from([text.as_str()]),
            Value::Array(items) => items.iter().flat_map(texts).collect(),
            Value::Object(fields) => fields.values().flat_map(texts).collect(),
            _ => BTreeSet::new(),
        }
    }
    let report = github.json(&format!("--from {sample} --save copy.json"));
    assert_eq!(github.json("--from copy.json")["pull_requests"], report["pull_requests"]);
    let [old, copy] =
        [sample, "copy.json"].map(|name| serde_json::from_str::<Value>(&github.read(name)).unwrap());
    let mut lost = &texts(&old["repositories"]) - &texts(&copy["repositories"]);
    // These were ways to say that it has no parent, and that a fact is not known.
    lost.retain(|text| !["none", "unknown"].contains(text));
    assert_eq!((lost, &copy["swept_at"], &copy["scope"]), (BTreeSet::new(), &old["swept_at"], &old["scope"]));
    report
}

fn waiting(report: &Value) -> Vec<&str> {
    assert_eq!(report["complete"], true, "{}", report["problems"]);
    items(&report["pull_requests"]).iter().map(|pull| text(&pull["waiting"])).collect()
}

#[test]
fn a_version_1_snapshot_replays_and_loses_nothing_when_saved_again() {
    let github = with_samples(app([]));
    assert_snapshot!(github.run("--from snapshot.json --all --save copy.json"));
    assert_nothing_is_lost(&github, "snapshot.json");
}

#[test]
fn a_version_1_snapshot_continues_its_rounds() {
    let github = with_samples(app([pull(1).body("")]));
    let report = github.json("acme/app#1 --since snapshot.json --save next.json");
    assert_eq!(report["pull_requests"][0]["findings"][0]["rounds"], 3);
    assert!(github.read("next.json").contains("acme/lib/pull/1"));
}

#[test]
fn a_version_1_policy_and_ledger_are_understood() {
    let github = with_samples(app([]));
    assert_snapshot!(format!(
        "{}\n{}",
        github.run("check policy.json"),
        github.run("ledger show --policy policy.json --ledger ledger.json")
    ));
}

#[test]
fn a_version_1_state_is_remembered() {
    let github = with_samples(app([pull(1), pull(2).body("Owner: Dev3\n\nFixes #9"), pull(3)]));
    let dispatch = github.json(
        "dispatch acme/app --policy policy.json --ledger ledger.json --state state.json --reoffer-after 0s",
    );
    let sent: Vec<Value> = items(&dispatch["invitations"])
        .iter()
        .map(|sent| json!([sent["number"], sent["member"], sent["delivery"]]))
        .collect();
    assert_eq!(
        json!(sent),
        json!([[1, "Reviewer2", "earlier"], [2, "Reviewer2", "pending"], [3, "Reviewer2", "pending"]])
    );
}

#[test]
fn a_rule_or_problem_kind_from_a_later_release_spoils_no_snapshot() {
    let github = with_samples(app([pull(1).body("")]));
    let mut snapshot: Value = serde_json::from_str(&github.read("snapshot.json")).unwrap();
    let mut later = snapshot["rounds"]["open"][0].clone();
    later["rule"] = json!("a-later-rule");
    snapshot["rounds"]["open"].as_array_mut().unwrap().push(later);
    snapshot["problems"] =
        json!([{ "repo": null, "number": null, "kind": "a-later-kind", "message": "No." }]);
    github.write("later.json", snapshot.to_string());
    let report = github.json("acme/app#1 --since later.json");
    assert_eq!((&report["complete"], &report["resolved"]), (&json!(true), &json!([])));
    assert_eq!(report["pull_requests"][0]["findings"][0]["rounds"], 3);
}

/// Version 1 with the optional fields that came with work orders.
fn with_extended_samples() -> GitHub {
    with_samples_of("v1-extended", [])
}

#[test]
fn an_extended_snapshot_replays_whole_and_loses_nothing_when_saved_again() {
    let report = assert_nothing_is_lost(&with_extended_samples(), "snapshot.json");
    assert_eq!(waiting(&report).len(), 13);
}

#[test]
fn an_extended_state_and_its_journal_are_remembered() {
    let github = with_extended_samples();
    let remembered = || {
        let dispatch = github.json("dispatch --from snapshot.json --state state.json --reoffer-after 365d");
        items(&dispatch["invitations"]).iter().filter(|sent| sent["delivery"] == "earlier").count()
    };
    assert_eq!(remembered(), 6);
    github.write("state.json", r#"{"version": 1, "deliveries": []}"#);
    assert_eq!(remembered(), 2, "the journal alone holds two invitations to review");
}

#[test]
fn a_first_version_cursor_is_accepted() {
    let github = with_extended_samples();
    let run = github.run(&format!("inbox Dev3 --from snapshot.json --after {}", github.read("cursor.txt")));
    assert_eq!(run.code, 0, "{run}");
}

/// Version 1 with the optional fields that came with blockers, from a token that may not read workflows or reactions.
fn with_blockers_samples() -> GitHub {
    with_samples_of("v1-blockers", [])
}

#[test]
fn a_snapshot_with_blockers_replays_whole_and_loses_nothing_when_saved_again() {
    let report = assert_nothing_is_lost(&with_blockers_samples(), "snapshot.json");
    assert_eq!(waiting(&report), ["merge", "findings", "review", "blocked", "blocked", "held", "held"]);
}

#[test]
fn a_second_version_cursor_and_a_state_with_moves_repeat_nothing() {
    let github = with_blockers_samples();
    let orders = |flags: &str| {
        items(&github.json(&format!("inbox Dev3 --from snapshot.json {flags}"))["orders"]).len()
    };
    assert_eq!([orders(""), orders(&format!("--after {}", github.read("cursor.txt")))], [3, 0]);
    let dispatch =
        github.json("dispatch --from snapshot.json --moves --state state.json --reoffer-after 365d");
    let deliveries: Vec<&Value> =
        items(&dispatch["invitations"]).iter().map(|sent| &sent["delivery"]).collect();
    assert_eq!(deliveries, [&json!("earlier"); 6]);
}

/// Version 1 as it was last written, by a token that may read neither commit statuses nor rulesets.
#[test]
fn the_last_snapshot_cache_and_state_of_version_1_open_whole() {
    let github = with_samples_of("v1-final", []);
    for sample in ["snapshot.json", "cache.json"] {
        let report = assert_nothing_is_lost(&github, sample);
        let expected = ["merge", "findings", "findings", "blocked", "blocked", "parent", "checks", "blocked"];
        assert_eq!((waiting(&report), items(&report["notes"]).len()), (expected.to_vec(), 2), "{sample}");
    }
    let dispatch =
        github.json("dispatch --from snapshot.json --moves --state state.json --reoffer-after 365d");
    let sent = items(&dispatch["invitations"]);
    assert_eq!(sent.iter().map(|sent| text(&sent["delivery"])).collect::<Vec<_>>(), ["earlier"; 6]);
}

/// Version 2, with sign-offs, patches, checks that have not begun, a red base and stale checks.
#[test]
fn a_version_2_snapshot_replays_whole_and_loses_nothing_when_saved_again() {
    let report = assert_nothing_is_lost(&with_samples_of("v2", []), "snapshot.json");
    let expected = [
        "merge", "running", "blocked", "blocked", "running", "merge", "blocked", "findings", "blocked",
        "blocked",
    ];
    assert_eq!((waiting(&report), &report["bases"][0]["next"]), (expected.to_vec(), &json!(["Dev4"])));
}
