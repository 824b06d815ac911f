//! `show` says how a pull request came to merge.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::*;

fn labelled(pull: Pull, minutes: i64, by: &str) -> Pull {
    pull.label("auto-merge").event("LabeledEvent", minutes, by, "auto-merge")
}

fn record(github: &GitHub, number: usize) -> Value {
    github.json(&format!("show acme/app#{number}"))["record"].take()
}

#[test]
fn what_became_of_each_finding() {
    let early = |words: &str| pull(0).opened(300).thread(by(BOT, words).at(250));
    let answer = |minutes| signed("Dev3", "The caller closes it.").at(minutes);
    let approval = |login: &str| by(login, "").state("APPROVED").at(70);
    let rows = [
        ("late", pull(0).thread(by(BOT, "P1: it leaks").at(20)).resolved_by("rita"), "late rita"),
        ("resolved", early("P0: it leaks").resolved_by("rita"), "acknowledged rita"),
        (
            "named by an Ack",
            pull(0).comment(by(BOT, "P1: it leaks")).ack(by("mona", "").at(40), "issuecomment-1"),
            "acknowledged mona",
        ),
        (
            "taken back",
            pull(0).thread(by("rita", "It leaks.").at(90)).review(approval("rita")),
            "settled rita",
        ),
        ("signed off", labelled(early("P2: it is slow").reply(answer(200)), 60, "mona"), "settled mona"),
        ("its file changed", early("P2: it is slow").commit(200), "changed"),
        (
            "a reply",
            early("P2: it is slow").empty_commit(200).changing("b.rs").reply(answer(190)),
            "answered",
        ),
        ("no file", pull(0).opened(300).comment(by(BOT, "P1: it leaks").at(250)).commit(200), "answered"),
        ("grave, and only changed", early("P0: it leaks").commit(200), "open"),
        ("grave, and only disputed", early("P0: it leaks").reply(answer(200)), "open"),
        (
            "a verdict that was replaced",
            pull(0)
                .comment(signed("Reviewer2", "Verdict: FAIL").at(90))
                .comment(signed("Reviewer2", "Verdict: PASS").at(80)),
            "settled Reviewer2",
        ),
    ]
    .map(|(label, pull, wanted)| (label, pull.merged(30), wanted));
    let github = serve_rows(app([]), &rows);
    for (number, (label, _, wanted)) in (1..).zip(&rows) {
        let findings = record(&github, number)["findings"].take();
        let [finding] = items(&findings) else { panic!("{label}: {findings}") };
        let found =
            format!("{} {}", text(&finding["outcome"]), finding["cleared_by"].as_str().unwrap_or_default());
        assert_eq!(found.trim(), *wanted, "{label}");
    }
}

#[test]
fn who_signed_it_off() {
    let by_hand = |pull: Pull| Pull { merged_by: Some("mona"), ..pull };
    let unlabelled =
        |pull: Pull| Pull { labels: Vec::new(), ..pull.event("UnlabeledEvent", 20, VIEWER, "auto-merge") };
    let rows = [
        (
            "an agent's pass and label",
            labelled(pull(0).comment(signed("Reviewer2", "Verdict: PASS")), 50, TEAM),
            "",
        ),
        (
            "a label that was taken off after the merge",
            unlabelled(labelled(pull(0), 50, "mona")),
            "mona label",
        ),
        ("a label after the merge", labelled(pull(0), 20, "mona"), ""),
        (
            "a pass and a merge",
            by_hand(pull(0).review(by("mona", "").state("APPROVED"))),
            "mona pass, mona merge",
        ),
        ("auto-merge in her name", by_hand(pull(0).event("AutoSquashEnabledEvent", 50, "mona", "")), ""),
    ]
    .map(|(label, pull, wanted)| (label, pull.merged(30), wanted));
    let github = serve_rows(app([]), &rows);
    for (number, (label, _, wanted)) in (1..).zip(&rows) {
        let sign_offs = record(&github, number)["sign_offs"].take();
        let found: Vec<String> = items(&sign_offs)
            .iter()
            .map(|one| format!("{} {}", text(&one["by"]), text(&one["how"])))
            .collect();
        assert_eq!(found.join(", "), *wanted, "{label}");
    }
}

#[test]
fn it_reads_as_a_story_in_time_order() {
    let story = pull(1)
        .opened(3000)
        .thread(by(BOT, "P2: it is `slow` @rita").at(2950))
        .comment(signed("Reviewer2", "Verdict: FAIL\n\nIt has no test.").at(2900))
        .commit(2800)
        .comment(signed("Reviewer2", "Verdict: PASS").at(2700))
        .thread(by(BOT, "P0: the token is logged").at(2600));
    let story = Pull { merged_by: Some("mona"), ..labelled(story, 2500, TEAM).merged(2400) };
    let github = GitHub::serve([app([
        story.thread(by("rita", "P1: it races").at(2300)),
        Pull { state: "CLOSED", ..pull(2) },
    ])]);
    assert_snapshot!(
        [1, 2].map(|number| github.run(&format!("show acme/app#{number}")).to_string()).join("\n")
    );
    assert_eq!(
        [1, 2].map(|number| github.json(&format!("show acme/app#{number}"))["state"].take()),
        ["merged", "closed"]
    );
}

#[test]
fn a_long_record_keeps_what_was_open_and_counts_the_rest() {
    let busy = (0..60).fold(pull(1).opened(3000), |pull, _| {
        pull.thread(by(BOT, "P1: it leaks").at(2900)).resolved_by("rita")
    });
    let github = GitHub::serve([app([busy.thread(by(BOT, "P2: it is slow").at(2800)).merged(2000)])]);
    let run = github.run("show acme/app#1 --budget 3000 --format json");
    let record = &run.json()["record"];
    let kept = items(&record["findings"]);
    assert!(run.stdout.len() < 3100 && kept.len() > 1);
    assert_eq!(
        (&kept[kept.len() - 1]["outcome"], &record["omitted"]),
        (&json!("open"), &json!(61 - kept.len()))
    );
}

#[test]
fn half_a_conversation_gives_no_record() {
    let github = GitHub::serve([app([pull(1)
        .opened(300)
        .thread(by(BOT, "P2: slow").at(250))
        .resolved_by("rita")
        .commit(200)
        .merged(30)])]);
    github.run("acme/app --save sweep.json");
    assert!(github.run("show 1 --from sweep.json").stdout.contains("there is no record of its merge"));
    github.world(|world| world.pull(1).forbidden = true);
    let run = github.run("show acme/app#1 --format json");
    assert_eq!((run.code, &run.json()["record"], &run.json()["state"]), (2, &Value::Null, &json!("merged")));
}
