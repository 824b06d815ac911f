//! Whose move it is, many repositories, and what one round hands to the next.

use std::time::Duration;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::*;

const ROUND: &str = "acme/app --since last.json --save last.json";

fn bare(number: u32) -> Pull {
    pull(number).body("")
}

fn counts(report: &Value) -> Vec<&Value> {
    items(&report["pull_requests"]).iter().map(|pull| &pull["findings"][0]["rounds"]).collect()
}

fn turn(pull: &Value) -> String {
    let next: Vec<&str> = items(&pull["next"]).iter().map(text).collect();
    let minutes = (ago(0) - text(&pull["since"]).parse::<Time>().unwrap()).num_minutes();
    format!("{}: {}, {minutes}", next.join(" "), text(&pull["why"]))
}

#[test]
fn whose_move_why_and_since_when() {
    let pass =
        |login, name: &str, more: &str| by(login, &format!("Written-by: {name}\nVerdict: PASS {more}"));
    let two = || pull(0).body("Owner: Dev3\nReviewer: Reviewer2, rita").opened(500).commit(120);
    let approval = || by("rita", "").state("APPROVED").at(30);
    let (owed, done) = ("Reviewer2: give a verdict, 120", "Dev3: merge it, 60");
    let rows = vec![
        ("nobody named", bare(0), "Chief: name an owner, 600"),
        ("a writer", pull(0).body("Written-by: dev2\nReviewer: rita"), "Dev2: name an owner, 600"),
        ("an owner", pull(0).body("Owner: Dev3\nWritten-by: Dev2").draft(), "Dev3: name a reviewer, 600"),
        ("an unknown owner", pull(0).body("Owner: Zed\nReviewer: rita"), "Chief: correct a name, 600"),
        ("own reviewer", pull(0).body("Owner: Dev3\nReviewer: Dev3"), "Dev3: add a reviewer, 600"),
        ("a draft", pull(0).draft(), "Dev3: finish the draft, 120"),
        (
            "findings",
            pull(0).thread(by(BOT, "Leaks.").at(50)).thread(by(BOT, "Too.").at(70)),
            "Dev3: answer the review, 70",
        ),
        ("a wrong call", pull(0).comment(by(TEAM, "@Dev4")), owed),
        ("passed", pull(0).comment(pass(TEAM, "Reviewer2", "")), done),
        ("passed and armed", pull(0).armed().comment(pass(TEAM, "Reviewer2", "")), ": merging, 60"),
        ("passed from a roster login", pull(0).comment(pass("mona", "Reviewer2", "")), done),
        (
            "passed at the head",
            pull(0).comment(pass(TEAM, "Reviewer2", &format!("at {}", &pull(0).head()[..8]))),
            done,
        ),
        ("passed before a base merge", pull(0).comment(pass(TEAM, "Reviewer2", "")).base_merge(10), done),
        ("passed at another commit", pull(0).comment(pass(TEAM, "Reviewer2", "at 1234567")), owed),
        ("passed in the commit's second", pull(0).comment(pass(TEAM, "Reviewer2", "").at(120)), owed),
        ("an old pass, edited since", pull(0).comment(pass(TEAM, "Reviewer2", "").at(300).edited(5)), owed),
        ("passed by an outsider in that name", pull(0).comment(pass("passerby", "Reviewer2", "")), owed),
        ("passed by another member", pull(0).comment(pass(TEAM, "Reviewer", "")), owed),
        ("one of two", two().review(approval()), "Reviewer2: give a verdict, 30"),
        ("both", two().review(approval()).comment(pass(TEAM, "Reviewer2", "")), "Dev3: merge it, 30"),
        (
            "approved on the old commit",
            two().review(Post { on: Some(0), ..approval() }),
            "Reviewer2 rita: give a verdict, 30",
        ),
        (
            "a failure that was acknowledged",
            pull(0)
                .comment(signed("Reviewer2", "Verdict: FAIL"))
                .comment(pass("mona", "Reviewer2", "").at(55))
                .comment(by("rita", "Ack: https://github.example/acme/app/pull/22#issuecomment-1").at(50)),
            owed,
        ),
    ];
    check_rows(app([]), rows, turn);
    check_rows(
        app([]).file(POLICY, json!({ "maintainers": ["mona"] })),
        vec![("routing github", bare(0), "mona: find a reviewer, 600")],
        turn,
    );
}

