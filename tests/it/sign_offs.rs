//! What a sign-off clears, and that it stands only for what its signer saw.

use serde_json::{Value, json};

use crate::support::gating::*;
use crate::support::*;

const BY_LABEL: &str = "--label auto-merge";

/// A team of people, whose owners and reviewers come from GitHub.
fn people() -> Repo {
    app([]).file(POLICY, json!({ "reviewers": ["rita"], "maintainers": ["mona"] }))
}

/// A person's, opened ten hours ago, with a commit that was pushed five hours ago.
fn adas() -> Pull {
    labelled(0).author("ada").body("Adds retries.").opened(310).pushed(300)
}

#[test]
fn the_example_in_the_manual_goes_as_it_says() {
    let steps: [fn(Pull) -> Pull; 7] = [
        |pull| added(pull.thread(by("rita", "Why not a queue here?").at(280)), 270, "mona"),
        |pull| pull.reply(by("ada", "A queue would reorder the writes.").at(260)),
        |pull| pull.review(approval("mona", 250)),
        |pull| pull.rebased(200).bringing("src/upload.rs"),
        |pull| pull.commit(150).pushed(150),
        |pull| pull.comment(by("ada", "Do not merge, I found a race.").at(120)).review(approval("mona", 100)),
        |pull| pull.comment(by("ada", "/unhold").at(60)),
    ];
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/guide/gate.md")).unwrap();
    let table = manual.lines().skip_while(|line| !line.starts_with("| What happens")).skip(2);
    let mut so_far = adas();
    let mut rows = Vec::new();
    for (step, line) in steps.into_iter().zip(table) {
        so_far = step(so_far);
        let says = line.split('|').nth(2).unwrap().trim_matches([' ', '`']);
        rows.push((line, so_far.clone(), if says == "Clear" { CLEAR } else { says }));
    }
    assert_eq!(rows.len(), steps.len());
    check_reasons(people(), BY_LABEL, rows);
}

#[test]
fn the_label_stands_only_for_what_was_there_to_see() {
    let signed_off = || added(adas(), 250, "mona");
    let asked =
        |pull: Pull, minutes| pull.requesting("rita").event("ReviewRequestedEvent", minutes, "ada", "rita");
    let rows = vec![
        ("nothing since", signed_off(), CLEAR),
        ("a push since", signed_off().commit(30), "no-verdict"),
        ("a commit made before it and pushed after", signed_off().commit(290).pushed(100), "no-verdict"),
        (
            "one that came under a merge commit",
            signed_off().commit(290).base_merge(100).pushed(100),
            "no-verdict",
        ),
        ("approved since", signed_off().commit(30).review(approval("rita", 25)), CLEAR),
        (
            "an approval of the page from before the push",
            signed_off().commit(30).review(Post { on: Some(0), ..approval("rita", 25) }),
            "no-verdict",
        ),
        (
            "approved, mended and labelled by its author",
            added(adas().review(approval("rita", 250)).commit(30), 25, "ada"),
            CLEAR,
        ),
        ("labelled by its author, and never reviewed", added(adas(), 250, "ada").commit(30), CLEAR),
        (
            "a bot's approval is no look",
            added(adas(), 250, "ada").review(approval(BOT, 240)).commit(30),
            CLEAR,
        ),
        ("a rebase", signed_off().rebased(60).bringing("src/upload.rs"), CLEAR),
        ("an empty commit", signed_off().empty_commit(60), CLEAR),
        ("the base merged in", signed_off().base_merge(60).bringing("src/upload.rs"), CLEAR),
        ("a conflict resolved", signed_off().base_merge(60).changing("src/upload.rs"), "blocked"),
        ("reopened", signed_off().event("ReopenedEvent", 40, "ada", ""), "no-verdict"),
        ("another base", signed_off().event("BaseRefChangedEvent", 40, "ada", ""), "no-verdict"),
        ("a request since", asked(signed_off(), 40), "no-verdict"),
        ("a request before", asked(signed_off(), 260), CLEAR),
        (
            "an approver asked again",
            added(asked(adas().review(approval("rita", 100)), 45), 30, "mona"),
            "no-verdict",
        ),
    ];
    check_reasons(people(), BY_LABEL, rows);
}

