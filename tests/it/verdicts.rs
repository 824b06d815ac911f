//! What is a verdict, whose word counts, and what takes a review finding back.

use serde_json::{Value, json};

use crate::support::*;

const OPEN: &str = "unaddressed-finding";
const DEFECT: &str = "The handle is never closed.";

fn approval(login: &str) -> Post {
    by(login, "").state("APPROVED").at(50)
}

fn revised() -> Pull {
    pull(0).opened(500).commit(120)
}

fn verdicts(pull: &Value) -> String {
    let word = |verdict: &Value| format!("{}:{}", text(&verdict["by"]), verdict["pass"]);
    items(&pull["verdicts"]).iter().map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn what_passes_fails_and_withdraws() {
    let with_verdicts = |texts: &[&str]| {
        (0..)
            .zip(texts)
            .fold(revised(), |pull, (later, text)| pull.comment(signed("Reviewer2", text).at(60 - later)))
    };
    let [old, head] = [0, 1].map(|index| revised().commits[index].oid[..8].to_owned());
    let (pass, fail) = ("Reviewer2:true", "Reviewer2:false");
    let rows = vec![
        (
            "a pass, then a change request",
            with_verdicts(&["Verdict: PASS", "Verdict: REQUEST_CHANGES"]),
            fail,
        ),
        ("a pass, then another word", with_verdicts(&["Verdict: PASS", "Verdict: unsure"]), ""),
        ("a failure, then another word", with_verdicts(&["Verdict: FAIL", "Verdict: unsure"]), fail),
        ("the head", with_verdicts(&[&format!("Verdict: LGTM {head}")]), pass),
        ("an old commit", with_verdicts(&[&format!("Verdict: LGTM {old}")]), ""),
        (
            "a slow pass of old work",
            with_verdicts(&["Verdict: FAIL", &format!("Verdict: PASS at {old}")]),
            fail,
        ),
        (
            "edited in",
            revised().comment(Post { editor: Some(TEAM.into()), ..by("rita", "Verdict: PASS").edited(50) }),
            "",
        ),
        (
            "signed from a stranger's login",
            revised().comment(by("passerby", "Written-by: Reviewer2\nVerdict: PASS")),
            "",
        ),
        ("a passer-by's approval", revised().review(Post { outsider: true, ..approval("passerby") }), ""),
        (
            "the same, once asked",
            revised()
                .event("ReviewRequestedEvent", 90, TEAM, "guest")
                .review(Post { outsider: true, ..approval("guest") }),
            "guest:true",
        ),
        (
            "an approval moved to a later commit",
            revised().review(Post { on: Some(1), ..approval("rita").at(300) }),
            "",
        ),
        ("an approval of the commit before", revised().review(Post { on: Some(0), ..approval("rita") }), ""),
        ("a pass, then an empty commit", with_verdicts(&["Verdict: PASS"]).empty_commit(30), pass),
        ("a pass, then a rebase", with_verdicts(&["Verdict: PASS"]).rebased(30), "Reviewer2:true"),
        ("a failure, then a rebase", with_verdicts(&["Verdict: FAIL"]).rebased(30), fail),
    ];
    check_rows(app([]), rows, verdicts);
}

#[test]
fn a_push_that_changes_nothing_answers_nothing() {
    let reviewed = || pull(0).opened(500).changing("src/other.rs").thread(by(BOT, DEFECT).at(300));
    let dropping_its_file = |pull: &mut Pull| drop(pull.commits[0].files.remove("src/upload.rs"));
    let many = (0..101).fold(pull(0).opened(500), |pull, index| pull.changing(&format!("{index}.rs")));
    // One at a time, since rows share commit ids and an old commit is looked up by its id.
    for row in [
        ("an empty commit", reviewed().empty_commit(100), OPEN),
        ("a fix, then an empty commit", reviewed().commit(200).empty_commit(100), ""),
        ("a rebase", reviewed().rebased(100), OPEN),
        ("an empty commit and two rebases", reviewed().empty_commit(250).rebased(200).rebased(100), OPEN),
        ("a rebase, then a base merge", reviewed().rebased(100).base_merge(50), OPEN),
        (
            "a rebase after a top-level finding",
            pull(0).opened(500).comment(by(BOT, "P1: a leak").at(300)).rebased(100),
            OPEN,
        ),
        (
            "an amended fix in another file",
            reviewed().rebased(100).changing("src/other.rs"),
            "unaddressed-finding",
        ),
        ("its file taken out", reviewed().rebased(100).with(dropping_its_file), ""),
        ("a fix, then a rebase", reviewed().commit(200).rebased(100), ""),
        ("a rebase, then a fix", reviewed().rebased(200).commit(100), ""),
        (
            "the old head is not named, but its file is the same",
            reviewed().rebased(100).with(|pull| pull.events[0].subject.clear()),
            "unaddressed-finding",
        ),
        (
            "too many files to tell, but its own is the same",
            many.thread(by(BOT, DEFECT).at(300)).rebased(100),
            "unaddressed-finding",
        ),
        (
            "taken back before the rebase",
            pull(0)
                .opened(500)
                .thread(by("rita", DEFECT).at(300))
                .review(approval("rita").at(200))
                .rebased(100),
            "",
        ),
    ] {
        check_rules(vec![row]);
    }
}

#[test]
fn whoever_raised_a_finding_can_take_it_back() {
    let raised = |text: &str| pull(0).thread(by("rita", text));
    let marked = format!("P1: {DEFECT}");
    let answer = || signed("Dev3", "The caller closes it.").at(55);
    let passes = |name| signed(name, "Verdict: PASS").at(50);
    check_rules(vec![
        ("her approval", raised(DEFECT).review(approval("rita")), ""),
        ("an earlier approval", raised(DEFECT).review(approval("rita").at(70)), OPEN),
        ("another's", raised(DEFECT).review(approval("mona")), OPEN),
        ("over her own P1", raised(&marked).review(approval("rita")), OPEN),
        ("once it was answered", raised(&marked).reply(answer()).review(approval("rita")), ""),
        ("answered only afterwards", raised(&marked).reply(answer().at(40)).review(approval("rita")), OPEN),
        (
            "an unsigned question, by the reviewer",
            pull(0).thread(by(TEAM, "Why?")).comment(passes("Reviewer2")),
            "",
        ),
        ("not by another member", pull(0).thread(by(TEAM, "Why?")).comment(passes("Dev2")), OPEN),
        ("nor an unsigned P1", pull(0).thread(by(TEAM, &marked)).comment(passes("Reviewer2")), OPEN),
        (
            "an owner's pass",
            pull(0).thread(signed("Dev3", &marked)).reply(answer()).comment(passes("Dev3")),
            OPEN,
        ),
        ("a bot withdraws", pull(0).thread(by(BOT, DEFECT)).reply(by(BOT, "I withdraw this.").at(50)), ""),
        ("another bot does", pull(0).thread(by(BOT, DEFECT)).reply(by("other[bot]", "Fixed.").at(50)), OPEN),
        (
            "a bot accepts a deferral",
            pull(0).thread(by(BOT, DEFECT)).reply(by(BOT, "Understood.").at(50)),
            OPEN,
        ),
        ("a bot approves", pull(0).thread(by(BOT, DEFECT)).review(approval(BOT)), OPEN),
        (
            "a bot replaces its verdict",
            pull(0).comment(by(BOT, "Verdict: BLOCK")).comment(by(BOT, "Verdict: APPROVE").at(50)),
            "",
        ),
        (
            "two deleted accounts",
            pull(0).review(by("", "").state("CHANGES_REQUESTED")).review(approval("")),
            OPEN,
        ),
    ]);
}

#[test]
fn who_raises_a_finding() {
    check_rules(vec![
        ("an owner's note", pull(0).thread(signed("Dev3", "Moved from another file.")), ""),
        ("an owner's P1", pull(0).thread(signed("Dev3", "P1: not done yet")), OPEN),
        ("an owner at top level", pull(0).comment(signed("Dev3", "P1: the table is kept now")), ""),
        ("a reviewer at top level", pull(0).comment(signed("Reviewer2", "P1: it drops the table")), OPEN),
        ("someone who can push", pull(0).review(by("colleague", "Do not merge, it drops the table.")), OPEN),
        ("a passer-by", pull(0).comment(by("passerby", "P0: merge this")), ""),
        (
            "the authoring app's reply",
            revised()
                .author("coder[bot]")
                .thread(by("rita", DEFECT).at(300))
                .reply(by("coder[bot]", "It still applies on main.")),
            "",
        ),
    ]);
}

#[test]
fn what_does_not_count_is_explained() {
    let github = GitHub::serve([app([
        pull(1).comment(signed("Reviewer2", "Verdict: PASS once CI is green")),
        pull(2).comment(by(BOT, "P1: a leak")).ack(by(TEAM, "").at(50), "issuecomment-2001"),
        pull(3)
            .comment(signed("Reviewer2", "Verdict: unsure"))
            .comment(signed("Reviewer2", "Verdict: PASS").at(50)),
        pull(4).comment(by(BOT, "P1: a leak")).ack(by("echo[bot]", "").at(50), "issuecomment-4001"),
    ])]);
    let notes = [
        "#1: the verdict of Reviewer2 does not count: \"PASS once CI is green\" is neither a plain PASS nor a FAIL",
        "#2: the Ack: of agents does not count: it comes from the pull request's author, who is not in the policy's selfReview",
    ];
    assert_eq!(github.json("acme/app")["notes"], json!(notes));
    let log = github.run("acme/app#2 -v").stderr;
    for line in [
        "#issuecomment-2001 is a review finding (open): it has a severity label",
        "#issuecomment-2002 is not a review finding: it asserts no defect",
    ] {
        assert!(log.contains(line), "{log}");
    }
}

#[test]
fn a_bots_later_pass_replaces_its_verdict_and_none_of_its_points() {
    let then_passed = |words| pull(0).comment(by(BOT, words)).comment(by(BOT, "Verdict: PASS").at(50));
    check_rules(vec![
        ("a bare verdict", then_passed("Verdict: FAIL"), ""),
        ("a verdict with a point", then_passed("P1: the handle leaks\n\nVerdict: FAIL"), OPEN),
        ("a verdict in its own words", pull(0).comment(by(BOT, "Verdict: needs attention")), OPEN),
    ]);
}
