//! The writes that let code in.

use serde_json::json;

use crate::support::gating::*;
use crate::support::*;

#[test]
fn a_direct_merge_needs_green_checks_its_own_job_aside() {
    let own = || labelled(1).ready().check(Check { run: 77, ..check("gate", "IN_PROGRESS") });
    let rows = [
        ("green", own().check(check("test", "SUCCESS")), None, CLEAR),
        ("red", own().check(check("test", "FAILURE")), None, "checks"),
        ("running", own().check(check("test", "IN_PROGRESS")), None, "checks"),
        ("cancelled", own().check(check("test", "CANCELLED")), None, "checks"),
        ("hidden", own().check(check("test", "SUCCESS")), Some(Forbidden::CheckRun), "checks"),
        (
            "only statuses hidden",
            own().check(Check { is_status: true, ..check("docs", "SUCCESS") }),
            Some(Forbidden::StatusContext),
            CLEAR,
        ),
        ("a fork with no checks", passed(fork(own())), None, "checks"),
        ("a green fork", passed(fork(own().check(check("test", "SUCCESS")))), None, CLEAR),
    ];
    for (name, pull, hidden, reason) in rows {
        let github = GitHub::serve([app([pull])]);
        github.world(|world| world.forbidden.extend(hidden));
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
    let green_status = Check { is_status: true, ..check("docs", "SUCCESS") };
    let ready = || passed(fork(labelled(1).ready()));
    let rows = [
        ("a green whole", ready().check(check("test", "SUCCESS")), CLEAR),
        ("a red whole", ready().check(check("test", "FAILURE")).check(green_status), "checks"),
        ("an unfinished whole", ready().check(check("test", "IN_PROGRESS")), "checks"),
        ("no check at all", ready(), "checks"),
    ];
    for (name, pull, reason) in rows {
        let github = GitHub::serve([app([pull])]);
        github.world(|world| world.forbidden.push(Forbidden::CheckRun));
        assert_eq!(github.json(MERGE_ONE)["reason"], reason, "{name}");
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
    check_reasons(repo, "--merge-if-ready", rows);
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
    assert_eq!(github.take_writes(), [ARM, MERGE]);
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
fn a_merge_queue_is_entered_once_and_a_repository_without_auto_merge_is_merged_when_ready() {
    let queue = Repo { merge_queue: true, ..app([labelled(1).ready()]) };
    let free = Repo { auto_merge_allowed: false, ..repo("acme/free", [labelled(1), labelled(2).ready()]) };
    let github = GitHub::serve([queue, free]);
    assert_eq!([github.run(PASS).code, github.run(PASS).code], [0, 0]);
    assert_eq!(github.take_writes(), [ARM, MERGE]);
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
    assert_eq!(github.take_writes(), [ARM, DISARM].repeat(3));
}

#[test]
fn githubs_word_that_it_could_merge_now_outranks_a_stale_merge_state() {
    let github = GitHub::serve([app([pull(1)])]);
    let refusal = Trouble::error(Some("UNPROCESSABLE"), "Pull request is in clean status");
    github.on_call(move |call, _| call.mutation.then(|| refusal.clone()));
    assert_eq!(github.json("gate acme/app#1 --apply")["actions"], json!(["ready"]));
}

#[test]
fn a_running_check_is_left_to_github_only_where_that_would_wait_for_it() {
    let running = |required| pull(1).check(Check { required, ..check("test", "IN_PROGRESS") });
    for (pull, actions) in
        [(running(true), json!(["armed"])), (running(true).ready(), json!([])), (running(false), json!([]))]
    {
        let github = GitHub::serve([app([pull])]);
        assert_eq!(github.json("gate acme/app#1 --apply")["actions"], actions);
        github.take_writes();
    }
}

#[test]
fn without_auto_merge_only_a_pass_that_may_merge_can_leave_it_for_later() {
    let github = GitHub::serve([Repo { auto_merge_allowed: false, ..app([labelled(1)]) }]);
    let reason = |flags| github.json(&format!("gate acme/app#1 --apply {flags}"))["reason"].take();
    let all_flags = ["--merge-if-ready", "--label auto-merge", "--label auto-merge --merge-if-ready"];
    assert_eq!(all_flags.map(reason), ["error", "error", CLEAR]);
}
