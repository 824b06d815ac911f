//! What stands between a reviewed pull request and its merge, and that doing what each message says clears it.

mod base_rules;
mod edges;
mod releases;
mod remarks;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::gating::*;
use crate::support::*;

/// `waiting`, each blocker's kind, and `next`.
fn blocked(pull: &Value) -> String {
    let kinds = items(&pull["blockers"]).iter().map(|blocker| text(&blocker["kind"]));
    let next = items(&pull["next"]).iter().map(text);
    [text(&pull["waiting"])].into_iter().chain(kinds).chain(next).collect::<Vec<_>>().join(" ")
}

fn reviewed() -> Pull {
    labelled(1).pushed(120).ready().comment(signed("Reviewer2", "Verdict: PASS").at(100))
}

fn saying(login: &str, words: &str) -> Pull {
    reviewed().comment(by(login, words).at(50))
}

fn depending_on(words: &str) -> Pull {
    reviewed().body(&format!("Owner: Dev3\nReviewer: Reviewer2\n\n{words}"))
}

fn awaiting_approval(pull: Pull, minutes: i64) -> Pull {
    pull.with(|pull| pull.commits.last_mut().unwrap().unapproved_run = Some(ago(minutes)))
}

fn required(name: &str, state: &'static str) -> Check {
    Check { required: true, ..check(name, state) }
}

fn job(workflow: &'static str, run: u32, state: &'static str) -> Check {
    Check { workflow, run, at: ago(110 - i64::from(run)), ..check("build", state) }
}

fn guarded(as_ruleset: bool) -> Repo {
    let rules =
        Rules { checks: vec!["test"], approvals: 2, resolved_threads: true, as_ruleset, ..Rules::default() };
    Repo { rules, ..app([]) }
}

fn meeting_the_rules() -> Pull {
    reviewed().check(required("test", "SUCCESS")).review(approval("rita", 60)).review(approval("mona", 60))
}

#[test]
fn blockers_that_need_no_rule() {
    let dropped =
        |reason| reviewed().event("RemovedFromMergeQueueEvent", 40, "github-merge-queue[bot]", reason);
    let armed = |minutes| Pull {
        mergeable: false,
        ..reviewed().armed().event("AutoMergeEnabledEvent", minutes, VIEWER, "")
    };
    let renamed =
        reviewed().changing("docs/old.json").with(|pull| pull.renames.push(("docs/old.json", POLICY)));
    let many_files = |count| (0..count).fold(reviewed(), |pull, index| pull.changing(&format!("a/{index}")));
    let rows = vec![
        ("nothing", reviewed(), "merge Dev3"),
        ("an open dependency", depending_on("Depends on #1."), "blocked depends"),
        ("itself, or an issue", depending_on("Depends on #3 and #900"), "merge Dev3"),
        (
            "one that cannot be seen",
            depending_on("Blocked by #1, acme/secret#4"),
            "blocked depends depends Dev3",
        ),
        (
            "a resolved conflict",
            reviewed().base_merge(50).changing("src/upload.rs"),
            "blocked changed Reviewer2",
        ),
        (
            "a new file in a merge",
            reviewed().base_merge(50).changing("src/extra.rs"),
            "blocked changed Reviewer2",
        ),
        (
            "made before the pass and pushed after it",
            reviewed().base_merge(110).changing("src/upload.rs").pushed(50),
            "blocked changed Reviewer2",
        ),
        (
            "a bot's approval after it",
            reviewed().base_merge(50).changing("src/upload.rs").review(approval(BOT, 40)),
            "blocked changed Reviewer2",
        ),
        ("a plain update", reviewed().base_merge(50), "merge Dev3"),
        ("the policy", reviewed().changing(POLICY), "blocked paths mona"),
        ("the policy, renamed", renamed, "blocked paths mona"),
        ("a listed path on the second page", many_files(120).changing("db/1.sql"), "blocked paths mona"),
        ("more files than GitHub lists", many_files(3000), "blocked paths mona"),
        (
            "a listed path that a person passed",
            reviewed().changing("db/1.sql").review(approval("rita", 50)),
            "merge Dev3",
        ),
        (
            "that the author passed",
            reviewed().changing("db/1.sql").review(approval(TEAM, 50)),
            "blocked paths mona",
        ),
        ("unapproved workflows", awaiting_approval(reviewed(), 119), "blocked workflows mona"),
        (
            "begun by a review",
            awaiting_approval(reviewed().pushed(120).review(by(BOT, "No issues found.").at(110)), 109),
            "merge Dev3",
        ),
        ("dropped by the queue", dropped("failed_checks"), "blocked queue Dev3"),
        ("taken out of it", dropped("manual"), "merge Dev3"),
        ("armed a moment ago", armed(59), "merging"),
        ("armed for an hour", armed(60), "blocked stuck mona"),
        ("with a check since", armed(90).check(Check { at: ago(30), ..check("e2e", "SUCCESS") }), "merging"),
        (
            "a lost check",
            reviewed().check(Check { at: ago(360), ..check("e2e", "IN_PROGRESS") }),
            "blocked stuck mona",
        ),
        ("conflicts are not worked out", Pull { conflict: None, ..reviewed() }, "running"),
        ("an owner label", reviewed().label("S-Waiting on Author"), "labelled Dev3"),
        (
            "an old failure by a maintainer",
            reviewed().comment(by("mona", "Verdict: FAIL").at(300)),
            "review mona",
        ),
    ];
    check_rows(app([]).settings(json!({ "review_paths": ["db/**"] })), rows, blocked);
}