#[test]
fn the_json_names_owners_reviewers_and_verdicts() {
    let judged = pull(1)
        .body("Owner: dev3, Dev2\nReviewer: Reviewer2, rita")
        .comment(signed("Reviewer2", "Verdict: PASS"))
        .review(by("rita", "").state("CHANGES_REQUESTED").at(50));
    let found = &GitHub::serve([app([judged])]).json("acme/app")["pull_requests"][0];
    let verdicts: Vec<Value> =
        items(&found["verdicts"]).iter().map(|verdict| json!([verdict["by"], verdict["pass"]])).collect();
    assert_eq!(
        json!([found["owners"], found["reviewers"], verdicts]),
        json!([["Dev3", "Dev2"], ["Reviewer2", "rita"], [["Reviewer2", true], ["rita", false]]])
    );
}

#[test]
fn a_named_pull_request_that_has_closed_resolves_its_findings() {
    let github = GitHub::serve([app([bare(1), bare(2)])]);
    github.run(ROUND);
    github.world(|world| world.edit(1, |pull| Pull { state: "CLOSED", ..pull }));
    let report = github.json("acme/app#1 --since last.json");
    let resolved: Vec<&Value> = items(&report["resolved"]).iter().map(|finding| &finding["number"]).collect();
    assert_eq!(resolved, [1]);
}

#[test]
fn an_unread_conversation_is_nobodys_move() {
    let github = GitHub::serve([app([pull(1).with(|pull| pull.forbidden = true)])]);
    let found = &github.json("acme/app")["pull_requests"][0];
    assert_eq!((turn(found).as_str(), &found["complete"]), (": could not be read, 600", &json!(false)));
}

#[test]
fn a_member_can_ask_for_their_own_queue() {
    let github = GitHub::serve([app([
        pull(1),
        pull(2).draft(),
        pull(3).opened(900).comment(by(TEAM, "@Dev4")),
        bare(4),
    ])]);
    assert_eq!(numbers(&github.json("acme/app --for @reviewer2")), [1, 3]);
    let lines = ["Reviewer2", "Reviewer2 --format lines", "rita", "Reveiwer2"];
    assert_snapshot!(lines.map(|line| github.run(&format!("acme/app --for {line}")).to_string()).join("\n"));
    github.world(|world| world.repos[0].files.clear());
    assert_eq!(github.json("acme/app --for anyone")["complete"], true);
}

#[test]
fn a_fleet_is_one_table_in_few_requests_and_a_failure_costs_only_itself() {
    let idle = (0..120).map(|number| repo(&format!("acme/idle-{number}"), []));
    let github = GitHub::serve(idle.chain([
        repo("acme/app", (1..=30).map(pull)),
        repo("acme/small", [pull(1)]).file(POLICY, json!({ "writers": ["Dev3"] })),
        repo("acme/broken", [pull(1)]).file(POLICY, "{"),
        repo("acme/plain", [pull(1)]).without_files(),
        Repo { archived: true, ..repo("acme/attic", [bare(1)]) },
        repo("other/lib", [bare(1)]),
    ]));
    let assert_requests = |most_lists: usize, most_reads: usize| {
        let calls = github.take_calls();
        let (lists, reads): (Vec<_>, Vec<_>) = calls.iter().partition(|call| call.asks("pullRequests"));
        assert!(lists.len() <= most_lists, "{} requests listed them", lists.len());
        assert!(reads.len() <= most_reads, "{} requests read the pull requests", reads.len());
    };
    assert_snapshot!(github.run("--org acme other/lib other/gone"));
    assert_requests(10, 6);

    let named: Vec<String> = github.world(|world| world.repos.iter().map(|repo| repo.name.clone()).collect());
    assert_eq!(items(&github.json(&named.join(" "))["repositories"]).len(), 126);
    // How the reads are batched depends on the order of the replies.
    assert_requests(10, 6);
}

