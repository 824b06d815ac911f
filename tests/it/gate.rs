//! The gate through the binary: what it reads, what it writes, and that it fails closed.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::gating::{ARM, CLEAR, DISARM, MERGE};
use crate::support::*;

fn defect() -> Post {
    by(BOT, "P1: the handle leaks, ask @rita")
}

fn serve(pull: Pull) -> GitHub {
    GitHub::serve([app([pull])])
}

fn gate(github: &GitHub, flags: &str) -> (i32, String, Value) {
    let run = github.run(&format!("gate acme/app#1 --format json {flags}"));
    let decision = run.json();
    assert_eq!(decision["clear"], run.code == 0);
    (run.code, text(&decision["reason"]).to_owned(), decision["actions"].clone())
}

fn is_armed(github: &GitHub) -> bool {
    github.world(|world| world.pull(1).armed.is_some())
}

#[test]
fn each_decision_as_a_user_sees_it() {
    let pulls = [
        pull(1),
        pull(2).thread(defect()),
        pull(3).pushed(5),
        pull(4).draft(),
        pull(5).with(|pull| pull.forbidden = true),
    ];
    let ignoring =
        json!({ "disable": ["unaddressed-finding"], "ignore": { "authors": [TEAM], "commenters": [BOT] } });
    let github = GitHub::serve([app(pulls).settings(ignoring)]);
    let lines = [
        "1",
        "2",
        "2 --format json",
        "2 --format lines",
        "2 --format markdown",
        "3",
        "3 --quiet-period 4",
        "4",
        "5",
        "9",
        "1 --expect-head 1234567",
        "1 --require-verdict",
        "2 --quiet-period 0",
        "acme/app",
        "--demo 921",
    ];
    let variables = [("GITHUB_REPOSITORY", "acme/app"), ("GITHUB_OUTPUT", "output")];
    assert_snapshot!(
        lines
            .map(|line| format!("$ gate {line}\n{}", github.run_with(&format!("gate {line}"), &variables)))
            .join("\n")
    );
    let head = pull(1).head();
    assert!(
        github
            .read("output")
            .starts_with(&format!("clear=1\nreason=quiet+clean\nhead={head}\nclear=0\nreason=findings\n"))
    );
}

#[test]
fn pushes_and_events_are_read_and_a_refused_check_suite_is_no_error() {
    for kind in ["ReadyForReviewEvent", "ReopenedEvent", "HeadRefForcePushedEvent"] {
        // The fake's clock is months behind this machine's, which must not shorten the period.
        let github = serve(pull(1).event(kind, 300, TEAM, "").event(kind, 5, TEAM, ""));
        assert_eq!(github.json("gate acme/app#1")["remaining_seconds"], 900, "{kind}");
    }
    assert_eq!(gate(&serve(pull(1).commit(30).pushed(90).comment(defect())), "").1, "findings");

    let github = serve(pull(1).pushed(5));
    github.world(|world| world.forbidden = vec![Forbidden::CheckSuites]);
    assert_eq!(gate(&github, "").0, 0);
    github.world(|world| world.forbidden = vec![Forbidden::TimelineItems]);
    assert_eq!(gate(&github, "").0, 2);
}

#[test]
fn a_period_of_zero_sends_nothing_unless_it_is_to_arm() {
    let github = serve(pull(1).comment(defect()));
    assert_eq!(gate(&github, "--quiet-period 0").1, "disabled");
    assert!(github.take_calls().is_empty());
    assert_eq!(gate(&github, "--quiet-period 0 --apply --expect-head 1234567").2, json!([]));
    assert_eq!(gate(&github, "--quiet-period 0 --apply").2, json!(["armed"]));
    assert_eq!(github.take_writes(), [ARM]);
}

#[test]
fn a_gate_that_cannot_tell_who_was_asked_to_review_fails() {
    let github = GitHub::serve([app([pull(1)]).settings(json!({ "routing": "github" }))]);
    github.world(|world| world.forbidden = vec![Forbidden::ReviewRequests]);
    assert_eq!((gate(&github, "").0, gate(&github, "--require-verdict").0), (2, 2));
}

