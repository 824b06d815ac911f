//! Where each blocker begins and ends: what only just counts, and what only just does not.

use super::*;

fn armed_long_ago(pull: Pull) -> Pull {
    Pull { mergeable: false, ..pull.armed().event("AutoMergeEnabledEvent", 90, VIEWER, "") }
}

fn with_lost_check(pull: Pull) -> Pull {
    pull.check(Check { at: ago(400), ..check("e2e", "IN_PROGRESS") })
}

#[test]
fn workflows_the_queue_and_stuck_pull_requests() {
    const QUEUE: &str = "github-merge-queue[bot]";
    let bot_reviewed = || reviewed().pushed(120).review(by(BOT, "No issues found.").at(110));
    let dequeued = |minutes, actor| reviewed().event("RemovedFromMergeQueueEvent", minutes, actor, "");
    let rows = vec![
        ("a run from before a review", awaiting_approval(bot_reviewed(), 119), "blocked workflows mona"),
        ("a run from the review's second", awaiting_approval(bot_reviewed(), 110), "merge Dev3"),
        ("the queue gave no reason", dequeued(40, QUEUE), "blocked queue Dev3"),
        ("a person gave no reason", dequeued(40, "mona"), "merge Dev3"),
        ("pushed since", dequeued(130, QUEUE), "merge Dev3"),
        ("armed since", dequeued(40, QUEUE).armed(), "merging"),
        (
            "stuck with green checks",
            armed_long_ago(reviewed().check(check("e2e", "SUCCESS"))),
            "blocked stuck mona",
        ),
        ("another blocker explains it", with_lost_check(saying("mona", "Wait.")), "blocked remark Dev3"),
    ];
    check_rows(app([]), rows, blocked);
}

#[test]
fn a_pass_covers_only_the_commits_that_came_before_it() {
    let merged_at = |minutes| reviewed().base_merge(minutes).changing("src/upload.rs");
    let approved_earlier = labelled(1).ready().review(approval("rita", 110)).commit(105).changing(POLICY);
    let rows = vec![
        ("a merge before the pass", merged_at(110), "merge Dev3"),
        ("pushed in the second of the pass", merged_at(110).pushed(100), "blocked changed Reviewer2"),
        ("made in the second of the pass", merged_at(100), "blocked changed Reviewer2"),
        ("a person approved earlier work", passed(approved_earlier), "blocked paths mona"),
    ];
    check_rows(app([]), rows, blocked);
}

#[test]
fn limits_and_counts() {
    let issues =
        |count| (900..900 + count).map(|number| format!("Depends on #{number}\n")).collect::<String>();
    let rows = vec![
        ("50 dependencies", depending_on(&issues(50)), "merge Dev3"),
        ("51", depending_on(&issues(51)), "blocked depends Dev3"),
    ];
    check_rows(app([]), rows, blocked);

    let approved = reviewed().review(approval("rita", 60)).review(approval("mona", 60));
    let rows = vec![
        ("an hour without the check", approved.empty_commit(60), "a required check has not reported: test"),
        ("no approval", reviewed().check(required("test", "SUCCESS")), "GitHub needs 2 more approvals"),
    ];
    let cause = |pull: &Value| text(&pull["blockers"][0]["message"]).split(". ").next().unwrap().to_owned();
    check_rows(guarded(false), rows, cause);
}

#[test]
fn a_branch_that_has_moved_on_is_dead_only_if_its_pull_request_closed_during_this_one() {
    let child = || Pull { base: "parser", ..reviewed() };
    let cases = [
        ("it merged first, and the branch has not moved", child(), 700, false, "stacked"),
        ("it merged first, and the branch lives on", child(), 700, true, CLEAR),
        ("it merged while this was open", child(), 300, true, "stacked"),
        ("this was reopened since", child().event("ReopenedEvent", 200, TEAM, ""), 300, true, CLEAR),
    ];
    for (name, child, merged, branch_has_moved, reason) in cases {
        let parent = Pull { branch: "parser", branch_has_moved, ..pull(2).opened(900).merged(merged) };
        assert_eq!(GitHub::serve([app([child, parent])]).json("gate acme/app#1")["reason"], reason, "{name}");
    }
}

#[test]
fn the_gate_calls_it_stuck_only_if_nothing_else_explains_the_wait() {
    let rows = vec![
        ("clear", armed_long_ago(reviewed()), "stuck"),
        ("declined, and so disarmed", armed_long_ago(reviewed()).comment(leak()), ""),
        ("declined, with a lost check", with_lost_check(reviewed()).comment(leak()), "stuck"),
        ("a failing check", armed_long_ago(reviewed()).check(check("test", "FAILURE")), ""),
    ];
    let github = serve_rows(app([]), &rows);
    for (number, (name, _, kind)) in (1..).zip(rows) {
        let decision = github.json(&format!("gate acme/app#{number}"));
        assert_eq!(decision["blockers"][0]["kind"].as_str().unwrap_or_default(), kind, "{name}");
    }
}