#[test]
fn a_fork_needs_a_look_at_work_that_github_can_date() {
    let undated = || Pull { fork: true, ..labelled(0).author("ada") };
    let status = Check { is_status: true, app: "ci", ..check("lint", "SUCCESS") };
    let rows = vec![
        ("labelled after its push", added(fork(adas()), 30, "mona"), CLEAR),
        ("labelled before it", added(fork(adas()), 305, "mona"), "no-verdict"),
        ("labelled by a bot", added(fork(adas()), 30, "labeler[bot]"), "no-verdict"),
        ("nothing dates its push", added(undated(), 30, "mona"), "no-verdict"),
        ("a commit status does", added(undated().check(status), 30, "mona"), CLEAR),
    ];
    check_reasons(people(), BY_LABEL, rows);

    let outsiders = || fork(labelled(0).author("zed")).pushed(119);
    let own_pass = by("zed", "Written-by: Reviewer2\n\nVerdict: PASS");
    let rows = vec![
        (
            "its author signs a reviewer's name",
            added(outsiders(), 200, "mona").comment(own_pass),
            "no-verdict",
        ),
        ("labelled by the agents' login", added(outsiders(), 30, TEAM), "no-verdict"),
        ("approved by a maintainer", outsiders().review(approval("mona", 30)), CLEAR),
        ("the agents' own fork", passed(added(fork(labelled(0)), 200, TEAM)), CLEAR),
    ];
    check_reasons(app([]), BY_LABEL, rows);
}

#[test]
fn a_sign_off_settles_what_was_answered_before_it() {
    let talk = |point: &str, replies: &[(&str, &str)]| {
        let opened = adas().thread(by("rita", point).at(100));
        (0..)
            .zip(replies)
            .fold(opened, |pull, (index, (login, text))| pull.reply(by(login, text).at(90 - index)))
    };
    let (why, because) = ("Why not a queue here?", ("ada", "A queue would reorder the writes."));
    let then_labelled = |replies: &[(&str, &str)]| added(talk(why, replies), 30, "mona");
    let disputed_p0 = || talk("P0: this drops the table.", &[("ada", "Not in practice.")]);
    let rows = vec![
        ("answered", then_labelled(&[because]), CLEAR),
        ("and its raiser gave way", then_labelled(&[because, ("rita", "Ah, makes sense.")]), CLEAR),
        ("and its raiser insisted", then_labelled(&[because, ("rita", "That is still wrong.")]), "findings"),
        ("answered by its signer", then_labelled(&[("mona", "We tried that, and it deadlocked.")]), CLEAR),
        ("seconded by its signer", then_labelled(&[("mona", "Agreed, use a queue.")]), "findings"),
        ("unanswered", then_labelled(&[]), "findings"),
        ("promised", then_labelled(&[("ada", "Will fix.")]), "findings"),
        ("agreed to", then_labelled(&[("ada", "You're right.")]), "findings"),
        ("labelled before the answer", added(talk(why, &[because]), 95, "mona"), "findings"),
        ("labelled by its author", added(talk(why, &[because]), 30, "ada"), "findings"),
        ("a P0, labelled", added(disputed_p0(), 30, "mona"), "findings"),
        ("a P0, approved", disputed_p0().review(approval("mona", 30)), CLEAR),
        (
            "an approval that was withdrawn",
            disputed_p0().review(approval("mona", 30)).comment(by("mona", "Verdict: unsure").at(25)),
            "findings",
        ),
        (
            "a failing verdict",
            added(
                adas().comment(by("rita", "Verdict: FAIL")).comment(by("ada", "It is fine.").at(50)),
                30,
                "mona",
            ),
            "findings",
        ),
        (
            "a stop is no answer",
            adas().comment(leak().at(90)).comment(by("ada", "Hold on.").at(80)).review(approval("mona", 30)),
            "findings",
        ),
    ];
    check_reasons(people(), "", rows);
}

#[test]
fn a_sweep_knows_the_policys_merge_label_for_as_long_as_it_stays_on() {
    let waiting = |pull: &Value| text(&pull["waiting"]).to_owned();
    let shipped = |pull: Pull| pull.label("ship it").event("LabeledEvent", 30, "mona", "Ship It");
    let remark = || adas().comment(by("rita", "Could this wait for the release?"));
    let rows = vec![
        ("no reviewer", adas(), "triage"),
        ("signed off", shipped(adas()), "merge"),
        ("with a remark before", shipped(remark()), "merge"),
        ("and pushed to since", shipped(adas()).commit(25), "triage"),
        ("and the label has gone", Pull { labels: Vec::new(), ..shipped(adas()) }, "triage"),
        ("another label", added(adas(), 30, "mona"), "triage"),
    ];
    check_rows(app([]).file(POLICY, json!({ "sweep": { "merge_label": "ship it" } })), rows, waiting);
}

