//! Which commit or reply answers a finding, replies that raise one, and findings that come after the merge.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::*;

const OPEN: &str = "unaddressed-finding";
const ROUND: &str = "acme/app --since last.json --save last.json";

/// A thread on src/upload.rs, raised on the first commit.
fn raised_by(login: &str) -> Pull {
    pull(1).opened(500).thread(by(login, "This drops the error.").at(400))
}

trait Elsewhere {
    fn commit_elsewhere(self, minutes: i64) -> Self;
}

impl Elsewhere for Pull {
    fn commit_elsewhere(self, minutes: i64) -> Self {
        self.empty_commit(minutes).changing("README.md")
    }
}

fn pass(minutes: i64) -> Post {
    signed("Reviewer2", "Verdict: PASS").at(minutes)
}

#[test]
fn only_an_answer_clears_a_finding_on_earlier_work() {
    let elsewhere = || raised_by(BOT).commit_elsewhere(120);
    let answered = || raised_by("rita").reply(signed("Dev3", "The caller logs it.").at(300));
    let buried = (0..30)
        .fold(raised_by(BOT).ack(by("mona", "").at(390), "discussion_r1002"), |pull, index| {
            pull.comment(signed("Dev3", "Working.").at(300 - index))
        });
    let rows = vec![
        ("its file changed", raised_by(BOT).commit(120), ""),
        ("another file did", elsewhere(), OPEN),
        ("its file, and then another", raised_by(BOT).commit(200).commit_elsewhere(120), ""),
        ("its thread is outdated", elsewhere().with(|pull| pull.threads[0].outdated = true), ""),
        ("the author resolved it", elsewhere().resolved_by(TEAM), ""),
        ("a deleted account did", elsewhere().resolved_by(""), OPEN),
        ("the owner says where the fix is", elsewhere().reply(signed("Dev3", "Fixed in the caller.")), ""),
        ("so does the author's login", elsewhere().reply(by(TEAM, "Fixed in the caller.")), ""),
        ("a promise", elsewhere().reply(signed("Dev3", "Good catch, I will fix it.")), OPEN),
        ("answered before the commit", answered().commit_elsewhere(120), ""),
        ("and upheld", answered().reply(by("rita", "It does not.").at(250)).commit_elsewhere(120), OPEN),
        (
            "by a passer-by",
            answered()
                .reply(Post { outsider: true, ..by("zed", "It does not.").at(250) })
                .commit_elsewhere(120),
            "",
        ),
        ("the new work was passed", elsewhere().comment(pass(60)), ""),
        (
            "work in between was",
            raised_by(BOT).commit_elsewhere(300).comment(pass(250)).commit_elsewhere(120),
            "",
        ),
        ("only the same work was", raised_by(BOT).comment(pass(350)).commit_elsewhere(120), OPEN),
        (
            "she approved since",
            raised_by("rita").review(by("rita", "").state("APPROVED").at(350)).commit_elsewhere(120),
            "",
        ),
        ("a bot approved", elsewhere().review(by(BOT, "").state("APPROVED")), OPEN),
        ("an Ack: under later talk", buried.commit_elsewhere(120), ""),
        (
            "withdrawn",
            raised_by(BOT).reply(by(BOT, "This was a false positive.").at(390)).commit_elsewhere(120),
            "",
        ),
        (
            "a finding with no file",
            pull(1).opened(500).comment(by(BOT, "P1: a leak").at(400)).commit_elsewhere(120),
            "",
        ),
    ];
    check_rows(app([]), rows, rules);
    let old_way = app([]).settings(json!({ "findings": { "any_commit_answers": true } }));
    check_rows(old_way, vec![("any commit answers", elsewhere(), "")], rules);
}

#[test]
fn a_reviewer_can_reopen_a_point_in_a_reply() {
    let fixed = || raised_by("rita").commit(200);
    let reopened = || fixed().reply(by("rita", "It still leaks.").at(150));
    let rows = vec![
        ("it still leaks", reopened(), OPEN),
        (
            "by a reviewer who signs",
            fixed().reply(signed("Reviewer2", "The other branch drops it too.")),
            OPEN,
        ),
        ("she is content", fixed().reply(by("rita", "Thanks, that does it.")), ""),
        ("she takes it back", reopened().reply(by("rita", "Never mind, I misread.")), ""),
        ("another agrees", reopened().reply(by("mona", "Agreed.")), OPEN),
        ("a commit elsewhere", reopened().commit_elsewhere(120), OPEN),
        ("a commit to its file", reopened().commit(120), ""),
        ("she then approves", reopened().review(by("rita", "").state("APPROVED")), ""),
        ("the thread is resolved", reopened().resolved_by("rita"), ""),
        ("unsigned, from the author's login", fixed().reply(by(TEAM, "It no longer drops it.")), ""),
        ("a passer-by", fixed().reply(Post { outsider: true, ..by("zed", "It still leaks.") }), ""),
    ];
    check_rows(app([]), rows, rules);
}