#[test]
fn apply_arms_with_an_allowed_method_and_refuses_a_replay() {
    let github = GitHub::serve([Repo { merge_methods: vec!["MERGE", "REBASE"], ..app([pull(1)]) }]);
    assert_eq!(gate(&github, "--apply --no-arm"), (0, CLEAR.into(), json!([])));
    assert_eq!(gate(&github, "--apply").2, json!(["armed"]));
    assert_eq!(github.world(|world| world.pull(1).armed.clone()).as_deref(), Some("MERGE"));
    assert_eq!(gate(&github, "--apply --merge-method squash"), (2, "error".into(), json!(["disarmed"])));
    assert_eq!(github.take_writes(), [ARM, ARM, DISARM]);
    assert_eq!(github.run("gate --demo 921 --apply").code, 2);
}

#[test]
fn a_pull_request_that_could_merge_now_is_merged_only_on_request() {
    let github = serve(pull(1).with(|pull| pull.mergeable = true));
    let held = github.run("gate acme/app#1 --apply");
    assert!(held.stdout.contains("Done: ready.") && held.stderr.contains("--merge-if-ready"), "{held}");
    assert_eq!(gate(&github, "--apply --merge-if-ready"), (0, CLEAR.into(), json!(["merged"])));
    assert_eq!(github.take_writes(), [MERGE]);
}

#[test]
fn one_comment_is_kept_and_edited_in_place() {
    let github = serve(pull(1).armed().comment(by("passerby", "<!-- pr-sweep:gate -->")).comment(defect()));
    let comments = || {
        github.world(|world| {
            world.pull(1).comments[2..].iter().map(|post| post.body.clone()).collect::<Vec<_>>()
        })
    };
    assert_eq!(gate(&github, "--apply").2, json!(["disarmed", "commented"]));
    assert_eq!(gate(&github, "--apply").2, json!([]));
    let held = comments();
    github.world(|world| world.edit(1, |pull| pull.commit(30)));
    assert_eq!(gate(&github, "--apply").2, json!(["armed", "commented"]));
    assert_snapshot!([held, comments()].concat().join("\n\n=== later ===\n\n"));
    assert_eq!(github.take_writes(), [DISARM, "addComment", ARM, "updateIssueComment"]);
}

#[test]
fn a_comment_on_very_many_findings_still_fits() {
    let github = serve(
        (0..400).fold(pull(1), |pull, _| pull.comment(by(BOT, &format!("P1: {}", "leak ".repeat(40))))),
    );
    assert_eq!(gate(&github, "--apply").2, json!(["commented"]));
    assert_eq!(github.take_writes(), ["addComment"]);
}

#[test]
fn a_queued_pull_request_is_dequeued() {
    let github = serve(pull(1).comment(defect()).with(|pull| pull.queued = true));
    assert_eq!(gate(&github, "--apply --no-arm").2, json!(["disarmed", "commented"]));
    assert_eq!(github.take_writes(), ["dequeuePullRequest", "addComment"]);
}

#[test]
fn what_lands_while_it_arms_is_seen() {
    type Change = fn(Pull) -> Pull;
    let changes: [(Change, &str); 3] = [
        (|pull| pull.comment(defect().at(0)), "findings"),
        (|pull| pull.commit(0), "head-moved"),
        (|pull| pull.merged(0), CLEAR),
    ];
    for (change, reason) in changes {
        let github = serve(pull(1));
        let mut change = Some(change);
        github.on_call(move |call, world| {
            change.take_if(|_| call.mutation).into_iter().for_each(|change| world.edit(1, change));
            None
        });
        assert_eq!(gate(&github, "--apply --merge-if-ready").1, reason);
        assert!(reason == CLEAR || !is_armed(&github));
        assert!(!github.take_writes().contains(&MERGE.into()));
    }
}

#[test]
fn it_disarms_before_it_waits_and_arms_only_the_head_it_first_saw() {
    for (push, reason, writes) in [(false, CLEAR, &[DISARM, ARM][..]), (true, "head-moved", &[DISARM])] {
        let github = serve(pull(1).commit(0).armed());
        github.on_call(move |call, world| {
            if call.mutation && world.now == ago(0) {
                world.now = ago(-1);
                world.edit(1, |pull| if push { pull.commit(30) } else { pull });
            }
            None
        });
        assert_eq!(gate(&github, "--quiet-period 1s --wait --apply").1, reason);
        assert_eq!(github.take_writes(), writes);
    }
}

