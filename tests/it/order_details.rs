//! What an order holds so that nobody has to guess: failures, what to verify, who is free, and whose team it is.

use serde_json::{Value, json};

use crate::support::*;

fn first_order(github: &GitHub, member: &str) -> Value {
    github.json(&format!("inbox {member} acme/app"))["orders"][0].take()
}

#[test]
fn a_red_check_comes_with_its_failure_its_attempts_and_whose_fault_it_is() {
    let annotations = vec![
        ("FAILURE", "tests/lease.rs", 88, "3 != 4"),
        ("WARNING", "src/old.rs", 1, "unused"),
        ("FAILURE", ".github", 1, "Process completed with exit code 1."),
    ];
    let unit =
        Check { title: Some("2 failed"), step: Some("Run tests"), annotations, ..check("unit", "FAILURE") };
    let lint = |run, minutes| Check { run, at: ago(minutes), reruns: run - 2, ..check("lint", "FAILURE") };
    let red = pull(1).check(unit).check(check("e2e", "FAILURE")).check(lint(2, 90)).check(lint(3, 80));
    let base_checks = vec![Check { at: ago(10), ..check("unit", "SUCCESS") }, check("e2e", "FAILURE")];
    let order = first_order(&GitHub::serve([app([red]).with_base_checks(base_checks)]), "Dev3");

    let failing = &order["checks"]["failing"];
    assert_eq!(column(failing, "name"), json!(["e2e", "lint", "unit"]));
    assert_eq!(column(failing, "fails_on_base"), json!([true, null, false]));
    assert_eq!(column(failing, "attempts"), json!([1, 3, 1]));
    assert_eq!(failing[2]["text"], "2 failed\nFailed step: Run tests\ntests/lease.rs:88: 3 != 4");
    assert_eq!(
        column(&order["commands"], "for"),
        json!(["logs", "logs", "logs", "update-branch", "comment"])
    );
    for advice in ["push a fix", "three attempts", "the base is broken", "update the branch", "`@Chief`"] {
        assert!(text(&order["ask"]).contains(advice), "{advice}");
    }
}

#[test]
fn a_reviewer_verifies_what_was_answered_since_their_last_verdict() {
    let reviewed = pull(1)
        .opened(900)
        .body("Owner: Dev3\nReviewer: Reviewer2\n\nCaps the retries.\n<!-- template -->")
        .thread(by(BOT, "P2: verified long ago").at(800))
        .commit(700)
        .thread(by(BOT, "P2: it leaks").at(610))
        .reply(signed("Dev3", "Closed in the caller.").at(250))
        .comment(signed("Reviewer2", "Verdict: FAIL").at(600))
        .commit(300);
    let order = first_order(&GitHub::serve([app([reviewed])]), "Reviewer2");
    assert!(text(&order["description"]).ends_with("Caps the retries."));
    assert_eq!(items(&order["files"]).len(), 1);
    assert_eq!(column(&order["answered"], "text"), json!(["it leaks"]));
    assert_eq!(order["answered"][0]["file_changed"], true);
    assert_eq!(column(&order["answered"][0]["replies"], "by"), json!(["Dev3"]));
}

#[test]
fn whoever_names_a_reviewer_is_told_who_is_least_busy() {
    let repo = app([pull(1).body("Owner: Dev3"), pull(2), pull(3)]).settings(json!({ "away": ["Dev4"] }));
    let order = first_order(&GitHub::serve([repo]), "Dev3");
    assert_eq!(column(&order["candidates"], "name"), json!(["Dev2", "Reviewer", "rita", "Reviewer2"]));
    assert_eq!(column(&order["candidates"], "load"), json!([0, 0, 0, 2]));
}

#[test]
fn details_are_read_only_for_the_orders_that_are_delivered() {
    let github = GitHub::serve([app((1..=20).map(|number| pull(number).check(check("unit", "FAILURE"))))]);
    let failures_read =
        || github.take_calls().iter().map(|call| call.asked("annotations").len()).sum::<usize>();
    github.run("inbox Dev3 acme/app --budget 2000");
    assert!((1..=3).contains(&failures_read()));
    let cursor = github.json("inbox Dev3 acme/app --budget 900000")["cursor"].take();
    assert_eq!(failures_read(), 20);
    github.run(&format!("inbox Dev3 acme/app --after {}", text(&cursor)));
    assert_eq!(failures_read(), 0);
}

#[test]
fn a_request_to_a_team_is_a_request_to_its_members() {
    let asked = pull(1).author("ada").requesting("acme/backend");
    let github = GitHub::serve([Repo {
        teams: vec![("backend", vec!["ada", "sam"])],
        ..app([asked]).without_files()
    }]);
    let orders = |name: &str| items(&github.json(&format!("inbox {name} acme/app"))["orders"]).len();
    assert_eq!(["sam", "ada", "zed"].map(orders), [1, 0, 0]);
    assert_eq!(numbers(&github.json("acme/app --for sam")), [1]);

    github.world(|world| world.repos[0].teams.clear());
    assert!(github.run("inbox sam acme/app").stdout.contains("its members could not be read"));
}

#[test]
fn show_finds_the_pull_request_of_the_checked_out_branch() {
    let from_a_fork = pull(2).author("zed").with(|pull| (pull.fork, pull.branch) = (true, "change-1"));
    let github = GitHub::serve([app([pull(1), from_a_fork])]);
    let git = |line| github.git(line);
    git("init --quiet --initial-branch change-1");
    git("remote add origin https://github.example/acme/app.git");
    assert_eq!(github.json("show")["orders"][0]["number"], 1);

    git("remote rename origin upstream");
    git("remote add origin https://github.example/zed/app.git");
    assert_eq!(github.json("show")["orders"][0]["number"], 2);

    git("symbolic-ref HEAD refs/heads/other");
    assert!(github.run("show").stderr.contains("no pull request from the branch zed:other"));

    // With none open, it is the branch's newest.
    git("remote remove origin");
    git("remote rename upstream origin");
    let from_other = |pull: Pull| Pull { branch: "other", ..pull };
    let ended = [pull(3).merged(90), pull(4).opened(80).merged(30), pull(5).opened(900).merged(10)];
    github.world(|world| world.repos[0].pulls.extend(ended.map(from_other)));
    assert!(github.run("show").stdout.contains("/pull/4 "));
    assert_eq!(github.json("gate")["number"], 4);
    github.world(|world| world.repos[0].pulls.push(from_other(pull(6).opened(950))));
    assert_eq!(github.json("gate")["number"], 6);
}

#[test]
fn the_cache_removes_only_its_own_files() {
    let github = GitHub::serve([app([pull(1)])]);
    github.run("inbox Dev3 acme/app");
    let [theirs, ours] =
        ["notes.json", "0123456789ab.json"].map(|name| github.path(&format!(".cache/pr-sweep/{name}")));
    for path in [&theirs, &ours] {
        std::fs::File::create(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    github.run("inbox Dev3 acme/app");
    assert_eq!((theirs.exists(), ours.exists()), (true, false));
}
