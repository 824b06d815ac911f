//! How long a user waits, in real time, when the fake takes as long over each reply as GitHub would.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::workload::workload;
use crate::support::*;

/// It fits the timings that API users have published: 0.4 s for a trivial query, 1 s for 100 bare pull requests,
/// and 3 s for 25 with eight lists each.
fn server_time(reply: &str) -> Duration {
    let count = |key: &str| reply.matches(&format!("\"{key}\":")).count() as u64;
    Duration::from_millis(
        400 + 6 * count("headRefOid") + 8 * count("statusCheckRollup") + 13 * count("nodes"),
    )
}

/// Every head has a check, one pull request in five has passed its review, and main has moved since they were pushed.
fn lively(name: &str, count: u32) -> Repo {
    let further = |pull: Pull| {
        let state = if pull.number % 7 == 3 { "FAILURE" } else { "SUCCESS" };
        let pull = pull.check(check("test", state));
        if pull.number % 5 == 1 { pull.comment(signed("Reviewer2", "Verdict: PASS").at(60)) } else { pull }
    };
    repo(name, workload(count, 1).pulls.into_iter().map(further))
        .settings(serde_json::json!({}))
        .landing([landed(30, "README.md", "SUCCESS")])
}

pub fn print() {
    println!(
        "\n| Waiting for | First run, seconds | Requests | Repeat, seconds | Requests |\n|---|---|---|---|---|"
    );
    let fleet = (0..50).map(|number| lively(&format!("acme/service-{number}"), 1 + number % 8)).collect();
    let sweep = "--since last.json --save last.json";
    for (label, repos, line) in [
        ("`show` on one pull request", vec![lively("acme/app", 25)], "show acme/app#1".to_owned()),
        ("A sweep of 25", vec![lively("acme/app", 25)], format!("acme/app {sweep}")),
        ("A sweep of 300", vec![lively("acme/app", 300)], format!("acme/app {sweep}")),
        ("A sweep of 219 in 50 repositories", fleet, format!("--org acme {sweep}")),
        ("The board of 300", vec![lively("acme/app", 300)], "board acme/app".to_owned()),
    ] {
        let github = GitHub::serve(repos);
        github.set_server_time(server_time);
        let first = time(&github, &line);
        github.world(|world| {
            world.now = ago(-30);
            for pull in world.repos.iter_mut().flat_map(|repo| &mut repo.pulls).step_by(20) {
                *pull = pull.clone().comment(by(TEAM, "@Dev4").at(-10));
            }
        });
        println!("| {label} | {first} | {} |", time(&github, &line));
    }
    println!("\n| Agents that wait | Points |\n|---|---|");
    for agents in [1, 6] {
        println!("| {agents} | {} |", points_of_a_wait(agents));
    }
}

fn time(github: &GitHub, line: &str) -> String {
    let started = Instant::now();
    assert_eq!(github.json(line)["complete"], true);
    format!("{:.1} | {}", started.elapsed().as_secs_f64(), github.take_calls().len())
}

/// Each waits for half a minute on 300 pull requests, polling every five seconds, and gets no order.
fn points_of_a_wait(agents: usize) -> i64 {
    let github = GitHub::serve([lively("acme/app", 300)]);
    assert_eq!(github.json("inbox Dev4 acme/app")["orders"], serde_json::json!([]));
    github.take_calls();
    github.set_server_time(server_time);
    let start = |_| {
        github
            .command("inbox Dev4 acme/app --wait 30s --interval 5s")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let waiting: Vec<_> = (0..agents).map(start).collect();
    for mut agent in waiting {
        assert_eq!(agent.wait().unwrap().code(), Some(1));
    }
    github.take_calls().iter().map(|call| call.points).sum()
}