#[test]
fn a_conversation_that_never_goes_quiet_ends_at_the_cap() {
    assert_eq!(gate(&serve(pull(1).commit(0)), "--quiet-period 100ms --wait").1, "quiet-cap");
}

#[test]
fn a_write_that_lands_but_answers_502_is_not_repeated_and_one_that_is_lost_is() {
    for (trouble, tries) in [(Trouble::After(Response::new(502, "")), 1), (Trouble::status(502), 2)] {
        let github = serve(pull(1).comment(defect()));
        let mut trouble = Some(trouble);
        github.on_call(move |call, _| trouble.take_if(|_| call.mutation));
        assert_eq!(gate(&github, "--apply"), (1, "findings".into(), json!(["commented"])));
        assert_eq!(github.take_calls().iter().filter(|call| call.mutation).count(), tries);
        assert_eq!(github.take_writes(), ["addComment"]);
    }
}

#[test]
fn a_disarm_that_fails_or_comes_too_late_is_an_error() {
    let github = serve(pull(1).draft().armed());
    github.world(|world| world.forbidden = vec![Forbidden::Disarming]);
    let refused = github.run("gate acme/app#1 --apply");
    assert!(refused.code == 2 && refused.stderr.contains("contents: write"), "{refused}");

    github.world(|world| world.forbidden.clear());
    github.on_call(|call, world| {
        if call.mutation {
            world.edit(1, |pull| Pull { armed: None, ..pull.merged(0) });
        }
        None
    });
    let late = github.run("gate acme/app#1 --apply");
    assert!(late.code == 2 && late.stderr.contains("merged before"), "{late}");
    assert_eq!(github.take_writes(), [DISARM, DISARM]);
}

#[test]
fn local_failures_still_disarm() {
    for (flags, output) in [("--policy absent.json", "output"), ("", "no/folder")] {
        let github = serve(pull(1).armed());
        assert_eq!(
            github.run_with(&format!("gate acme/app#1 --apply {flags}"), &[("GITHUB_OUTPUT", output)]).code,
            2
        );
        assert_eq!(github.take_writes(), [DISARM]);
    }
}

/// For a pull request that is clear and one that is not, each request of the run is refused in turn.
#[test]
fn whichever_request_fails_the_gate_is_not_clear_and_leaves_nothing_armed() {
    let long = || (0..110).fold(pull(1).armed(), |pull, _| pull.comment(by(TEAM, "ok"))).base_merge(100);
    let refusal = || Trouble::error(Some("UNKNOWN"), "Not today");
    for (pull, code) in [(long().thread(by("rita", "nit: typo")), 0), (long().thread(defect()), 1)] {
        let honest = serve(pull.clone());
        assert_eq!(gate(&honest, "--apply").0, code);
        honest.take_writes();
        std::thread::scope(|scope| {
            for failing in honest.take_calls() {
                let github = serve(pull.clone());
                github.on_call(move |call, _| (call.number == failing.number).then(refusal));
                scope.spawn(move || {
                    let found = gate(&github, "--apply").0;
                    // Disarming has more than one way through, so a declined run may stay a decline.
                    let disarming = code == 1
                        && (failing.asks("mergeQueueEntry") && !failing.asks("title") || failing.mutation);
                    assert!(
                        found == 2 || (disarming && found == 1),
                        "request {} gave exit {found}",
                        failing.number
                    );
                    assert!(!is_armed(&github), "request {} left it armed", failing.number);
                    github.take_writes();
                });
            }
        });
    }
}

#[test]
fn it_disarms_even_when_every_read_after_the_first_fails() {
    let github = serve(pull(1).armed());
    github.on_call(|call, _| (call.number > 1 && !call.mutation).then(|| Trouble::status(503)));
    assert_eq!(gate(&github, "--apply --retry-for 0s"), (2, "error".into(), json!(["disarmed"])));
    assert_eq!(github.take_writes(), [DISARM, "dequeuePullRequest"]);
}
