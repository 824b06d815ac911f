//! What the base branch requires, and which checks and approvals count towards that.

use super::*;

#[test]
fn what_the_base_requires_by_protection_or_by_a_ruleset() {
    let approved = || reviewed().review(approval("rita", 60)).review(approval("mona", 60));
    let old_nit = meeting_the_rules().thread(by("rita", "nit: spelling").at(300));
    for as_ruleset in [false, true] {
        let rows = vec![
            ("all of it", meeting_the_rules(), "merge Dev3"),
            (
                "one approval of two",
                reviewed().check(required("test", "SUCCESS")).review(approval("rita", 60)),
                "blocked approvals mona",
            ),
            ("the check never came", approved().check(check("lint", "SUCCESS")), "blocked check Dev3"),
            ("no check came at all", approved(), "blocked check Dev3"),
            ("it still may", approved().empty_commit(59), "running"),
            ("it waits for another job", approved().check(check("shard", "IN_PROGRESS")), "running"),
            ("it was cancelled", approved().check(required("test", "CANCELLED")), "blocked check Dev3"),
            ("an open nit on earlier work", old_nit.clone(), "blocked threads Dev3"),
            ("behind", Pull { behind: true, ..meeting_the_rules() }, "blocked behind Dev3"),
            ("several, in order", Pull { behind: true, ..reviewed() }, "blocked check approvals behind Dev3"),
        ];
        check_rows(guarded(as_ruleset), rows, blocked);
    }
}

#[test]
fn a_red_job_is_not_hidden_by_another_workflows_or_by_a_skipped_run() {
    let twins = |workflow| reviewed().check(job("Server", 1, "FAILURE")).check(job(workflow, 2, "SUCCESS"));
    let rows = vec![
        ("two workflows", twins("Docs"), "checks Dev3"),
        ("one, run again", twins("Server"), "merge Dev3"),
        (
            "skipped the second time",
            reviewed().check(job("CI", 1, "FAILURE")).check(job("CI", 2, "SKIPPED")),
            "checks Dev3",
        ),
        (
            "a private app's",
            reviewed().check(Check { is_private: true, ..check("scan", "FAILURE") }),
            "checks Dev3",
        ),
    ];
    check_rows(app([]), rows, blocked);

    for workflow in ["Docs", "Server"] {
        let github = GitHub::serve([app([twins(workflow)])]);
        github.world(|world| world.forbidden = vec![Forbidden::WorkflowRun]);
        let report = github.json("acme/app");
        assert_eq!(blocked(&report["pull_requests"][0]), "checks Dev3");
        assert!(report["notes"].to_string().contains("actions: read"));
        let run = github.run(MERGE_ONE);
        assert!(run.code == 1 && run.stderr.contains("actions: read"), "{run}");
        assert_eq!(github.take_writes(), ["addComment"]);
    }
}

#[test]
fn a_check_that_is_named_for_pr_sweep_never_counts() {
    let red = |name| reviewed().check(check(name, "FAILURE"));
    let rows = vec![
        ("alone", red("pr-sweep"), "merge Dev3"),
        ("before a space", red("pr-sweep gate"), "merge Dev3"),
        ("part of a longer word", red("pr-sweeper"), "checks Dev3"),
        ("not at the start", red("test pr-sweep"), "checks Dev3"),
    ];
    check_rows(app([]), rows, blocked);
}

#[test]
fn a_token_that_may_bypass_the_rules_does_not() {
    let short_of_approvals = reviewed().check(required("test", "SUCCESS"));
    let unchecked = reviewed().review(approval("rita", 60)).review(approval("mona", 60));
    let bypassing = |pull| Pull { bypasses_rules: true, ..pull };
    let rows = vec![
        ("approvals", bypassing(short_of_approvals), "blocked"),
        ("a check", bypassing(unchecked), "checks"),
    ];
    check_reasons(guarded(true), "--merge-if-ready", rows);
}

#[test]
fn approvals_count_though_the_rules_hide_them_or_github_gives_no_decision() {
    let one_approval = Rules { approvals: 1, ..Rules::default() };
    for rules in [
        Rules { hides_approvals: true, ..one_approval.clone() },
        Rules { gives_no_decision: true, as_ruleset: true, ..one_approval },
    ] {
        let bypassing = || Pull { bypasses_rules: true, ..reviewed() };
        let of_earlier_work = bypassing().review(approval("rita", 90)).commit(80);
        let pulls = [
            bypassing(),
            bypassing().review(approval("rita", 60)).renumbered(2),
            of_earlier_work.comment(signed("Reviewer2", "Verdict: PASS").at(70)).renumbered(3),
        ];
        let github = GitHub::serve([Repo { rules, ..app(pulls) }]);
        let swept: Vec<String> =
            items(&github.json("acme/app")["pull_requests"]).iter().map(blocked).collect();
        assert_eq!(swept, ["blocked approvals mona", "merge Dev3", "merge Dev3"]);
        assert_eq!(github.json("gate acme/app#1")["reason"], "blocked");

        let pass = github.json(PASS);
        let reasons: Vec<&str> = items(&pass["decisions"]).iter().map(|one| text(&one["reason"])).collect();
        assert_eq!(reasons, ["blocked", CLEAR, CLEAR]);
        assert_eq!(github.take_writes(), ["addComment", MERGE, MERGE]);
    }
}

#[test]
fn a_change_request_that_was_acknowledged_holds_nothing_where_no_review_is_required() {
    let objected_to = reviewed().review(by("rita", "No.").state("CHANGES_REQUESTED"));
    let named = format!("pullrequestreview-{}", objected_to.reviews[0].id);
    let github = GitHub::serve([app([objected_to.ack(by("mona", "").at(50), &named)])]);
    assert_eq!(github.json("gate acme/app#1")["reason"], CLEAR);
}
