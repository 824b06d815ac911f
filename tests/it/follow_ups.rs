//! A finding that outlives the merge stays its owners' move until they reply.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::*;

const DAY: i64 = 24 * 60;

fn merged(number: u32) -> Pull {
    pull(number).merged(60)
}

fn leak(minutes: i64) -> Post {
    by(BOT, "P1: it leaks the token").at(minutes)
}

fn followed(report: &Value) -> Value {
    column(&report["follow_ups"], "number")
}

#[test]
fn which_findings_are_followed_up() {
    let answer = |minutes| signed("Dev3", "The caller closes it.").at(minutes);
    let rows = [
        ("late", merged(0).thread(leak(50)), "late-finding"),
        ("merged over", merged(0).thread(leak(90)), "unaddressed-finding"),
        ("late, at top level", merged(0).comment(leak(50)), "late-finding"),
        ("both", merged(0).thread(leak(50)).thread(leak(90)), "unaddressed-finding late-finding"),
        ("a P2", merged(0).thread(by(BOT, "P2: it is slow").at(50)), "late-finding"),
        ("unmarked", merged(0).thread(by(BOT, "This drops the error.").at(50)), ""),
        ("a nit", merged(0).thread(by(BOT, "P3: spelling").at(50)), ""),
        ("fixed before the merge", merged(0).comment(leak(90)).commit(80), ""),
        ("disputed before the merge", merged(0).thread(leak(90)).reply(answer(80)), "unaddressed-finding"),
        ("answered after the merge", merged(0).thread(leak(90)).reply(answer(40)), ""),
        (
            "answered by someone else",
            merged(0).thread(leak(50)).reply(signed("Dev2", "Looking.").at(40)),
            "late-finding",
        ),
        (
            "answered in another thread",
            merged(0).thread(leak(50)).thread(leak(50)).reply(answer(40)),
            "late-finding",
        ),
        ("answered at top level", merged(0).comment(leak(50)).comment(answer(40)), ""),
        ("an inline one is not", merged(0).thread(leak(50)).comment(answer(40)), "late-finding"),
        ("an owner spoke before it", merged(0).comment(answer(55)).comment(leak(50)), "late-finding"),
        ("resolved", merged(0).thread(leak(90)).resolved_by("rita"), ""),
        ("resolved by its author", merged(0).thread(leak(90)).resolved_by(TEAM), "unaddressed-finding"),
        (
            "acknowledged after the merge",
            merged(0).comment(leak(90)).ack(by("rita", "").at(30), "issuecomment-1"),
            "",
        ),
        ("merged within the day", pull(0).opened(2 * DAY).merged(DAY - 5).thread(leak(50)), "late-finding"),
        ("merged before that", pull(0).opened(2 * DAY).merged(DAY + 5).thread(leak(50)), ""),
        ("closed", Pull { state: "CLOSED", ..pull(0).thread(leak(50)) }, ""),
    ];
    let report = serve_rows(app([]), &rows).json("acme/app");
    assert_eq!((&report["problems"], &report["pull_requests"]), (&json!([]), &json!([])));
    for (number, (label, _, wanted)) in (1..).zip(&rows) {
        let found = items(&report["follow_ups"]).iter().find(|pull| pull["number"] == number);
        assert_eq!(found.map(rules).unwrap_or_default(), *wanted, "{label}");
        assert!(found.is_none_or(|pull| turn(pull) == "follow-up owner Dev3"), "{label}");
    }
}

#[test]
fn the_policy_says_for_how_long_and_a_snapshot_that_is_too_short_is_a_problem() {
    let pulls =
        [merged(1).thread(leak(50)), pull(2).opened(3 * DAY).merged(2 * DAY).thread(leak(50)).label("bump")];
    let github = GitHub::serve([app(pulls)]);
    github.run("acme/app --save day.json");
    for (sweep, wanted) in [
        (json!({ "follow_up": null }), json!([])),
        (json!({ "follow_up": "3d", "ignore": { "labels": ["bump"] } }), json!([1])),
        (json!({ "disable": ["late-finding"] }), json!([])),
        (json!({ "away": ["Dev3"] }), json!([1])),
        (json!({ "follow_up": "3d" }), json!([1, 2])),
    ] {
        github.write("policy.json", policy(sweep.clone()).to_string());
        assert_eq!(followed(&github.json("acme/app --policy policy.json")), wanted, "{sweep}");
    }
    assert_eq!(followed(&github.json("--from day.json")), json!([1]));
    let longer = github.json("--from day.json --policy policy.json");
    assert!(text(&longer["problems"][0]["message"]).contains("follow_up reaches further back"));
}

#[test]
fn every_view_has_it_and_no_exit_status_changes() {
    let github = GitHub::serve([app([merged(1).armed().thread(leak(50)), merged(2), pull(3)])]);
    let lines = [
        "acme/app --strict",
        "board acme/app",
        "board acme/app --format slack",
        "inbox Dev3 acme/app",
        "dispatch acme/app --moves",
    ];
    assert_snapshot!(lines.map(|line| github.run(line).to_string()).join("\n"));
    assert!(github.run("board acme/app --format html").stdout.contains("it leaks the token"));
    assert_eq!(followed(&github.json("board acme/app")), json!([1]));
    for narrower in [
        "acme/app#3",
        "acme/app --for Dev2",
        "board acme/app --for Dev2",
        "board acme/app --label auto-merge",
    ] {
        assert_eq!(followed(&github.json(narrower)), json!([]), "{narrower}");
    }
    github.run("acme/app --save all.json");
    assert_eq!(
        [1, 3].map(|number| followed(&github.json(&format!("--from all.json {number}")))),
        [json!([1]), json!([])]
    );
}

