//! Review findings that nothing has answered. Bots' formats are in fixtures/review-comments.txt.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::*;

const OPEN: &str = "unaddressed-finding";

fn defect() -> Post {
    by(BOT, "P2: the handle leaks")
}

/// A pull request with an earlier commit, on which things can be said that its head answers.
fn revised() -> Pull {
    pull(0).opened(500).commit(120)
}

fn verdict(login: &str, name: &str, word: &str) -> Post {
    by(login, &format!("Written-by: {name}\nVerdict: {word}"))
}

#[test]
fn threads() {
    let old = || revised().thread(defect().at(300));
    check_rules(vec![
        ("a person's", pull(0).thread(by("rita", "This leaks.")), OPEN),
        ("a deleted account's", pull(0).thread(by("", "This leaks.")), OPEN),
        ("a nit", pull(0).thread(by("rita", "nit: spacing")), ""),
        ("hidden", pull(0).thread(Post { hidden: true, ..defect() }), OPEN),
        ("pending", pull(0).thread(defect().state("PENDING")), ""),
        ("answered by a commit", old(), ""),
        ("only edited since", revised().thread(defect().at(300).edited(60)), ""),
        (
            "in the commit's own second, on the one before",
            revised().thread(Post { on: Some(0), ..defect().at(120) }),
            "",
        ),
        (
            "drafted on the old commit, sent after the new",
            revised().thread(Post { on: Some(0), ..defect() }),
            OPEN,
        ),
        ("not answered by base merges", pull(0).thread(defect()).base_merge(40).base_merge(30), OPEN),
        ("on a commit dated after it", revised().commit(30).pushed(70).thread(defect()), OPEN),
        ("not answered by a reply", pull(0).thread(defect()).reply(by(TEAM, "Will do.").at(50)), OPEN),
        ("a person's reply", old().reply(by("rita", "Still broken.")), OPEN),
        ("a bot's reply", old().reply(by(BOT, "Still broken.")), OPEN),
        ("a deleted account's reply", old().reply(by("", "Still broken.")), OPEN),
        ("a bot's confirmation", old().reply(by(BOT, "Confirmed fixed.")), ""),
        (
            "marked addressed by its bot",
            pull(0).thread(by("coderabbitai[bot]", "Leaks.\n\n✅ Addressed in commit abc1234")),
            "",
        ),
        (
            "so marked by a person",
            pull(0).thread(by("rita", "Leaks.\n\n✅ Addressed in commit abc1234")),
            OPEN,
        ),
        ("one finding for a thread", pull(0).thread(defect()).reply(defect().at(50)), OPEN),
        (
            "a reply far up the list",
            (0..130)
                .fold(old(), |pull, _| pull.thread(defect().at(290)))
                .with(|pull| pull.threads.rotate_left(1))
                .reply(defect())
                .resolved_by("rita")
                .with(|pull| pull.threads.rotate_right(1)),
            "",
        ),
    ]);
}

#[test]
fn comments_reviews_and_verdicts() {
    let changes = || pull(0).review(by("rita", "").state("CHANGES_REQUESTED"));
    let failed = || pull(0).comment(verdict(TEAM, "Reviewer2", "FAIL"));
    let rows = vec![
        ("a bot's comment", pull(0).comment(defect()), OPEN),
        ("a bot's review", pull(0).review(defect()), OPEN),
        ("a listed bot's", pull(0).comment(by("scanner", "P1: a leak")), OPEN),
        ("a person's summary", pull(0).comment(by("rita", "Round 2 had a P1: a leak")), ""),
        ("before the commit", pull(0).comment(defect().at(300)), ""),
        (
            "rewritten since",
            (0..30).fold(pull(0).comment(defect().at(400).edited(60)), |pull, _| {
                pull.comment(by(TEAM, "ok").at(300))
            }),
            OPEN,
        ),
        ("a review rewritten since", revised().review(defect().at(400).edited(60)), OPEN),
        (
            "a review that repeats a resolved thread",
            pull(0).review(defect()).inline(defect()).resolved_by("rita"),
            "",
        ),
        (
            "a review with more to say",
            pull(0).review(by(BOT, "P2: no migration")).inline(defect()).resolved_by("rita"),
            OPEN,
        ),
        ("the gate's own", pull(0).comment(by(BOT, "<!-- pr-sweep:gate -->\nP1: a leak @Dev4")), ""),
        ("a pasted gate marker", pull(0).comment(by(TEAM, "<!-- pr-sweep:gate -->\nVerdict: FAIL")), OPEN),
        ("changes, then a plain review", changes().review(by("rita", "Hm.").at(50)), OPEN),
        ("changes by anyone", pull(0).review(by("passerby", "").state("CHANGES_REQUESTED")), OPEN),
        ("changes, then approval", changes().review(by("rita", "").state("APPROVED").at(50)), ""),
        ("changes, then dismissal", changes().review(by("rita", "").state("DISMISSED").at(50)), ""),
        ("changes, then a pass in her name", changes().comment(verdict(TEAM, "rita", "PASS").at(50)), OPEN),
        ("an approval that says FAIL", pull(0).review(by("rita", "Verdict: FAIL").state("APPROVED")), OPEN),
        ("a failure", failed(), OPEN),
        ("an old one, edited since", pull(0).comment(by("rita", "Verdict: FAIL").at(300).edited(60)), ""),
        ("a member's own login", pull(0).comment(by("rita", "Verdict: FAIL")), OPEN),
        ("a bot's failure", pull(0).comment(by(BOT, "Verdict: FAIL")), OPEN),
        ("an outsider's failure", pull(0).comment(by("passerby", "Verdict: FAIL")), ""),
        ("replaced by a pass", failed().comment(verdict(TEAM, "Reviewer2", "PASS").at(50)), ""),
        ("not by another member's", failed().comment(verdict(TEAM, "Reviewer", "PASS").at(50)), OPEN),
        ("nor from another login", failed().comment(verdict("mona", "Reviewer2", "PASS").at(50)), OPEN),
    ];
    check_rows(app([]).settings(json!({ "findings": { "bots": ["scanner"] } })), rows, rules);
}