#[test]
fn a_refusal_of_the_whole_request_is_traced_to_its_repository() {
    let github = GitHub::serve([app([pull(1)]), repo("walled/garden", [])]);
    github.on_call(|call, _| {
        call.asks_with("repository", "owner", "walled")
            .then(|| Trouble::error(Some("FORBIDDEN"), "IP allow list"))
    });
    let report = github.json("acme/app walled/garden");
    assert_eq!(
        (numbers(&report), &report["problems"][0]["repo"], items(&report["problems"]).len()),
        (vec![1], &json!("walled/garden"), 1)
    );
}

/// The story in fixtures/story: each round's snapshot is kept, and its table and diff are compared.
#[test]
fn a_story_of_four_rounds() {
    let github = GitHub::serve([app([
        pull(1).title("feat: resume uploads").body("Written-by: Dev3").comment(by(TEAM, "@Reviewer yours")),
        pull(2).title("fix: close the handle").armed(),
        pull(3).title("docs: explain retries").body("Owner: Dev2\nReviewer: Dev2"),
    ])]);
    let rounds: [fn(&mut World); 4] = [
        |_| {},
        |world| {
            world.edit(1, |pull| pull.body("Owner: Dev3\nReviewer: Reviewer2"));
            world.edit(2, |pull| pull.thread(by(BOT, "P1: it is closed twice").at(-50)));
        },
        |world| {
            world.edit(1, |pull| Pull { forbidden: true, ..pull });
            world.edit(3, |pull| Pull { state: "CLOSED", ..pull });
        },
        |world| {
            world.pull(1).forbidden = false;
            world.pull(2).threads[0].resolved_by = Some("rita".into());
        },
    ];
    for (round, happen) in (1..).zip(rounds) {
        github.world(|world| {
            world.now = ago(60 - 60 * round);
            happen(world);
        });
        let live = github.run(ROUND);
        assert_snapshot!(format!("round_{round}"), live);
        let (saved, before) = (
            format!("fixtures/story/round-{round}.json"),
            format!("fixtures/story/round-{}.json", round - 1),
        );
        assert_generated(&saved, &github.read("last.json"));
        let in_project = |line: String| {
            Run::from(github.command(&line).current_dir(project_file("")).output().unwrap()).to_string()
        };
        assert_eq!(in_project(format!("--from {saved}")), live.to_string());
        if round > 1 {
            let formats = if round == 3 { &["table", "lines", "markdown", "json"][..] } else { &["table"] };
            let diffs: Vec<String> = formats
                .iter()
                .map(|format| in_project(format!("diff {before} {saved} --format {format}")))
                .collect();
            assert_snapshot!(format!("diff_{round}"), diffs.join("\n"));
        }
    }
}

#[test]
fn snapshots_of_a_split_fleet_merge_and_the_later_read_wins() {
    let github = GitHub::serve([app([bare(1), bare(2), bare(3)]), repo("acme/lib", [bare(1)])]);
    github.run("acme/app --save app.json");
    github.run("acme/lib --save lib.json");
    github.run_with("acme/lib --save failed.json", &[("GH_TOKEN", "")]);
    github.world(|world| {
        world.now = ago(-10);
        world.edit(1, |_| pull(1));
        world.edit(2, |pull| pull.merged(0));
    });
    github.run("acme/app#1 acme/app#2 --save part.json");
    github.take_calls();

    let merged = github.json("--from part.json --from lib.json --from app.json");
    let lines: Vec<String> = items(&merged["pull_requests"])
        .iter()
        .map(|pull| format!("{}#{} {}", text(&pull["repo"]), pull["number"], rules(pull)))
        .collect();
    assert_eq!(lines, ["acme/app#1 ", "acme/app#3 unassigned", "acme/lib#1 unassigned"]);
    assert_eq!(numbers(&github.json("--from app.json --from lib.json acme/app#3")), [3]);
    for incomplete in [
        "--from app.json --from failed.json",
        "--from app.json --from absent.json",
        "--from part.json acme/app",
        "--from app.json --org acme",
        "--from app.json --since part.json",
    ] {
        assert_eq!(github.json(incomplete)["complete"], false, "{incomplete}");
    }
    assert!(github.take_calls().is_empty());
}

