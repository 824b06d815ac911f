//! One policy for an organization.

use serde_json::{Value, json};

use crate::support::*;

fn extending(name: &str, own: Value) -> Repo {
    repo(name, [pull(1).body("Owner: Dev3"), pull(2).body("Owner: Zed\nReviewer: Reviewer2")])
        .file(POLICY, own)
}

fn parent() -> Repo {
    repo("acme/.github", []).settings(json!({ "disable": ["unassigned"], "quiet_period": "8m" }))
}

#[test]
fn a_list_or_a_null_replaces_the_inherited_one_and_the_parent_is_read_once_and_kept() {
    let github = GitHub::serve([
        extending("acme/app", json!({ "sweep": { "extends": "acme/.github" } })),
        extending(
            "acme/lib",
            json!({ "writers": ["Zed", "Dev3", "Reviewer2"], "sweep": { "extends": "ACME/.github", "disable": null } }),
        ),
        parent(),
    ]);
    let found = |line: &str| items(&github.json(line)["pull_requests"]).iter().map(rules).collect::<Vec<_>>();
    let expected = ["", "unknown-name:Zed", "unassigned", ""];
    assert_eq!(found("acme/app acme/lib --save last.json"), expected);
    let asked = github
        .take_calls()
        .iter()
        .flat_map(|call| call.asked("repository"))
        .filter(|args| args["name"] == ".github")
        .count();
    assert_eq!(asked, 1);
    assert_eq!(found("--from last.json"), expected);

    github.world(|world| world.repos[2] = parent().settings(json!({})));
    assert_eq!(found("acme/app --since last.json"), ["unassigned", "unknown-name:Zed"]);
}

#[test]
fn objects_merge_key_by_key_at_any_depth() {
    let inherited = json!({ "findings": { "await": ["critic"] }, "trust": { "Dev3": { "*": "stranger", "docs": "regular" } } });
    let own = json!({ "sweep": {
        "extends": "acme/.github", "findings": { "chatter": ["@codecov"] }, "trust": { "dev3": { "docs": "trusted" } },
    } });
    let github = GitHub::serve([extending("acme/app", own.clone()), parent().settings(inherited)]);
    assert_eq!(github.json("gate acme/app#1")["reason"], "not-reviewed");

    github.write("own.json", own.to_string());
    let lines = github.run("check own.json --format lines").stdout;
    for expected in [
        "findings.await: critic (from acme/.github)",
        "findings.chatter: @codecov (from this file)",
        "trust: Dev3 (*: stranger, docs: trusted) (from acme/.github and this file)",
    ] {
        assert!(lines.contains(expected), "{lines}");
    }
}

#[test]
fn a_misplaced_protection_closes_the_gate_and_any_other_slip_earns_a_note() {
    let child = || extending("acme/app", json!({ "sweep": { "extends": "acme/.github" } }));
    for key in ["review_paths", "hold_labels", "quiet_period"] {
        let misplaced = json!({ key: [] });
        for repos in [
            [extending("acme/app", misplaced.clone()), parent()],
            [child(), parent().file(POLICY, misplaced)],
        ] {
            let run = GitHub::serve(repos).run("gate acme/app#1");
            assert!(
                run.code == 2 && run.stderr.contains(key) && run.stderr.contains("under `sweep`"),
                "{run}"
            );
        }
    }
    let run =
        GitHub::serve([extending("acme/app", json!({ "reviewPaths": ["db/**"] }))]).run("gate acme/app#1");
    assert!(run.code == 0 && run.stderr.contains("put `review_paths` under `sweep`"), "{run}");
}

#[test]
fn a_parent_that_is_missing_broken_or_extends_another_closes_the_gate() {
    for (parent, cause) in [
        (repo("acme/other", []), "not found"),
        (parent().without_files(), "no such file"),
        (parent().file(POLICY, "{"), "line 1"),
        (parent().settings(json!({ "extends": "acme/root" })), "extend acme/root directly"),
    ] {
        let github =
            GitHub::serve([extending("acme/app", json!({ "sweep": { "extends": "acme/.github" } })), parent]);
        let run = github.run("gate acme/app#1");
        assert!(
            run.code == 2 && run.stderr.contains("extends acme/.github") && run.stderr.contains(cause),
            "{run}"
        );
    }
}

#[test]
fn check_says_where_each_setting_came_from() {
    let github = GitHub::serve([parent()]);
    github.write("own.json", r#"{ "reviewers": ["sam"], "sweep": { "extends": "acme/.github", "hold_labels": [], "capacity": 5 } }"#);
    insta::assert_snapshot!(github.run("check own.json"));
}
