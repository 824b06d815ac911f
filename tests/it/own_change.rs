//! What the base brings in changes nothing, and a rebase hides no change.

use serde_json::Value;

use crate::support::gating::*;
use crate::support::*;

const FILE: &str = "src/upload.rs";

fn waiting(pull: &Value) -> String {
    let kind = pull["blockers"][0]["kind"].as_str().map(|kind| format!(" {kind}"));
    format!("{}{}", text(&pull["waiting"]), kind.unwrap_or_default())
}

/// Changes two files, and was passed an hour ago.
fn reviewed() -> Pull {
    passed(pull(0).changing("src/auth.rs").pushed(119))
}

fn comparisons(github: &GitHub) -> usize {
    github
        .take_calls()
        .iter()
        .filter(|call| call.rest.as_ref().is_some_and(|path| path.contains("/compare/")))
        .count()
}

#[test]
fn a_pass_survives_only_what_changes_none_of_its_files() {
    let picture = || passed(pull(0).changing("logo.png"));
    let many = (0..100).fold(reviewed(), |pull, index| pull.changing(&format!("a/{index}")));
    let rows = vec![
        ("a rebase", reviewed().rebased(40), "merge"),
        ("onto a base that changed its file", reviewed().rebased(40).bringing(FILE), "merge"),
        ("twice", reviewed().rebased(50).bringing(FILE).rebased(40).bringing(FILE), "merge"),
        ("with a fix", reviewed().rebased(40).bringing(FILE).changing(FILE), "review"),
        ("with a new file", reviewed().rebased(40).changing("src/new.rs"), "review"),
        ("without one of its files", reviewed().rebased(40).dropping("src/auth.rs"), "review"),
        ("of a file with no patch", picture().rebased(40).bringing("logo.png"), "review"),
        ("of too many files", many.rebased(40), "review"),
        (
            "after a resolved conflict",
            reviewed().base_merge(50).changing(FILE).rebased(40),
            "blocked changed",
        ),
        ("after a late push", reviewed().commit(100).pushed(50).rebased(40), "review"),
        ("a merge of the base", reviewed().base_merge(40).bringing(FILE), "merge"),
        (
            "that resolves a conflict",
            reviewed().base_merge(40).bringing(FILE).changing(FILE),
            "blocked changed",
        ),
        ("by giving a file up", reviewed().base_merge(40).dropping("src/auth.rs"), "blocked changed"),
        (
            "a failure after the pass",
            reviewed().comment(signed("Reviewer2", "Verdict: FAIL").at(50)).rebased(40),
            "findings",
        ),
    ];
    check_rows(app([]), rows, waiting);
}

#[test]
fn a_finding_is_not_answered_by_what_the_base_did_to_its_file() {
    let raised = || pull(0).thread(by(BOT, "P2: this is slow.").at(100));
    let elsewhere = || raised().empty_commit(90).changing("README.md");
    let rows = vec![
        ("a merge", elsewhere().base_merge(40).bringing(FILE), "findings"),
        (
            "a merge, and a commit on top",
            raised().base_merge(50).bringing(FILE).empty_commit(40).changing("README.md"),
            "findings",
        ),
        ("a rebase", raised().rebased(40).bringing(FILE), "findings"),
        ("a rebase with other work", raised().rebased(40).bringing(FILE).changing("README.md"), "findings"),
        ("a rebase with a fix", raised().rebased(40).bringing(FILE).changing(FILE), "review"),
    ];
    check_rows(app([]), rows, waiting);
}

#[test]
fn a_grave_finding_needs_a_change_and_a_claim() {
    let raised = || pull(0).thread(by("mona", "P0: this drops the table.").at(100));
    let says = |pull: Pull, words| pull.reply(signed("Dev3", words).at(50));
    let elsewhere = || raised().empty_commit(90).changing("README.md");
    let edited = Post { editor: Some(TEAM.into()), ..by("mona", "nit: fine").edited(30) };
    let rows = vec![
        ("a change", raised().commit(90), "findings"),
        ("a claim", says(elsewhere(), "Not a problem in practice."), "reply"),
        ("resolved by its owner", elsewhere().resolved_by(TEAM), "reply"),
        ("both", says(raised().commit(90), "Fixed: it checks the tenant first."), "review"),
        ("a change, resolved by its owner", raised().commit(90).resolved_by(TEAM), "review"),
        ("a change and a question", says(raised().commit(90), "What do you mean?"), "reply"),
        ("a change to its lines", raised().commit(90).with(|pull| pull.threads[0].outdated = true), "review"),
        ("a reviewer's pass", passed(elsewhere()), "merge"),
        ("edited into a nit by the author", pull(0).thread(edited), "findings"),
    ];
    check_rows(app([]), rows, waiting);
}

#[test]
fn patches_are_read_only_for_a_doubt_and_once_for_each_commit() {
    let amended = reviewed().rebased(40).changing(FILE).head_with(|head| head.base.clear());
    let rows = [
        ("nothing was said", pull(0).comment(signed("Dev3", "Rebasing.")).rebased(40).bringing(FILE), ""),
        ("a commit on the same base", pull(0).thread(by(BOT, "P2: slow.").at(100)).commit(90), ""),
        ("an amended commit", amended, ""),
    ];
    let github = serve_rows(app([]), &rows);
    assert_eq!((&github.json("acme/app")["complete"], comparisons(&github)), (&Value::Bool(true), 0));

    let github = GitHub::serve([app([reviewed().rebased(40).bringing(FILE).renumbered(1)])]);
    let round = || {
        (
            waiting(&github.json("acme/app --since last.json --save last.json")["pull_requests"][0]),
            comparisons(&github),
        )
    };
    assert_eq!(round(), ("merge".into(), 2));
    github.world(|world| world.edit(1, |pull| pull.comment(signed("Dev3", "Rebased.").at(0))));
    assert_eq!(round(), ("merge".into(), 0));
}

#[test]
fn without_patches_a_pass_lapses_and_a_finding_stands() {
    let rows = [
        ("a pass", reviewed().rebased(40), "review"),
        ("a finding", pull(0).comment(leak()).rebased(40), "findings"),
        ("a merge whose blobs differ", reviewed().base_merge(40).bringing(FILE), "blocked changed"),
    ];
    let empty = format!(r#"{{"merge_base_commit": {{"sha": "{}"}}, "files": []}}"#, "a".repeat(40));
    for (status, body) in [(200, empty.as_str()), (403, "{}"), (404, "{}"), (422, "{}")] {
        let (github, response) = (serve_rows(app([]), &rows), Response::new(status, body));
        github.on_call(move |call, _| call.rest.as_ref().map(|_| Trouble::Instead(response.clone())));
        let found: Vec<String> =
            items(&github.json("acme/app")["pull_requests"]).iter().map(waiting).collect();
        assert_eq!(found, rows.iter().map(|(_, _, wanted)| *wanted).collect::<Vec<_>>(), "{status}");
    }
    let github = serve_rows(app([]), &rows);
    github.on_call(|call, _| call.rest.as_ref().map(|_| Trouble::status(502)));
    assert_eq!(github.json("gate acme/app#1 --retry-for 1s")["reason"], "error");
}