#[test]
fn a_policy_that_needs_facts_a_snapshot_lacks_is_a_problem() {
    let github = GitHub::serve([app([pull(1)])]);
    github.run("acme/app --save last.json");
    for (sweep, complete) in [
        (json!({ "away": [] }), true),
        (json!({ "routing": "github" }), false),
        (json!({ "ignore": { "labels": ["x"] } }), false),
        (json!({ "findings": { "require_resolution": true } }), false),
    ] {
        github.write("policy.json", policy(sweep.clone()).to_string());
        assert_eq!(github.json("--from last.json --policy policy.json")["complete"], complete, "{sweep}");
    }
}

#[test]
fn failed_and_narrower_rounds_lose_nothing() {
    let github = GitHub::serve([app([bare(1), bare(2), bare(3).draft()])]);
    github.run(ROUND);
    let saved = github.read("last.json");
    github.run_with(ROUND, &[("GH_TOKEN", "stale")]);
    assert_eq!(github.read("last.json"), saved);

    for narrower in [
        "acme/app#1 --since last.json --save last.json",
        &format!("{ROUND} --skip-drafts"),
        &format!("{ROUND} --policy absent.json"),
    ] {
        assert_eq!(github.json(narrower)["resolved"], json!([]), "{narrower}");
    }
    github.world(|world| world.repos[0].name = "acme/renamed".into());
    assert_eq!(counts(&github.json(ROUND)), [4, 3, 2]);
}

#[test]
fn a_repository_that_has_left_the_organization_is_forgotten() {
    let github = GitHub::serve([app([bare(1)]), repo("acme/lib", [bare(1)])]);
    let round = |archived| {
        github.world(|world| world.repos[1].archived = archived);
        github.json("--org acme --since last.json --save last.json")
    };
    assert_eq!(counts(&round(false)), [1, 1]);
    assert_eq!(counts(&round(true)), [2]);
    let saved: Value = serde_json::from_str(&github.read("last.json")).unwrap();
    let counted: Vec<&Value> = items(&saved["rounds"]["open"]).iter().map(|found| &found["repo"]).collect();
    assert_eq!(counted, ["acme/app"]);
    assert_eq!(counts(&round(false)), [3, 1]);
}

#[test]
fn an_empty_file_is_a_first_round() {
    let github = GitHub::serve([app([bare(1)])]);
    github.write("last.json", "");
    for round in [1, 2] {
        let report = github.json(ROUND);
        assert_eq!((&report["problems"], counts(&report)), (&json!([]), vec![&json!(round)]));
    }
}

#[test]
fn overlapping_rounds_each_count() {
    let github = GitHub::serve([app([bare(1)])]);
    github.set_latency(Duration::from_millis(30));
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| github.run(ROUND)))));
    assert_eq!(counts(&github.json("--from last.json")), [4]);
}

#[test]
fn a_damaged_newer_or_foreign_file_is_named_and_left_alone() {
    let github = GitHub::serve([app([bare(1)])]);
    github.run("acme/app --save good.json");
    let good = github.read("good.json");
    for (content, cause) in [
        (&good[..300], "line"),
        (&good.replace("\"version\": 2", "\"version\": 3"), "upgrade"),
        ("{\"version\": 1}", "swept_at"),
        ("notes", "line 1"),
    ] {
        github.write("last.json", content);
        for line in [ROUND, "acme/app --save last.json", "--from last.json", "diff good.json last.json"] {
            let run = github.run(line);
            assert!(
                run.stderr.contains("last.json")
                    && run.stderr.contains(cause)
                    && (run.code == 2 || run.stdout.contains("INCOMPLETE")),
                "{run}"
            );
            assert_eq!(run.stdout.contains("#1"), line.starts_with("acme"), "{run}");
            assert_eq!(github.read("last.json"), content);
        }
    }
    assert_eq!(github.json("acme/app --save no/folder.json")["problems"][0]["kind"], "snapshot");
}

