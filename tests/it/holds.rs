//! What holds a merge, and what the gate says about it.

use serde_json::json;

use crate::support::gating::*;
use crate::support::*;

#[test]
fn what_holds_it_with_no_label() {
    let objected =
        || pull(0).opened(500).review(by("mona", "Not yet.").state("CHANGES_REQUESTED").at(300)).commit(120);
    let bugbot = |minutes| Check { app: "cursor", at: ago(minutes), ..check("Cursor Bugbot", "IN_PROGRESS") };
    let rows = vec![
        ("a parent", Pull { branch: "parser", ..pull(0) }, CLEAR),
        ("its child", Pull { base: "parser", ..pull(0) }, "stacked"),
        ("a hold label", pull(0).label("DO NOT MERGE yet").comment(leak()), "held"),
        ("an old change request", objected().ready(), "changes-requested"),
        ("one that GitHub would enforce", objected(), "changes-requested"),
        ("one that GitHub has not worked out", Pull { conflict: None, ..objected() }, "changes-requested"),
        ("a bot at work", pull(0).check(bugbot(59)), "review-running"),
        ("a bot that died", pull(0).check(bugbot(60)), CLEAR),
        (
            "eyes",
            pull(0).with(|pull| pull.reactions.push(("chatgpt-codex-connector[bot]", "EYES", ago(30)))),
            "review-running",
        ),
        ("a person's eyes", pull(0).with(|pull| pull.reactions.push(("rita", "EYES", ago(30)))), CLEAR),
        ("a disarm matters only to a label", pull(0).event("AutoMergeDisabledEvent", 50, "mona", ""), CLEAR),
        ("a red check that GitHub would not wait for", pull(0).check(check("test", "FAILURE")), "checks"),
        ("one that it would", pull(0).check(Check { required: true, ..check("test", "FAILURE") }), CLEAR),
    ];
    check_reasons(app([]), "", rows);
}

#[test]
fn what_holds_a_labelled_one() {
    let added = |pull: Pull, minutes| pull.event("LabeledEvent", minutes, "mona", "Auto-Merge");
    let disarmed_by = |login| added(labelled(0), 100).event("AutoMergeDisabledEvent", 50, login, "");
    let rows = vec![
        ("no label", pull(0).comment(leak()), "ineligible"),
        ("a fork", fork(labelled(0)), "no-verdict"),
        ("a fork that was passed", passed(fork(labelled(0))), CLEAR),
        ("a person disarmed it", disarmed_by("mona"), "held"),
        ("and added the label again", added(disarmed_by("mona"), 40), CLEAR),
        ("and added another", disarmed_by("mona").event("LabeledEvent", 40, "mona", "bug"), "held"),
        ("and a commit followed", disarmed_by("mona").commit(40), "held"),
        (
            "and armed it again",
            disarmed_by("mona").event("AutoMergeEnabledEvent", 45, "mona", "").event(
                "AutoMergeDisabledEvent",
                40,
                VIEWER,
                "",
            ),
            CLEAR,
        ),
        ("and it is armed even so", disarmed_by("mona").armed(), CLEAR),
        ("the gate disarmed it", disarmed_by(VIEWER), CLEAR),
        (
            "the queue dropped it",
            labelled(0).event("RemovedFromMergeQueueEvent", 50, "github-merge-queue[bot]", ""),
            "held",
        ),
        (
            "an old change request",
            labelled(0).review(by("mona", "").state("CHANGES_REQUESTED")).commit(40),
            "changes-requested",
        ),
    ];
    check_reasons(app([]), "--label auto-merge", rows);
    let rows = vec![
        ("no label", pull(0), "ineligible"),
        ("on hold", labelled(0).label("do-not-merge"), "held"),
        ("a finding", labelled(0).comment(leak().at(1)), "findings"),
        ("pushed a moment ago", labelled(0).commit(0), CLEAR),
    ];
    check_reasons(app([]), "--label auto-merge --quiet-period 0", rows);
    let rows = vec![("a period of 0 in the policy", pull(0).comment(leak()), "findings")];
    check_reasons(app([]).settings(json!({ "quiet_period": 0 })), "", rows);
}

