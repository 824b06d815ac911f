//! Saving work and saving snapshots must never change an answer.

use std::cell::RefCell;
use std::time::Duration;

use chrono::TimeDelta;
use proptest::strategy::Strategy;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::changes::{Change, PULLS, changes, changes_near_a_merge, seeded};
use crate::support::workload::workload;
use crate::support::*;

const ROUND: &str = "acme/app --since last.json --save last.json";

/// How many conversations a run reads.
fn reads(github: &GitHub, line: &str) -> usize {
    github.take_calls();
    assert_eq!(github.json(line)["complete"], true);
    github.take_calls().iter().map(|call| call.asked("headRef").len()).sum()
}

#[test]
fn facts_are_reused_only_while_that_is_safe() {
    type Happening = fn(&mut World);
    let cases: [(&str, Happening, &str, usize); 8] = [
        ("nothing", |_| {}, "", 0),
        ("--refresh", |_| {}, "--refresh", 2),
        ("an update", |world| world.edit(1, |pull| pull), "", 1),
        ("another head", |world| world.pull(1).commits[0].oid = "f".repeat(40), "", 1),
        ("just under a day", |world| world.now = ago(1 - 1440), "", 0),
        ("a day", |world| world.now = ago(-1440), "", 2),
        ("a clock gone back", |world| world.now = ago(1), "", 2),
        (
            "a policy that needs more of the conversation",
            |world| {
                world.repos[0] =
                    world.repos[0].clone().settings(json!({ "findings": { "require_resolution": true } }))
            },
            "",
            2,
        ),
    ];
    for (label, happen, flag, expected) in cases {
        let github = GitHub::serve([app([pull(1), pull(2).thread(by(BOT, "It leaks."))])]);
        github.run(ROUND);
        github.world(happen);
        assert_eq!(reads(&github, &format!("{ROUND} {flag}")), expected, "{label}");
    }
}

#[test]
fn a_read_within_a_minute_of_an_update_is_not_trusted() {
    let updated =
        |number, seconds| pull(number).with(|pull| pull.touched = Some(ago(0) - TimeDelta::seconds(seconds)));
    let github = GitHub::serve([app([updated(1, 59), updated(2, 60)])]);
    github.run(ROUND);
    github.world(|world| world.now = ago(-10));
    assert_eq!([reads(&github, ROUND), reads(&github, ROUND)], [1, 0]);
}

#[test]
fn reuse_does_not_renew_a_read_and_a_narrow_round_keeps_the_rest() {
    let github = GitHub::serve([app([pull(1), pull(2)])]);
    github.run(ROUND);
    github.world(|world| world.now = ago(-1000));
    assert_eq!(
        [reads(&github, "acme/app#1 --since last.json --save last.json"), reads(&github, ROUND)],
        [0, 0]
    );
    github.world(|world| world.now = ago(-2000));
    assert_eq!(reads(&github, ROUND), 2);
}

#[test]
fn at_most_eight_requests_are_in_flight_and_each_is_logged() {
    let github = GitHub::serve([app((1..=400).map(pull))]);
    github.set_latency(Duration::from_millis(50));
    let run = github.run("acme/app -v");
    let calls = github.take_calls();
    assert!((2..=8).contains(&calls.iter().map(|call| call.in_flight).max().unwrap()));
    assert_eq!(
        run.stderr
            .lines()
            .filter(|line| line.starts_with("request: ") && line.contains(" kB, ") && line.contains(" point"))
            .count(),
        calls.len()
    );
}

#[test]
fn a_repeat_sweep_of_a_busy_repository_takes_the_index_and_a_few_requests() {
    let github = GitHub::serve([workload(150, 1)]);
    let cold = github.json(ROUND);
    let repeat = github.json(ROUND);
    assert_eq!(without_counts(&repeat), without_counts(&cold));
    assert!(repeat["cost"]["points"].as_u64().unwrap() <= 6, "{}", repeat["cost"]);
}

