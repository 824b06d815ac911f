//! No check is not green.

use serde_json::{Value, json};

use crate::support::gating::*;
use crate::support::*;

fn after(state: &'static str) -> Pull {
    passed(labelled(0).opened(310).pushed(300).check(check("test", state))).ready()
}

fn queued(workflow: &'static str, minutes: i64) -> Pull {
    after("SUCCESS").head_with(|head| head.queued_run = Some((workflow, ago(minutes))))
}

#[test]
fn the_gate_waits_for_the_checks_that_earlier_commits_had() {
    let licence = Check { is_status: true, app: "cla", ..check("cla", "SUCCESS") };
    let bugbot = Check { app: "cursor", ..check("Cursor Bugbot", "SUCCESS") };
    let rows = vec![
        ("red, and updated a moment ago", after("FAILURE").base_merge(0), "checks"),
        ("red, and no check for hours", after("FAILURE").commit(200), "checks"),
        (
            "red, cancelled, and then no check",
            after("FAILURE").commit(250).check(check("test", "CANCELLED")).commit(200),
            "checks",
        ),
        (
            "red, green, and then no check",
            after("FAILURE").commit(250).check(check("test", "SUCCESS")).commit(200),
            CLEAR,
        ),
        ("green, and no check for 59 minutes", after("SUCCESS").commit(59), "checks"),
        ("green, and none for an hour", after("SUCCESS").commit(60), CLEAR),
        ("green, and none since a merge", after("SUCCESS").base_merge(200), "checks"),
        ("only another app has reported", after("SUCCESS").commit(40).check(licence), "checks"),
        (
            "only the gate's own job has",
            after("SUCCESS").commit(40).check(check("pr-sweep gate", "SUCCESS")),
            "checks",
        ),
        (
            "a review bot looked only once",
            after("SUCCESS").check(bugbot).commit(40).check(check("test", "SUCCESS")),
            CLEAR,
        ),
        ("a run waits for a runner", queued("CI", 200), "checks"),
        ("a run of pr-sweep does", queued("pr-sweep gate", 200), CLEAR),
        ("it has no CI", labelled(0).commit(30).ready(), CLEAR),
    ];
    check_reasons(app([]), "", rows);

    let with_ci = app([]).with_base_checks(vec![check("test", "FAILURE")]);
    let rows = vec![
        ("its first push", labelled(0).commit(30), "checks"),
        ("no workflow matches", labelled(0), CLEAR),
    ];
    check_reasons(with_ci, "", rows);
}

#[test]
fn a_queued_run_of_the_gates_own_workflow_is_not_waited_for() {
    let github = GitHub::serve([app([queued("Merge", 30).renumbered(1)])]);
    let in_actions = [("GITHUB_ACTIONS", "true"), ("GITHUB_WORKFLOW", "Merge")];
    assert_eq!(github.run_with("gate acme/app#1", &in_actions).code, 0);
    github.world(|world| world.forbidden.push(Forbidden::WorkflowRun));
    assert_eq!(github.run_with("gate acme/app#1", &in_actions).code, 1);
}

#[test]
fn a_sweep_says_the_same_of_a_head_with_no_check() {
    let state = |pull: &Value| {
        let kind = pull["blockers"][0]["kind"].as_str().unwrap_or("-");
        format!("{} {kind} {}", text(&pull["waiting"]), text(&pull["checks"]["state"]))
    };
    let waiting_since =
        |minutes| passed(pull(0)).head_with(|head| head.queued_run = Some(("CI", ago(minutes))));
    let rows = vec![
        ("updated a moment ago", after("SUCCESS").base_merge(5), "running - running"),
        ("updated hours ago", after("SUCCESS").base_merge(200), "blocked check none"),
        ("no runner yet", waiting_since(100), "running - running"),
        ("no runner for six hours", waiting_since(360), "blocked stuck none"),
    ];
    check_rows(app([]), rows, state);

    let report = GitHub::serve([app([after("SUCCESS").commit(200).renumbered(1)])]).json("acme/app");
    assert_eq!(
        report["notes"],
        json!(["#1: github-actions has run no check on this commit, though it has on others"])
    );
}

#[test]
fn a_review_bots_check_is_not_waited_for_by_its_app_or_its_name_but_any_other_is() {
    let once = |other: Check| after("SUCCESS").check(other).commit(40).check(check("test", "SUCCESS"));
    let from = |app, name| Check { app, ..check(name, "SUCCESS") };
    let rows = vec![
        ("by its app", once(from("coderabbitai", "summary")), CLEAR),
        ("by its name", once(from("other", "Cursor Bugbot")), CLEAR),
        ("neither", once(from("circleci", "build")), "checks"),
    ];
    check_reasons(app([]), "", rows);
}

#[test]
fn a_required_check_is_given_up_on_after_an_hour_unless_another_is_running() {
    let linted = |state| passed(labelled(1).pushed(120).check(check("lint", state)));
    for (state, blockers) in [("SUCCESS", json!(["check"])), ("IN_PROGRESS", json!([]))] {
        let github = GitHub::serve([Repo {
            rules: Rules { checks: vec!["test"], ..Rules::default() },
            ..app([linted(state)])
        }]);
        assert_eq!(column(&github.json("gate acme/app#1")["blockers"], "kind"), blockers, "{state}");
    }
}

#[test]
fn a_run_that_awaits_approval_is_not_also_a_check_that_never_came() {
    let unapproved = after("FAILURE").commit(200).head_with(|head| head.unapproved_run = Some(ago(200)));
    let decision = GitHub::serve([app([unapproved.renumbered(1)])]).json("gate acme/app#1");
    assert_eq!(column(&decision["blockers"], "kind"), json!(["workflows"]));
}