#[test]
fn acknowledging_needs_a_real_login() {
    let later = |login| by(login, "A fixture.").at(50);
    let insider = || Post { insider: true, ..later("colleague") };
    const FIRST: &str = "issuecomment-1";
    let found = || pull(0).comment(defect());
    let thread = || pull(0).thread(defect());
    check_rules(vec![
        ("a reviewer", found().ack(later("rita"), FIRST), ""),
        ("a maintainer who may review herself", found().author("mona").ack(later("mona"), FIRST), ""),
        ("a reviewer who is the author", found().author("rita").ack(later("rita"), FIRST), OPEN),
        ("an insider off the roster", found().ack(insider(), FIRST), OPEN),
        ("before the finding's edit", pull(0).comment(defect().edited(40)).ack(later("rita"), FIRST), OPEN),
        ("in the same second", found().ack(later("rita").at(60), FIRST), OPEN),
        (
            "edited in by someone else",
            found().ack(Post { editor: Some(TEAM.into()), ..later("rita").edited(45) }, FIRST),
            OPEN,
        ),
        ("in a review", found().review(by("rita", &format!("Ack: {OWN_URL}#{FIRST}")).at(50)), OPEN),
        (
            "for another pull request",
            found().comment(by("rita", &format!("Ack: {OWN_URL}0#{FIRST}")).at(50)),
            OPEN,
        ),
        ("a thread, by its address", thread().ack(later("rita"), "discussion_r2"), ""),
        ("resolved by anyone else", thread().resolved_by("passerby"), ""),
        ("resolved by the author", thread().resolved_by(TEAM), OPEN),
        (
            "resolved by an app that is the author",
            thread().author("coder[bot]").resolved_by("coder[bot]"),
            OPEN,
        ),
        ("resolved by a deleted account", thread().resolved_by(""), OPEN),
    ]);
    let rows = vec![
        ("an insider, with nobody listed", found().ack(insider(), FIRST), ""),
        ("an outsider", found().ack(later("passerby"), FIRST), OPEN),
    ];
    check_rows(app([]).file(POLICY, json!({ "writers": ["Dev3", "Reviewer2"] })), rows, rules);

    for list in ["reviewers", "maintainers"] {
        let rows = vec![
            ("the one login listed", found().ack(later("rita"), FIRST), ""),
            ("an unlisted insider", found().ack(insider(), FIRST), OPEN),
        ];
        let policy = json!({ "writers": ["Dev3", "Reviewer2"], list: ["rita"] });
        check_rows(app([]).file(POLICY, policy), rows, rules);
    }
}

#[test]
fn a_finding_in_a_reply_is_acknowledged_by_its_own_address_or_its_threads() {
    let acked = |fragment: &str| {
        pull(0).thread(defect().at(300)).reply(by(BOT, "Still broken.")).ack(by("rita", "").at(50), fragment)
    };
    check_rules(vec![
        ("the thread's", acked("discussion_r2"), ""),
        ("its own", acked("discussion_r4"), ""),
        ("another comment's", acked("discussion_r9"), OPEN),
    ]);
}

#[test]
fn with_require_resolution_a_commit_clears_no_thread() {
    let old = || revised().thread(defect().at(300));
    let rows = vec![
        ("unresolved", old(), OPEN),
        ("acknowledged before the commit", old().ack(by("rita", "").at(200), "discussion_r2"), ""),
        ("resolved", old().resolved_by("rita"), ""),
        (
            "marked addressed",
            revised().thread(by(BOT, "Leaks.\n\n✅ Addressed in commit abc1234").at(300)),
            OPEN,
        ),
        ("no thread", revised().comment(defect().at(300)), ""),
    ];
    check_rows(app([]).settings(json!({ "findings": { "require_resolution": true } })), rows, rules);
}

