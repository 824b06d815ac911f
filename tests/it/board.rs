//! The board. tests/browser tries its page in a real browser.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::*;

const DAY: i64 = 24 * 60;

fn project() -> GitHub {
    let asked = |number| pull(number).author("ada").requesting("rita");
    let approved =
        |pull: Pull, minutes| pull.author("ada").review(by("rita", "").state("APPROVED").at(minutes));
    let old = |number| asked(number).opened(900 * DAY);
    let pulls = [
        approved(pull(1).opened(900 * DAY), 800 * DAY),
        pull(2).author("ada"),
        asked(3).label("API"),
        asked(4).conflicting().check(check("test", "FAILURE")).thread(by(BOT, "P1: a leak")).armed(),
        approved(pull(5), 60).armed(),
        old(6).draft(),
        old(7).comment(by("stale[bot]", "Still wanted?")),
        pull(8).author("updater[bot]"),
        old(9).comment(by("ada", "Any news?").at(29 * DAY)),
        old(10).with(|pull| pull.created = ago(DAY)),
    ];
    GitHub::serve([app(pulls).without_files()])
}

fn groups(github: &GitHub, flags: &str) -> String {
    let board = github.json(&format!("board acme/app {flags}"));
    let filled = items(&board["groups"]).iter().filter(|group| !numbers(group).is_empty());
    filled.map(|group| format!("{} {:?}", text(&group["id"]), numbers(group))).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_pull_request_is_in_the_first_group_that_fits() {
    let github = project();
    assert_eq!(
        groups(&github, ""),
        "merge [1] maintainers [2] reviewers [9, 10, 3] owners [4] machines [5] apps [8] drafts [6] dormant [7]"
    );
    assert_eq!(
        groups(&github, "--for RITA --active 7d"),
        "reviewers [10, 3] maintainers [2] dormant [7, 9] apps [8]"
    );
}

#[test]
fn it_can_be_narrowed_by_labels_and_author_and_turned_round() {
    let github = project();
    github.world(|world| {
        world.viewer = "bo";
        world.edit(9, |pull| pull.label("api").label("easy").author("bo"));
    });
    for (flags, shown) in [
        ("--label api", "reviewers [9, 3]"),
        ("--label api --sort newest", "reviewers [3, 9]"),
        ("--label api --label EASY", "reviewers [9]"),
        ("--author app/Updater", "apps [8]"),
        ("--author @me --label api", "reviewers [9]"),
        ("--author nobody", ""),
    ] {
        assert_eq!(groups(&github, flags), shown, "{flags}");
    }
    let board = github.json("board acme/app --label easy");
    assert_eq!(column(&board["groups"][2]["pull_requests"], "labels"), json!([["api", "easy"]]));
}

#[test]
fn it_keeps_to_the_width_with_no_marks_and_drops_a_label_that_does_not_fit() {
    let titled = |number, title: &str| pull(number).title(title).label("needs-docs");
    let github = GitHub::serve([app([titled(1, "Short"), titled(2, &"long ".repeat(30))])]);
    let table = github.run("board acme/app").stdout;
    assert_eq!(table.lines().map(|line| line.chars().count()).max(), Some(80), "{table}");
    assert!(table.contains("Short [needs-docs]") && table.matches('[').count() == 1, "{table}");
}

#[test]
fn a_failure_is_said_once_and_no_count_passes_for_the_whole() {
    let github = GitHub::serve((1..=12).map(|number| repo(&format!("acme/app{number}"), [pull(1)])));
    github.on_call(|_, _| Some(Trouble::error(Some("RATE_LIMITED"), "API rate limit exceeded")));
    let targets: Vec<String> = (1..=12).map(|number| format!("acme/app{number}")).collect();
    for format in ["html", "markdown", "slack", "table"] {
        let run = github.run(&format!("board {} --max-wait 0s --format {format}", targets.join(" ")));
        assert!(run.stdout.contains("INCOMPLETE") && !run.stdout.contains("0 open"), "{run}");
        assert!(run.stdout.matches("--max-wait").count() <= 1, "{run}");
    }
}

#[test]
fn it_folds_and_one_that_cannot_be_read_is_marked() {
    let github = project();
    github.world(|world| {
        world.repos[0].pulls.push(pull(11).opened(900 * DAY).with(|pull| pull.forbidden = true))
    });
    let runs = ["--limit 2", "--all --format markdown", "--format lines"]
        .map(|flags| github.run(&format!("board acme/app {flags}")).to_string());
    assert_snapshot!(runs.join("\n"));
}

#[test]
fn the_page_keeps_text_as_text_and_owns_up_to_a_failed_read() {
    let hostile = "</script><img src=x>\"\u{202e}##[error]";
    let pulls = [
        pull(1).title(hostile).body(&format!("Owner: {hostile}")).check(check(hostile, "FAILURE")),
        pull(2).thread(by(BOT, &format!("P1: `{hostile}` leaks"))),
        pull(3).with(|pull| pull.forbidden = true),
    ];
    let run = GitHub::serve([app(pulls)]).run("board acme/app --format html");
    assert!(run.code == 2 && run.stdout.contains("INCOMPLETE") && run.stdout.contains("&lt;img src=x&gt;"));
    assert!(["<img", "\u{202e}", "##["].iter().all(|live| !run.stdout.contains(live)));
}

#[test]
fn a_label_cannot_be_chosen_from_a_snapshot_without_labels() {
    let github = GitHub::serve([app([pull(1)])]);
    github.run("acme/app --save last.json");
    assert_eq!(github.json("board --from last.json --label api")["complete"], json!(false));
}
