//! Someone with one agent, a review bot and no policy: one command waits and says what to do, and one merges.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::*;

/// The fake's repository is `acme/app`, so this login owns it.
const OWNER: &str = "acme";

fn own(number: u32) -> Pull {
    pull(number).author(OWNER).body("Adds retries.")
}

fn rebutted(words: &str) -> Pull {
    own(0).thread(by(BOT, words).at(90)).reply(by(OWNER, "The caller holds the lock.").at(80))
}

#[test]
fn they_need_no_reviewer_and_acknowledge_by_replying_and_resolving() {
    let rows = vec![
        ("nothing is open", own(0), "merge owner acme"),
        ("rebutted", rebutted("P2: it races"), "ack maintainer acme"),
        ("and resolved", rebutted("P2: it races").resolved_by(OWNER), "merge owner acme"),
        (
            "resolved with no reply",
            own(0).thread(by(BOT, "P2: it races")).resolved_by(OWNER),
            "findings owner acme",
        ),
        ("a grave one", rebutted("P1: it races").resolved_by(OWNER), "ack maintainer acme"),
        ("a grave one that was fixed", rebutted("P1: it races").commit(70), "merge owner acme"),
        (
            "upheld after the reply",
            rebutted("P2: it races")
                .reply(by(BOT, "P2: it still races on Windows").at(70))
                .resolved_by(OWNER),
            "findings owner acme",
        ),
        ("a review that they asked for", own(0).requesting("rita"), "review reviewer rita"),
        ("their own hold", own(0).label("do-not-merge"), "held maintainer acme"),
        ("a visitor's", pull(0).author("zed"), "triage maintainer"),
    ];
    check_rows(app([]).without_files(), rows, turn);
    check_rows(app([]).without_files(), vec![("no finding", own(0), "")], rules);

    let with_a_team = app([]).file(POLICY, json!({ "reviewers": ["rita"] }));
    let rows = vec![
        ("with a roster", own(0), "triage maintainer"),
        ("the same", rebutted("P2: it races").resolved_by(OWNER), "ack maintainer rita"),
    ];
    check_rows(with_a_team, rows, turn);
    let trusting = app([]).file(POLICY, json!({ "selfReview": [OWNER] }));
    check_rows(
        trusting,
        vec![("in selfReview", rebutted("P0: it races").resolved_by(OWNER), "merge owner acme")],
        turn,
    );
}

#[test]
fn an_order_offers_only_the_threads_that_they_can_clear() {
    let both =
        rebutted("P2: it races").thread(by(BOT, "P0: it leaks").at(90)).reply(by(OWNER, "It cannot.").at(80));
    let github = GitHub::serve([app([both.renumbered(1)]).without_files()]);
    let order = github.json("show acme/app#1")["orders"][0].take();
    let resolves: Vec<_> =
        items(&order["commands"]).iter().filter(|command| command["for"] == "resolve").collect();
    assert_eq!((resolves.len(), &resolves[0]["url"]), (1, &order["findings"][1]["url"]));
    assert_snapshot!(format!("{}\n\n{}", text(&order["ask"]), github.run("gate acme/app#1")));
    assert_eq!(github.json("dispatch acme/app")["open"], json!([]));
}

#[test]
fn what_they_write_themselves_is_in_the_order_but_is_no_news() {
    let github = GitHub::serve([app([own(1).thread(by(BOT, "P2: it races"))]).without_files()]);
    for command in ["inbox acme acme/app", "show acme/app#1"] {
        github.world(|world| world.pull(1).comments.clear());
        let cursor = github.json(command)["cursor"].take();
        github.world(|world| world.edit(1, |pull| pull.comment(by(OWNER, "Call it --dry-run.").at(5))));
        assert_eq!(github.json(command)["orders"][0]["comments"][0]["text"], "Call it --dry-run.");
        assert_eq!(github.json(&format!("{command} --after {}", text(&cursor)))["orders"], json!([]));
    }
}

type Change = fn(Pull) -> Pull;

/// Has the world change before these polls of a wait, counted from 1.
fn before_polls(github: &GitHub, changes: Vec<(usize, Change)>) {
    let mut polls = 0;
    github.on_call(move |call, world| {
        if call.asks("pullRequest") && call.asks("object") {
            polls += 1;
            changes.iter().filter(|(poll, _)| *poll == polls).for_each(|(_, change)| world.edit(1, change));
        }
        None
    });
}

#[test]
fn show_follows_the_checked_out_branch_to_its_merge() {
    let github = GitHub::serve([app([own(1).ready().check(check("unit", "IN_PROGRESS"))]).without_files()]);
    github.git("init --quiet --initial-branch change-1");
    github.git("remote add origin https://github.example/acme/app.git");
    let follow = |wait: &str| {
        let run = github.run(&format!("show --wait {wait} --interval 10ms --after @cursor --format json"));
        let shown = run.json();
        github.write("cursor", text(&shown["cursor"]));
        format!("{} {} {}", run.code, text(&shown["state"]), column(&shown["orders"], "waiting"))
    };
    assert_eq!([follow("0s"), follow("30ms")], [r#"1 open ["running"]"#, "1 open []"]);

    before_polls(&github, vec![(3, |pull| pull.thread(by(BOT, "P2: it races").at(50)))]);
    assert_eq!([follow("1h"), follow("30ms")], [r#"0 open ["findings"]"#, "1 open []"]);

    before_polls(&github, vec![(2, |pull| pull.commit(40).check(check("unit", "SUCCESS")))]);
    assert_eq!(follow("1h"), r#"0 open ["merge"]"#);
    assert_eq!(github.json("gate --apply --merge-if-ready")["actions"], json!(["merged"]));
    assert_eq!(github.take_writes(), ["mergePullRequest"]);
    assert_eq!(follow("1h"), "0 merged []");
    assert_eq!(github.run("inbox acme acme/app#1 --wait 1h").code, 1);
}

#[test]
fn a_blocker_that_was_nobodys_is_news_when_it_becomes_the_owners() {
    let github = GitHub::serve([app([own(1).body("Depends on #2"), own(2)]).without_files()]);
    let first = github.json("show acme/app#1");
    assert_eq!(turn(&first["orders"][0]), "blocked none");
    github.world(|world| world.pull(2).state = "CLOSED");
    let next = github.json(&format!("show acme/app#1 --wait 0s --after {}", text(&first["cursor"])));
    assert_eq!(turn(&next["orders"][0]), "blocked owner acme");
}

#[test]
fn a_wait_ends_when_it_closes_and_outlasts_a_failed_read() {
    for command in ["show acme/app#1", "inbox acme acme/app#1"] {
        let github = GitHub::serve([app([own(1).requesting("rita")]).without_files()]);
        let unreadable: fn(Pull) -> Pull = |pull| Pull { forbidden: true, ..pull };
        before_polls(
            &github,
            vec![(2, unreadable), (4, |pull| Pull { forbidden: false, state: "CLOSED", ..pull })],
        );
        let run = github.run(&format!("{command} --wait 1h --interval 10ms --format json"));
        assert!(run.json()["complete"] == true && run.stderr.contains("still waiting"), "{run}");
    }
}
