//! One sweep gives a driver the whole round, and no move waits for someone who cannot make it.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::*;

const DAY: i64 = 24 * 60;

fn pass() -> Post {
    signed("Reviewer2", "Verdict: PASS").at(50)
}

fn rows(github: &GitHub, line: &str) -> Vec<u32> {
    let table = github.run(line).stdout;
    table.lines().filter_map(|line| line.strip_prefix('#')?.split(' ').next()?.parse().ok()).collect()
}

#[test]
fn the_table_has_all_that_is_stuck_and_the_most_dangerous_first() {
    let pulls = [
        pull(1).opened(900).conflicting(),
        pull(2).opened(1000).check(Check { at: ago(950), ..check("unit", "FAILURE") }),
        pull(3).comment(pass()),
        pull(4).comment(pass()).comment(by("mona", "Is this safe?").at(55)),
        pull(5).opened(2000),
        pull(6).merged(30).thread(by(BOT, "P1: it leaks").at(20)),
        pull(7).comment(signed("Dev3", "@Chief I need the credentials.").at(10)),
        pull(8).armed().thread(by(BOT, "P0: it drops the table").at(5)),
        pull(9).comment(signed("Dev3", "@Chief may this merge?").at(55)).comment(pass()),
    ];
    let github = GitHub::serve([app(pulls)]);
    assert_eq!(rows(&github, "acme/app"), [8, 9, 7, 6, 2, 1, 4, 3]);
    assert_snapshot!(github.run("acme/app"));
    // A program takes each line for a finding.
    assert_eq!(rows(&github, "acme/app --format lines"), [8, 6]);

    github.world(|world| world.repos[0].files.clear());
    assert!(!rows(&github, "acme/app").is_empty());
    github.write("people.json", json!({ "sweep": { "disable": ["unassigned"] } }).to_string());
    assert_eq!(rows(&github, "acme/app --policy people.json"), [8, 6]);
}

#[test]
fn it_is_never_all_clear_beside_a_row() {
    let call = pull(0).comment(signed("Dev3", "@Chief which way?"));
    let late = pull(0).merged(30).thread(by(BOT, "P2: it is slow").at(20));
    for (stuck, line) in [(call, ""), (late, ""), (pull(0).comment(pass()), ""), (pull(0), "--all")] {
        let run = GitHub::serve([app([stuck.renumbered(1)])]).run(&format!("acme/app --strict {line}"));
        assert!(run.code == 0 && run.stdout.contains("#1 ") && !run.stdout.contains("All clear"), "{run}");
    }
    assert!(GitHub::serve([app([pull(1)])]).run("acme/app").stdout.contains("All clear"));
}

#[test]
fn a_move_goes_to_someone_who_can_make_it() {
    let leak = || by(BOT, "P1: a leak");
    let bump = || pull(0).author("dependabot[bot]").comment(pass());
    let rows = vec![
        ("its reviewer is away", pull(0).body("Owner: Dev3\nReviewer: reviewer"), "review reviewer Chief"),
        (
            "one of two is",
            pull(0).body("Owner: Dev3\nReviewer: Reviewer, rita"),
            "review reviewer rita Chief",
        ),
        ("its owner is", pull(0).body("Owner: Dev4\nReviewer: rita").thread(leak()), "findings owner Chief"),
        (
            "its owner is, but has no move",
            pull(0).body("Owner: Dev4\nReviewer: rita"),
            "review reviewer rita",
        ),
        ("overdue", pull(0).opened(4 * DAY), "review reviewer Reviewer2 Chief"),
        ("overdue with the driver", pull(0).opened(4 * DAY).body(""), "names owner Chief"),
        ("an old draft", pull(0).opened(4 * DAY).draft(), "draft owner Dev3"),
        ("an app's, before any verdict", pull(0).author("dependabot[bot]"), "review reviewer Reviewer2"),
        ("an app's, after one that cannot count", bump(), "review reviewer mona"),
        (
            "an app's, after the maintainer's",
            bump().review(by("mona", "").state("APPROVED").at(40)),
            "merge owner Dev3",
        ),
        (
            "a person's, with such a verdict",
            pull(0).author("ada").comment(pass()),
            "review reviewer Reviewer2",
        ),
        (
            "the agents' own app",
            pull(0).author("crew[bot]").comment(Post { author: "crew[bot]".into(), ..pass() }),
            "merge owner Dev3",
        ),
    ];
    check_rows(app([]).settings(json!({ "away": ["Reviewer", "Dev4"], "overdue_after": "3d" })), rows, turn);

    let absent = || pull(0).body("Owner: Dev3\nReviewer: Reviewer");
    let away = |names: Value| app([]).settings(json!({ "away": names }));
    check_rows(
        away(json!(["Reviewer", "Chief"])),
        vec![("the driver too", absent(), "review reviewer mona")],
        turn,
    );
    check_rows(
        away(json!(["Reviewer", "Chief", "mona"])),
        vec![("everyone", absent(), "review maintainer")],
        turn,
    );
    let no_maintainer = app([]).file(POLICY, json!({ "writers": ["Dev3", "Reviewer2"] }));
    check_rows(no_maintainer, vec![("no maintainer is named", bump(), "review maintainer")], turn);
}