#[test]
fn pages_are_read_side_by_side_and_a_stale_start_loses_nothing() {
    type Happening = fn(&mut World);
    let cases: [(&str, Happening); 4] = [
        ("nothing", |_| {}),
        ("many close", |world| {
            world.repos[0].pulls.iter_mut().skip(30).take(150).for_each(|pull| pull.state = "CLOSED")
        }),
        ("many reopen", |world| world.repos[0].pulls.iter_mut().for_each(|pull| pull.state = "OPEN")),
        ("all but one close", |world| world.repos[0].pulls.truncate(1)),
    ];
    let is_closed = |number: u32| (150..200).contains(&number);
    let pulls = (1..=300)
        .map(|number| Pull { state: if is_closed(number) { "CLOSED" } else { "OPEN" }, ..pull(number) });
    let github = GitHub::serve([app(pulls)]);
    github.run(ROUND);
    let before = github.world(|world| world.repos.clone());
    for (label, happen) in cases {
        let open: Vec<u64> = github.world(|world| {
            world.repos = before.clone();
            happen(world);
            world.repos[0]
                .pulls
                .iter()
                .filter(|pull| pull.state == "OPEN")
                .map(|pull| pull.number.into())
                .collect()
        });
        github.take_calls();
        let report = github.json("acme/app --since last.json");
        assert_eq!((&report["complete"], numbers(&report)), (&json!(true), open), "{label}");
        assert_eq!(numbers(&github.json("--org acme --since last.json")), numbers(&report), "{label}");
        if label == "many close" {
            // Only the earlier read could know this cursor, since the page before it now ends elsewhere.
            let saved: Value = serde_json::from_str(&github.read("last.json")).unwrap();
            let known = text(&saved["repositories"][0]["page_starts"][0]);
            assert!(github.take_calls().iter().any(|call| call.asks_with("pullRequests", "after", known)));
        }
    }
}

fn without_counts(report: &Value) -> Value {
    let mut lists = [report["pull_requests"].clone(), report["follow_ups"].clone()];
    for pull in lists.iter_mut().flat_map(|list| list.as_array_mut().unwrap()) {
        pull["findings"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|finding| finding["rounds"] = Value::Null);
    }
    json!([report["complete"], report["bases"], lists])
}

fn happen(github: &GitHub, changes: &[Change]) {
    github.world(|world| {
        changes.iter().for_each(|change| change.apply(world));
        world.now += TimeDelta::minutes(2);
    });
}

/// Each begins one step away from a different blocker or earlier finding, so that few random changes reach them all.
fn starting_points() -> [Pull; PULLS as usize] {
    let passed = |pull: Pull| pull.comment(signed("Reviewer2", "Verdict: PASS").at(70));
    let with_earlier_thread =
        |pull: Pull| pull.thread(by(BOT, "P1: it leaks").at(110)).empty_commit(100).changing("README.md");
    [
        passed(pull(1).body("Owner: Dev3\nReviewer: Reviewer2\n\nFixes #900"))
            .base_merge(60)
            .changing("src/upload.rs"),
        with_earlier_thread(pull(2)).resolved_by("rita"),
        with_earlier_thread(pull(3)),
        passed(pull(4).comment(by("mona", "Is this safe?").at(300)).thread(by(BOT, "nit: a typo").at(110))),
    ]
}

/// Asserts that reuse and replay change nothing, and returns the report.
fn compare_with_a_full_read(repo: Repo, before: &[Change], between: &[Change]) -> Value {
    let github = GitHub::serve([repo]);
    happen(&github, before);
    github.run(ROUND);
    github.run("inbox Reviewer2 acme/app");
    let cache = std::fs::read_dir(github.path(".cache/pr-sweep")).unwrap().next().unwrap().unwrap().path();
    let cached = std::fs::read(&cache).unwrap();
    happen(&github, between);
    let mut repeat = github.json(ROUND);
    assert_eq!(repeat["problems"], json!([]));
    assert_eq!(without_counts(&repeat), without_counts(&github.json("acme/app")));

    for member in ["Dev3", "Reviewer2"] {
        let orders = |flag| github.json(&format!("inbox {member} acme/app {flag}"))["orders"].take();
        assert_eq!(orders(""), orders("--refresh"));
        // The next member's cache is from before the changes again.
        std::fs::write(&cache, &cached).unwrap();
    }

    repeat["cost"] = json!({ "requests": 0, "points": 0 });
    assert_eq!(github.json("--from last.json --save copy.json"), repeat);
    assert_eq!(github.json("--from copy.json"), repeat);
    repeat
}

