//! Who is named, and who is being called.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::*;

fn sweep(pull: Pull) -> String {
    let github = GitHub::serve([app([pull])]);
    format!("{}\n{}", github.run("acme/app"), github.run("acme/app --format lines"))
}

fn stalled() -> Pull {
    pull(907).title("Retry the upload").body("Written-by: Dev3\n\nFixes #904")
}

/// A replay: these calls were made in chat, which no sweep can see. Fed in as comments they test
/// the rule, and are no evidence that a live sweep would have found them.
#[test]
fn a_replay_of_three_calls_made_in_chat_gives_two_reports() {
    let calls = [(60, "@Reviewer please judge"), (50, "@Reviewer 请判"), (40, "@Reviewer, @Reviewer!")];
    assert_snapshot!(sweep(
        calls.into_iter().fold(stalled(), |pull, (at, call)| pull.comment(by(TEAM, call).at(at)))
    ));
}

#[test]
fn the_same_pull_request_without_those_comments_gives_one() {
    assert_snapshot!(sweep(stalled()));
}

#[test]
fn calling_the_named_reviewer_is_no_report() {
    assert_snapshot!(sweep(
        pull(1).comment(by(TEAM, "@Reviewer2 yours")).comment(by(TEAM, "@Reviewer2 again"))
    ));
}

#[test]
fn the_escalation_name_may_be_called_but_another_member_may_not() {
    assert_snapshot!("calling_chief", sweep(pull(1).comment(by(TEAM, "@Chief this is stuck"))));
    assert_snapshot!("calling_dev4", sweep(pull(1).comment(by(TEAM, "@Dev4 yours"))));
}

#[test]
fn a_mention_before_the_head_is_no_report() {
    assert_snapshot!(sweep(pull(1).comment(by(TEAM, "@Dev4 yours").at(121))));
}

#[test]
fn an_unknown_owner_is_reported_once() {
    assert_snapshot!(sweep(pull(1).body("Owner: Nobody\nReviewer: Reviewer2")));
}

#[test]
fn both_lines_and_no_comments_is_a_clean_summary() {
    assert_snapshot!(sweep(pull(1)));
}

#[test]
fn a_sweep_leaves_the_pull_request_untouched() {
    let github = GitHub::serve([app([stalled().armed().comment(by(TEAM, "@Dev4"))])]);
    let before = github.world(|world| format!("{:?}", world.repos));
    assert_snapshot!(github.run("acme/app --format json"));
    assert!(github.take_calls().iter().all(|call| !call.mutation));
    assert_eq!(github.world(|world| format!("{:?}", world.repos)), before);
}

#[test]
fn where_and_when_a_mention_counts() {
    let call = || by(TEAM, "@Dev4");
    check_rules(vec![
        ("the owner", pull(0).comment(by(TEAM, "@Dev3")), ""),
        ("no member", pull(0).comment(by(TEAM, "@passerby")), ""),
        ("two members", pull(0).comment(by(TEAM, "@mona @dev2")), "misaddressed:Dev2 misaddressed:mona"),
        ("in a review", pull(0).review(call()), "misaddressed:Dev4"),
        (
            "in a reply to an old thread",
            pull(0).thread(by("rita", "Why?").at(300)).reply(call()),
            "misaddressed:Dev4",
        ),
        ("by a deleted account", pull(0).comment(by("", "@Dev4")), "misaddressed:Dev4"),
        ("pending", pull(0).review(call().state("PENDING")), ""),
        ("hidden", pull(0).comment(Post { hidden: true, ..call() }), ""),
        ("in the head's own second", pull(0).comment(call().at(120)), ""),
        ("before a base merge", pull(0).comment(call()).base_merge(30), ""),
        ("only edited since", pull(0).comment(call().at(300).edited(5)), ""),
    ]);
}

#[test]
fn names_off_the_roster_and_self_review() {
    let named = |owner, reviewer| pull(0).body(&format!("Owner: {owner}\nReviewer: {reviewer}"));
    check_rules(vec![
        ("unknown twice", named("Zed", "zed"), "unknown-name:Zed"),
        ("own reviewer", named("Dev3", "dev3"), "self-review:Dev3"),
        ("two owners", named("Dev3, Dev2", "Dev3, Dev2"), "self-review:Dev2 self-review:Dev3"),
        ("with another", named("Dev3", "Dev3, rita"), ""),
        ("with leave", named("mona", "mona"), ""),
    ]);
}

#[test]
fn messages_point_to_the_remedy() {
    let message = |pull: &serde_json::Value| text(&pull["findings"][0]["message"]).to_owned();
    let rows = vec![
        (
            "slip",
            pull(0).body("Owner: Dev3\nReviewer: Reveiwer2"),
            "reviewer Reveiwer2 is not on the roster (did you mean Reviewer2?)",
        ),
        ("owner", pull(0).body("Owner: Zed\nReviewer: rita"), "owner Zed is not on the roster"),
        (
            "late",
            pull(0).body("Reviewer: rita\n\nOwner: Dev3\nReviewer: mona"),
            "no Owner: line, so no owner named; move Owner: on line 3 up into the first block",
        ),
    ];
    check_rows(app([]), rows, message);
}

#[test]
fn the_policy_can_leave_things_out() {
    let ignore = json!({ "labels": ["on\u{a0}hold"], "authors": ["dependabot"], "commenters": ["greeter"] });
    let pulls = [
        pull(1).body("").author("dependabot[bot]"),
        pull(2).body("").with(|pull| pull.labels = vec!["On Hold".into()]),
        pull(3).body("").draft(),
        pull(4)
            .body("Owner: Dev3\nReviewer: Dev3")
            .comment(by("greeter[bot]", "@Dev4"))
            .comment(by(TEAM, "@Dev2 @Chief")),
    ];
    let github =
        GitHub::serve([app(pulls)
            .settings(json!({ "ignore": ignore, "disable": ["self-review"], "escalation": ["Dev2"] }))]);
    let report = github.json("acme/app --skip-drafts");
    assert_eq!(
        (numbers(&report), rules(&report["pull_requests"][0]).as_str()),
        (vec![4], "misaddressed:Chief")
    );
}

#[test]
fn with_no_roster_githubs_own_assignments_count() {
    let asking = |number, name: &str| pull(number).with(|pull| pull.requested = vec![name.into()]);
    let pulls = [
        pull(1)
            .review(by(TEAM, "A note"))
            .review(by(BOT, "Fine"))
            .with(|pull| pull.assignees = vec![TEAM.into()]),
        asking(2, "rita").comment(by(TEAM, "@Dev4")),
        asking(3, "acme/core"),
        asking(4, BOT).draft(),
        pull(5).review(by("rita", "").state("APPROVED").at(500)),
    ];
    let github = GitHub::serve([app(pulls).without_files()]);
    assert_snapshot!(github.run("acme/app --all"));

    let team = || github.json("acme/app#3")["pull_requests"][0]["reviewers"].clone();
    github.on_call(|call, _| {
        call.asks("combinedSlug").then(|| Trouble::error(Some("INSUFFICIENT_SCOPES"), "needs read:org"))
    });
    assert_eq!(team(), json!(["a team"]));
    github.world(|world| world.forbidden = vec![Forbidden::Teams]);
    assert_eq!(team(), json!(["a team"]));

    github.world(|world| world.forbidden = vec![Forbidden::ReviewRequests]);
    let unread = github.json("acme/app#2");
    assert_eq!((&unread["complete"], rules(&unread["pull_requests"][0]).as_str()), (&json!(false), ""));
}