#[test]
fn a_long_history_costs_no_request_and_a_busy_day_is_read_whole() {
    let requests = |github: &GitHub, line: &str| github.json(line)["cost"]["requests"].as_u64().unwrap();
    let old = |number: u32| pull(number).opened(9 * DAY).merged(2 * DAY + i64::from(number));
    let github = GitHub::serve([app([pull(1)]), repo("acme/lib", [])]);
    let without = ["acme/app", "--org acme"].map(|line| requests(&github, line));
    github.world(|world| world.repos[0].pulls.extend((100..700).map(old)));
    assert_eq!(["acme/app", "--org acme"].map(|line| requests(&github, line)), without);
    github.world(|world| world.repos[0].pulls.push(merged(2).comment(leak(50))));
    assert_eq!(requests(&github, "acme/app"), without[0]);

    // Old ones that were touched today come first in GitHub's list.
    github.world(|world| (100..170).for_each(|number| world.edit(number, |pull| pull)));
    for line in ["acme/app", "--org acme"] {
        assert_eq!(followed(&github.json(line)), json!([2]), "{line}");
    }
}

#[test]
fn a_repeat_sweep_reads_no_merged_conversation_again_and_counts_on() {
    let github = GitHub::serve([app([pull(1).thread(leak(90))])]);
    let round = || github.json("acme/app --since last.json --save last.json");
    round();
    github.world(|world| world.pull(1).merged = Some(ago(10)));
    github.world(|world| world.pull(1).state = "MERGED");
    let at_the_merge = round();
    assert_eq!(at_the_merge["resolved"][0]["merged_over"], true);
    assert_eq!(at_the_merge["follow_ups"][0]["findings"][0]["rounds"], 2);

    github.take_calls();
    assert_eq!(round()["follow_ups"][0]["findings"][0]["rounds"], 3);
    assert!(!github.take_calls().iter().any(|call| call.asks("reviews")));
    github.world(|world| world.pull(1).threads[0].resolved_by = Some("rita".into()));
    assert_eq!(followed(&round()), json!([]));
}

#[test]
fn a_failed_read_is_no_all_clear_and_sends_nothing_again() {
    let github = GitHub::serve([app([merged(1).thread(leak(50))])]);
    let poll = || {
        let inbox = github.json("inbox Dev3 acme/app --refresh --retry-for 0s --after @cursor");
        github.write("cursor", text(&inbox["cursor"]));
        let dispatch = github.json("dispatch acme/app --moves --exec true --state state.json --retry-for 0s");
        let sent = items(&dispatch["invitations"]).iter().filter(|sent| sent["delivery"] == "delivered");
        (
            inbox["complete"] == true && dispatch["complete"] == true,
            items(&inbox["orders"]).len(),
            sent.count(),
        )
    };
    assert_eq!([poll(), poll()], [(true, 1, 1), (true, 0, 0)]);

    github.world(|world| world.pull(1).forbidden = true);
    assert_eq!(poll(), (false, 0, 0));
    github.world(|world| world.pull(1).forbidden = false);
    let lists_merges = |call: &Call| call.asked("pullRequests").iter().any(|page| page["first"] == 10);
    github.on_call(move |call, _| lists_merges(call).then(|| Trouble::error(Some("FORBIDDEN"), "No.")));
    assert_eq!(poll(), (false, 0, 0));
    github.on_call(|_, _| None);
    assert_eq!(poll(), (true, 0, 0));

    // One that has ended and comes back is news.
    github.world(|world| world.pull(1).threads[0].resolved_by = Some("rita".into()));
    assert_eq!(poll(), (true, 0, 0));
    github.world(|world| world.pull(1).threads[0].resolved_by = None);
    assert_eq!(poll(), (true, 1, 1));
}

#[test]
fn one_that_broke_the_base_hears_of_it_though_nothing_else_is_open() {
    let main = || [landed(90, "a.rs", "SUCCESS"), landed(60, "b.rs", "FAILURE").from(1)];
    let github =
        GitHub::serve([app([merged(1).check(check("test", "SUCCESS")).thread(leak(50))]).landing(main())]);
    let order = github.json("inbox Dev3 acme/app")["orders"][0].take();
    assert_eq!(
        (column(&order["checks"]["failing"], "name"), column(&order["findings"], "rule")),
        (json!(["test"]), json!(["late-finding"]))
    );
    assert!(
        text(&order["ask"]).starts_with("Its base has been red")
            && text(&order["ask"]).contains("Also: It has merged")
    );

    // A job that only the base runs is no pull request's business.
    github.world(|world| world.repos[0] = app([merged(1).check(check("lint", "SUCCESS"))]).landing(main()));
    assert!(github.run("acme/app").stdout.contains("All clear"));
}