#[test]
fn merging_by_hand_is_the_mergers_pass() {
    let raised = || pull(0).author("ada").thread(by("mona", "We could split this up one day.").at(100));
    let merged_by = |pull: Pull, login| Pull { merged_by: Some(login), ..pull.merged(30) };
    let armed = || raised().event("AutoMergeEnabledEvent", 110, "mona", "");
    const DISARMED: &str = "AutoMergeDisabledEvent";
    const DEQUEUED: &str = "RemovedFromMergeQueueEvent";
    let rows = vec![
        ("by its raiser", merged_by(raised(), "mona"), ""),
        ("by another", merged_by(raised(), "rita"), "unaddressed-finding"),
        (
            "by another, after an answer",
            merged_by(raised().reply(by("ada", "Not in this change.")), "rita"),
            "",
        ),
        (
            "by its author, after an answer",
            merged_by(raised().reply(by("ada", "Not in this change.")), "ada"),
            "unaddressed-finding",
        ),
        ("by auto-merge in her name", merged_by(armed(), "mona"), "unaddressed-finding"),
        ("by hand, after a disarm", merged_by(armed().event(DISARMED, 60, "mona", ""), "mona"), ""),
        (
            "by hand, after the queue dropped it",
            merged_by(armed().event(DEQUEUED, 60, "mona", "failed checks"), "mona"),
            "",
        ),
        (
            "by the queue",
            merged_by(armed().event(DEQUEUED, 31, "mona", "MERGED"), "mona"),
            "unaddressed-finding",
        ),
        (
            "disarmed by its merge",
            merged_by(armed().event(DISARMED, 30, "mona", ""), "mona"),
            "unaddressed-finding",
        ),
    ];
    let report = serve_rows(people(), &rows).json("acme/app --merged 9");
    let found: Vec<String> = items(&report["pull_requests"]).iter().map(rules).collect();
    assert_eq!(found, rows.iter().map(|(_, _, wanted)| *wanted).collect::<Vec<_>>());
}

#[test]
fn a_pass_in_a_comment_covers_a_late_push_only_if_it_names_the_commit() {
    let late = || labelled(0).opened(310).pushed(300).commit(100).changing(POLICY).pushed(60).renumbered(1);
    for (words, reason) in [
        ("Verdict: PASS".to_owned(), "blocked"),
        (format!("Verdict: PASS at {}", &late().head()[..7]), CLEAR),
    ] {
        let github = GitHub::serve([app([late().comment(by("mona", &words).at(90))])]);
        assert_eq!(github.json("gate acme/app#1")["reason"], reason, "{words}");
    }
}

#[test]
fn authors_and_agents_can_say_stop() {
    let says = |name, words| passed(labelled(0)).comment(signed(name, words).at(50));
    let stopped = || says("Chief", "Wait, the release goes out first.");
    let called = || says("Dev3", "@mona may I drop this table?");
    let rows = vec![
        ("an agent", stopped(), "blocked"),
        ("an owner", says("Dev3", "Do not merge: I found a bug."), "blocked"),
        ("unsigned", passed(labelled(0)).comment(by(TEAM, "/hold").at(50)), "blocked"),
        ("and a commit", stopped().commit(40), "blocked"),
        ("and a person's sign-off", added(stopped(), 40, "mona").review(approval("rita", 40)), "blocked"),
        ("and another agent's /unhold", stopped().comment(signed("Dev3", "/unhold").at(40)), "blocked"),
        (
            "and an outsider's, in its name",
            stopped().comment(by("zed", "Written-by: Chief\n\n/unhold").at(40)),
            "blocked",
        ),
        ("and its own", stopped().comment(signed("Chief", "/unhold").at(40)), CLEAR),
        ("ordinary talk", says("Dev3", "Waiting for CI.\n\n- Hold the lock for less time"), CLEAR),
        ("a call for help", called(), "blocked"),
        ("and more from the caller", called().comment(signed("Dev3", "CI is green.").at(40)), "blocked"),
        ("and a sign-off", added(called(), 40, "mona"), CLEAR),
        ("thanks are no call", says("Dev3", "Thanks, @mona!"), CLEAR),
        ("a title", labelled(0).title("[WIP] Try a thing"), "held"),
        ("a label", labelled(0).label("status: do not merge"), "held"),
    ];
    check_reasons(app([]), "", rows);
}

#[test]
fn a_request_for_changes_is_no_sign_off_and_a_label_needs_no_check_outside_a_fork() {
    let remarked = || labelled(0).author("ada").comment(by("mona", "Is this safe?").at(100));
    let taken_over = remarked().review(by("rita", "No.").state("CHANGES_REQUESTED").at(60));
    let github = serve_rows(people(), &[("", taken_over, ""), ("", added(remarked(), 30, "rita"), "")]);
    assert_eq!(column(&github.json("gate acme/app#1")["blockers"], "kind"), json!(["remark"]));
    assert_eq!(github.json(&format!("gate acme/app#2 {BY_LABEL}"))["reason"], CLEAR);
}
