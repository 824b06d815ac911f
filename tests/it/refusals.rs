//! What the pull request is told when GitHub will not let the gate merge it.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::gating::*;
use crate::support::*;

const WORKFLOW: &str = ".github/workflows/ci.yml";
const RULE: &str =
    "Repository rule violations found\n\nCommits must have verified signatures. Ask @mona.\n\n";

fn refusing(pull: Pull, mutation: &'static str, words: &'static str) -> GitHub {
    let github = GitHub::serve([app([pull])]);
    github.on_call(move |call, _| {
        let error = json!({ "type": "UNPROCESSABLE", "path": [mutation], "message": words });
        let reply = Response::new(200, json!({ "data": { mutation: null }, "errors": [error] }));
        call.asks(mutation).then_some(Trouble::Instead(reply))
    });
    github
}

fn comments(github: &GitHub) -> Vec<String> {
    github.world(|world| world.pull(1).comments.iter().map(|comment| comment.body.clone()).collect())
}

#[test]
fn a_refusal_is_explained_once_in_githubs_words_and_the_merge_follows_its_end() {
    let github = refusing(labelled(1).ready(), MERGE, RULE);
    assert_eq!([PASS; 2].map(|pass| github.run(pass).code), [2, 2]);
    assert_eq!(github.take_writes(), ["addComment"]);
    assert_snapshot!(comments(&github).concat());

    github.on_call(|_, _| None);
    assert_eq!(github.run(PASS).code, 0);
    assert_eq!(github.take_writes(), [MERGE, "updateIssueComment"]);
    assert!(!comments(&github)[0].contains("signatures"));
}

#[test]
fn the_workflows_permission_is_named_where_a_workflow_is_edited() {
    for (pull, mutation) in [(labelled(1).ready(), MERGE), (labelled(1), ARM)] {
        let github = refusing(pull.changing(WORKFLOW), mutation, "Resource not accessible by integration");
        let run = github.run(PASS);
        assert!(run.code == 2 && run.stderr.contains("`workflows` permission"), "{run}");
        assert_eq!(github.take_writes(), ["addComment"]);
        let comment = comments(&github).concat();
        assert!(
            comment.contains("not accessible") && comment.contains("`workflows` permission"),
            "{comment}"
        );
    }

    let waiting = Repo { auto_merge_allowed: false, ..app([labelled(1).changing(WORKFLOW)]) };
    let pass = GitHub::serve([waiting]).json(PASS);
    assert!(pass["decisions"][0]["notes"].to_string().contains("`workflows` permission"), "{pass}");
}

#[test]
fn an_arm_that_github_took_off_is_explained_and_not_put_back_until_the_label_is() {
    let reason = "Tried to create or update workflow";
    let pull = labelled(1).changing(WORKFLOW).event("AutoMergeDisabledEvent", 50, VIEWER, reason);
    let github = GitHub::serve([app([pull])]);
    assert_eq!(github.json(PASS)["decisions"][0]["reason"], "held");
    assert_eq!(github.take_writes(), ["addComment"]);
    let comment = comments(&github).concat();
    assert!(comment.contains(reason) && comment.contains("`workflows` permission"), "{comment}");

    github.world(|world| world.edit(1, |pull| pull.event("LabeledEvent", 30, "mona", "auto-merge")));
    assert_eq!(github.json(PASS)["decisions"][0]["reason"], CLEAR);
    assert_eq!(github.take_writes(), [ARM, "updateIssueComment"]);
}
