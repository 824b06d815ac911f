//! An Enterprise Server that lacks a field or a type which the queries name.

use serde_json::{Value, json};

use crate::support::gating::*;
use crate::support::*;

fn rejection(extensions: Value) -> Trouble {
    let error = json!({ "message": "It doesn't exist", "path": ["query Batch"], "extensions": extensions });
    Trouble::Instead(Response::new(200, json!({ "errors": [error] })))
}

/// Rejects each request that names one of these, given as `Type.field`, and names only the first.
fn lacking(repo: Repo, fields: &'static [&'static str]) -> GitHub {
    let github = GitHub::serve([repo]);
    github.on_call(|call, _| {
        // A commit has a field of the same name as one of a pull request's.
        if call.asks("history") {
            return None;
        }
        let mut fields = fields.iter().filter_map(|field| field.split_once('.'));
        let (object, field) = fields.find(|(_, field)| call.asks(field))?;
        Some(rejection(json!({ "code": "undefinedField", "typeName": object, "fieldName": field })))
    });
    github
}

fn with_a_ruleset(pulls: impl IntoIterator<Item = Pull>) -> Repo {
    Repo { rules: Rules { approvals: 1, as_ruleset: true, ..Rules::default() }, ..app(pulls) }
}

const NEWER_FEATURES: &[&str] = &[
    "PullRequestParameters.allowedMergeMethods",
    "PullRequest.mergeQueueEntry",
    "PullRequest.isMergeQueueEnabled",
    "PullRequest.totalCommentsCount",
];

#[test]
fn a_feature_that_the_server_lacks_changes_no_answer() {
    let approved = labelled(2).ready().review(by("rita", "").state("APPROVED"));
    let repo = with_a_ruleset([passed(pull(1).ready()), approved, pull(3).comment(leak())]);
    let (older, current) = (lacking(repo.clone(), NEWER_FEATURES), GitHub::serve([repo]));
    let run = older.run("acme/app --format json");
    assert_eq!(run.json()["pull_requests"], current.json("acme/app")["pull_requests"]);
    assert_eq!(run.json()["pull_requests"][0]["blockers"][0]["kind"], "approvals");
    assert_eq!((run.json()["complete"].as_bool(), run.stderr.as_str()), (Some(true), ""));

    assert_eq!(older.json(PASS)["complete"], true);
    assert_eq!(older.take_writes(), [MERGE]);
}

#[test]
fn any_other_field_costs_the_fact_that_it_gives_and_is_named_once() {
    let pulls = (1..=150).map(|number| pull(number).comment(leak()).check(check("test", "SUCCESS")));
    let github = lacking(app(pulls), &["PullRequest.statusCheckRollup"]);
    let run = github.run("acme/app --format json");
    let report = run.json();
    assert_eq!((&report["complete"], numbers(&report).len()), (&json!(true), 150));
    assert_eq!(report["pull_requests"][0]["checks"]["state"], "unknown");
    assert_eq!(rules(&report["pull_requests"][0]).matches("unaddressed-finding").count(), 1);
    assert_eq!(run.stderr.matches("too old to have the field PullRequest.statusCheckRollup").count(), 1);

    let doctor = github.run("doctor acme/app");
    assert!(doctor.code == 1 && doctor.stdout.contains("PullRequest.statusCheckRollup"), "{doctor}");
}

#[test]
fn a_field_that_no_answer_can_do_without_closes_the_gate() {
    for fields in [&["PullRequest.isDraft"], &["PullRequest.autoMergeRequest"], &["PullRequest.reviews"]] {
        let run = lacking(app([pull(1)]), fields).run("gate acme/app#1");
        assert!(run.code == 2 && run.stderr.contains(fields[0]), "{run}");
    }
}

#[test]
fn a_type_that_the_server_lacks_is_not_asked_about() {
    let github = GitHub::serve([app([pull(1)])]);
    // Of all that a sweep selects, only this event has the field.
    github.on_call(|call, _| {
        let missing = json!({ "code": "undefinedType", "typeName": "HeadRefForcePushedEvent" });
        call.asks("beforeCommit").then(|| rejection(missing))
    });
    assert_eq!(github.json("acme/app")["complete"], true);
}

#[test]
fn a_server_that_goes_on_rejecting_what_was_left_out_is_not_asked_for_ever() {
    let github = GitHub::serve([app([pull(1)])]);
    github.on_call(|call, _| {
        let field = format!("field{}", call.number);
        Some(rejection(json!({ "code": "undefinedField", "typeName": "PullRequest", "fieldName": field })))
    });
    assert_eq!(github.json("acme/app")["complete"], false);
    assert!(github.take_calls().len() < 60);
}