#[test]
fn the_gate_comments_on_a_conflict_and_brings_its_comment_up_to_date() {
    let github = GitHub::serve([app([
        Pull { mergeable: false, ..reviewed().conflicting() },
        pull(2).comment(leak()),
    ])]);
    assert_eq!(github.json("gate acme/app#1 --label auto-merge")["planned"], json!(["armed", "commented"]));

    assert_eq!(github.json("gate acme/app#2 --apply --no-arm")["actions"], json!(["commented"]));
    github.world(|world| world.edit(2, |pull| pull.commit(1)));
    assert_eq!(github.json("gate acme/app#2 --apply --no-arm")["actions"], json!([]));
    github.world(|world| world.now = ago(-30));
    assert_eq!(github.json("gate acme/app#2 --apply --no-arm")["actions"], json!(["commented"]));
    github.take_writes();
}

#[test]
fn only_a_release_branch_is_too_long_lived_to_be_a_parent() {
    for (branch, reason) in
        [("release", CLEAR), ("release/1", CLEAR), ("release-v2.1", CLEAR), ("release-notes", "stacked")]
    {
        let github = GitHub::serve([app([Pull { base: branch, ..reviewed() }, Pull { branch, ..pull(2) }])]);
        assert_eq!(github.json("gate acme/app#1")["reason"], reason, "{branch}");
    }
}

#[test]
fn a_change_request_does_not_hide_a_missing_approval_from_a_token_that_may_bypass() {
    let objected = reviewed()
        .review(by("rita", "No.").state("CHANGES_REQUESTED").at(70))
        .comment(by("rita", "Verdict: PASS"));
    let rules = Rules { approvals: 1, hides_approvals: true, ..Rules::default() };
    let github = GitHub::serve([Repo { rules, ..app([Pull { bypasses_rules: true, ..objected }]) }]);
    let decision = github.json("gate acme/app#1");
    assert_eq!([&decision["reason"], &decision["blockers"][0]["kind"]], ["blocked", "approvals"]);
}

#[test]
fn a_fork_supersedes_nothing() {
    let github =
        GitHub::serve([app([depending_on("Fixes #888"), fork(pull(2).body("Fixes #888. Replaces #1."))])]);
    assert_eq!(blocked(&github.json("acme/app")["pull_requests"][0]), "merge Dev3");
    github.world(|world| world.pull(2).fork = false);
    assert_eq!(blocked(&github.json("acme/app")["pull_requests"][0]), "blocked duplicate Dev3");
}

fn kinds(judged: &Value) -> Value {
    column(&judged["blockers"], "kind")
}

#[test]
fn files_that_cannot_be_listed_hold_a_merge_commit_and_a_moved_base() {
    let merged_in = |pull: Pull| pull.base_merge(80).pushed(80).check(check("test", "SUCCESS"));
    let judge = |pull: Pull, forbidden: Vec<Forbidden>| {
        let github = GitHub::serve([app([pull]).landing([landed(60, "other.rs", "SUCCESS")])]);
        github.world(|world| world.forbidden = forbidden);
        json!([kinds(&github.json("acme/app")["pull_requests"][0]), kinds(&github.json("gate acme/app#1"))])
    };
    assert_eq!(
        judge(merged_in(reviewed()), vec![Forbidden::Files]),
        json!([[], ["changed", "paths", "stale"]])
    );
    let many = (0..3001).map(|index| (format!("a/{index}"), String::new())).collect();
    let all = json!(["changed", "paths", "stale"]);
    assert_eq!(
        judge(merged_in(reviewed().head_with(|head| head.files = many)), Vec::new()),
        json!([all, all])
    );
}

#[test]
fn an_issue_that_it_fixes_is_no_dependency_and_only_the_gate_hides_another_repositorys() {
    let fixing = depending_on("Depends on #900\n\nFixes #900");
    let waiting = depending_on("Depends on #900").renumbered(2);
    let elsewhere = depending_on("Depends on acme/lib#1").renumbered(3);
    let github = GitHub::serve([
        Repo { open_issues: vec![900], ..app([fixing, waiting, elsewhere]) },
        repo("acme/lib", [pull(1)]),
    ]);
    let report = github.json("acme/app");
    let found: Vec<String> = items(&report["pull_requests"]).iter().map(blocked).collect();
    assert_eq!(found, ["merge Dev3", "blocked depends", "blocked depends"]);
    let gate = |number| github.json(&format!("gate acme/app#{number}"))["blockers"].to_string();
    assert!(gate(2).contains("which is still open") && gate(3).contains("which has not merged"));
}

