//! Targets, the token, paging, and what is said when something cannot be read.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::*;

#[test]
fn every_way_to_name_a_target() {
    let github = GitHub::serve([Repo { id: "acme/former".into(), ..app([pull(1), pull(2)]) }]);
    let swept = |line: &str, variables: &[(&str, &str)]| {
        numbers(&github.run_with(&format!("{line} --format json"), variables).json())
    };
    assert_eq!(swept("sweep acme/app#2", &[]), [2]);
    assert_eq!(swept("https://github.example/acme/app/pull/2/files", &[]), [2]);
    assert_eq!(swept("ACME/App acme/app#2 acme/former --org acme", &[]), [1, 2]);
    assert_eq!(
        swept("1", &[("GH_REPO", "github.example/acme/app"), ("GITHUB_REPOSITORY", "acme/other")]),
        [1]
    );
    assert_eq!(swept("", &[("GITHUB_REPOSITORY", "acme/app")]), [1, 2]);
}

#[cfg(unix)]
#[test]
fn git_gives_the_repository_and_gh_the_token() {
    use std::os::unix::fs::PermissionsExt;
    let github = GitHub::serve([app([pull(1)])]);
    let remotes = "origin\\tgit@github.example:me/fork.git (fetch)\\nupstream\\thttps://github.example/acme/app (fetch)\\n";
    for (tool, output) in [("git", remotes), ("gh", TOKEN)] {
        github.write(tool, format!("#!/bin/sh\nprintf '{output}'"));
        std::fs::set_permissions(github.path(tool), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let run = github
        .run_with("--format json", &[("GH_TOKEN", ""), ("PATH", github.folder.path().to_str().unwrap())]);
    assert_eq!(numbers(&run.json()), [1], "{run}");
}

#[test]
fn the_default_that_gh_has_set_comes_before_upstream() {
    let github = GitHub::serve(["acme/app", "vendor/app", "parent/app"].map(|name| repo(name, [pull(3)])));
    let git = |line: &str| {
        let status =
            std::process::Command::new("git").args(line.split(' ')).current_dir(&github.folder).status();
        assert!(status.unwrap().success());
    };
    let current = || {
        github.run_with("gate 3 --format json", &[("PATH", &std::env::var("PATH").unwrap())]).json()["repo"]
            .clone()
    };
    git("init --quiet");
    git("remote add origin https://github.example/acme/app");
    git("remote add upstream https://github.example/vendor/app");
    assert_eq!(current(), "vendor/app");
    git("config remote.origin.gh-resolved base");
    assert_eq!(current(), "acme/app");
    git("config remote.origin.gh-resolved parent/app");
    assert_eq!(current(), "parent/app");
}

#[test]
fn a_slip_on_the_command_line_is_not_reported_as_a_read() {
    let github = GitHub::serve([app([pull(1), pull(2)])]);
    for (line, cause) in [
        ("gate acme/app#1 acme/app#2", "needs one pull request"),
        ("gate acme/app", "needs one pull request"),
        ("show acme/app", "needs one pull request"),
        ("board acme/app --active 1M", "minutes or months"),
        ("gate acme/app#1 --quiet-period 1M", "minutes or months"),
    ] {
        let run = github.run(line);
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{run}");
    }
    assert!(github.take_calls().is_empty());
}

#[test]
fn an_event_names_the_pull_request() {
    let github = GitHub::serve([app([pull(1), pull(2)])]);
    for (payload, expected, complete) in [
        (json!({ "pull_request": { "number": 1 } }), vec![1], true),
        (json!({ "issue": { "number": 2, "pull_request": {} } }), vec![2], true),
        (json!({ "issue": { "number": 3 } }), vec![], true),
        (json!({ "schedule": "7 * * * *" }), vec![], false),
    ] {
        github.write("event.json", payload.to_string());
        let report = github
            .run_with(
                "--event --format json",
                &[("GITHUB_REPOSITORY", "acme/app"), ("GITHUB_EVENT_PATH", "event.json")],
            )
            .json();
        assert_eq!((numbers(&report), &report["complete"]), (expected, &json!(complete)), "{payload}");
    }
}

#[test]
fn bad_input_names_its_cause_and_remedy_and_the_rest_is_still_reported() {
    let github = GitHub::serve([
        app([
            pull(1).body(""),
            pull(2).body("Owner: Dev3").with(|pull| pull.commits.clear()),
            pull(3).commit(-30),
            pull(4).merged(5),
        ]),
        repo("acme/broken", [pull(1)]).file(POLICY, "{\n\"writers\": [\"Dev3\"\n\"Dev4\"]}"),
    ]);
    let mut transcript = String::new();
    for (line, variables) in [
        ("acme/app", &[("GH_TOKEN", ""), ("PATH", "")][..]),
        ("acme/app", &[("GH_TOKEN", "stale")]),
        ("acme/app", &[]),
        ("acme/app#1 acme/app#4 acme/app#9 acme/gone --org nobody", &[]),
        ("acme/app#1 acme/broken", &[]),
        ("acme/app#1 --policy absent.json", &[]),
        ("", &[("PATH", "")]),
    ] {
        let run = github.run_with(&format!("{line} --format lines"), variables);
        transcript += &format!("$ {line} {variables:?}\n{run}\n");
        assert_eq!(github.run_with(&format!("{line} --strict"), variables).code, 2);
    }
    insta::with_settings!({ filters => [(r"127\.0\.0\.1:\d+", "HOST")] }, { assert_snapshot!(transcript) });
}

#[test]
fn a_policy_that_cannot_be_read_is_not_a_missing_one() {
    let github = GitHub::serve([app([pull(1)])]);
    github.world(|world| world.forbidden = vec![Forbidden::Object]);
    assert_eq!(github.json("acme/app")["problems"][0]["kind"], "policy");
}

#[test]
fn strict_exit_codes() {
    let github = GitHub::serve([app([pull(1), pull(2).body("")])]);
    let codes = [
        "acme/app#1 --strict",
        "acme/app --strict",
        "acme/app",
        "--no-such-flag",
        "acme",
        "acme/app --timeout 5",
    ]
    .map(|line| github.run(line).code);
    assert_eq!(codes, [0, 1, 0, 2, 2, 2]);
    assert!(github.run("--demo gat 921").stderr.contains("did you mean `pr-sweep gate`"));
}

#[test]
fn every_pull_request_is_read_once_in_few_requests_though_the_list_changes() {
    let github = GitHub::serve([app((1..=260).map(pull))]);
    github.on_call(|call, world| {
        if call.number == 2 {
            world.edit(1, |pull| Pull { state: "CLOSED", ..pull });
            world.edit(150, |pull| pull);
        }
        None
    });
    let report = github.json("acme/app");
    let calls = github.take_calls();
    assert_eq!(numbers(&report), (1..=260).collect::<Vec<_>>());
    assert_eq!(
        report["cost"],
        json!({ "requests": calls.len(), "points": calls.iter().map(|call| call.points).sum::<i64>() })
    );
    assert!(calls.len() <= 18, "{} requests", calls.len());
}

#[test]
fn long_conversations_are_read_as_far_as_the_answer_needs() {
    let times = |count: i64, start: Pull, add: &dyn Fn(Pull, i64) -> Pull| (0..count).fold(start, add);
    let call = || by(TEAM, "@Dev4").at(110);
    let nit = || by("rita", "nit: @Dev4").at(110);
    let rows = vec![
        ("comments", times(250, pull(0), &|pull, _| pull.comment(call())), "250"),
        ("reviews", times(230, pull(0), &|pull, _| pull.review(call())), "230"),
        ("reviews, from both ends", times(599, pull(0), &|pull, _| pull.review(call())), "599"),
        (
            "one review's inline comments",
            times(210, pull(0).review(by("rita", "")), &|pull, _| pull.inline(nit())),
            "210",
        ),
        ("replies", times(120, pull(0).thread(nit()), &|pull, _| pull.reply(call())), "121"),
        ("a run of base merges", times(110, pull(0), &|pull, _| pull.base_merge(115)).comment(call()), "1"),
    ];
    check_rows(app([]), rows, |pull| pull["findings"][0]["count"].to_string());

    let github = GitHub::serve([app([times(500, pull(1), &|pull, _| pull.comment(call().at(300)))])]);
    github.run("acme/app");
    assert_eq!(github.take_calls().len(), 2, "old comments are never paged through");
}

#[test]
fn a_comment_edited_between_pages_is_not_skipped() {
    let busy =
        (0..150).fold(pull(1).comment(by(TEAM, "@Dev4").at(100)), |pull, _| pull.comment(by(TEAM, "ok")));
    let github = GitHub::serve([app([busy])]);
    github.on_call(|call, world| {
        if call.asked("comments").iter().any(|page| page["after"].is_string()) {
            world.pull(1).comments[0].edited = Some(ago(0));
        }
        None
    });
    assert_eq!(rules(&github.json("acme/app")["pull_requests"][0]), "misaddressed:Dev4");
}

#[test]
fn a_wrong_count_of_comments_hides_no_earlier_thread() {
    let earlier = pull(1).thread(by(BOT, "P1: a leak").at(110)).empty_commit(100).changing("README.md");
    let github = GitHub::serve([app([Pull { stale_comment_count: Some(0), ..earlier }])]);
    assert!(rules(&github.json("acme/app")["pull_requests"][0]).starts_with("unaddressed-finding"));
}
