//! What holds a merge, the writes that let code in, and `gate --label`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::*;

const CLEAR: &str = "quiet+clean";
const MERGE: &str = "mergePullRequest";
const PASS: &str = "gate --org acme --label auto-merge --apply --merge-if-ready";
const MERGE_ONE: &str = "gate acme/app#1 --apply --merge-if-ready";

fn labelled(number: u32) -> Pull {
    pull(number).label("auto-merge")
}

fn leak() -> Said {
    by(BOT, "P1: a leak")
}

fn fork(pull: Pull) -> Pull {
    Pull { fork: true, ..pull }
}

fn passed(pull: Pull) -> Pull {
    pull.comment(signed("Reviewer2", "Verdict: PASS"))
}

fn check_reasons(repo: Repo, flags: &str, rows: Vec<(&str, Pull, &str)>) {
    let pulls = (1..).zip(&rows).map(|(number, (_, pull, _))| Pull { number, ..pull.clone() }).collect();
    let github = GitHub::serve([Repo { pulls, ..repo }]);
    for (number, (name, _, reason)) in (1..).zip(rows) {
        assert_eq!(github.json(&format!("gate acme/app#{number} {flags}"))["reason"], reason, "{name}");
    }
}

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
        ("one that GitHub enforces", objected(), CLEAR),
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
        ("red checks are for GitHub to wait for", pull(0).check(check("test", "FAILURE")), CLEAR),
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
        ("and a commit followed", disarmed_by("mona").commit(40), CLEAR),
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
        ("a finding", labelled(0).comment(leak().at(1)), "disabled"),
    ];
    check_reasons(app([]), "--label auto-merge --quiet-period 0", rows);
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
fn a_direct_merge_needs_green_checks_its_own_job_aside() {
    let own = || labelled(1).ready().check(Check { run: 77, ..check("gate", "IN_PROGRESS") });
    let rows = [
        ("green", own().check(check("test", "SUCCESS")), "", CLEAR),
        ("red", own().check(check("test", "FAILURE")), "", "checks"),
        ("running", own().check(check("test", "IN_PROGRESS")), "", "checks"),
        ("cancelled", own().check(check("test", "CANCELLED")), "", "checks"),
        ("hidden", own().check(check("test", "SUCCESS")), "CheckRun", "checks"),
        (
            "only statuses hidden",
            own().check(Check { is_status: true, ..check("docs", "SUCCESS") }),
            "StatusContext",
            CLEAR,
        ),
        ("a fork with no checks", passed(fork(own())), "", "checks"),
        ("a green fork", passed(fork(own().check(check("test", "SUCCESS")))), "", CLEAR),
    ];
    for (name, pull, hidden, reason) in rows {
        let github = GitHub::serve([app([pull])]);
        github.world(|world| world.forbidden.push(hidden));
        let run = github.run_with(
            &format!("{MERGE_ONE} --format json"),
            &[("GITHUB_ACTIONS", "true"), ("GITHUB_RUN_ID", "77")],
        );
        assert_eq!(
            (&run.json()["reason"], github.take_writes() == [MERGE]),
            (&json!(reason), reason == CLEAR),
            "{name}"
        );
    }
}

#[test]
fn with_check_runs_hidden_a_fork_merges_only_on_a_success_that_can_be_believed() {
    let status = |state| Check { is_status: true, ..check("docs", state) };
    let ready = || passed(fork(labelled(0).ready()));
    let rows = [
        ("a green whole", ready().check(check("test", "SUCCESS")), CLEAR),
        ("a red whole", ready().check(check("test", "FAILURE")).check(status("SUCCESS")), "checks"),
        ("an unfinished whole", ready().check(check("test", "IN_PROGRESS")), "checks"),
        ("no check at all", ready(), "checks"),
    ];
    for (name, pull, reason) in rows {
        let github = GitHub::serve([app([Pull { number: 1, ..pull }])]);
        github.world(|world| world.forbidden.push("CheckRun"));
        assert_eq!(github.json("gate acme/app#1 --merge-if-ready --apply")["reason"], reason, "{name}");
        assert_eq!(github.take_writes() == [MERGE], reason == CLEAR, "{name}");
    }
}

#[test]
fn a_skipped_or_ignored_check_does_not_vouch_for_a_fork() {
    let ready = || passed(fork(labelled(0).ready()));
    let rows = vec![
        ("skipped", ready().check(check("test", "SKIPPED")), "checks"),
        ("ignored", ready().check(check("greeting", "SUCCESS")), "checks"),
    ];
    let repo = app([]).settings(json!({ "checks": { "ignore": ["greeting"] } }));
    check_reasons(repo, "--apply --merge-if-ready", rows);
}