/// The comparison proves nothing about a state that no case reached, so each of `reached` must be in some report.
fn compare_at_random<S: Strategy<Value = Vec<Change>>>(
    repo: Repo,
    changes: fn(usize) -> S,
    reached: &[String],
) {
    let reports = RefCell::new(String::new());
    let outcome = TestRunner::new(seeded(40)).run(&(changes(12), changes(8)), |(before, between)| {
        *reports.borrow_mut() += &compare_with_a_full_read(repo.clone(), &before, &between).to_string();
        Ok(())
    });
    outcome.unwrap();
    let reports = reports.into_inner();
    let missing: Vec<&String> = reached.iter().filter(|text| !reports.contains(*text)).collect();
    assert_eq!(missing, [""; 0]);
}

fn blockers(kinds: &str) -> Vec<String> {
    kinds.split(' ').map(|kind| format!(r#""kind":"{kind}""#)).collect()
}

#[test]
fn a_repeat_sweep_finds_what_a_full_one_does_and_a_replay_changes_nothing() {
    let mut reached = blockers("depends changed remark paths duplicate threads approvals");
    reached.push("a change to this file".into());
    compare_at_random(app(starting_points()), changes, &reached);
}

/// It has passed its review and its check, and main has since changed another file.
fn tested(number: u32) -> Pull {
    pull(number)
        .pushed(110)
        .check(check("test", "SUCCESS"))
        .comment(signed("Reviewer2", "Verdict: PASS").at(70))
}

fn on_a_moving_base(pulls: impl IntoIterator<Item = Pull>) -> Repo {
    app(pulls).landing([landed(200, "README.md", "SUCCESS"), landed(50, "README.md", "SUCCESS")])
}

#[test]
fn a_repeat_sweep_sees_every_change_to_the_base_and_after_a_merge() {
    let untested = pull(3).pushed(110).comment(signed("Reviewer2", "Verdict: PASS").at(70));
    let merged = tested(4).merged(40).thread(by(BOT, "P1: it leaks").at(30));
    let mut reached = blockers("red-base stale remark workflows");
    reached.extend(
        [r#""waiting":"follow-up""#, r#""waiting":"merge""#, r#""waiting":"running""#, r#""suspect":4"#]
            .map(String::from),
    );
    compare_at_random(
        on_a_moving_base([tested(1), tested(2), untested, merged]),
        changes_near_a_merge,
        &reached,
    );
}

#[test]
fn a_repeat_takes_two_round_trips_until_the_base_moves() {
    let github = GitHub::serve([on_a_moving_base([tested(1)])]);
    let sweep = || {
        let report = github.json(ROUND);
        let calls = github.take_calls();
        let compares =
            calls.iter().any(|call| call.asked("object").iter().any(|asked| asked["expression"].is_string()));
        (
            text(&report["pull_requests"][0]["waiting"]).to_owned(),
            calls[0].asks("history"),
            compares,
            calls.len(),
        )
    };
    assert!(matches!(sweep(), (_, false, true, 4..)));
    assert_eq!(sweep(), ("merge".into(), true, false, 2));
    github.world(|world| world.repos[0].main.push(landed(1, "src/upload.rs", "SUCCESS")));
    assert_eq!(sweep(), ("blocked".into(), true, true, 3));
}

#[test]
fn a_slow_reply_does_not_add_a_page_to_the_index() {
    let github = GitHub::serve([app((1..=200).map(pull))]);
    let is_first = std::cell::Cell::new(true);
    github.set_server_time(move |_| {
        std::time::Duration::from_millis(if is_first.replace(false) { 5100 } else { 0 })
    });
    assert_eq!(numbers(&github.json(ROUND)).len(), 200);
    let saved: Value = serde_json::from_str(&github.read("last.json")).unwrap();
    assert_eq!(items(&saved["repositories"][0]["page_starts"]).len(), 1);
}
