//! `doctor`, a reply that cannot be decoded, and the board for Slack.

use serde_json::{Value, json};

use crate::support::*;

fn lively() -> Repo {
    let pull =
        pull(1).title("CONFIDENTIAL").check(check("test", "FAILURE")).thread(by(BOT, "CONFIDENTIAL leaks."));
    Repo { rules: Rules { checks: vec!["test"], ..Rules::default() }, ..app([pull]) }
}

fn serve(repo: Repo) -> GitHub {
    let github = GitHub::serve([repo]);
    github.world(|world| world.now = chrono::Utc::now());
    github
}

/// The exit code, and each check that is not ok with its message.
fn troubles(github: &GitHub, arguments: &str) -> (i32, Vec<String>) {
    let run = github.run(&format!("doctor {arguments} --format json"));
    assert!(!run.stdout.contains("CONFIDENTIAL"));
    let describe = |check: &Value| {
        format!("{} {}: {}", text(&check["id"]), text(&check["status"]), text(&check["message"]))
    };
    (
        run.code,
        items(&run.json()["checks"]).iter().filter(|check| check["status"] != "ok").map(describe).collect(),
    )
}

#[test]
fn every_read_query_in_the_project_is_tried() {
    let github = serve(lively());
    assert_eq!(troubles(&github, "--org acme"), (0, vec![]));
    let written: usize = files_under("graphql")
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap().matches("\nquery ").count())
        .sum();
    assert!(
        github.run("doctor acme/app --format lines").stdout.contains(&format!("all {written} read queries"))
    );
    assert!(github.take_calls().iter().all(|call| !call.mutation));
}

#[test]
fn each_missing_permission_is_named_and_granting_it_mends_it() {
    for (field, code, advice) in [
        (Forbidden::StatusCheckRollup, 0, "checks: read"),
        (Forbidden::WorkflowRun, 0, "actions: read"),
        (Forbidden::IssueOrPullRequest, 0, "issues: read"),
        (Forbidden::Collaborators, 0, "push access"),
        (Forbidden::Organization, 0, "read:org"),
        (Forbidden::Reactions, 1, "issues: read"),
        (Forbidden::Commits, 1, "contents: read"),
        (Forbidden::Comments, 1, "pull-requests: read"),
    ] {
        let github = serve(lively());
        github.world(|world| world.forbidden = vec![field]);
        let (found_code, found) = troubles(&github, "acme/app");
        assert!(
            found_code == code
                && found.len() == 1
                && found[0].starts_with("permissions")
                && found[0].contains(advice),
            "{field:?}: {found:?}"
        );
        github.world(|world| world.forbidden.clear());
        assert_eq!(troubles(&github, "acme/app"), (0, vec![]));
    }
}

#[test]
fn a_role_is_asked_for_a_person_and_never_for_a_bot() {
    let by_a_bot = || pull(2).author("dependabot[bot]").commit(5);
    let github = serve(app([pull(1), by_a_bot()]));
    assert_eq!(troubles(&github, "acme/app"), (0, vec![]));
    assert_eq!(github.take_calls().iter().filter(|call| call.rest.is_some()).count(), 1);

    let run = serve(app([by_a_bot()])).run("doctor acme/app --format lines");
    assert!(run.stdout.contains("no human author") && !run.stdout.contains("collaborator"), "{run}");
}

#[test]
fn the_token_is_described_and_never_shown() {
    let github = serve(lively());
    let tomorrow =
        (chrono::Utc::now() + chrono::TimeDelta::days(1)).format("%Y-%m-%d 10:00:00 UTC").to_string();
    github.world(|world| {
        world.headers =
            vec![("x-oauth-scopes", "repo".into()), ("github-authentication-token-expiration", tomorrow)]
    });
    let (code, found) = troubles(&github, "acme/app --label auto-merge");
    assert!(code == 0 && found.len() == 1 && found[0].contains("expires within a week"), "{found:?}");
    github.world(|world| world.now -= chrono::TimeDelta::minutes(10));
    assert!(troubles(&github, "acme/app").1[1].contains("clock is 10m"));
    let rejected =
        github.run_with("doctor acme/app --format lines", &[("GH_TOKEN", "ghp_not-the-right-one")]);
    assert!(
        rejected.code == 1 && rejected.stdout.starts_with("token fail") && !rejected.stdout.contains("ghp_"),
        "{rejected}"
    );
}