/// The system kills a process whose file passes its size limit, which stops a write at a known byte.
#[cfg(unix)]
#[test]
fn a_sweep_killed_while_it_writes_leaves_a_whole_snapshot() {
    let github =
        GitHub::serve([app((1..=6).map(|number| bare(number).comment(by(TEAM, &"word ".repeat(40_000)))))]);
    github.run(ROUND);
    let before = github.read("last.json");
    for (earlier_kills, blocks) in [0, 1, 1000].into_iter().enumerate() {
        let sweep = github.command(ROUND);
        let killed = std::process::Command::new("sh")
            .args(["-c", &format!("ulimit -c 0; ulimit -f {blocks}; exec \"$@\""), "sh"])
            .arg(sweep.get_program())
            .args(sweep.get_args())
            .env_clear()
            .envs(sweep.get_envs().filter_map(|(name, value)| Some((name, value?))))
            .current_dir(&github.folder)
            .output()
            .unwrap();
        let files = std::fs::read_dir(&github.folder).unwrap().flatten();
        let drafts = files.filter(|entry| entry.file_name().to_string_lossy().starts_with(".pr-sweep-"));
        assert_eq!((killed.status.code(), drafts.count()), (None, earlier_kills + 1));
        assert_eq!(github.read("last.json"), before);
    }
    assert_eq!(counts(&github.json(ROUND)), [2; 6]);
}

#[cfg(unix)]
#[test]
fn a_snapshot_is_private_and_is_written_through_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let github = GitHub::serve([app([bare(1)])]);
    github.run("acme/app --save real.json");
    symlink("real.json", github.path("last.json")).unwrap();
    github.run(ROUND);
    assert_eq!(counts(&github.json("--from real.json")), [2]);
    assert_eq!(github.path("real.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn a_save_goes_through_a_link_to_a_file_that_is_not_there_yet() {
    let github = GitHub::serve([app([pull(1)])]);
    std::fs::create_dir(github.path("links")).unwrap();
    std::os::unix::fs::symlink("../real.json", github.path("links/last.json")).unwrap();
    assert_eq!(github.json("acme/app --since links/last.json --save links/last.json")["complete"], true);
    assert!(github.path("links/last.json").is_symlink() && github.read("real.json").contains("Change 1"));
}

#[test]
fn a_finding_that_has_gone_says_why() {
    type Change = fn(Pull) -> Pull;
    let cases: [(Change, &str); 8] = [
        (|pull| pull.commit(0), "answered"),
        (|pull| pull.resolved_by("rita"), "acknowledged"),
        (|pull| pull.reply(by(BOT, "I withdraw this finding.").at(0)), "withdrawn"),
        (|pull| Pull { threads: Vec::new(), ..pull }, "deleted"),
        (|pull| Pull { state: "CLOSED", ..pull }, "closed"),
        (|pull| pull.merged(0), "merged-over"),
        (|pull| pull.resolved_by("rita").merged(0), "acknowledged"),
        (|pull| pull.commit(0).resolved_by("rita").merged(0), "answered"),
    ];
    let with_findings = (1..=8).map(|number| pull(number).thread(by(BOT, "P2: a leak")));
    let github = GitHub::serve([app(with_findings.chain([pull(9).body("Owner: Dev3")]))]);
    github.run("acme/app --save first.json");
    github.world(|world| {
        world.now = ago(-5);
        (1..).zip(cases).for_each(|(number, (change, _))| world.edit(number, change));
        world.edit(9, |pull| pull.body("Owner: Dev3\nReviewer: Reviewer2"));
    });
    let resolutions = |line: &str| -> Vec<String> {
        items(&github.json(line)["resolved"])
            .iter()
            .map(|gone| text(&gone["resolution"]).to_owned())
            .collect()
    };
    let mut expected: Vec<&str> = cases.iter().map(|(_, resolution)| *resolution).collect();
    expected.push("cleared");
    assert_eq!(resolutions("acme/app --since first.json --save second.json"), expected);
    assert_eq!(resolutions("--from second.json"), expected);
    // Two snapshots cannot tell what became of a pull request that is in only the first.
    expected[5..8].fill("closed");
    assert_eq!(resolutions("diff first.json second.json"), expected);
    let table = github.run("--from second.json").stdout;
    assert!(table.contains("Resolved: #1 unaddressed-finding (answered), #2"), "{table}");
}
