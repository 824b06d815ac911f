//! Checks go stale when the base changes the same files.

use super::*;

const READY: &str = "merge Dev3";
const STALE: &str = "blocked stale Dev3";

fn after(path: &str, minutes: i64, pull: Pull) -> Repo {
    app([pull]).landing([landed(minutes, path, "SUCCESS")])
}

#[test]
fn only_a_change_to_its_own_files_since_its_push_makes_it_stale() {
    let one = || green(1, "a.rs");
    let others = |count: i64| (0..count).map(|index| landed(50, &format!("{index}.rs"), ""));
    let retest = |repo: Repo, how| repo.settings(json!({ "retest": how }));
    let no_checks = || one().head_with(|head| head.checks.clear());
    let merged_branch =
        [Landed { is_on_a_side: true, ..landed(130, "a.rs", "") }, landed(60, "a.rs", "SUCCESS")];
    let huge = (0..300).fold(one(), |pull, index| pull.changing(&format!("src/{index}.rs")));
    let by_people = json!({ "reviewers": ["rita"] });
    check_repositories(vec![
        ("the same file", after("a.rs", 60, one()), "blocked", STALE),
        ("another file", after("b.rs", 60, one()), CLEAR, READY),
        ("before its push", after("a.rs", 121, one()), CLEAR, READY),
        (
            "after its commit, but before its push",
            after("a.rs", 100, one().pushed(90).comment(signed("Reviewer2", "Verdict: PASS"))),
            CLEAR,
            READY,
        ),
        (
            "it has been updated since",
            after("a.rs", 60, one().base_merge(40).check(check("test", "SUCCESS"))),
            CLEAR,
            READY,
        ),
        ("a lock file", after("Cargo.lock", 60, green(1, "Cargo.lock")), CLEAR, READY),
        ("many commits back", after("a.rs", 60, one()).landing(others(150)), "blocked", STALE),
        ("as many that leave it alone", after("b.rs", 60, one()).landing(others(150)), CLEAR, READY),
        ("too many to look through", after("b.rs", 60, one()).landing(others(1100)), "blocked", STALE),
        ("in a branch that is older than its push", app([one()]).landing(merged_branch), "blocked", STALE),
        ("too many files to compare", after("b.rs", 60, huge), "blocked", STALE),
        ("it has no checks", app([no_checks()]).landing([landed(60, "a.rs", "")]), CLEAR, READY),
        (
            "it has only the gate's",
            app([no_checks().check(check("pr-sweep gate", "SUCCESS"))]).landing([landed(60, "a.rs", "")]),
            CLEAR,
            READY,
        ),
        ("always", retest(after("b.rs", 60, one()), "always"), "blocked", STALE),
        ("never", retest(after("a.rs", 60, one()), "never"), CLEAR, READY),
        (
            "no roster of agents",
            after("a.rs", 60, one().review(approval("rita", 70))).file(POLICY, by_people),
            CLEAR,
            &format!("merge {TEAM}"),
        ),
        ("a merge queue", Repo { merge_queue: true, ..after("a.rs", 60, one()) }, CLEAR, READY),
    ]);
}

#[test]
fn whoever_will_update_it_has_the_move() {
    let updating = |pull| after("a.rs", 30, pull).settings(json!({ "update_branch": true }));
    let updated = |times: i64| {
        (0..times)
            .fold(green(1, "a.rs"), |pull, index| pull.base_merge(90 - index).check(check("test", "SUCCESS")))
    };
    check_repositories(vec![
        ("the gate", updating(updated(2)), "blocked", "blocked stale"),
        ("not a fourth time", updating(updated(3)), "blocked", "blocked stale mona"),
        ("not without the label", updating(updated(0).with(|pull| pull.labels.clear())), "blocked", STALE),
        ("not a fork", updating(fork(updated(0))), "blocked", STALE),
    ]);

    let offers_an_update = |repo: Repo| {
        let order = GitHub::serve([repo]).json("show acme/app#1")["orders"][0].take();
        assert!(text(&order["blockers"][0]["message"]).starts_with("main has changed a.rs since"), "{order}");
        items(&order["commands"]).iter().any(|command| command["for"] == "update-branch")
    };
    assert!(offers_an_update(after("a.rs", 30, updated(0))) && !offers_an_update(updating(updated(0))));
}

#[test]
fn a_base_that_has_not_moved_costs_nothing_more() {
    let requests = |retest, minutes| {
        let github =
            GitHub::serve([after("b.rs", minutes, green(1, "a.rs")).settings(json!({ "retest": retest }))]);
        github.run("acme/app");
        github.take_calls().iter().map(|call| call.asked("object").len()).sum::<usize>()
    };
    assert_eq!(requests("overlap", 130), requests("never", 130));
    assert!(requests("overlap", 60) > requests("never", 60));
}