#[test]
fn a_pass_covers_neither_a_new_base_nor_second_thoughts() {
    let rows = vec![
        ("a new base", reviewed().event("BaseRefChangedEvent", 60, TEAM, ""), "no-verdict"),
        ("a new base just now", reviewed().event("BaseRefChangedEvent", 5, TEAM, ""), "not-quiet"),
        ("an unsigned doubt", saying(TEAM, "Verdict: unsure"), "no-verdict"),
        ("a denial", pull(0).comment(signed("Reviewer2", "Verdict: approval withheld")), "no-verdict"),
        (
            "a failure, then a commit",
            pull(0).comment(signed("Reviewer2", "Verdict: FAIL").at(300)),
            "changes-requested",
        ),
    ];
    check_reasons(app([]), "--require-verdict", rows);
}

#[test]
fn only_the_awaited_bot_itself_has_reviewed() {
    let thumbs_up = |login| pull(0).with(|pull| pull.reactions.push((login, "THUMBS_UP", ago(30))));
    let its_check =
        |app, title| pull(0).check(Check { app, title: Some(title), ..check("Review", "NEUTRAL") });
    let rows = vec![
        ("its thumbs-up", thumbs_up("chatgpt-codex-connector[bot]"), CLEAR),
        ("a longer login's", thumbs_up("codexfan"), "not-reviewed"),
        ("a person with its short name", thumbs_up("codex"), "not-reviewed"),
        ("that person's comment", pull(0).comment(by("codex", "No issues found.")), "not-reviewed"),
        ("its check", its_check("chatgpt-codex-connector", "Review complete"), CLEAR),
        ("another app's", its_check("chatgpt-codex-connector-ci", "Review complete"), "not-reviewed"),
        ("one that timed out", its_check("chatgpt-codex-connector", "Code review timed out"), "not-reviewed"),
        (
            "one that broke",
            its_check("chatgpt-codex-connector", "Code review encountered an error"),
            "not-reviewed",
        ),
    ];
    check_reasons(app([]).settings(json!({ "findings": { "await": ["codex"] } })), "", rows);
}