#[test]
fn whoever_steps_in_is_told_to_reassign_it_or_to_ask() {
    let pulls = [
        pull(1).body("Owner: Dev3\nReviewer: Reviewer"),
        pull(2).opened(4 * DAY).comment(pass().at(4 * DAY - 20)),
    ];
    let github = GitHub::serve([app(pulls).settings(json!({ "away": ["Reviewer"], "overdue_after": "3d" }))]);
    assert_eq!(github.json("acme/app")["pull_requests"][0]["why"], "reassign it, as Reviewer is away");
    assert_eq!(github.json("inbox Reviewer acme/app")["orders"], json!([]));
    assert_eq!(
        column(&github.json("inbox Dev3 acme/app")["orders"][0]["commands"], "for"),
        json!(["merge", "comment"])
    );
    assert_snapshot!(github.run("inbox Chief acme/app"));

    let dispatch = github.json("dispatch acme/app --moves");
    assert_eq!(column(&dispatch["invitations"], "member"), json!(["Chief", "Chief", "Dev3"]));
    assert_eq!(dispatch["open"][0]["reason"], "the policy lists Reviewer as away; name another reviewer");
    assert_eq!(github.json("gate acme/app#1 --require-verdict")["awaited"], json!(["Reviewer"]));
}

#[test]
fn a_rebase_keeps_a_pull_request_in_its_place() {
    let old = || pull(0).opened(1010);
    let amended = |pull: Pull| pull.rebased(100).changing("src/upload.rs");
    let rows = vec![
        ("a review", old().rebased(100), "review 1000"),
        ("a conflict", old().rebased(100).conflicting(), "conflict 1000"),
        (
            "checks that the rebase started",
            old().comment(pass().at(900)).rebased(100).check(check("unit", "IN_PROGRESS")),
            "running 100",
        ),
        (
            "amended after a verdict",
            amended(old().comment(signed("Reviewer2", "Verdict: FAIL").at(300))),
            "review 300",
        ),
        ("amended after a review", amended(old().thread(by("rita", "It leaks.").at(400))), "review 400"),
        ("after a bot's nit", old().thread(by(BOT, "nit: spelling").at(400)).rebased(100), "review 1000"),
    ];
    check_rows(app([]), rows, |pull| {
        let since: Time = text(&pull["since"]).parse().unwrap();
        format!("{} {}", text(&pull["waiting"]), (ago(0) - since).num_minutes())
    });
}

#[test]
fn an_order_says_that_it_is_armed_and_quotes_only_its_own_command() {
    let github =
        GitHub::serve([app([pull(1).armed().thread(by(BOT, "P1: it leaks")), pull(2).comment(pass())])]);
    github.write("policy.json", policy(json!({})).to_string());
    let orders = github.json("inbox Dev3 acme/app --policy policy.json")["orders"].take();
    assert_eq!(column(&orders, "armed"), json!([true, false]));
    assert!(text(&orders[0]["ask"]).starts_with("It is armed for auto-merge"));
    let merge = text(&orders[1]["commands"][0]["run"]);
    assert!(merge.contains("policy.json") && text(&orders[1]["ask"]).contains(&format!("`{merge}`")));
}

#[test]
fn a_name_from_the_table_is_a_target() {
    let github = GitHub::serve([app([pull(1)]), repo("acme/lib", [pull(2)])]);
    github.run("--org acme --save fleet.json");
    let url = "https://github.example/acme/lib/pull/2";
    assert_eq!(github.json("show lib#2 --org acme")["orders"][0]["url"], url);
    assert_eq!(github.json("show lib#2 --from fleet.json")["orders"][0]["url"], url);
    assert_eq!(github.json("gate lib#2 --org acme")["repo"], "acme/lib");
    assert!(github.run("--org acme lib#2").stdout.contains("lib#2 Change 2"));
    assert_eq!(numbers(&github.run_with("lib#2 --format json", &[("GH_REPO", "acme/app")]).json()), [2]);
    for line in ["lib#2", "lib#2 --org acme --org other"] {
        assert!(github.run(line).stderr.contains("write OWNER/lib#2, or give one --org"), "{line}");
    }
}

#[test]
fn a_team_that_does_not_use_trust_meets_it_only_in_the_line_that_would_start_it() {
    let github = GitHub::serve([app([pull(1), pull(2).body("Owner: Dev3")])]);
    for line in
        ["acme/app", "board acme/app", "inbox Dev3 acme/app", "dispatch acme/app --moves", "doctor acme/app"]
    {
        let shown = github.run(line).stdout.to_lowercase();
        assert!(!["trust", "ledger", "stranger"].iter().any(|word| shown.contains(word)), "{line}: {shown}");
    }
    let advice = github.run_with("dispatch acme/app", &[("COLUMNS", "300")]).stderr;
    let setting = advice.split(" add ").nth(1).unwrap().split(" under ").next().unwrap();
    assert_eq!(advice.lines().count(), 1);
    let sweep: Value = serde_json::from_str(&format!("{{{setting}}}")).unwrap();
    github.world(|world| world.repos[0] = app([pull(2).body("Owner: Dev3\n\nFixes #9")]).settings(sweep));
    assert_eq!(github.json("dispatch acme/app")["invitations"][0]["kind"], "claim");
}
