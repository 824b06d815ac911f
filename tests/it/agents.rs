//! A team works with nothing but its orders, their commands and the shipped examples.
//!
//! The tests that run the real gh are ignored by a plain `cargo test`, which needs no other program. `.ci/run` runs them.

use serde_json::Value;

use crate::support::*;

const ON_ITS_BRANCH: &str =
    "git init --quiet --initial-branch change-1 && git remote add origin https://github.example/acme/app.git";
const AWKWARD: &str = "It's \"closed\" by $(touch pwned) and `true`.\n\n100% sure \\n 好";

/// The pull request's order in `member`'s inbox, which must be for this move.
fn order(github: &GitHub, member: &str, number: u32, waiting: &str) -> Value {
    let inbox = github.json(&format!("inbox {member} acme/app --refresh"));
    let found = items(&inbox["orders"]).iter().find(|order| order["number"] == number);
    assert_eq!(found.map(|order| text(&order["waiting"])), Some(waiting), "{member} on {number}: {inbox:#}");
    found.unwrap().clone()
}

/// Runs an order's command a minute after the last, and returns what it printed.
fn obey(github: &GitHub, login: &str, order: &Value, purpose: &str, message: &str) -> String {
    github.world(|world| world.now += chrono::TimeDelta::minutes(1));
    let command = items(&order["commands"]).iter().find(|command| command["for"] == purpose).unwrap();
    let run = github.shell(login, text(&command["run"]), message);
    assert_eq!(run.code, 0, "{}\n{run}", command["run"]);
    run.stdout
}

fn pass(github: &GitHub, order: &Value) {
    let line = text(&order["ask"]).split('`').find(|part| part.starts_with("Verdict: PASS")).unwrap();
    obey(github, TEAM, order, "comment", line);
}

#[test]
#[ignore = "needs gh"]
fn five_rounds_take_a_red_check_a_dispute_a_conflict_and_a_call_for_help_to_their_merges() {
    let red = pull(1).check(check("unit", "FAILURE"));
    let disputed =
        pull(2).body("Owner: Dev2\nReviewer: Reviewer2").thread(by("rita", "P1: it leaks")).conflicting();
    let base_checks = vec![Check { at: ago(70), ..check("unit", "SUCCESS") }];
    let github = GitHub::serve([Repo {
        main: vec![Landed { checks: base_checks, ..Landed::default() }],
        ..app([red, disputed]).settings(serde_json::json!({ "quiet_period": "0s" }))
    }]);
    github.world(|world| world.now = ago(40));

    // Dev3 reads the log and calls for help. Dev2 resolves the conflict, and disputes the finding.
    let mend = order(&github, "Dev3", 1, "checks");
    let log = obey(&github, TEAM, &mend, "logs", "");
    assert!(log.contains(gh::LOG) && !log.contains('\x1b'), "{log:?}");
    obey(&github, TEAM, &mend, "comment", "@Chief this test needs a secret that I cannot set.");
    let answer = order(&github, "Dev2", 2, "conflict");
    github.world(|world| world.edit(2, |pull| pull.base_merge(37).with(|pull| pull.conflict = Some(false))));
    obey(&github, TEAM, &answer, "reply", AWKWARD);

    // The driver answers, and the finding's author gives way.
    obey(&github, TEAM, &order(&github, "Chief", 1, "escalation"), "comment", "The base has the secret now.");
    let weigh = order(&github, "rita", 2, "reply");
    assert_eq!(
        github.world(|world| world.pull(2).threads[0].comments[1].body.clone()),
        format!("Written-by: Dev2\n\n{AWKWARD}")
    );
    obey(&github, "rita", &weigh, "resolve", "");

    // The answer reaches Dev3, who updates the branch.
    let mend = order(&github, "Dev3", 1, "checks");
    assert!(text(&mend["comments"][0]["text"]).contains("has the secret now"));
    obey(&github, TEAM, &mend, "update-branch", "");

    let ci_passes =
        |number| github.world(|world| world.edit(number, |pull| pull.check(check("unit", "SUCCESS"))));
    for number in [1, 2] {
        ci_passes(number);
        pass(&github, &order(&github, "Reviewer2", number, "review"));
    }
    let merge = |owner, number| {
        github.world(|world| world.pull(number).mergeable = true);
        obey(&github, TEAM, &order(&github, owner, number, "merge"), "merge", "");
        assert_eq!(github.world(|world| world.pull(number).state), "MERGED");
    };
    merge("Dev3", 1);

    // That merge has changed a file of the other's, which is tested again.
    obey(&github, TEAM, &order(&github, "Dev2", 2, "blocked"), "update-branch", "");
    ci_passes(2);
    merge("Dev2", 2);
    assert_eq!(github.take_writes(), ["mergePullRequest"; 2]);
}

