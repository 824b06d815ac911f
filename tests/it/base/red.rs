//! Only the repair merges onto a red base, and one member is told to make it.

use insta::assert_snapshot;

use super::*;

const READY: &str = "merge Dev3";
const WAITS: &str = "blocked red-base";

fn suspect() -> Pull {
    pull(90).title("feat: page the cursor").body("Owner: Dev4\nReviewer: Reviewer").commit(400).merged(200)
}

/// Main passed, and then #90 broke it 200 minutes ago.
fn broken(pulls: impl IntoIterator<Item = Pull>) -> Repo {
    let mut failing = landed(200, "y.rs", "FAILURE").from(90);
    failing.checks[0].title = Some("1 test failed");
    failing.checks[0].annotations = vec![("FAILURE", "src/cursor.rs", 12, "the last page is lost")];
    app(pulls.into_iter().chain([suspect()])).landing([landed(500, "x.rs", "SUCCESS"), failing])
}

fn from_before() -> Pull {
    tested(1, "a.rs", 300, "SUCCESS")
}

#[test]
fn a_red_base_holds_all_but_what_passes_on_top_of_it() {
    let then = |commit: Landed| broken([from_before()]).landing([commit]);
    let own_job = check("pr-sweep gate", "SUCCESS");
    let rerun = Check { at: ago(20), ..check("test", "SUCCESS") };
    let other_app = Check { app: "circleci", ..check("test", "FAILURE") };
    let on_a_side = Landed { is_on_a_side: true, ..landed(100, "s.rs", "SUCCESS") };
    let lint = |minutes| landed(minutes, "README.md", "").check(check("lint", "SUCCESS"));
    let with_a_queue = |pull| Repo { merge_queue: true, ..broken([pull]) };
    let rules = Rules { checks: vec!["test"], ..Rules::default() };
    let unreported = from_before().head_with(|head| head.checks.clear());
    let mut being_rerun = broken([from_before()]);
    being_rerun.main[2].rerun();
    check_repositories(vec![
        ("green from before the break", broken([from_before()]), "blocked", WAITS),
        ("green on top of it", broken([green(1, "a.rs")]), CLEAR, READY),
        ("red like its base", broken([tested(1, "a.rs", 120, "FAILURE")]), "blocked", WAITS),
        ("still running on top of it", broken([tested(1, "a.rs", 120, "IN_PROGRESS")]), "blocked", WAITS),
        ("it skipped that check", broken([tested(1, "a.rs", 300, "SKIPPED")]), CLEAR, READY),
        ("a required check has yet to report", Repo { rules, ..broken([unreported]) }, "blocked", WAITS),
        (
            "it fails another check too",
            broken([tested(1, "a.rs", 120, "FAILURE").check(check("lint", "FAILURE"))]),
            "blocked",
            "checks Dev3",
        ),
        ("the base is mended", then(landed(60, "y.rs", "SUCCESS")), CLEAR, READY),
        ("the repair is being tested", then(landed(90, "y.rs", "IN_PROGRESS")), "blocked", WAITS),
        ("the failed job is being run again", being_rerun, "blocked", WAITS),
        ("its run was cancelled", then(landed(90, "y.rs", "CANCELLED")), "blocked", WAITS),
        ("a later commit ran other checks", then(lint(90)), "blocked", WAITS),
        ("no check for 59 minutes", then(landed(59, "y.rs", "")), "blocked", WAITS),
        ("none for an hour", then(landed(60, "y.rs", "")), CLEAR, READY),
        ("none but the gate's own", then(landed(60, "y.rs", "").check(own_job)), CLEAR, READY),
        ("a merged branch's own commit passed", then(on_a_side).landing([lint(90)]), "blocked", WAITS),
        (
            "the failure is ten commits back",
            broken([from_before()]).landing((0..10).map(|at| lint(90 - at))),
            CLEAR,
            READY,
        ),
        (
            "it is nine back",
            broken([from_before()]).landing((0..9).map(|at| lint(90 - at))),
            "blocked",
            "blocked red-base Chief",
        ),
        (
            "it was run again and passed",
            app([from_before()]).landing([landed(200, "y.rs", "FAILURE").check(rerun)]),
            CLEAR,
            READY,
        ),
        (
            "another app's check of that name",
            app([from_before()]).landing([landed(200, "y.rs", "SUCCESS").check(other_app)]),
            CLEAR,
            READY,
        ),
        (
            "the check is ignored",
            broken([from_before()]).settings(json!({ "checks": { "ignore": ["test"] } })),
            CLEAR,
            READY,
        ),
        ("a merge queue tests it", with_a_queue(from_before()), CLEAR, READY),
        ("but does not excuse its failure", with_a_queue(tested(1, "a.rs", 120, "FAILURE")), "checks", WAITS),
    ]);
}