#[test]
fn a_pause_or_a_failure_before_the_merge_means_another_read() {
    let limit = Response::new(403, json!({ "message": "You have exceeded a secondary rate limit" }))
        .header("retry-after", 1);
    type When = fn(&Call) -> bool;
    let troubles: [(When, Trouble); 3] = [
        (|call| call.mutation, Trouble::Instead(limit.clone())),
        (|call| call.asks("checkSuites"), Trouble::Instead(limit)),
        (|call| call.asks("checkSuites"), Trouble::status(502)),
    ];
    for (when, trouble) in troubles {
        let github = GitHub::serve([app([pull(1).ready()])]);
        let mut trouble = Some(trouble);
        github.on_call(move |call, world| {
            let trouble = trouble.take_if(|_| when(call))?;
            world.edit(1, |pull| pull.comment(leak().at(0)));
            Some(trouble)
        });
        assert_eq!(github.json(MERGE_ONE)["reason"], "findings");
        assert_eq!(github.take_writes(), ["addComment"]);
    }
}

#[test]
fn a_merge_with_no_answer_is_never_sent_again() {
    for (trouble, code) in [(Trouble::status(500), 2), (Trouble::After(Response::new(500, "")), 0)] {
        let github = GitHub::serve([app([pull(1).ready()])]);
        github.on_call(move |call, _| call.mutation.then(|| trouble.clone()));
        assert_eq!(github.run(MERGE_ONE).code, code);
        assert_eq!(github.take_calls().iter().filter(|call| call.mutation).count(), 1);
        github.take_writes();
    }
}

#[test]
fn one_that_becomes_ready_as_it_is_armed_is_read_again_and_merged() {
    let github = GitHub::serve([app([pull(1)])]);
    github.on_call(|call, world| {
        world.pull(1).mergeable |= call.mutation;
        None
    });
    assert_eq!(github.json(MERGE_ONE)["actions"], json!(["merged"]));
    assert_eq!(github.take_writes(), ["enablePullRequestAutoMerge", MERGE]);
}

#[test]
fn a_base_that_has_just_moved_waits_for_the_next_pass() {
    let github = GitHub::serve([app([labelled(1).ready()])]);
    let moved =
        Trouble::error(Some("UNPROCESSABLE"), "Base branch was modified. Review and try the merge again.");
    github.on_call(move |call, _| call.mutation.then(|| moved.clone()));
    let (pass, one) = (github.run(PASS), github.run(MERGE_ONE));
    assert!(pass.code == 0 && pass.stdout.contains("later pass"), "{pass}");
    assert!(one.code == 2 && one.stderr.contains("Base branch was modified"), "{one}");
}