#[test]
fn a_reply_by_someone_who_then_passes_does_not_hand_the_finding_back() {
    let disputed = || {
        pull(0)
            .thread(by(BOT, "This drops the error.").at(90))
            .reply(signed("Dev3", "No, the caller will handle it.").at(80))
    };
    let weighed = || disputed().reply(signed("Reviewer2", "Let me look at the caller.").at(70));
    let rows = vec![
        ("disputed", disputed(), "reply"),
        ("weighed", weighed(), "findings"),
        ("passed", weighed().comment(pass(60)), "ack"),
    ];
    check_rows(app([]), rows, |pull| text(&pull["waiting"]).to_owned());
}

#[test]
fn a_tool_that_posts_under_the_authors_login_is_a_bot() {
    let note = |text: &str| pull(0).author("ada").requesting("rita").thread(by("ada", text));
    let rows = vec![
        ("its mark", note("This drops the error.\n\n<!-- kody-codereview -->"), "\"Kody\""),
        ("the author's own note", note("This drops the error."), "null"),
        ("who quotes it", note("> <!-- kody-codereview -->\n\nThis drops the error."), "null"),
    ];
    check_rows(app([]).without_files(), rows, |pull| pull["findings"][0]["by"].to_string());
}

#[test]
fn a_finding_that_outlives_a_push_says_why_and_how_to_clear_it() {
    let github = GitHub::serve([app([raised_by(BOT).commit_elsewhere(120)])]);
    assert_snapshot!(format!("{}\n{}", github.run("acme/app"), github.run("show acme/app#1")));
    assert_eq!(github.json("gate acme/app#1")["reason"], "findings");
}

#[test]
fn earlier_threads_are_read_in_stages_and_a_reopened_one_is_noticed() {
    let github = GitHub::serve([app([raised_by(BOT).commit_elsewhere(120).resolved_by("rita")])]);
    let round = || rules(&github.json(ROUND)["pull_requests"][0]);
    assert_eq!(round(), "");
    assert!(!github.take_calls().iter().any(|call| call.asks("diffHunk")));
    github.world(|world| world.pull(1).threads[0].resolved_by = None);
    assert_eq!(round(), OPEN);
    github.take_calls();
    assert_eq!(round(), OPEN);
    assert!(!github.take_calls().iter().any(|call| call.asks("diffHunk")));
}

#[test]
fn a_snapshot_that_never_held_earlier_threads_is_read_afresh() {
    let github = GitHub::serve([app([raised_by(BOT).commit_elsewhere(120)])]);
    github.run(ROUND);
    let mut snapshot: Value = serde_json::from_str(&github.read("last.json")).unwrap();
    let details = snapshot["repositories"][0]["pull_requests"][0]["details"].as_object_mut().unwrap();
    details.remove("edition");
    details["conversation"].as_object_mut().unwrap().retain(|key, _| !key.ends_with("threads"));
    github.write("last.json", snapshot.to_string());
    assert_eq!(github.json("--from last.json")["complete"], true);
    assert_eq!(rules(&github.json(ROUND)["pull_requests"][0]), OPEN);
}

#[test]
fn findings_that_came_after_the_merge() {
    let late = |number, words| pull(number).merged(100).thread(by(BOT, words).at(98));
    let pulls = [
        late(1, "This drops the error."),
        late(2, "This drops the error.").reply(signed("Dev3", "Fixed in #12.")),
        late(3, "This drops the error.").resolved_by(TEAM),
        late(4, "nit: spelling"),
        pull(5)
            .merged(100)
            .thread(by(BOT, "This drops the error.").at(110))
            .reply(by(BOT, "It still applies.").at(98)),
        pull(6).merged(100).comment(by(BOT, "P1: a leak").at(90)),
        pull(7).merged(100).comment(by(BOT, "P1: a leak").at(90)).ack(by("mona", ""), "issuecomment-7001"),
    ];
    let github = GitHub::serve([app(pulls)]);
    let found = |report: &Value| items(&report["pull_requests"]).iter().map(rules).collect::<Vec<_>>();
    let report = github.json("acme/app --merged 9 --late --save audit.json");
    assert_eq!(found(&report), ["late-finding", "", "", "", OPEN, "late-finding", ""]);
    assert!(text(&report["pull_requests"][0]["findings"][0]["message"]).ends_with("(2m after the merge)"));
    assert_eq!(found(&github.json("--from audit.json")), found(&report));

    let report = github.json("acme/app --merged 9");
    assert_eq!(found(&report), ["", "", "", "", OPEN, "", ""]);
    assert_eq!(report["notes"], json!(["2 unanswered findings came after a merge; add --late to list them"]));
}