#[test]
fn what_the_gate_lacks_is_said_once_for_many_repositories() {
    let bare = |name| Repo { auto_merge_allowed: false, labels: Vec::new(), ..repo(name, [pull(1)]) };
    let github = GitHub::serve([bare("acme/app"), bare("acme/lib").file(POLICY, "{")]);
    github.world(|world| {
        (world.now, world.resets_at) = (chrono::Utc::now(), chrono::Utc::now() + chrono::TimeDelta::hours(1))
    });
    let run = github.run("doctor --org acme acme/gone --label auto-merge").to_string();
    insta::assert_snapshot!(run);
}

#[test]
fn a_value_that_cannot_be_decoded_costs_one_pull_request_and_is_named() {
    type Row = (fn(String) -> String, &'static str);
    let rows: [Row; 2] = [
        (|reply| reply.replace(r#""title":"odd""#, r#""title":7"#), "nodes[1].title is not a valid String"),
        (
            |reply| reply.replace(r#""odd words""#, "null"),
            "node.comments.nodes[0].body is not a valid String",
        ),
    ];
    for (rewrite, path) in rows {
        let github = GitHub::serve([
            app([pull(1), pull(2).title("odd").comment(by("rita", "odd words"))]),
            repo("acme/lib", [pull(1)]),
        ]);
        github.on_call(move |_, _| Some(Trouble::Rewrite(rewrite)));
        let report = github.json("--org acme");
        let [problem] = items(&report["problems"]) else { panic!("{report:#}") };
        assert!(problem["number"] == 2 && text(&problem["message"]).contains(path), "{problem}");
        let judged = items(&report["pull_requests"]).iter().filter(|pull| pull["waiting"] == "review");
        assert_eq!(
            judged.map(|pull| json!([pull["repo"], pull["number"]])).collect::<Value>(),
            json!([["acme/app", 1], ["acme/lib", 1]])
        );
    }
    let github = serve(lively());
    github.on_call(|_, _| {
        Some(Trouble::Rewrite(|reply| reply.replace(r#""isDraft":false"#, r#""isDraft":"CONFIDENTIAL""#)))
    });
    let (code, found) = troubles(&github, "acme/app");
    assert!(
        code == 1
            && found
                .iter()
                .any(|check| check.starts_with("queries fail: The query OnePull.pullRequest.isDraft")),
        "{found:?}"
    );
}

#[test]
fn a_slack_message_links_to_pull_requests_and_to_nothing_else() {
    let github = GitHub::serve([app([
        pull(1).title("<!channel> @here <https://x.test|go> www.x.test & more"),
        pull(2).draft(),
    ])]);
    let message = github.run("board acme/app --format slack").json();
    let message = text(&message["text"]);
    assert!(
        message.contains("<https://github.example/acme/app/pull/1|#1> &lt;!channel&gt;")
            && message.ends_with("*Drafts (1)*"),
        "{message}"
    );
    assert!(["@here", "https://x", "x.test"].iter().all(|live| !message.contains(live)), "{message}");
}

#[test]
fn slack_gets_one_message_in_which_every_group_keeps_its_longest_waits() {
    let long = |number| pull(number).title(&"A long title 📦 ".repeat(12));
    let pulls =
        (1..=90).map(|number| if number % 2 == 0 { long(number) } else { long(number).conflicting() });
    let run = GitHub::serve([app(pulls)]).run("board acme/app --all --format slack");
    let message = text(&run.json()["text"]).to_owned();
    assert!((3500..=3800).contains(&message.encode_utf16().count()), "{message}");
    assert_eq!(message.matches(" more").count(), 2, "{message}");
    assert!(message.contains("|#1>") && message.contains("|#2>"), "{message}");
}