#[test]
fn what_can_never_work_is_said_before_the_wait() {
    let repos = [
        (Repo { auto_merge_allowed: false, ..app([pull(1).commit(0)]) }, "does not allow auto-merge"),
        (Repo { merge_queue: true, ..app([pull(1).commit(0)]) }, "use an app's token"),
    ];
    for (repo, words) in repos {
        let run = GitHub::serve([repo]).run("gate acme/app#1 --apply --wait --quiet-period 100ms");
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
        (app([pull(1).conflicting()]), "", "it conflicts with its base"),
        (app([pull(1).check(check("test", "FAILURE"))]), "", "a check is failing"),
        (
            app([pull(1).comment(by("coderabbitai[bot]", "## Review skipped"))]),
            "",
            "coderabbitai did not review",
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
fn what_it_does_not_judge_it_neither_reads_nor_comments_on() {
    let github = GitHub::serve([app([pull(1).comment(leak()), labelled(2).armed()])]);
    assert_eq!(github.json("gate acme/app#1 --label auto-merge --apply")["reason"], "ineligible");
    assert!(!github.take_calls().iter().any(|call| call.asks("comments")));
    assert_eq!(
        github.json("gate acme/app#2 --label auto-merge --apply --quiet-period 0")["actions"],
        json!([])
    );
}

#[test]
fn a_merge_queue_is_entered_once_and_a_repository_without_auto_merge_is_merged_when_ready() {
    let queue = Repo { merge_queue: true, ..app([labelled(1).ready()]) };
    let free = Repo { auto_merge_allowed: false, ..repo("acme/free", [labelled(1), labelled(2).ready()]) };
    let github = GitHub::serve([queue, free]);
    assert_eq!([github.run(PASS).code, github.run(PASS).code], [0, 0]);
    assert_eq!(github.take_writes(), ["enablePullRequestAutoMerge", MERGE]);
}

#[cfg(unix)]
#[test]
fn a_signal_disarms_an_unconfirmed_arm_and_no_other() {
    use std::process::{Command, Stdio};
    use std::sync::mpsc;
    for is_new in [true, false] {
        let github = GitHub::serve([app([if is_new { pull(1) } else { pull(1).armed() }])]);
        let (sender, reached) = mpsc::channel();
        let mut sender = Some(sender);
        github.on_call(move |call, world| {
            let sender = sender.take_if(|_| world.pull(1).armed.is_some() && !call.mutation)?;
            sender.send(()).unwrap();
            Some(Trouble::Silence)
        });
        let gate = github
            .command("gate acme/app#1 --apply")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        reached.recv().unwrap();
        Command::new("sh").args(["-c", &format!("kill {}", gate.id())]).status().unwrap();
        assert_eq!(Run::from(gate.wait_with_output().unwrap()).code, 2);
        assert_eq!(github.world(|world| world.pull(1).armed.is_some()), !is_new);
        github.take_writes();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_disarms() {
    let github = GitHub::serve([app([labelled(1)])]);
    let codes = [
        github.command("gate acme/app#1 --apply").env("GITHUB_OUTPUT", "/dev/full").output(),
        github
            .command("gate acme/app#1 --apply")
            .stdout(std::fs::File::create("/dev/full").unwrap())
            .output(),
        github.command(PASS).stdout(std::fs::File::create("/dev/full").unwrap()).output(),
    ];
    assert_eq!(codes.map(|output| output.unwrap().status.code()), [Some(2); 3]);
    assert_eq!(github.take_writes(), ["enablePullRequestAutoMerge", "disablePullRequestAutoMerge"].repeat(3));
}

#[test]
fn a_pass_brings_every_pull_request_to_its_state_and_the_next_writes_nothing() {
    let unlabelled = |number| pull(number).armed().event("UnlabeledEvent", 30, "mona", "auto-merge");
    let pulls = [
        labelled(1),
        labelled(2).armed().comment(leak()),
        labelled(3).commit(5),
        labelled(4).armed().comment(by(BOT, "Deployed.").at(5)),
        unlabelled(5).draft(),
        Pull { armed_by: Some("mona"), ..unlabelled(6).comment(leak()) },
        unlabelled(7).event("AutoMergeEnabledEvent", 20, VIEWER, ""),
        pull(8).armed().comment(leak()),
    ];
    let github = GitHub::serve([
        app(pulls),
        repo("acme/lib", [labelled(1).ready(), labelled(2).label("do-not-merge")]),
    ]);
    let first = github.run(PASS);
    let writes = github.take_writes();
    assert_eq!(writes[..3], ["disablePullRequestAutoMerge"; 3]);
    let comments: Vec<String> = github.world(|world| {
        let all = world.repos.iter().flat_map(|repo| &repo.pulls).flat_map(|pull| &pull.comments);
        all.filter(|said| said.author == VIEWER).map(|said| said.body.clone()).collect()
    });
    assert_snapshot!(format!("{first}\n{}\n{}", github.run(PASS), comments.join("\n\n")));
}

#[test]
fn one_that_fails_is_disarmed_and_stops_no_other() {
    let github = GitHub::serve([app([labelled(1).armed().with(|pull| pull.forbidden = true), labelled(2)])]);
    let run = github.run(&format!("{PASS} --format json"));
    let done: Vec<Value> =
        items(&run.json()["decisions"]).iter().map(|decision| decision["actions"].clone()).collect();
    assert_eq!((run.code, json!(done)), (2, json!([["disarmed"], ["armed"]])));
    github.take_writes();
}

#[test]
fn a_settled_pass_over_300_pull_requests_with_30_labelled_costs_at_most_50_points() {
    let mut busy = workload::workload(300, 1);
    for pull in busy.pulls.iter_mut().step_by(10) {
        pull.labels.push("auto-merge".into());
    }
    let github = GitHub::serve([busy]);
    assert_eq!(items(&github.json("gate acme/app --label auto-merge")["decisions"]).len(), 30);
    let calls = github.take_calls();
    assert!(calls.iter().all(|call| call.asked("timelineItems").len() <= 1));
    let points: i64 = calls.iter().map(|call| call.points).sum();
    assert!(points <= 50, "{points}");
}

#[test]
fn an_arm_in_the_second_that_the_label_came_off_is_removed() {
    let armed = pull(1).armed().event("AutoMergeEnabledEvent", 30, VIEWER, "");
    let github = GitHub::serve([app([armed.event("UnlabeledEvent", 30, "mona", "auto-merge")])]);
    github.run(PASS);
    assert_eq!(github.take_writes(), ["disablePullRequestAutoMerge"]);
}

#[test]
fn a_pass_says_once_what_is_wrong_with_a_repository() {
    let queue = Repo { merge_queue: true, ..app([labelled(1).commit(0), labelled(2).commit(0)]) };
    let notes = GitHub::serve([queue, repo("acme/lib", [labelled(1).commit(0)])]).json(PASS)["notes"].take();
    assert!(matches!(items(&notes), [note] if text(note).starts_with("acme/app: a merge queue")), "{notes}");
}

#[test]
fn githubs_word_that_it_could_merge_now_outranks_a_stale_merge_state() {
    let github = GitHub::serve([app([pull(1)])]);
    let refusal = Trouble::error(Some("UNPROCESSABLE"), "Pull request is in clean status");
    github.on_call(move |call, _| call.mutation.then(|| refusal.clone()));
    assert_eq!(github.json("gate acme/app#1 --apply")["actions"], json!(["ready"]));
}

#[test]
fn a_gate_that_is_off_lists_no_findings() {
    let decision = GitHub::serve([app([labelled(1).comment(leak())])])
        .json("gate acme/app#1 --label auto-merge --quiet-period 0");
    assert_eq!((&decision["clear"], &decision["findings"]), (&json!(true), &json!([])));
}
