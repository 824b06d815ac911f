//! Two pull requests that fix one issue, or change the same files.

use serde_json::{Value, json};

use crate::support::*;

fn fixing(number: u32, text: &str) -> Pull {
    pull(number).body(&format!("Owner: Dev3\nReviewer: Reviewer2\n\n{text}"))
}

fn passed(pull: Pull) -> Pull {
    pull.comment(signed("Reviewer2", "Verdict: PASS"))
}

fn changing(number: u32, paths: &str) -> Pull {
    pull(number).with(|pull| {
        pull.commits[0].files = paths.split(' ').map(|path| (path.to_owned(), number.to_string())).collect()
    })
}

#[test]
fn the_newer_fix_is_the_duplicate_whatever_the_target() {
    let github = GitHub::serve([app([
        pull(1).body("Owner: dev2\nReviewer: Reviewer2\n\nFixes #888").draft(),
        fixing(2, "Closes https://github.example/acme/app/issues/888"),
        fixing(3, "Fixes #888. Supersedes #1 and #2."),
        fixing(4, "Fixes #888, after #1."),
        Pull { base: "release", ..fixing(5, "Fixes #888") },
        fixing(6, "Fixes acme/lib#888"),
    ])]);
    let report = github.json("acme/app --save last.json");
    assert_eq!(
        items(&report["pull_requests"]).iter().map(rules).collect::<Vec<_>>(),
        ["", "duplicate:acme/app#888", "", "duplicate:acme/app#888", "", ""]
    );
    assert!(!github.take_calls().iter().any(|call| call.asks_with("pullRequests", "baseRefName", "main")));

    let second = &report["pull_requests"][1];
    assert_eq!(
        (text(&second["findings"][0]["message"]), text(&second["waiting"])),
        ("#1 by Dev2 was opened first, and also fixes #888", "review")
    );
    for line in [
        "acme/app#2 --save one.json",
        "--from one.json",
        "--from last.json 2",
        "acme/app#2 --since last.json",
    ] {
        assert_eq!(
            github.json(line)["pull_requests"][0]["findings"][0]["line"],
            second["findings"][0]["line"],
            "{line}"
        );
    }
}

#[test]
fn a_fix_that_merged_since_it_was_opened_blocks_it_however_long_ago_that_was() {
    for (base, forbidden, later_merges) in [
        ("", None, 0),
        ("", None, 40),
        ("", Some(Forbidden::ClosedByPullRequestsReferences), 40),
        ("release", None, 40),
    ] {
        let on_base = |pull| Pull { base, ..pull };
        let mut pulls = vec![
            passed(fixing(1, "Fixes #888").opened(900).commit(300)),
            passed(fixing(2, "Fixes #999").opened(900).commit(300)),
            fixing(3, "Fixes #888").opened(800).merged(700),
            fixing(4, "Fixes #999").opened(2000).merged(1000),
        ];
        pulls.extend((10..10 + later_merges).map(|number| pull(number).merged(30)));
        let github = GitHub::serve([app(pulls.into_iter().map(on_base))]);
        github.world(|world| world.forbidden.extend(forbidden));
        let report = github.json("acme/app");
        let [blocked, ready] = items(&report["pull_requests"]) else { panic!("{report}") };
        assert_eq!(
            (text(&blocked["blockers"][0]["kind"]), text(&ready["waiting"])),
            ("duplicate", "merge"),
            "{base} {forbidden:?}"
        );
    }
}

#[test]
fn the_gate_merges_the_older_and_tells_the_other_how_to_go_on() {
    let labelled = |number| passed(fixing(number, "Fixes #888")).label("auto-merge").ready();
    let github = GitHub::serve([app([labelled(1), labelled(2)])]);
    let states = |target: &str| {
        github.run(&format!("gate {target} --label auto-merge --apply --merge-if-ready"));
        github.world(|world| [world.pull(1).state, world.pull(2).state])
    };
    assert_eq!(states("acme/app#2"), ["OPEN", "OPEN"]);
    assert_eq!(["acme/app", "acme/app", "acme/app#2"].map(states), [["MERGED", "OPEN"]; 3]);
    let comment = github.world(|world| world.pull(2).comments.last().unwrap().body.clone());
    assert!(comment.contains("already fixes") && comment.contains("if both are wanted"), "{comment}");
    github.world(|world| world.pull(2).body += "\n\nFollows #1.");
    assert_eq!(states("acme/app"), ["MERGED", "MERGED"]);
    assert_eq!(github.take_writes().iter().filter(|write| *write == "mergePullRequest").count(), 2);
}

#[test]
fn overlaps_are_quiet_advice_and_files_are_read_once_for_each_head() {
    let mut pulls = vec![
        changing(1, "a.rs b.rs c.rs Cargo.lock"),
        changing(2, "a.rs b.rs d.rs e.rs"),
        changing(3, "a.rs f.rs g.rs"),
        Pull { base: "release", ..changing(4, "a.rs b.rs") },
        changing(5, "web/pnpm-lock.yaml CHANGELOG.md x.rs"),
        changing(6, "web/pnpm-lock.yaml CHANGELOG.md y.rs"),
    ];
    pulls.extend((7..=12).map(|number| changing(number, "registry.rs")));
    let github = GitHub::serve([app(pulls)]);
    let round = || github.json("acme/app --overlaps --since last.json --save last.json");
    let report = round();
    let pairs = |pull: &Value| {
        items(&pull["overlaps"])
            .iter()
            .map(|other| json!([pull["number"], other["number"], other["files"]]))
            .collect::<Vec<_>>()
    };
    let found: Value = items(&report["pull_requests"]).iter().flat_map(pairs).collect();
    assert_eq!(found, json!([[1, 2, ["a.rs", "b.rs"]], [2, 1, ["a.rs", "b.rs"]]]));
    assert!(github.run("inbox Reviewer2 acme/app").stdout.contains("#2 by Dev3 also changes a.rs and b.rs"));

    github.world(|world| world.edit(1, |pull| pull.comment(by("rita", "Looking.").at(1))));
    github.world(|world| world.edit(2, |pull| pull.commit(1)));
    github.take_calls();
    round();
    assert_eq!(github.take_calls().iter().map(|call| call.asked("files").len()).sum::<usize>(), 1);
}