#[test]
fn a_dry_run_plans_what_apply_then_does_and_the_table_says_what_is_in_the_way() {
    let numbered = |number, pull| Pull { number, ..pull };
    let pulls = [
        // It is the newest, so that its merge leaves none of the others behind in this pass.
        Pull { created: ago(500), ..meeting_the_rules() },
        numbered(2, reviewed().check(required("test", "SUCCESS")).review(approval("rita", 60))),
        numbered(3, meeting_the_rules().check(required("test", "FAILURE"))),
        numbered(4, meeting_the_rules().armed().comment(leak())),
        numbered(5, meeting_the_rules().comment(by("mona", "Wait.").at(30))),
    ];
    let github =
        GitHub::serve([Repo { pulls: pulls.into(), ..guarded(true) }.settings(json!({ "retest": "never" }))]);
    let column = |pass: Value, key: &str| {
        items(&pass["decisions"]).iter().map(|decision| decision[key].clone()).collect::<Value>()
    };
    let dry_run = PASS.replace(" --apply", "");
    let (planned, table) = (column(github.json(&dry_run), "planned"), github.run(&dry_run));
    assert_eq!(
        planned,
        json!([
            ["merged"],
            ["armed", "commented"],
            ["armed", "commented"],
            ["disarmed", "commented"],
            ["commented"]
        ])
    );
    assert_eq!(github.take_writes(), [""; 0]);
    assert_eq!(column(github.json(PASS), "actions"), planned);
    github.take_writes();
    assert_snapshot!(format!("{table}\n{}\n{}", github.run(PASS), github.run("acme/app --all")));
    assert!(github.run("gate acme/app --label auto-mrege").stderr.contains("did you mean auto-merge?"));
}

#[test]
fn what_github_would_refuse_for_ever_is_no_error() {
    let only_rebase = Rules { merge_methods: vec!["REBASE"], as_ruleset: true, ..Rules::default() };
    for (repo, reason, write) in [
        (Repo { rules: only_rebase, ..app([reviewed()]) }, CLEAR, MERGE),
        (app([Pull { in_stack: true, ..reviewed() }]), "stacked", MERGE),
        (
            Repo { merge_queue: true, auto_merge_allowed: false, ..app([reviewed()]) },
            CLEAR,
            "enqueuePullRequest",
        ),
    ] {
        let github = GitHub::serve([repo]);
        assert_eq!(
            (&github.json(MERGE_ONE)["reason"], github.take_writes()[0].as_str()),
            (&json!(reason), write)
        );
    }
}

#[test]
fn blockers_cost_nothing_unless_it_is_otherwise_ready() {
    let unready = [
        pull(1),
        Pull { number: 2, ..reviewed().check(check("test", "FAILURE")) },
        Pull { number: 3, ..reviewed().body("Reviewer: Reviewer2") },
    ];
    let github = GitHub::serve([Repo { pulls: unready.into(), ..guarded(true) }]);
    for _ in 0..2 {
        github.run("acme/app --since last.json --save last.json");
        let calls = github.take_calls();
        for field in ["files", "rules", "checkSuites", "mergeStateStatus", "reviewDecision"] {
            assert!(!calls.iter().any(|call| call.asks(field)), "{field}");
        }
    }
}

#[test]
fn what_the_token_cannot_read_is_one_note_in_a_sweep_and_blocks_in_the_gate() {
    for (forbidden, reason) in [
        (Forbidden::CheckSuites, CLEAR),
        (Forbidden::RefUpdateRule, CLEAR),
        (Forbidden::Files, "blocked"),
        (Forbidden::Collaborators, "blocked"),
    ] {
        let pull = || saying("zed", "When does this ship?");
        let github = GitHub::serve([app([pull(), Pull { number: 2, ..pull() }])]);
        github.world(|world| world.forbidden = vec![forbidden]);
        let report = github.json("acme/app");
        assert_eq!((&report["complete"], items(&report["notes"]).len()), (&json!(true), 1), "{forbidden:?}");
        assert_eq!(blocked(&report["pull_requests"][0]), "merge Dev3", "{forbidden:?}");
        assert_eq!(github.json("gate acme/app#1 --label auto-merge")["reason"], reason, "{forbidden:?}");
    }
}

#[test]
fn a_sweep_is_no_all_clear_while_anything_is_red_conflicting_or_blocked() {
    let pulls = [saying("mona", "Wait."), pull(2).conflicting(), pull(3).check(check("test", "FAILURE"))];
    let run = GitHub::serve([app(pulls)]).run_with("acme/app --strict", &[("COLUMNS", "200")]);
    let total = "No findings on 3 open pull requests in 1 repository, but 1 has failing checks, 1 has merge conflicts and 1 is blocked.";
    assert!(run.code == 0 && run.stdout.contains(total), "{run}");
}