#[test]
fn a_call_for_help_ends_when_the_one_who_was_called_is_known_to_have_spoken() {
    let calling = || reviewed().comment(signed("Dev3", "@Chief which way?").at(90));
    let then = |post: Post| calling().comment(post).comment(signed("Dev3", "Noted.").at(40));
    check_rows(
        app([]),
        vec![
            ("answered", then(signed("Chief", "The first.").at(80)), "merge Dev3"),
            ("they spoke only before", then(signed("Chief", "Carry on.").at(95)), "blocked remark Chief"),
            ("in the same second", then(signed("Chief", "Carry on.").at(90)), "blocked remark Chief"),
            (
                "an outsider signs their name",
                then(by("zed", "Written-by: Chief\n\nThe first.").at(80)),
                "blocked remark Chief",
            ),
            (
                "a maintainer answers",
                reviewed()
                    .comment(signed("Dev3", "@mona which way?").at(90))
                    .comment(by("mona", "Thanks!").at(80)),
                "merge Dev3",
            ),
        ],
        blocked,
    );
}

#[test]
fn an_arm_is_not_stuck_while_something_else_explains_it() {
    let rows = [
        ("nothing", armed_long_ago(reviewed()), json!(["stuck"])),
        ("a conflict", armed_long_ago(reviewed().conflicting()), json!([])),
        ("a failing check", armed_long_ago(reviewed().check(check("test", "FAILURE"))), json!([])),
    ];
    for (name, pull, expected) in rows {
        assert_eq!(kinds(&GitHub::serve([app([pull])]).json("gate acme/app#1")), expected, "{name}");
    }
}

#[test]
fn the_bases_rules_say_which_thread_is_open_and_how_many_approvals_are_lacking() {
    let blocker = |pull: Pull| {
        let github = GitHub::serve([Repo { pulls: vec![pull], ..guarded(false) }]);
        github.json("acme/app")["pull_requests"][0]["blockers"][0].take()
    };
    let nit = || by(BOT, "nit: a typo").at(110);
    let threads = meeting_the_rules().thread(nit()).resolved_by("rita").thread(nit());
    let last = threads.last_id;
    assert!(text(&blocker(threads)["url"]).ends_with(&last.to_string()));
    let one_approval = reviewed().check(required("test", "SUCCESS")).review(approval("rita", 60));
    assert!(text(&blocker(one_approval)["message"]).starts_with("GitHub needs 1 more approval"));
}

#[test]
fn githubs_review_decision_counts_as_far_as_the_base_may_require_reviews() {
    let decide = |rules: Rules, forbidden: Vec<Forbidden>, pull: Pull, decision: fn(String) -> String| {
        let github = GitHub::serve([Repo { rules, ..app([pull]) }]);
        github.world(|world| world.forbidden = forbidden);
        github.on_call(move |_, _| Some(Trouble::Rewrite(decision)));
        let blockers = github.json("gate acme/app#1")["blockers"].take();
        let found = items(&blockers).iter().find(|blocker| blocker["kind"] == "approvals");
        found.map(|blocker| text(&blocker["message"]).to_owned()).unwrap_or_default()
    };
    let refused =
        |reply: String| reply.replace(r#""reviewDecision":null"#, r#""reviewDecision":"CHANGES_REQUESTED""#);
    let required =
        |reply: String| reply.replace(r#""reviewDecision":null"#, r#""reviewDecision":"REVIEW_REQUIRED""#);
    let only_checks = || Rules { checks: vec!["test"], ..Rules::default() };
    assert_eq!(decide(only_checks(), vec![], reviewed(), refused), "");
    assert!(
        decide(only_checks(), vec![Forbidden::RefUpdateRule], reviewed(), refused)
            .contains("requests changes")
    );
    assert!(decide(only_checks(), vec![], reviewed(), required).contains("code owner"));
}

#[test]
fn with_no_owner_an_owners_move_goes_to_an_escalation_name() {
    let repo = app([]).settings(json!({ "disable": ["unassigned"] }));
    let ownerless = reviewed().body("Reviewer: Reviewer2").conflicting();
    check_rows(repo, vec![("a conflict", ownerless, "conflict Chief")], blocked);
}

#[test]
fn a_sweep_takes_a_merge_that_came_after_the_label_for_unseen() {
    let signed_off = added(labelled(0).author("ada"), 100, "mona");
    let resolved = signed_off.clone().pushed(119).base_merge(80).changing("src/upload.rs").pushed(80);
    let rows = vec![
        ("nothing since", signed_off, "merge ada"),
        ("a conflict resolved", resolved, "blocked changed mona"),
    ];
    check_rows(app([]).file(POLICY, json!({ "maintainers": ["mona"] })), rows, blocked);
}