#[test]
fn an_awaited_bot_must_review_this_work_or_be_waived() {
    let review = || by(BOT, "No issues found.");
    let rows = vec![
        ("silent", pull(0), "not-reviewed"),
        ("reviewed", pull(0).review(review()), CLEAR),
        ("earlier work", pull(0).review(review()).commit(40), "not-reviewed"),
        ("its check", pull(0).check(Check { app: "critic", ..check("review", "SUCCESS") }), CLEAR),
        ("a job of that name", pull(0).check(check("critic", "SUCCESS")), "not-reviewed"),
        ("a thumbs-up", pull(0).with(|pull| pull.reactions.push((BOT, "THUMBS_UP", ago(30)))), CLEAR),
        (
            "an old one",
            pull(0).with(|pull| pull.reactions.push((BOT, "THUMBS_UP", ago(300)))),
            "not-reviewed",
        ),
        ("waived", pull(0).comment(by("mona", "Ack: @critic")), CLEAR),
        ("waived by the author", pull(0).comment(by(TEAM, "Ack: @critic")), "not-reviewed"),
    ];
    check_reasons(app([]).settings(json!({ "findings": { "await": ["critic"] } })), "", rows);
}

#[test]
fn what_can_never_work_is_said_before_the_wait() {
    let repos = [
        (Repo { auto_merge_allowed: false, ..app([pull(1).commit(0)]) }, "does not allow auto-merge"),
        (Repo { merge_queue: true, ..app([pull(1).commit(0)]) }, "use an app's token"),
    ];
    for (repo, words) in repos {
        let github = GitHub::serve([repo]);
        let run = github.run("gate acme/app#1 --apply --wait --quiet-period 100ms");
        assert_eq!(github.take_writes(), ["addComment"]);
        assert!(run.stderr.split("waiting").next().unwrap().contains(words), "{run}");
    }
}

#[test]
fn notes_say_what_else_stands_in_the_way_and_nothing_where_all_is_well() {
    let queue = |pull| Repo { merge_queue: true, auto_merge_allowed: false, ..app([pull]) };
    let rows = [
        (app([pull(1)]), "--apply", ""),
        (app([pull(1).merged(5)]), "", ""),
        (app([pull(1).comment(leak())]), "", ""),
        (app([pull(1).comment(leak()).merged(5)]), "", "it merged over 1 unaddressed review finding"),
        (
            app([pull(1).comment(by("coderabbitai[bot]", "## Review skipped"))]),
            "",
            "coderabbitai says that it did not review",
        ),
        (app([pull(1).comment(by("rita", "Verdict: maybe"))]), "", "the verdict of rita does not count"),
        (queue(pull(1)), "--apply", "a merge queue runs no checks"),
        (queue(pull(1)), "--apply --no-arm", ""),
        (Repo { auto_merge_allowed: false, ..app([pull(1).ready()]) }, "--apply --merge-if-ready", ""),
    ];
    for (repo, flags, start) in rows {
        let github = GitHub::serve([repo]);
        let notes = github.json(&format!("gate acme/app#1 {flags}"))["notes"].take();
        let is_right = match items(&notes) {
            [] => start.is_empty(),
            [note] => !start.is_empty() && text(note).starts_with(start),
            _ => false,
        };
        assert!(is_right, "{start:?} {flags}: {notes}");
        github.take_writes();
    }
}

#[test]
fn a_gate_that_is_off_lists_no_findings() {
    let decision =
        GitHub::serve([app([labelled(1).comment(leak())])]).json("gate acme/app#1 --quiet-period 0");
    assert_eq!((&decision["clear"], &decision["findings"]), (&json!(true), &json!([])));
}