#[test]
fn the_suspect_is_the_one_that_failed_straight_after_a_pass() {
    let (pass, fail) = (|| landed(500, "x.rs", "SUCCESS"), || landed(200, "y.rs", "FAILURE").from(90));
    let untested = || landed(201, "z.rs", "");
    let rows = [
        ("straight after", vec![pass(), fail(), landed(100, "z.rs", "FAILURE")], json!([90, ["Dev4"]])),
        ("a rebase merge of two commits", vec![pass(), untested().from(90), fail()], json!([90, ["Dev4"]])),
        ("an untested commit in between", vec![pass(), untested(), fail()], json!([null, ["Chief"]])),
        ("a direct push", vec![pass(), landed(200, "y.rs", "FAILURE")], json!([null, ["Chief"]])),
        ("an open pull request has that commit", vec![pass(), fail().from(1)], json!([null, ["Chief"]])),
        ("it never passed", vec![fail()], json!([null, ["Chief"]])),
    ];
    for (name, commits, expected) in rows {
        let report = GitHub::serve([app([from_before(), suspect()]).landing(commits)]).json("acme/app");
        let [red] = items(&report["bases"]) else { panic!("{name}: {report}") };
        assert_eq!(
            (json!([red["suspect"], red["next"]]), &red["since"]),
            (expected, &json!(ago(200))),
            "{name}"
        );
        assert_eq!(items(&report["follow_ups"]).len(), usize::from(!red["suspect"].is_null()), "{name}");
    }

    let people = json!({ "maintainers": ["mona"] });
    let by_an_app = broken([from_before()]).file(POLICY, people);
    let github = GitHub::serve([by_an_app]);
    github.world(|world| world.pull(90).author = "dependabot[bot]".into());
    assert_eq!(github.json("acme/app")["bases"][0]["next"], json!(["mona"]));
}

#[test]
fn a_red_check_is_listed_if_it_counts_for_any_pull_request_or_its_suspect_is_named() {
    let in_review = pull(1).check(check("test", "SUCCESS"));
    let sweep = GitHub::serve([broken([in_review])]).run("acme/app");
    assert!(
        sweep.code == 0 && sweep.stdout.contains("main is red") && !sweep.stdout.contains("All clear"),
        "{sweep}"
    );

    let github = GitHub::serve([broken([pull(1).check(check("lint", "SUCCESS"))])]);
    assert_eq!(github.json("acme/app")["bases"], json!([]));
    assert_eq!(github.json("acme/app#90")["follow_ups"][0]["waiting"], "follow-up");
    let shown = github.json("show acme/app#90");
    assert!(
        text(&shown["orders"][0]["checks"]["failing"][0]["text"]).contains("the last page is lost"),
        "{shown}"
    );
}

fn a_broken_morning() -> GitHub {
    let in_review = pull(3).check(check("test", "FAILURE"));
    GitHub::serve([broken([from_before(), tested(2, "b.rs", 120, "FAILURE"), in_review])])
}

#[test]
fn every_view_says_the_same_of_a_red_base() {
    let github = a_broken_morning();
    let views = [
        "acme/app --all",
        "acme/app --format lines",
        "board acme/app",
        "inbox Dev4 acme/app",
        "inbox Dev3 acme/app",
    ];
    assert_snapshot!(views.map(|line| format!("$ {line}\n{}", github.run(line))).join("\n"));
    for line in [
        "board acme/app --format html",
        "board acme/app --format slack",
        "acme/app --format markdown",
        "show acme/app#2",
    ] {
        let printed = github.run(line).stdout.replace('\u{2060}', "");
        let parts = ["is red in test since", "#90 merged", "Dev4", "mend the base", "3h 20m"];
        assert!(parts.iter().all(|part| printed.contains(part)), "{line}: {printed}");
    }
    assert_eq!(items(&github.json("show acme/app#2")["orders"]).len(), 1);
    let board = github.json("board acme/app");
    assert_eq!(
        (&board["bases"], &board["follow_ups"][0]["number"]),
        (&github.json("acme/app")["bases"], &json!(90))
    );
}

#[test]
fn the_repair_is_ordered_once_and_the_others_hear_when_it_has_landed() {
    let github = a_broken_morning();
    let moves = || {
        let sent = github.json("dispatch acme/app --moves --state state.json --exec true");
        let delivered = items(&sent["invitations"]).iter().filter(|sent| sent["delivery"] == "delivered");
        delivered.map(|sent| format!("{} {}", sent["number"], text(&sent["member"]))).collect::<Vec<_>>()
    };
    let cursor = github.json("inbox Dev4 acme/app")["cursor"].take();
    assert_eq!(moves(), ["3 Reviewer2", "90 Dev4"]);
    assert_eq!(moves(), [""; 0]);
    assert_eq!(github.json(&format!("inbox Dev4 acme/app --after {}", text(&cursor)))["orders"], json!([]));

    github.world(|world| world.repos[0].main.push(landed(1, "y.rs", "SUCCESS")));
    assert_eq!(moves(), ["1 Dev3", "2 Dev3", "3 Dev3"]);
    assert_eq!(github.json("inbox Dev4 acme/app")["orders"], json!([]));
    let order = &github.json("show acme/app#2")["orders"][0];
    assert!(items(&order["commands"]).iter().any(|command| command["for"] == "update-branch"), "{order}");
}

