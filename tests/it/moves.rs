//! Whose move it is, and what changes from one round to the next.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::*;

fn passed() -> Pull {
    pull(0).comment(signed("Reviewer2", "Verdict: PASS").at(50))
}

#[test]
fn the_first_row_that_matches_decides() {
    let leak = || by(BOT, "P1: a leak").at(90);
    let contested = || pull(0).thread(leak()).reply(signed("Dev3", "The caller closes it.").at(80));
    let rows = vec![
        ("no reviewer", pull(0).body("Owner: Dev3").draft(), "names owner Dev3"),
        ("no names", pull(0).body(""), "names owner Chief"),
        (
            "a call for help",
            pull(0).draft().comment(signed("Dev3", "@Chief which way?")),
            "escalation maintainer Chief",
        ),
        ("a draft", pull(0).draft().conflicting(), "draft owner Dev3"),
        ("a conflict", passed().conflicting().check(check("test", "FAILURE")), "conflict owner Dev3"),
        ("red", passed().check(check("test", "FAILURE")).thread(leak()), "checks owner Dev3"),
        ("a finding", passed().thread(leak()), "findings owner Dev3"),
        (
            "a promise",
            pull(0).thread(leak()).reply(signed("Dev3", "Will fix.").at(80)),
            "findings owner Dev3",
        ),
        ("a question", pull(0).comment(signed("Reviewer2", "@Dev3 why here?")), "reply owner Dev3"),
        ("a bot's, contested", contested(), "reply reviewer Reviewer2"),
        (
            "and passed since",
            contested().comment(signed("Reviewer2", "Verdict: PASS")),
            "ack maintainer rita mona",
        ),
        (
            "a person's, contested",
            pull(0).thread(by("rita", "This leaks.").at(90)).reply(signed("Dev3", "The caller closes it.")),
            "reply reviewer rita",
        ),
        (
            "asked again",
            pull(0).review(by("rita", "No.").state("CHANGES_REQUESTED")).requesting("rita"),
            "reply reviewer rita",
        ),
        ("fresh", pull(0), "review reviewer Reviewer2"),
        ("on hold", passed().label("Do Not Merge/later"), "held maintainer mona"),
        ("checks at work", passed().check(check("test", "IN_PROGRESS")), "running none"),
        ("a bot has just spoken", passed().comment(by(BOT, "Deployed.").at(5)), "running none"),
        ("armed", passed().armed(), "merging none"),
        ("done", passed(), "merge owner Dev3"),
    ];
    check_rows(app([]), rows, turn);
}

#[test]
fn with_no_roster_outsiders_and_apps_are_not_told_to_name_or_merge() {
    let approval = || by("rita", "").state("APPROVED");
    let theirs = |author| pull(0).author(author);
    let fork = |pull: Pull| Pull { fork: true, ..pull };
    let rows = vec![
        ("nobody asked", theirs("newcomer"), "triage maintainer"),
        ("an app's", theirs("updater[bot]"), "triage maintainer"),
        ("asked", theirs("ada").requesting("rita"), "review reviewer rita"),
        ("approved", theirs("ada").review(approval()), "merge owner ada"),
        ("an approved fork", fork(theirs("newcomer").review(approval())), "merge maintainer"),
        (
            "a passer-by's approval",
            theirs("ada").review(Post { outsider: true, ..approval() }),
            "triage maintainer",
        ),
        (
            "one pass is enough",
            theirs("ada").review(by("bo", "Interesting.").at(70)).review(approval()),
            "merge owner ada",
        ),
        ("unless another is asked", theirs("ada").requesting("bo").review(approval()), "review reviewer bo"),
        (
            "an app that someone steers",
            theirs("coder[bot]").with(|pull| pull.assignees.push("bo".into())).review(approval()),
            "merge owner bo",
        ),
    ];
    check_rows(app([]).without_files(), rows, turn);
}

#[test]
fn a_contested_finding_stays_so_until_someone_answers_in_earnest() {
    let leak = || by(BOT, "P1: a leak").at(90);
    let contested = || pull(0).comment(leak()).comment(signed("Dev3", "The caller closes it.").at(80));
    let objected = || pull(0).review(by("rita", "No.").state("CHANGES_REQUESTED")).requesting("rita");
    let asked = |minutes| objected().event("ReviewRequestedEvent", minutes, TEAM, "rita");
    let rows = vec![
        ("a bot's notice", contested().comment(by(BOT, "Deployed.")), "reply reviewer Reviewer2"),
        ("a bare approval", contested().review(by("sam", "").state("APPROVED")), "reply reviewer Reviewer2"),
        ("a person disagrees", contested().comment(by("rita", "It does not.")), "findings owner Dev3"),
        ("the bot says so again", contested().comment(leak().at(60)), "findings owner Dev3"),
        ("a sign-off", contested().comment(by("mona", "Verdict: PASS")), "review reviewer Reviewer2"),
        (
            "an answer in the finding's own second",
            pull(0).comment(leak()).comment(signed("Dev3", "The caller closes it.").at(90)),
            "findings owner Dev3",
        ),
        ("a person's, never asked again", pull(0).thread(by("rita", "This leaks.")), "findings owner Dev3"),
        ("asked again after it", asked(50), "reply reviewer rita"),
        ("asked in the same second", asked(60), "findings owner Dev3"),
        ("asked only before it", asked(70), "findings owner Dev3"),
    ];
    check_rows(app([]), rows, turn);
}

