//! Which comments are remarks, and what closes one.

use super::*;

#[test]
fn a_person_who_has_spoken_is_waited_for() {
    let wait = || saying("mona", "Wait, I want to look at this first.");
    let answered = || wait().comment(signed("Dev3", "Of course.").at(45));
    let edited = Post { editor: Some(TEAM.into()), ..by("mona", "Thanks!").at(50).edited(40) };
    let mut rows = vec![
        ("a remark", wait(), "blocked remark Dev3"),
        ("as a review", reviewed().review(by("sam", "Not this week.").at(50)), "blocked remark Dev3"),
        ("before the commit", reviewed().comment(by("rita", "Is this safe?").at(300)), "blocked remark Dev3"),
        ("answered", answered(), "blocked remark mona"),
        ("and thanked", answered().comment(by("mona", "Thanks!").at(40)), "blocked remark mona"),
        (
            "an agent's pass",
            wait().comment(signed("Reviewer2", "Verdict: PASS").at(40)),
            "blocked remark Dev3",
        ),
        ("another's LGTM", wait().comment(by("rita", "LGTM").at(40)), "blocked remark Dev3"),
        ("her own", wait().comment(by("mona", "LGTM, thanks!").at(40)), "merge Dev3"),
        ("another's approval, of a stop", wait().review(approval("rita", 40)), "blocked remark Dev3"),
        ("her own", wait().review(approval("mona", 40)), "merge Dev3"),
        (
            "another's, of anything else",
            saying("mona", "Is this safe?").review(approval("rita", 40)),
            "merge Dev3",
        ),
        ("edited into thanks by the author", reviewed().comment(edited), "blocked remark Dev3"),
        ("a private member", saying("lena", "Not yet."), "blocked remark Dev3"),
        ("one who triages", saying("tom", "Not yet."), "blocked remark Dev3"),
        ("a private member's failure", saying("lena", "Verdict: FAIL"), "findings Dev3"),
        ("a passer-by", saying("zed", "Not yet."), "merge Dev3"),
    ];
    for words in [
        "/hold",
        "Thanks, now fix the tests",
        "@rita have a look",
        "Stop 🛑",
        "/src/db.rs drops rows",
        "NACK",
        "ACK once it is tested",
    ] {
        let expected = "blocked remark Dev3";
        rows.push((words, saying("mona", words), expected));
    }
    for words in [
        "Nice work, thanks for the fix!",
        "/retest e2e",
        "@dependabot rebase",
        "@codex review",
        "👍",
        "utACK 1f2e3d4",
        "Thanks, @sam and @lena!",
    ] {
        rows.push((words, saying("mona", words), "merge Dev3"));
    }
    check_rows(Repo { roles: vec![("lena", "write"), ("tom", "triage")], ..app([]) }, rows, blocked);
}

#[test]
fn a_rest_call_is_made_once_for_a_login_and_is_retried_and_counted_like_a_query() {
    let pull = || saying("lena", "Not yet.");
    let github = GitHub::serve([Repo {
        roles: vec![("lena", "write")],
        ..app([pull(), Pull { number: 2, ..pull() }])
    }]);
    let mut troubles =
        vec![Trouble::status(502), Trouble::Instead(Response::new(429, "{}").header("retry-after", 1))];
    github.on_call(move |call, _| call.rest.as_ref().and_then(|_| troubles.pop()));
    let report = github.json("acme/app");
    let calls = github.take_calls();
    assert_eq!(blocked(&report["pull_requests"][1]), "blocked remark Dev3");
    assert_eq!(calls.iter().filter(|call| call.rest.is_some()).count(), 3);
    assert_eq!(report["cost"]["requests"], calls.len());

    github.on_call(|call, _| call.rest.as_ref().map(|_| Trouble::status(502)));
    assert_eq!(github.json("acme/app --retry-for 1s")["complete"], false);
}

#[test]
fn a_private_member_may_acknowledge() {
    let found = |login| pull(1).author("ada").comment(leak().at(90)).ack(by(login, ""), "issuecomment-1001");
    for (login, reason) in [("lena", CLEAR), ("zed", "findings")] {
        let github =
            GitHub::serve([Repo { roles: vec![("lena", "write")], ..app([found(login)]).without_files() }]);
        assert_eq!(github.json("gate acme/app#1")["reason"], reason);
    }
}

#[test]
fn only_the_right_person_at_the_right_time_closes_a_remark() {
    let wait = || saying("mona", "Wait.");
    let answered = || wait().comment(signed("Dev3", "Why?").at(45));
    let forged = Post { editor: Some(TEAM.into()), ..by("mona", "LGTM").at(45).edited(40) };
    let rows = vec![
        ("an unclear verdict", saying("mona", "Verdict: maybe"), "blocked remark Dev3"),
        ("a pass", saying("mona", "Verdict: PASS"), "merge Dev3"),
        (
            "an owner's",
            saying("rita", "Almost there.").body("Owner: rita\nReviewer: Reviewer2"),
            "merge rita",
        ),
        (
            "the author's",
            reviewed()
                .review(approval("rita", 60))
                .author("mona")
                .body("Owner: Dev3\nReviewer: rita")
                .comment(by("mona", "Almost there.").at(50)),
            "merge Dev3",
        ),
        (
            "a later one, unanswered",
            answered().comment(by("rita", "Hm.").at(40)),
            "blocked remark remark Dev3",
        ),
        (
            "one in the answer's second",
            answered().comment(by("rita", "Hm.").at(45)),
            "blocked remark remark Dev3",
        ),
        ("LGTM in the same second", wait().comment(by("mona", "LGTM").at(50)), "blocked remark Dev3"),
        ("LGTM, written by the author", wait().comment(forged), "blocked remark Dev3"),
        ("an Ack:", wait().ack(by("rita", "").at(40), "issuecomment-1002"), "merge Dev3"),
        ("the author's Ack:", wait().ack(by(TEAM, "").at(40), "issuecomment-1002"), "blocked remark mona"),
        (
            "a passer-by's approval",
            wait().review(Post { outsider: true, ..approval("zed", 40) }),
            "blocked remark Dev3",
        ),
    ];
    check_rows(app([]), rows, blocked);
}

#[test]
fn adding_the_gates_label_closes_a_remark_only_if_another_person_adds_it() {
    let added = |login, label| saying("mona", "Is this safe?").event("LabeledEvent", 40, login, label);
    let rows = vec![
        ("a person", added("rita", "auto-merge"), CLEAR),
        ("another label", added("rita", "bug"), "blocked"),
        ("the author", added(TEAM, "auto-merge"), "blocked"),
        ("a bot's account", added("robot", "auto-merge"), "blocked"),
        ("an agent's own login", added("Dev4", "auto-merge"), "blocked"),
    ];
    check_reasons(app([]).settings(json!({ "findings": { "bots": ["robot"] } })), "--label auto-merge", rows);
}