#[test]
#[ignore = "needs gh"]
fn assign_writes_the_missing_line_and_keeps_the_rest() {
    let rest = format!("{AWKWARD}\r\n\t\\1 & \"$name\"\n\n");
    for (before, after) in [
        (format!("Owner: Dev3\n\n{rest}"), format!("Reviewer: Dev2\nOwner: Dev3\n\n{rest}")),
        (
            "\r\n<!-- a\n\nb -->\n\n- Owner: Dev3".into(),
            "\r\n<!-- a\n\nb -->\n\nReviewer: Dev2\n- Owner: Dev3".into(),
        ),
        ("Owner: Dev3\nReviewer: Dev3".into(), "Reviewer: Dev2\nOwner: Dev3\nReviewer: Dev3".into()),
    ] {
        let github = GitHub::serve([app([pull(1).body("Owner: Dev3")])]);
        let unnamed = order(&github, "Dev3", 1, "names");
        github.world(|world| world.pull(1).body = before);
        obey(&github, TEAM, &unnamed, "assign", "Dev2\n");
        assert_eq!(github.world(|world| world.pull(1).body.clone()), after);
        assert!(items(&github.json("acme/app")["pull_requests"][0]["next"]).contains(&"Dev2".into()));
    }

    let github = GitHub::serve([app([pull(1).body(""), pull(2).body("A title\n---")])]);
    obey(&github, TEAM, &order(&github, "Chief", 2, "names"), "assign", "Dev3");
    assert_eq!(github.world(|world| world.pull(2).body.clone()), "Owner: Dev3\n\nA title\n---");
    let unnamed = order(&github, "Chief", 1, "names");
    let with_no_name = github.shell(TEAM, text(&unnamed["commands"][0]["run"]), "");
    assert!(with_no_name.code != 0 && with_no_name.stderr.contains("give a name"), "{with_no_name}");
    obey(&github, TEAM, &unnamed, "assign", "Dev3");
    obey(&github, TEAM, &order(&github, "Dev3", 1, "names"), "assign", "rita");
    order(&github, "rita", 1, "review");
}

#[test]
#[ignore = "needs gh"]
fn assign_requests_the_review_where_github_does_the_routing() {
    let policy = serde_json::json!({ "maintainers": ["mona"] });
    let github = GitHub::serve([app([pull(1).author("ada")]).file(POLICY, policy)]);
    obey(&github, "mona", &order(&github, "mona", 1, "triage"), "assign", "@rita\n");
    order(&github, "rita", 1, "review");
}

#[test]
#[ignore = "needs gh"]
fn someone_alone_rebuts_a_finding_merges_and_answers_a_late_one() {
    let own = pull(1).author("acme").body("Retries.").ready().thread(by(BOT, "P2: this can race"));
    let github = GitHub::serve([app([own]).without_files()]);
    let shown = |waiting: &str| {
        let order = github.json("show acme/app#1 --wait 0s")["orders"][0].take();
        assert_eq!(order["waiting"], waiting);
        order
    };
    let finding = shown("findings");
    obey(&github, "acme", &finding, "reply", "The caller holds the lock.");
    obey(&github, "acme", &finding, "resolve", "");
    github.world(|world| world.now += chrono::TimeDelta::minutes(20));
    obey(&github, "acme", &shown("merge"), "merge", "");
    assert_eq!(github.take_writes(), ["mergePullRequest"]);

    github.world(|world| {
        world.now = ago(-30);
        world.edit(1, |pull| pull.thread(by(BOT, "P1: it leaks").at(-30)));
    });
    obey(&github, "acme", &shown("follow-up"), "reply", "Fixed in #2.");
    assert_eq!(github.json("show acme/app#1")["orders"], serde_json::json!([]));
}