#[test]
fn a_decision_names_everyone_whose_word_it_waits_for() {
    let objected = pull(1).opened(500).review(by("mona", "").state("CHANGES_REQUESTED").at(300)).commit(120);
    let github =
        GitHub::serve([app([objected.ready()]).settings(json!({ "findings": { "await": ["critic"] } }))]);
    assert_eq!(github.json("gate acme/app#1")["awaited"], json!(["mona", "critic"]));
    assert_eq!(
        github.json("gate acme/app#1 --require-verdict")["awaited"],
        json!(["mona", "critic", "Reviewer2"])
    );
}

#[test]
fn only_a_snapshot_without_labels_warns_that_it_cannot_see_a_hold() {
    let github = GitHub::serve([app([pull(1)]).settings(json!({ "hold_labels": [] }))]);
    assert_eq!(github.json("gate acme/app#1")["notes"], json!([]));
    let github = GitHub::serve([app([pull(1)])]);
    github.run("acme/app --save round.json");
    let notes = github.json("gate acme/app#1 --from round.json")["notes"].take();
    assert_eq!(
        notes,
        json!([
            "the snapshot has no labels for this pull request, so a hold label could be missed",
            "there may be more blockers, because the snapshot does not have all the facts needed to find them"
        ])
    );
}

#[test]
fn a_clear_decision_still_says_that_it_conflicts_or_is_red() {
    let github = GitHub::serve([app([pull(1)
        .conflicting()
        .check(Check { required: true, ..check("e2e", "FAILURE") })])]);
    let decision = github.json("gate acme/app#1");
    let found = [&decision["clear"], &decision["conflict"], &decision["checks"]["failing"][0]["name"]];
    assert_eq!(json!(found), json!([true, true, "e2e"]));
    let table = github.run("gate acme/app#1").stdout;
    assert!(table.contains("it conflicts with its base") && table.contains("checks fail: e2e"), "{table}");
}

#[test]
fn an_arm_that_lands_within_a_minute_of_the_labels_removal_is_removed() {
    for (armed_at, writes) in [(29, vec![DISARM]), (28, Vec::new())] {
        let pull = pull(1).armed().event("UnlabeledEvent", 30, "mona", "auto-merge");
        let github = GitHub::serve([app([pull.event("AutoMergeEnabledEvent", armed_at, VIEWER, "")])]);
        github.run(PASS);
        assert_eq!(github.take_writes(), writes);
    }
}

#[cfg(unix)]
#[test]
fn a_stopped_pass_names_every_pull_request_that_it_left_armed() {
    let github = GitHub::serve([app((1..=8).map(|number| labelled(number).armed().comment(leak())))]);
    let (sender, first_write) = std::sync::mpsc::channel();
    github.on_call(move |call, _| {
        if call.mutation {
            sender.send(()).unwrap();
        }
        None
    });
    let piped = std::process::Stdio::piped;
    let child = github.command(PASS).stdout(piped()).stderr(piped()).spawn().unwrap();
    first_write.recv().unwrap();
    std::process::Command::new("kill").arg(child.id().to_string()).status().unwrap();
    let run = Run::from(child.wait_with_output().unwrap());
    let warning = run.stderr.lines().find(|line| line.contains("before it could disarm")).unwrap();
    for number in 1..=8 {
        let is_armed = github.world(|world| world.pull(number).armed.is_some());
        assert_eq!(warning.contains(&format!("#{number}")), is_armed, "{warning}");
    }
    github.take_writes();
}

#[test]
fn a_gate_that_may_not_read_reactions_fails_and_names_the_permission() {
    let at_work = pull(1).with(|pull| pull.reactions.push(("chatgpt-codex-connector[bot]", "EYES", ago(30))));
    let github = GitHub::serve([app([at_work])]);
    github.world(|world| world.forbidden.push(Forbidden::Reactions));
    let run = github.run("gate acme/app#1");
    assert!(run.code == 2 && run.stderr.contains("issues: read"), "{run}");
}