#[test]
fn with_no_suspect_the_repair_order_goes_to_an_escalation_name() {
    let failing = Check { title: Some("the pool is empty"), ..check("test", "FAILURE") };
    let with = |pull| GitHub::serve([app([pull]).with_base_checks(vec![failing.clone()])]);
    let order = &with(tested(1, "a.rs", 120, "FAILURE")).json("inbox Chief acme/app")["orders"][0];
    assert_eq!(order["checks"]["failing"][0]["text"], "the pool is empty");
    assert!(text(&order["ask"]).contains("flaky") && !text(&order["ask"]).contains("Also"), "{order}");

    let inbox = with(pull(1).check(check("test", "SUCCESS"))).run("inbox Chief acme/app");
    assert!(inbox.stdout.contains("the red base is") && !inbox.stdout.contains("Nothing to do"), "{inbox}");
}

#[test]
fn a_base_is_read_once_and_its_checks_only_if_one_failed() {
    let pulls = || (1..=20).map(|number| green(number, &format!("{number}.rs")));
    let asked = |repo: Repo| {
        let github = GitHub::serve([repo]);
        github.run("acme/app");
        let calls = github.take_calls();
        ["history", "associatedPullRequests"]
            .map(|field| calls.iter().map(|call| call.asked(field).len()).sum::<usize>())
    };
    assert_eq!(asked(app(pulls()).landing([landed(500, "x.rs", "SUCCESS")])), [1, 0]);
    assert_eq!(asked(broken(pulls())), [1, 3]);
}

#[test]
fn a_base_that_cannot_be_read_is_never_taken_for_green() {
    let github = GitHub::serve([broken([from_before()])]);
    github.on_call(|call, _| call.asks("history").then(|| Trouble::error(Some("UNKNOWN"), "Not today")));
    assert_eq!(github.json("acme/app")["complete"], false);
    assert_eq!(github.json(MERGE_ONE)["reason"], "error");

    let github = GitHub::serve([broken([from_before()])]);
    github.world(|world| world.forbidden.push(Forbidden::History));
    for line in ["acme/app", "gate acme/app#1"] {
        assert!(
            github.json(line)["notes"].to_string().contains("a red base or stale checks may be missed"),
            "{line}"
        );
    }
}

#[test]
fn a_token_that_may_not_read_check_suites_still_sees_a_red_base() {
    let github = GitHub::serve([broken([from_before()])]);
    github.world(|world| world.forbidden.push(Forbidden::CheckSuites));
    assert_eq!(github.json("gate acme/app#1")["blockers"][0]["kind"], "red-base");
    let doctor = github.run("doctor acme/app");
    assert!(doctor.code == 0 && doctor.stdout.contains("checks: read"), "{doctor}");
}

#[test]
fn one_that_may_be_the_repair_is_waited_for_and_nobody_else_is_sent_to_mend_the_base() {
    let with_no_suspect = |pull| app([pull]).landing([landed(200, "y.rs", "FAILURE")]);
    let rules = Rules { checks: vec!["test"], ..Rules::default() };
    let only_linted = from_before().head_with(|head| head.checks = vec![check("lint", "SUCCESS")]);
    const CHIEFS: &str = "blocked red-base Chief";
    check_repositories(vec![
        (
            "running on top of the break",
            with_no_suspect(tested(1, "a.rs", 120, "IN_PROGRESS")),
            "blocked",
            WAITS,
        ),
        ("running from before it", with_no_suspect(tested(1, "a.rs", 300, "IN_PROGRESS")), "blocked", CHIEFS),
        (
            "running from the same second",
            with_no_suspect(tested(1, "a.rs", 200, "IN_PROGRESS")),
            "blocked",
            CHIEFS,
        ),
        ("green from the same second", with_no_suspect(tested(1, "a.rs", 200, "SUCCESS")), "blocked", CHIEFS),
        ("only another check has reported", Repo { rules, ..broken([only_linted]) }, "blocked", WAITS),
    ]);
}

#[test]
fn a_base_whose_checks_all_passed_is_asked_for_nothing_more() {
    let github = GitHub::serve([app([green(1, "a.rs")]).with_base_checks(vec![check("test", "SUCCESS")])]);
    assert_eq!(turn(&github.json("acme/app")["pull_requests"][0]), READY);
    assert!(github.take_calls().iter().all(|call| !call.asks("associatedPullRequests")));
}
