//! Every hold says what releases it, and doing that lets the next pass merge. All the agents here share one login.

use super::*;

type Remedy = fn(Pull) -> Pull;

/// Each kind of blocker, a repository in which #1 has it, and what its message says to do.
fn holds() -> Vec<(&'static str, Repo, Remedy)> {
    let merged = || Pull { branch: "parser", ..pull(2).merged(50) };
    let under_rules = |pull| Repo { pulls: vec![pull], ..guarded(false) };
    let approved = reviewed().review(approval("rita", 60)).review(approval("mona", 60));
    let lost = Check { at: ago(400), ..check("e2e", "IN_PROGRESS") };
    let agent_says = |name, words| reviewed().comment(signed(name, words).at(50));
    let asking_rita = |pull: Pull| pull.requesting("rita").event("ReviewRequestedEvent", 50, TEAM, "rita");
    let on_a_base_that = |commit| app([reviewed().check(check("test", "SUCCESS"))]).landing([commit]);
    let updated: Remedy = |pull| pull.base_merge(1).check(check("test", "SUCCESS"));
    vec![
        ("base", app([Pull { base: "parser", ..reviewed() }, merged()]), |pull| Pull {
            base: "",
            ..pull
                .event("BaseRefChangedEvent", 25, TEAM, "")
                .comment(signed("Reviewer2", "Verdict: PASS").at(1))
        }),
        ("depends", app([depending_on("Depends on #2"), Pull { state: "CLOSED", ..pull(2) }]), |pull| {
            pull.body("Owner: Dev3\nReviewer: Reviewer2")
        }),
        ("changed", app([reviewed().base_merge(50).changing("src/upload.rs")]), |pull| {
            pull.comment(signed("Reviewer2", "Verdict: PASS").at(1))
        }),
        ("remark", app([saying("mona", "Wait.")]), |pull| pull.comment(by("mona", "LGTM").at(1))),
        ("remark", app([saying("mona", "Is this safe?")]), |pull| {
            pull.event("LabeledEvent", 1, "rita", "auto-merge")
        }),
        ("remark", app([saying("mona", "Wait.")]), |pull| {
            pull.ack(by("rita", "").at(1), "issuecomment-1002")
        }),
        ("duplicate", app([depending_on("Fixes #888"), pull(2).body("Fixes #888").merged(50)]), |pull| {
            pull.body("Owner: Dev3\nReviewer: Reviewer2\n\nFixes #888. Follows #2.")
        }),
        ("paths", app([reviewed().changing(POLICY)]), |pull| pull.review(approval("mona", 1))),
        ("workflows", app([awaiting_approval(reviewed(), 119)]), |pull| {
            pull.with(|pull| pull.commits[0].unapproved_run = None)
        }),
        (
            "queue",
            app([reviewed().event(
                "RemovedFromMergeQueueEvent",
                40,
                "github-merge-queue[bot]",
                "failed_checks",
            )]),
            |pull| pull.event("LabeledEvent", 1, TEAM, "auto-merge"),
        ),
        ("check", under_rules(approved), |pull| pull.check(required("test", "SUCCESS"))),
        ("threads", under_rules(meeting_the_rules().thread(by("rita", "nit: spelling").at(70))), |pull| {
            pull.resolved_by(TEAM)
        }),
        (
            "approvals",
            under_rules(reviewed().check(required("test", "SUCCESS")).review(approval("rita", 60))),
            |pull| pull.review(approval("mona", 1)),
        ),
        ("behind", under_rules(Pull { behind: true, ..meeting_the_rules() }), |pull| Pull {
            behind: false,
            ..pull.base_merge(1).check(required("test", "SUCCESS"))
        }),
        ("remark", app([agent_says("Chief", "Hold this until Friday.")]), |pull| {
            pull.comment(signed("Chief", "/unhold").at(1))
        }),
        ("remark", app([agent_says("Dev3", "@Chief may I drop this table?")]), |pull| {
            pull.comment(signed("Chief", "Yes.").at(1))
        }),
        ("depends", Repo { open_issues: vec![900], ..app([depending_on("Blocked by #900")]) }, |pull| {
            pull.body("Owner: Dev3\nReviewer: Reviewer2\n\nFixes #900. It was blocked by #900.")
        }),
        (
            "duplicate",
            app([depending_on("Fixes #888"), pull(2).body("Fixes #888. Supersedes #1.")]),
            |pull| pull.body("Owner: Dev3\nReviewer: Reviewer2\n\nFixes #888. Precedes #2."),
        ),
        ("changed", app([reviewed().base_merge(50).changing("src/upload.rs")]), |pull| {
            added(pull, 1, "mona")
        }),
        ("check", app([reviewed().check(check("test", "SUCCESS")).base_merge(90)]), |pull| {
            pull.empty_commit(25).check(check("test", "SUCCESS"))
        }),
        ("held", app([reviewed().title("WIP: retries")]), |pull| pull.title("Retries")),
        ("held", app([reviewed().event("AutoMergeDisabledEvent", 50, "mona", "")]), |pull| {
            added(pull, 1, TEAM)
        }),
        ("findings", app([labelled(1).ready().thread(by(BOT, "P0: a leak").at(100)).commit(90)]), |pull| {
            pull.reply(signed("Dev3", "Fixed: it is closed on every path.").at(25))
        }),
        (
            "changes-requested",
            app([labelled(1).ready().comment(by("rita", "Verdict: FAIL").at(100)).commit(90)]),
            |pull| pull.ack(by("mona", "").at(1), "issuecomment-1001"),
        ),
        ("no-verdict", app([reviewed().commit(50)]), |pull| {
            pull.comment(signed("Reviewer2", "Verdict: PASS").at(1))
        }),
        ("no-verdict", app([reviewed().commit(50)]), |pull| added(pull, 1, TEAM)),
        ("no-verdict", app([fork(labelled(1)).ready().check(check("test", "SUCCESS"))]), |pull| {
            added(pull, 1, "mona")
        }),
        ("no-verdict", app([asking_rita(reviewed())]), |pull| added(pull, 1, TEAM)),
        (
            "no-verdict",
            app([asking_rita(added(reviewed(), 30, TEAM).review(approval("rita", 60)))]),
            |pull| Pull { requested: Vec::new(), ..pull },
        ),
        ("red-base", on_a_base_that(landed(60, "y.rs", "FAILURE")), updated),
        ("stale", on_a_base_that(landed(60, "src/upload.rs", "SUCCESS")), updated),
        ("stuck", app([reviewed().check(lost)]), |pull| pull.check(check("e2e", "SUCCESS"))),
    ]
}

#[test]
fn no_hold_is_a_dead_end() {
    let trial = |(kind, repo, remedy): (&'static str, Repo, Remedy)| {
        // With no auto-merge, it is the gate's own pass that must merge it.
        let github = GitHub::serve([Repo { auto_merge_allowed: false, ..repo }]);
        let decision = github.json(PASS)["decisions"][0].take();
        let cause = decision["blockers"][0]["kind"].as_str().unwrap_or(text(&decision["reason"]));
        assert_eq!((cause, &decision["actions"]), (kind, &json!(["commented"])));
        assert!(!github.run(&format!("explain {kind}")).stdout.is_empty());
        let comment = github.world(|world| world.pull(1).comments.last().unwrap().body.clone());
        github.world(|world| world.edit(1, remedy));
        assert_eq!(github.json(PASS)["decisions"][0]["actions"][0], "merged", "{kind}");
        github.take_writes();
        comment
    };
    let trials: Vec<_> = holds().into_iter().map(|hold| std::thread::spawn(move || trial(hold))).collect();
    let mut comments: Vec<String> = trials.into_iter().map(|trial| trial.join().unwrap()).collect();
    comments.dedup();
    assert_snapshot!(comments.join("\n\n"));
}