#[test]
fn messages_say_who_how_grave_where_and_what() {
    let busy = pull(1)
        .armed()
        .thread(by(BOT, "**[P2] The handle leaks**\n\nDetails.").at(90))
        .reply(by(BOT, "P0: and it is worse than I thought").at(80))
        .review(by("rita", "Needs a migration.").state("CHANGES_REQUESTED"))
        .comment(signed("Reviewer2", "Verdict: FAIL\n\nNo test."))
        .thread(by("", &"Very long. ".repeat(30)));
    let github = GitHub::serve([app([busy])]);
    assert_snapshot!(github.run("acme/app"));
    let thread = &github.json("acme/app")["pull_requests"][0]["findings"][0];
    assert_eq!(
        (&thread["count"], &thread["severity"], &thread["subject"]),
        (&json!(2), &json!("P0"), &thread["urls"][0])
    );
}

#[test]
fn a_message_tells_a_threads_first_comment_from_a_reply() {
    let rows = vec![
        ("first", pull(0).thread(by(BOT, "This leaks.")), "comment"),
        ("later", revised().thread(defect().at(300)).reply(by(BOT, "Still broken.")), "reply"),
    ];
    check_rows(app([]), rows, |pull| text(&pull["findings"][0]["message"]).split(' ').take(1).collect());
}

#[test]
fn the_first_of_a_threads_gravest_comments_speaks_for_it() {
    let thread = |first, second| pull(0).thread(by(BOT, first)).reply(by(BOT, second).at(50));
    let rows = vec![
        ("graver later", thread("P2: first", "P1: second"), "second"),
        ("as grave", thread("P1: first", "P1: second"), "first"),
        ("milder later", thread("P1: first", "P2: second"), "first"),
    ];
    check_rows(app([]), rows, |pull| text(&pull["findings"][0]["message"]).rsplit(' ').take(1).collect());
}

#[test]
fn a_busy_review_is_cut_to_its_gravest_findings() {
    let busy = ["P2", "P2", "P0", "P2", "P1", "P2"]
        .iter()
        .fold(pull(1), |pull, level| pull.thread(by(BOT, &format!("{level}: a leak"))));
    let github = GitHub::serve([repo("acme/a-service-with-a-long-name", [busy, pull(2)])]);
    assert_snapshot!(github.run("--org acme"));
    assert_eq!(github.run("--org acme --all").stdout.matches("unaddressed-finding").count(), 6);
}

#[test]
fn the_audit_judges_merged_pull_requests_as_they_stood() {
    let old = (10..150).map(|number| pull(number).merged(100).with(|pull| pull.touched = Some(ago(2))));
    let recent = [
        pull(1).body("").comment(defect()).merged(50),
        pull(2).comment(defect().at(5)).merged(40),
        pull(3).comment(defect()).ack(by("rita", "").at(5), "issuecomment-3001").merged(30),
        pull(4).comment(defect()),
    ];
    let github = GitHub::serve([app(old.chain(recent)).settings(json!({ "disable": [OPEN] }))]);
    assert_snapshot!(github.run("acme/app --merged 3 --all"));
}

#[test]
fn verbose_says_why_each_comment_is_a_review_finding_or_is_none() {
    let talk = pull(1)
        .comment(defect().at(90))
        .comment(by("passerby", "P1: it is slow").at(80))
        .comment(signed("Dev3", "P1: mind the cache").at(70))
        .review(by("rita", "No.").state("CHANGES_REQUESTED"))
        .thread(by("rita", "nit: spacing").at(50));
    let log = GitHub::serve([app([talk])]).run("acme/app -v").stderr;
    let reasons: Vec<&str> =
        log.lines().filter_map(|line| Some(line.strip_prefix("comment: ")?.split_once(" is ")?.1)).collect();
    assert_eq!(
        reasons,
        [
            "a review finding (open): it has a severity label [rule labelled, read as any bot]",
            "not a review finding: its author is not a reviewer, a member or a collaborator [rule speaker]",
            "not a review finding: an owner says it at top level [rule speaker]",
            "a review finding (open): it fails the work [rule failing-verdict]",
            "not a review finding: it is marked as a nit, optional or not blocking [rule minor, read as a person]",
        ]
    );
}

#[test]
fn a_rebase_revives_nothing_that_a_commit_had_answered() {
    let rebased_after = |minutes| revised().comment(defect().at(minutes)).rebased(30);
    let rows = vec![
        ("before the fix", rebased_after(300), ""),
        ("in the fix's own second", rebased_after(120), ""),
        ("after the fix", rebased_after(119), OPEN),
    ];
    // This setting has the earlier comments read too.
    check_rows(app([]).settings(json!({ "max_review_rounds": 9 })), rows, rules);
}