#[test]
fn an_app_that_is_the_author_can_contest_a_finding() {
    let found = pull(0).author("coder[bot]").thread(by("rita", "This leaks.").at(90));
    let rows =
        vec![("its answer", found.reply(by("coder[bot]", "The caller closes it.")), "reply reviewer rita")];
    check_rows(app([]).without_files(), rows, turn);
}

#[test]
fn an_awaited_bot_is_waited_for_and_then_chased() {
    let pushed = |minutes| pull(0).commit(minutes).comment(signed("Reviewer2", "Verdict: PASS").at(25));
    let at_work = Check { app: "coderabbitai", at: ago(30), ..check("CodeRabbit", "IN_PROGRESS") };
    let says = |text| by("coderabbitai[bot]", text).at(30);
    let rows = vec![
        ("silent so far", pushed(59), "running none"),
        ("silent for an hour", pushed(60), "held maintainer mona"),
        ("still at work", pushed(90).check(at_work), "running none"),
        (
            "says that it is",
            pushed(90).comment(says("<!-- review in progress by coderabbit.ai -->")),
            "running none",
        ),
        ("skipped it", pushed(40).comment(says("## Review skipped")), "held maintainer mona"),
        ("reviewed it", pushed(90).review(says("No issues found.")), "merge owner Dev3"),
    ];
    check_rows(app([]).settings(json!({ "findings": { "await": ["coderabbitai"] } })), rows, turn);
    let rows = vec![(
        "not awaited, but at work",
        passed().comment(says("<!-- review in progress by coderabbit.ai -->")),
        "running none",
    )];
    check_rows(app([]), rows, turn);
}

#[test]
fn the_policy_may_say_who_merges() {
    let outsiders =
        Pull { fork: true, ..pull(0).author("newcomer").review(by("rita", "").state("APPROVED")) };
    check_rows(
        app([]).settings(json!({ "merger": "maintainer" })),
        vec![("a member's", passed(), "merge maintainer mona")],
        turn,
    );
    let by_owner = app([]).settings(json!({ "merger": "owner", "routing": "github" }));
    check_rows(by_owner, vec![("an outsider's", outsiders, "merge owner newcomer")], turn);
}

#[test]
fn nobody_is_told_to_merge_what_was_read_only_in_part() {
    let github = GitHub::serve([app([Pull { number: 1, ..passed() }])]);
    github.on_call(|call, _| call.asks("files").then(|| Trouble::status(503)));
    assert_eq!(turn(&github.json("acme/app --retry-for 0s")["pull_requests"][0]), "unknown none");

    // A snapshot made under routing by body does not say who was asked to review.
    github.on_call(|_, _| None);
    github.run("acme/app --save last.json");
    github.write("plain.json", "{}");
    assert_eq!(
        turn(&github.json("--from last.json --policy plain.json")["pull_requests"][0]),
        "unknown none"
    );
}

#[test]
fn a_team_that_turns_unassigned_off_needs_no_reviewer() {
    let repo = app([]).settings(json!({ "disable": ["unassigned"] }));
    check_rows(repo, vec![("no reviewer", pull(0).body("Owner: Dev3"), "merge owner Dev3")], turn);
}

#[test]
fn only_the_newest_run_of_a_check_counts_and_required_ones_outrank_the_rest() {
    let at = |minutes, check: Check| Check { at: ago(minutes), ..check };
    let required = |check: Check| Check { required: true, ..check };
    let (red, green) = (|| check("test", "FAILURE"), || check("test", "SUCCESS"));
    let rows = vec![
        ("no checks", pull(0), "none"),
        ("run again", pull(0).check(at(50, green())).check(at(90, red())), "passing"),
        ("red the second time", pull(0).check(at(90, green())).check(at(50, red())), "failing"),
        ("another app's", pull(0).check(at(50, green())).check(Check { app: "other", ..red() }), "failing"),
        ("cancelled", pull(0).check(check("test", "CANCELLED")), "passing"),
        ("an optional one", pull(0).check(required(check("build", "SUCCESS"))).check(red()), "passing"),
        ("a required one", pull(0).check(required(check("build", "TIMED_OUT"))), "failing"),
        ("ignored", pull(0).check(green()).check(check("Flaky", "FAILURE")), "passing"),
        ("a status", pull(0).check(Check { is_status: true, ..check("deploy", "ERROR") }), "failing"),
        (
            "on the second page",
            (0..120).fold(pull(0), |pull, n| pull.check(check(&format!("job {n}"), "SUCCESS"))).check(red()),
            "failing",
        ),
    ];
    let repo = app([]).settings(json!({ "checks": { "ignore": ["flaky"] } }));
    check_rows(repo, rows, |pull| text(&pull["checks"]["state"]).into());
}