#[test]
fn the_defect_is_the_last_to_go_when_an_order_is_cut() {
    let log = "rg -n retry src\n".repeat(400);
    let github = GitHub::serve([app([
        pull(1).thread(by("rita", &format!("```\n{log}```\n\nThe retry never stops.")))
    ])]);
    let finding = github.json("show acme/app#1 --budget 4000")["orders"][0]["findings"][0].take();
    assert!(
        finding["cut"] == true && text(&finding["text"]).starts_with("The retry never stops."),
        "{finding}"
    );
}

#[test]
fn a_pass_answers_an_earlier_finding_only_if_a_reviewer_or_its_raiser_gives_it() {
    let approval = |login| by(login, "").state("APPROVED");
    let by_an_agent = pull(1).opened(500).thread(signed("Reviewer", "This drops the error.").at(400));
    let in_its_second =
        pull(1).opened(500).commit_elsewhere(400).thread(by(BOT, "This drops the error.").at(400));
    let own_reviewer = raised_by(BOT).body("Owner: Dev3\nReviewer: Dev3, Reviewer2").commit_elsewhere(120);
    let rows = vec![
        (
            "a maintainer who is not its reviewer",
            raised_by("rita").commit_elsewhere(120).review(approval("mona")),
            OPEN,
        ),
        (
            "another agent on the same login",
            by_an_agent.commit_elsewhere(120).comment(signed("Dev4", "Verdict: PASS")),
            OPEN,
        ),
        (
            "a pass in the second of a commit",
            raised_by(BOT).commit_elsewhere(300).comment(pass(300)).commit_elsewhere(120),
            OPEN,
        ),
        (
            "a commit in the second of the finding",
            in_its_second.comment(pass(350)).commit_elsewhere(120),
            OPEN,
        ),
        ("its owner", own_reviewer.comment(signed("Dev3", "Verdict: PASS")), OPEN),
        (
            "a reply in the same second",
            raised_by(BOT).reply(signed("Dev3", "It does not.").at(400)).commit_elsewhere(120),
            OPEN,
        ),
    ];
    check_rows(app([]), rows, rules);
}

#[test]
fn only_a_pass_leaves_a_contested_finding_with_the_reviewers() {
    let disputed =
        || pull(0).comment(by(BOT, "P1: a leak").at(90)).comment(signed("Dev3", "It does not leak.").at(80));
    let edited_pass = Post { editor: Some(TEAM.into()), ..by("rita", "Verdict: PASS").at(70).edited(65) };
    let rows = vec![
        ("an unclear verdict", disputed().comment(by("rita", "Verdict: maybe").at(70)), "findings"),
        ("a pass that does not count", disputed().comment(edited_pass), "reply"),
        (
            "doubts after a pass",
            disputed().comment(pass(75)).comment(signed("Reviewer2", "Look again.").at(70)),
            "findings",
        ),
    ];
    check_rows(app([]), rows, |pull| text(&pull["waiting"]).to_owned());
}

#[test]
fn a_thread_is_one_finding_with_its_first_date_and_its_worst_severity() {
    let upheld = raised_by(BOT).commit_elsewhere(120).reply(by(BOT, "P0: it still drops the error."));
    let github = GitHub::serve([app([upheld
        .reply(by("rita", "It leaks too.").at(50))
        .reply(by("mona", "Thanks!").at(40))])]);
    let run = github.run("acme/app -v --format json");
    let pull = &run.json()["pull_requests"][0];
    let [finding] = items(&pull["findings"]) else { panic!("{pull}") };
    assert_eq!((&finding["severity"], &finding["count"]), (&json!("P0"), &json!(2)));
    assert_eq!(text(&pull["since"]).parse::<Time>().unwrap(), ago(400));
    assert!(!text(&finding["message"]).contains("no push"), "{finding}");
    assert_eq!(run.stderr.matches("its thread is one already").count(), 1, "{run}");
}

#[test]
fn a_pending_thread_beside_an_earlier_review_is_neither_a_finding_nor_a_gap() {
    let pending = raised_by(BOT).commit(120).thread(by(VIEWER, "P1: a draft").state("PENDING"));
    check_rules(vec![("pending", pending, "")]);
}
