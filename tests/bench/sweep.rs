//! `cargo bench`: what a sweep costs beside a naive plan, and how fast it judges offline.
//!
//! Everything runs against the fake GitHub, so these are a stand-in's figures.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../it/support/mod.rs"]
mod support;

use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::json;
use support::workload::{deep_quotes, hostile, short_lines, workload};
use support::*;

const ROUND: &str = "acme/app --since last.json --save last.json";
const MEASURE: &str = "--measure";

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    if arguments.get(1).is_some_and(|first| first == MEASURE) {
        return measure(&arguments[2]);
    }
    let mut offline = Vec::new();
    println!("| Pull requests | Plan | Requests | Points | MB received |\n|---|---|---|---|---|");
    for count in [300, 3000] {
        let github = GitHub::serve([workload(count, 1)]);
        naive(&github);
        print_cost(&github, count, "Naive");
        sweep(&github);
        print_cost(&github, count, "pr-sweep, cold");
        github.world(|world| {
            world.now = ago(-30);
            (1..=count)
                .step_by(20)
                .for_each(|number| world.edit(number, |pull| pull.comment(by(TEAM, "@Dev4").at(-10))));
        });
        sweep(&github);
        print_cost(&github, count, "pr-sweep, repeat");
        offline.push(judge(&github, &format!("{count} pull requests")));
    }
    for (repo, label) in [
        (hostile(), "75 hostile texts of 256 KiB"),
        (deep_quotes(), "Quotes 32,000 deep above 16,000 lines"),
        (short_lines(), "3.3 million short lines on one pull request"),
    ] {
        let github = GitHub::serve([repo]);
        sweep(&github);
        offline.push(judge(&github, label));
    }
    println!("\n| Offline | Snapshot MB | Seconds | Peak MB |\n|---|---|---|---|\n{}", offline.concat());
}

fn sweep(github: &GitHub) {
    github.world(|world| world.points_left = 5000);
    assert_eq!(github.json(ROUND)["complete"], true);
}

fn print_cost(github: &GitHub, count: u32, plan: &str) {
    let calls = github.take_calls();
    let (points, bytes) =
        calls.iter().fold((0, 0), |(points, bytes), call| (points + call.points, bytes + call.bytes));
    println!("| {count} | {plan} | {} | {points} | {:.1} |", calls.len(), bytes as f64 / 1e6);
}

/// Lists the pull requests, then asks for everything about each. To its advantage, it reads no second pages.
fn naive(github: &GitHub) {
    const LIST: &str = r#"query($after: String) { repository(owner: "acme", name: "app") {
        pullRequests(states: [OPEN], first: 100, after: $after) { pageInfo { hasNextPage endCursor } nodes { id } } } }"#;
    const ONE: &str = "query($id: ID!) { node(id: $id) { ... on PullRequest {
        number title url body isDraft headRefOid author { login }
        commits(last: 100) { nodes { commit { oid committedDate parents { totalCount } } } }
        comments(first: 100) { nodes { url body publishedAt lastEditedAt author { login } } }
        reviews(first: 100) { nodes { url body state submittedAt author { login } commit { oid } } }
        reviewThreads(last: 100) { nodes { resolvedBy { login }
            comments(first: 100) { nodes { url body path publishedAt author { login } originalCommit { oid } } } } } } } }";
    let mut after = json!(null);
    loop {
        let page = github.ask(LIST, json!({ "after": after }))["data"]["repository"]["pullRequests"].take();
        for pull in items(&page["nodes"]) {
            assert!(github.ask(ONE, json!({ "id": pull["id"] }))["errors"].is_null());
        }
        if page["pageInfo"]["hasNextPage"] == false {
            return;
        }
        after = page["pageInfo"]["endCursor"].clone();
    }
}

/// A fresh process measures, since a child's peak memory starts from its parent's.
fn judge(github: &GitHub, label: &str) -> String {
    let snapshot = github.path("last.json");
    let output = Command::new(std::env::current_exe().unwrap()).arg(MEASURE).arg(&snapshot).output().unwrap();
    assert!(output.status.success());
    format!(
        "| {label} | {:.1} | {} |\n",
        snapshot.metadata().unwrap().len() as f64 / 1e6,
        String::from_utf8_lossy(&output.stdout)
    )
}

/// Prints the median time of five replays, and their peak memory.
fn measure(snapshot: &str) {
    let mut seconds = [(); 5].map(|()| {
        let started = Instant::now();
        let replay = Command::new(env!("CARGO_BIN_EXE_pr-sweep"))
            .args(["--from", snapshot])
            .env_clear()
            .stdout(Stdio::null())
            .status();
        assert!(replay.unwrap().success());
        started.elapsed().as_secs_f64()
    });
    seconds.sort_by(f64::total_cmp);
    print!("{:.2} | {}", seconds[2], peak_megabytes());
}

#[cfg(target_os = "linux")]
fn peak_megabytes() -> String {
    use nix::sys::resource::{UsageWho, getrusage};
    (getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss() / 1024).to_string()
}

#[cfg(not(target_os = "linux"))]
fn peak_megabytes() -> String {
    "measured on Linux only".into()
}