#[test]
fn a_token_that_may_not_read_checks_gets_one_note_and_no_problem() {
    let github = GitHub::serve([app([1, 2].map(|number| pull(number).check(check("test", "FAILURE"))))]);
    github.world(|world| world.forbidden.push(Forbidden::StatusCheckRollup));
    let report = github.json("acme/app");
    assert_eq!(
        (&report["complete"], &report["pull_requests"][0]["checks"]["state"]),
        (&json!(true), &json!("unknown"))
    );
    assert!(matches!(items(&report["notes"]), [note] if text(note).contains("checks: read")), "{report}");
}

#[test]
fn a_parent_is_an_open_pull_request_on_a_short_lived_branch_of_the_same_repository() {
    let on = |base| Pull { base, ..passed() };
    let from = |branch| Pull { branch, ..passed() };
    let rows = vec![
        ("the parent", from("parser"), "merge null"),
        ("its child", on("parser"), "parent 1"),
        ("a fork's branch", Pull { fork: true, ..from("lexer") }, "merge null"),
        ("not its child", on("lexer"), "merge null"),
        ("a release", from("develop"), "merge null"),
        ("not stacked on a release", on("develop"), "merge null"),
        ("a protected branch", from("stable"), "merge null"),
        ("nor on that", on("stable"), "merge null"),
    ];
    let repo = Repo { protected: vec!["stable"], ..app([]) };
    check_rows(repo, rows, |pull| format!("{} {}", text(&pull["waiting"]), pull["parent"]));
}

#[test]
fn a_wait_starts_when_the_move_did() {
    let rows = vec![
        ("the commit", pull(0), "10:00"),
        ("made ready", pull(0).event("ReadyForReviewEvent", 5, TEAM, ""), "11:55"),
        ("the check", pull(0).check(check("test", "FAILURE")), "10:20"),
        ("the finding", pull(0).thread(by(BOT, "P1: a leak").at(30)), "11:30"),
        ("the pass", passed(), "11:10"),
        ("the creation", pull(0).body(""), "02:00"),
    ];
    check_rows(app([]), rows, |pull| text(&pull["since"])[11..16].into());
}

#[test]
fn the_opt_in_rules() {
    let fail = |minutes| signed("Reviewer2", "Verdict: FAIL").at(minutes);
    let twice = || pull(0).opened(500).comment(fail(400)).commit(300).comment(fail(200)).commit(100);
    let rows = vec![
        ("two commits failed", twice(), "review-loop"),
        (
            "one commit failed twice",
            pull(0).opened(500).comment(fail(400)).comment(fail(200)).commit(100),
            "",
        ),
        ("the chief has spoken", twice().comment(signed("Chief", "Keep it.").at(150)), ""),
        ("passed at last", twice().comment(signed("Reviewer2", "Verdict: PASS")), ""),
        ("a long wait", pull(0).opened(2000), "overdue"),
        ("a draft may take its time", pull(0).opened(2000).draft(), ""),
    ];
    check_rows(app([]).settings(json!({ "max_review_rounds": 2, "overdue_after": "1d" })), rows, rules);
}

#[test]
fn a_round_says_what_changed_and_what_merged_over_a_finding() {
    let github = GitHub::serve([app((1..=5).map(pull))]);
    let round = "acme/app --since last.json --save last.json";
    github.run(round);
    github.world(|world| {
        world.now = ago(-30);
        world.edit(1, |pull| pull.commit(-10));
        *world.pull(2) = pull(2).conflicting();
        world.edit(3, |pull| pull.thread(by(BOT, "P0: drops the table").at(-5)).merged(-20));
        world.edit(4, |pull| Pull { state: "CLOSED", ..pull });
        world.repos[0].pulls.push(pull(6).opened(-5));
    });
    assert_snapshot!(github.run(&format!("{round} --all")));
    let report = github.json("--from last.json");
    let changes: Vec<String> = items(&report["changes"])
        .iter()
        .map(|item| format!("{} {}", item["number"], text(&item["change"])))
        .collect();
    assert_eq!(changes, ["1 pushed", "2 moved", "3 merged", "4 closed", "6 opened"]);
    assert_eq!(report["resolved"][0]["merged_over"], true);
}

#[test]
fn since_says_that_it_takes_no_duration() {
    let run = GitHub::serve([app([pull(1)])]).run("acme/app --since 2d");
    assert!(run.stdout.contains("INCOMPLETE") && run.stderr.contains("--since takes the snapshot"), "{run}");
}

#[test]
fn me_is_the_tokens_login() {
    let github = GitHub::serve([app([pull(1).author(VIEWER).draft(), pull(2).draft()]).without_files()]);
    assert_eq!(numbers(&github.json("acme/app --for @me")), [1]);
}

#[test]
fn a_failure_to_read_a_teams_name_is_not_an_empty_queue() {
    let github = GitHub::serve([app([pull(1).requesting("acme/core")]).without_files()]);
    github.on_call(|call, _| call.asks("combinedSlug").then(|| Trouble::status(503)));
    assert_eq!(github.json("acme/app --for acme/core --retry-for 0s")["complete"], false);
}