#[test]
fn a_snapshot_that_holds_every_blockers_facts_earns_no_warning() {
    let github = GitHub::serve([app([passed(labelled(1))])]);
    github.run("acme/app --save last.json");
    let notes = github.json("gate acme/app#1 --from last.json")["notes"].to_string();
    assert!(!notes.contains("more blockers"), "{notes}");
}

#[test]
fn the_comment_lists_all_that_applies_and_nothing_of_another_repository() {
    let held = labelled(1).label("do-not-merge").comment(leak()).commit(120).thread(leak().at(5));
    let held = held.body("Owner: Dev3\nReviewer: Reviewer2\n\nDepends on acme/hr#1");
    let github = GitHub::serve([app([held]), repo("acme/hr", [Pull { state: "CLOSED", ..pull(1) }])]);
    let decision = github.json("gate acme/app#1 --apply");
    let reasons: Vec<&str> = items(&decision["holds"]).iter().map(|hold| text(&hold["reason"])).collect();
    assert_eq!((reasons, github.take_writes().len()), (vec!["held", "findings", "blocked", "not-quiet"], 1));
    insta::assert_snapshot!(github.world(|world| world.pull(1).comments.last().unwrap().body.clone()));
}

#[test]
fn a_spare_comment_is_deleted() {
    let own = |minutes| by(VIEWER, "<!-- pr-sweep:gate -->\nAn old report.").at(minutes);
    let forged = by("zed", "<!-- pr-sweep:gate -->");
    let github =
        GitHub::serve([app([labelled(1).comment(leak()).comment(own(50)).comment(own(49)).comment(forged)])]);
    assert_eq!(github.json("gate acme/app#1")["planned"], json!(["commented"]));
    for writes in [vec!["updateIssueComment", "deleteIssueComment"], Vec::new()] {
        github.run(PASS);
        assert_eq!(github.take_writes(), writes);
    }
    assert_eq!(github.world(|world| world.pull(1).comments.len()), 3);
}

#[test]
fn only_a_plain_comment_by_an_unknown_bot_earns_the_advice_on_chatter() {
    let plain = |login| by(login, "The preview is ready.").at(5);
    let rows = [
        (app([pull(1).comment(plain("preview[bot]"))]), true),
        (app([pull(1).comment(plain("coderabbitai[bot]"))]), false),
        (
            app([pull(1).comment(plain("preview[bot]"))])
                .settings(json!({ "findings": { "await": ["preview"] } })),
            false,
        ),
        (app([pull(1).thread(by("preview[bot]", "nit: a typo").at(5))]), false),
    ];
    for (row, (repo, is_advised)) in rows.into_iter().enumerate() {
        let run = GitHub::serve([repo]).run("gate acme/app#1");
        assert_eq!(
            (run.stdout.contains("not-quiet"), run.stdout.contains("chatter")),
            (true, is_advised),
            "{row}: {run}"
        );
    }
}

#[test]
fn a_replayed_gate_counts_the_quiet_period_from_the_last_update() {
    let github = GitHub::serve([app([pull(1).with(|pull| pull.touched = Some(ago(5)))])]);
    github.run("acme/app --save last.json");
    let reasons =
        ["gate acme/app#1", "gate 1 --from last.json"].map(|line| github.json(line)["reason"].take());
    assert_eq!(reasons, [CLEAR, "not-quiet"]);
}

#[test]
fn each_hold_is_listed_once_with_what_clears_it() {
    let holds = |repo: Repo| GitHub::serve([repo]).json("gate acme/app#1")["holds"].to_string();
    assert!(holds(app([pull(1).check(check("test", "IN_PROGRESS"))])).contains("when they have passed"));
    let awaiting = app([pull(1)]).settings(json!({ "findings": { "await": ["coderabbitai"] } }));
    assert_eq!(holds(awaiting).matches("no review of the current work").count(), 1);
}
