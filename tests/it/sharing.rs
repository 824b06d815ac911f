//! A team polls as one. Processes are stopped and continued by signals, so that no test depends on their speed.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::json;

use crate::support::*;

const WAIT: &str = "--wait 10m --interval 1s --format json";

fn running() -> Repo {
    app([pull(1).check(check("test", "IN_PROGRESS"))])
}

fn fail_the_check(github: &GitHub) {
    github.world(|world| world.pull(1).commits[0].checks[0].state = "FAILURE");
}

fn start(github: &GitHub, line: &str) -> Child {
    github.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn signal(child: &Child, name: &str) {
    assert!(Command::new("kill").args([name, &child.id().to_string()]).status().unwrap().success());
}

fn finish(child: Child) -> Run {
    signal(&child, "-CONT");
    child.wait_with_output().unwrap().into()
}

fn cache_has(github: &GitHub, extension: &str) -> bool {
    let mut files = std::fs::read_dir(github.path(".cache/pr-sweep")).into_iter().flatten().flatten();
    files.any(|file| file.path().extension().is_some_and(|found| found == extension))
}

/// Stops it at a moment when `is_there` holds.
fn stop_when(child: &Child, is_there: impl Fn() -> bool) {
    for _ in 0..3000 {
        std::thread::sleep(Duration::from_millis(10));
        signal(child, "-STOP");
        std::thread::sleep(Duration::from_millis(10));
        if is_there() {
            return;
        }
        signal(child, "-CONT");
    }
    panic!("it never got there");
}

fn stopped_between_polls(github: &GitHub, line: &str) -> Child {
    let child = start(github, &format!("{line} {WAIT}"));
    stop_when(&child, || cache_has(github, "json") && !cache_has(github, "lock"));
    child
}

fn lists_anything(github: &GitHub) -> bool {
    github.take_calls().iter().any(|call| call.asks("nameWithOwner") && call.asks("mergeable"))
}

#[test]
fn a_poll_takes_anothers_read_only_if_it_would_have_read_the_same() {
    let (inbox, show) = ("inbox Dev3 acme/app", "show acme/app#1");
    let rows = [
        (inbox, "inbox Dev2 acme/app", TOKEN, true),
        (inbox, "board acme/app", TOKEN, true),
        (inbox, "inbox Dev2 acme/app", &format!("{TOKEN}-another"), false),
        (inbox, "inbox Dev2 acme/app --policy policy.json", TOKEN, false),
        (inbox, "inbox Dev2 acme/app --ledger ledger.json", TOKEN, false),
        (inbox, "inbox Dev2 acme/app#1", TOKEN, false),
        (show, "show acme/app#1 --wait 1s", TOKEN, true),
        // An inbox reuses old facts, which `show` never does.
        (show, "inbox Dev3 acme/app#1", TOKEN, false),
    ];
    for (waiter, other, token, is_shared) in rows {
        let github = GitHub::serve([running()]);
        github.write("policy.json", policy(json!({ "capacity": 1 })).to_string());
        github.write("ledger.json", r#"{"version": 1, "members": {}}"#);
        let waiting = stopped_between_polls(&github, waiter);
        fail_the_check(&github);
        assert_eq!(github.run_with(other, &[("GH_TOKEN", token)]).code, 0, "{other}");
        github.take_calls();
        let woken = finish(waiting).json();
        assert_eq!(lists_anything(&github), !is_shared, "{waiter} after {other}");
        assert_eq!(woken["orders"][0]["waiting"], "checks");
        assert_eq!(woken["orders"], github.json(waiter)["orders"], "{waiter} after {other}");
    }
}

#[test]
fn a_read_that_an_outage_spoilt_is_not_lent() {
    let github = GitHub::serve([running()]);
    let waiting = stopped_between_polls(&github, "inbox Dev3 acme/app");
    fail_the_check(&github);
    github.on_call(|call, _| call.asks("contexts").then(|| Trouble::status(503)));
    assert_eq!(github.run("inbox Dev2 acme/app --retry-for 0s").code, 2);
    github.on_call(|_, _| None);
    let woken = finish(waiting);
    assert_eq!((woken.code, woken.stderr.as_str()), (0, ""));
}

/// It has listed the pull requests, and holds the turn.
fn stopped_in_its_read(github: &GitHub) -> Child {
    github.set_latency(Duration::from_millis(300));
    let child = start(github, "inbox Dev2 acme/app");
    stop_when(&child, || !github.take_calls().is_empty());
    github.set_latency(Duration::ZERO);
    assert!(cache_has(github, "lock"));
    child
}

#[test]
fn a_call_never_takes_a_read_that_began_before_it() {
    let github = GitHub::serve([app([pull(1)])]);
    let earlier = stopped_in_its_read(&github);
    github.world(|world| world.repos[0].pulls.push(pull(2).conflicting()));
    let later = start(&github, "inbox Dev3 acme/app --format json");
    std::thread::sleep(Duration::from_millis(500));
    assert_eq!(finish(earlier).code, 0);
    assert_eq!(column(&finish(later).json()["orders"], "number"), json!([2]));
    assert!(!cache_has(&github, "lock"));
}

#[test]
fn nobody_waits_for_ever_on_a_process_that_has_stopped_or_died() {
    let github = GitHub::serve([app([pull(1).conflicting()])]);
    let mut stuck = stopped_in_its_read(&github);
    assert_eq!(items(&github.json("inbox Dev3 acme/app --timeout 3s")["orders"]).len(), 1);
    stuck.kill().unwrap();
    stuck.wait().unwrap();
    assert_eq!(items(&github.json("inbox Dev3 acme/app --timeout 1h")["orders"]).len(), 1);
}