#[test]
#[ignore = "needs gh"]
fn the_skills_loop_reads_replies_and_waits() {
    let github = GitHub::serve([app([pull(1).thread(by("rita", "P1: it leaks"))])]);
    let skill = std::fs::read_to_string(project_file("docs/examples/skill/SKILL.md")).unwrap();
    let blocks = |text: &str| -> Vec<String> {
        text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
    };
    let [read, reply, wait, follow] = &blocks(&skill)[..] else { panic!("the skill has four commands") };
    let run = |line: &str| {
        github.shell(TEAM, &format!("export GH_REPO=acme/app\n{}", line.replace("NAME", "Dev3")), "")
    };

    let inbox = run(read).stdout;
    assert_eq!(run(&reply.replace("COMMAND", blocks(&inbox)[0].trim())).code, 0);
    assert_eq!(github.world(|world| world.pull(1).threads[0].comments.len()), 2);
    let cursor = inbox.rsplit("--after ").next().unwrap().trim_end().trim_end_matches('`');
    assert_eq!(run(&wait.replace("CURSOR", cursor).replace("9m", "0s")).code, 1);

    github.world(|world| world.repos[0] = app([pull(1).author("acme")]).without_files());
    let followed = run(&format!("{ON_ITS_BRANCH}\n{follow}"));
    assert!(followed.code == 0 && followed.stdout.contains("is ready to merge"), "{followed}");
}

#[test]
#[ignore = "needs jq"]
fn the_manuals_loop_gives_an_order_again_until_the_agent_succeeds() {
    let github = GitHub::serve([app([pull(1).thread(by(BOT, "P1: it leaks"))])]);
    let page = std::fs::read_to_string(project_file("docs/guide/agents.md")).unwrap();
    let script =
        page.split("```sh\n").find(|block| block.starts_with("while")).unwrap().split("```").next().unwrap();
    // The agent fails twice. The loop is left after five turns, and never sleeps.
    let stage = r#"
        printf '%s\n' '#!/bin/sh' 'jq -c "[.orders[].number]" >>given' '[ $(wc -l <given) -gt 2 ]' >agent && chmod +x agent
        sleep() { :; }
        turn() { echo >>turns; [ $(wc -l <turns) -le 5 ]; }
    "#;
    let script = script.replace("while true", "while turn").replace("--wait 1h", "--wait 0s");
    let run = github.shell(TEAM, &format!("{stage}\n{script}\ncat given"), "");
    assert_eq!(run.stdout, "[1]\n[1]\n[1]\n", "{run}");
}

#[test]
fn the_stop_hook_follows_the_branch_of_someone_who_works_alone() {
    let github = GitHub::serve([app([]).without_files()]);
    let hook = format!("{ON_ITS_BRANCH} && sh '{}'", project_file("docs/examples/stop-hook.sh").display());
    let own = || pull(1).author("acme");
    for (pulls, code, words) in [
        (vec![], 0, ""),
        (vec![own().check(check("unit", "IN_PROGRESS"))], 2, "still open. Wait for it"),
        (vec![own().thread(by(BOT, "P1: it leaks"))], 2, "it leaks"),
        (vec![own().merged(30)], 0, ""),
        (vec![own().merged(30).thread(by(BOT, "P1: it leaks").at(20))], 2, "needs a follow-up"),
        (vec![own().with(|pull| pull.forbidden = true)], 2, "could not be read"),
    ] {
        github.world(|world| world.repos[0].pulls = pulls);
        let run = github.shell("acme", &hook, r#"{"stop_hook_active":false}"#);
        assert!(run.code == code && run.stderr.contains(words), "{words}: {run}");
    }
}

#[test]
fn the_stop_hook_blocks_once_while_a_move_is_the_agents() {
    let github = GitHub::serve([app([pull(1).thread(by(BOT, "P1: it leaks"))])]);
    let stop = |arguments: &str, event: &str| {
        github.shell(
            TEAM,
            &format!("sh '{}' {arguments}", project_file("docs/examples/stop-hook.sh").display()),
            event,
        )
    };
    let (first, again) = (r#"{"stop_hook_active":false}"#, "{\n  \"stop_hook_active\" : true\n}");
    let blocked = stop("Dev3 acme/app", first);
    assert!(blocked.code == 2 && blocked.stderr.contains("it leaks"), "{blocked}");
    assert_eq!(stop("Dev3 acme/app", again).code, 0);
    assert_eq!(stop("Dev2 acme/app", first).code, 0);
    assert_eq!([first, again].map(|event| stop("Dev3 acme/gone", event).code), [2, 0]);

    let main = [landed(90, "a.rs", "SUCCESS"), landed(30, "b.rs", "FAILURE").from(2)];
    let pulls = [pull(1).check(check("test", "FAILURE")), pull(2).body("Owner: Dev4").merged(30)];
    github.world(|world| world.repos[0] = app(pulls).landing(main));
    let blocked = stop("Dev4 acme/app", first);
    assert!(
        blocked.code == 2 && blocked.stderr.contains("is red in test since acme/app#2 merged"),
        "{blocked}"
    );
    assert_eq!(stop("Dev3 acme/app", first).code, 0);
}
