//! Passes of `gate --label`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::gating::*;
use crate::support::*;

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
    assert_eq!(writes[..3], [DISARM; 3]);
    let comments: Vec<String> = github.world(|world| {
        let all = world.repos.iter().flat_map(|repo| &repo.pulls).flat_map(|pull| &pull.comments);
        all.filter(|post| post.author == VIEWER).map(|post| post.body.clone()).collect()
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
    assert_eq!(github.take_writes(), [DISARM]);
}

#[test]
fn a_pass_says_once_what_is_wrong_with_a_repository() {
    let queue = Repo { merge_queue: true, ..app([labelled(1).commit(0), labelled(2).commit(0)]) };
    let notes = GitHub::serve([queue, repo("acme/lib", [labelled(1).commit(0)])]).json(PASS)["notes"].take();
    assert!(matches!(items(&notes), [note] if text(note).starts_with("acme/app: a merge queue")), "{notes}");
}

#[test]
fn the_comment_gives_the_move_to_the_owner_until_the_finding_is_contested() {
    let found = || labelled(1).comment(leak().at(90));
    let rows = [
        (found().comment(by("rita", "@Chief, is this wanted?")), "Dev3"),
        (found().comment(signed("Dev3", "The caller closes it.")), "Reviewer2"),
    ];
    for (pull, who) in rows {
        let github = GitHub::serve([app([pull])]);
        github.run(PASS);
        assert_eq!(github.take_writes(), ["addComment"]);
        let comment = github.world(|world| world.pull(1).comments.last().unwrap().body.clone());
        assert!(comment.contains(&format!("**Whose move:** `{who}`")), "{comment}");
    }
}

#[test]
fn quick_writes_are_a_second_apart() {
    let github = GitHub::serve([app([labelled(1), labelled(2)])]);
    github.world(|world| world.write_takes = chrono::TimeDelta::zero());
    let (sender, sent) = std::sync::mpsc::channel();
    github.on_call(move |call, _| {
        if call.mutation {
            sender.send(std::time::Instant::now()).unwrap();
        }
        None
    });
    github.run(PASS);
    let times: Vec<_> = sent.try_iter().collect();
    assert_eq!(github.take_writes(), [ARM, ARM]);
    assert!((times[1] - times[0]).as_secs() >= 1);
}
