//! `cargo bench`: how long a user waits, what a sweep costs beside a naive plan, and how fast it judges offline.
//!
//! Everything runs against the fake GitHub, so these are a stand-in's figures.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../it/support/mod.rs"]
mod support;

#[cfg(unix)]
mod live_board;
mod waiting;

use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};
use support::workload::{deep_quotes, hostile, merged_workload, short_lines, workload};
use support::*;

const ROUND: &str = "acme/app --since last.json --save last.json";
const MEASURE: &str = "--measure";

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    if arguments.get(1).is_some_and(|first| first == MEASURE) {
        return measure(&arguments[2..]);
    }
    // `cargo bench -- NAME` runs one part.
    let names: Vec<&String> =
        arguments.iter().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let parts: &[(&str, fn())] = &[
        ("waiting", waiting::print),
        ("costs", costs),
        ("mcp", serve),
        #[cfg(unix)]
        ("live-board", live_board::print),
    ];
    for (_, print) in
        parts.iter().filter(|(part, _)| names.is_empty() || names.iter().any(|name| name == part))
    {
        print();
    }
}

fn costs() {
    let mut offline = Vec::new();
    println!("\n| Pull requests | Plan | Requests | Points | MB received |\n|---|---|---|---|---|");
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
        offline.push(stats(count));
    }
    offline.extend([300, 3000].map(overlaps));
    offline.extend([1000, 3000].map(gate_pass));
    for (repo, label) in [
        (hostile(), "75 hostile texts of 256 KiB"),
        (deep_quotes(), "Quotes 32,000 deep above 16,000 lines"),
        (short_lines(), "3.3 million short lines on one pull request"),
    ] {
        let github = GitHub::serve([repo]);
        sweep(&github);
        offline.push(judge(&github, label));
    }
    offline.extend([(3000, 6), (10_000, 6), (3000, 1000)].map(|(pulls, members)| dispatch(pulls, members)));
    println!("\n| Offline | Snapshot MB | Seconds | Peak MB |\n|---|---|---|---|\n{}", offline.concat());
}

/// Prints the cost of `stats` and of its repeat, and times it on the facts that it cached.
fn stats(count: u32) -> String {
    let github = GitHub::serve([merged_workload(count, 1)]);
    for plan in ["`stats`, cold", "`stats`, repeat"] {
        assert_eq!(github.json("stats acme/app")["merged"], count);
        print_cost(&github, count, plan);
    }
    let cached = std::fs::read_dir(github.path(".cache/pr-sweep")).unwrap().next().unwrap().unwrap();
    std::fs::copy(cached.path(), github.path("last.json")).unwrap();
    time(&github, &format!("`stats`, {count} pull requests"), &["stats"])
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

fn judge(github: &GitHub, label: &str) -> String {
    time(github, label, &["sweep"])
}

/// Each pull request changes ten files, and shares five with each of its neighbours.
fn overlaps(count: u32) -> String {
    let changing = |number: u32| {
        let files = (5 * number..5 * number + 10)
            .map(|file| (format!("src/{file}.rs"), number.to_string()))
            .collect();
        pull(number).with(|pull| pull.commits[0].files = files)
    };
    let github = GitHub::serve([app((1..=count).map(changing))]);
    assert_eq!(items(&github.json(&format!("{ROUND} --overlaps"))["pull_requests"][1]["overlaps"]).len(), 2);
    time(&github, &format!("`--overlaps`, {count} pull requests"), &["sweep", "--overlaps"])
}

/// A pass over labelled pull requests that each fix an issue, and so are each compared with the others.
fn gate_pass(count: u32) -> String {
    let github = GitHub::serve([app((1..=count).map(|number| gating::passed(gating::labelled(number))))]);
    github.world(|world| world.repos[0].labels.push("do-not-merge"));
    sweep(&github);
    time(&github, &format!("`gate --label`, {count} pull requests"), &["gate", "--label", "auto-merge"])
}

/// A repeat `dispatch --state` over open requests, with every earlier delivery in its state.
fn dispatch(count: u32, members: usize) -> String {
    let writers: Vec<String> = (0..members).map(|number| format!("Dev{number}")).collect();
    let pins: Value = writers.iter().map(|name| (name.clone(), json!({ "*": "trusted" }))).collect();
    let policy = json!({ "writers": writers, "sweep": { "trust": pins, "capacity": count } });
    let github =
        GitHub::serve([app((1..=count).map(|number| pull(number).body("Owner: Dev3"))).file(POLICY, policy)]);
    sweep(&github);
    assert_eq!(github.run("dispatch --from last.json --state state.json --exec true").code, 0);
    let label = format!("`dispatch --state`, {count} pull requests, {members} members");
    time(&github, &label, &["dispatch", "--state", "state.json", "--exec", "true"])
}

/// The MCP server's memory, which must not grow with the calls that it has served.
fn serve() {
    let github = GitHub::serve([workload(20, 1)]);
    let mut client = mcp::Client::start(&github, "acme/app");
    println!("\n| MCP calls | Resident MB |\n|---|---|");
    let one = json!({ "target": "3" });
    let calls = [
        ("inbox", json!({ "member": "Dev3" })),
        ("show", one.clone()),
        ("gate", one),
        ("sweep", json!({})),
        ("board", json!({})),
    ];
    for (count, (tool, arguments)) in (1..=1000).zip(calls.iter().cycle()) {
        github.world(|world| world.points_left = 5000);
        assert_eq!(client.call(tool, arguments.clone())["isError"], false);
        if [100, 500, 1000].contains(&count) {
            println!(
                "| {count} | {} |",
                resident_megabytes(client.server.id()).unwrap_or("measured on Linux only".into())
            );
        }
    }
}

fn resident_megabytes(process: u32) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: f64 = status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse().ok()?;
    Some(format!("{:.1}", kilobytes / 1024.0))
}

/// A fresh process measures, since a child's peak memory starts from its parent's.
fn time(github: &GitHub, label: &str, command: &[&str]) -> String {
    let mut measurer = Command::new(std::env::current_exe().unwrap());
    let output = measurer.arg(MEASURE).args(command).current_dir(&github.folder).output().unwrap();
    assert!(output.status.success());
    let megabytes = github.path("last.json").metadata().unwrap().len() as f64 / 1e6;
    format!("| {label} | {megabytes:.1} | {} |\n", String::from_utf8_lossy(&output.stdout))
}

/// Prints the median time of five replays, and their peak memory.
fn measure(command: &[String]) {
    let mut seconds = [(); 5].map(|()| {
        let started = Instant::now();
        let replay = Command::new(env!("CARGO_BIN_EXE_pr-sweep"))
            .args(command)
            .args(["--from", "last.json"])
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
