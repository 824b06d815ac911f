//! A pass decides the oldest first, carries forward what has merged, and updates one branch at a time.

use insta::assert_snapshot;

use super::*;

const UPDATE: &str = "updatePullRequestBranch";
const DRY_RUN: &str = "gate acme/app --label auto-merge --merge-if-ready";

fn updating(pulls: impl IntoIterator<Item = Pull>) -> Repo {
    app(pulls).settings(json!({ "update_branch": true }))
}

/// Each pull request's reason, and what was done or planned.
fn outcomes(pass: &Value) -> Vec<String> {
    let describe = |decision: &Value| {
        let words = [&decision["reason"]]
            .into_iter()
            .chain(items(&decision["planned"]))
            .chain(items(&decision["actions"]));
        words.map(text).collect::<Vec<_>>().join(" ")
    };
    items(&pass["decisions"]).iter().map(describe).collect()
}

/// A dry run must plan what the pass then does.
fn run_a_pass(github: &GitHub) -> Vec<String> {
    let planned = outcomes(&github.json(DRY_RUN));
    assert_eq!(github.take_writes(), [""; 0]);
    let done = outcomes(&github.json(PASS));
    assert_eq!(planned, done);
    done
}

#[test]
fn pull_requests_that_are_named_take_no_turns_even_under_an_old_name() {
    let github =
        GitHub::serve([Repo { name: "acme/new".into(), ..app([running(1, "a.rs"), green(2, "a.rs")]) }]);
    let dry_run = |targets: &str| outcomes(&github.json(&DRY_RUN.replace("acme/app", targets)));
    assert_eq!(dry_run("acme/app")[1], "turn");
    assert_eq!(dry_run("acme/app#1 acme/app#2")[1], "quiet+clean merged");
}

fn running(number: u32, path: &str) -> Pull {
    tested(number, path, 120, "IN_PROGRESS")
}

#[test]
fn a_pass_carries_forward_what_merged_and_who_waits() {
    const MERGED: &str = "quiet+clean merged";
    const HELD: &str = "blocked commented";
    let strict = Rules { checks: vec!["test"], as_ruleset: true, ..Rules::default() };
    let always = |repo: Repo| repo.settings(json!({ "retest": "always" }));
    let on_another_base = Pull { base: "develop", ..green(2, "a.rs") };
    let armed = Pull { mergeable: false, ..green(2, "a.rs").armed() };
    let rows: Vec<(&str, Repo, &[&str])> = vec![
        (
            "two of three collide",
            app([green(1, "a.rs"), green(2, "a.rs"), green(3, "b.rs")]),
            &[MERGED, HELD, MERGED],
        ),
        (
            "the oldest goes first",
            app([green(1, "a.rs"), green(2, "a.rs").with(|pull| pull.created = ago(700))]),
            &[HELD, MERGED],
        ),
        ("always", always(app([green(1, "a.rs"), green(2, "b.rs")])), &[MERGED, HELD]),
        ("another base", app([green(1, "a.rs"), on_another_base]), &[MERGED, MERGED]),
        (
            "behind one that is being tested",
            app([running(1, "a.rs"), green(2, "a.rs"), green(3, "b.rs")]),
            &["checks", "turn", MERGED],
        ),
        (
            "an arm is not taken off for its turn",
            app([running(1, "a.rs"), armed.clone()]),
            &["checks", "turn"],
        ),
        ("but is once it is stale", app([green(1, "a.rs"), armed]), &[MERGED, "blocked disarmed commented"]),
        (
            "nothing waits behind one that is held",
            app([running(1, "a.rs").thread(leak()), green(2, "a.rs")]),
            &["findings commented", MERGED],
        ),
        ("or behind a newer one", app([green(1, "a.rs"), running(2, "b.rs")]), &[MERGED, "checks"]),
        (
            "one update at a time",
            updating((1..=3).map(|number| green(number, "a.rs"))),
            &[MERGED, "blocked updated", "blocked"],
        ),
        (
            "not of one that is held",
            updating([green(1, "a.rs"), green(2, "a.rs").thread(leak()), green(3, "a.rs")]),
            &[MERGED, "findings commented", "blocked updated"],
        ),
        (
            "a merge queue needs no turns",
            Repo { merge_queue: true, ..updating([running(1, "a.rs"), green(2, "a.rs")]) },
            &["checks", "quiet+clean armed"],
        ),
        (
            "a merge leaves the next behind",
            Repo { rules: strict.clone(), ..updating([green(1, "a.rs"), green(2, "b.rs")]) },
            &[MERGED, "blocked updated"],
        ),
        (
            "strict rules",
            Repo {
                rules: strict,
                ..updating(
                    [(1, "a.rs"), (2, "b.rs")]
                        .map(|(number, path)| Pull { behind: true, ..green(number, path) }),
                )
            },
            &["quiet+clean updated", "turn"],
        ),
    ];
    for (name, repo, expected) in rows {
        let github = as_an_app(repo);
        assert_eq!(run_a_pass(&github), expected, "{name}");
        github.take_writes();
        github.run(PASS);
        let follows: &[&str] = match name {
            // It has been updated, so GitHub has only its checks to wait for.
            "strict rules" | "a merge leaves the next behind" => &[ARM],
            // The newer one's merge has made it stale too.
            "nothing waits behind one that is held" => &["updateIssueComment"],
            _ => &[],
        };
        assert_eq!(github.take_writes(), follows, "{name}");
    }
}

#[test]
fn the_table_says_who_was_updated_and_who_waits() {
    let github = as_an_app(updating((1..=3).map(|number| green(number, "a.rs"))));
    assert_snapshot!(format!("{}\n{}", github.run(DRY_RUN), github.run(PASS)));
    assert_eq!(github.take_writes(), [MERGE, UPDATE]);
}

fn two_stale() -> Repo {
    updating([green(1, "a.rs"), green(2, "a.rs")]).landing([landed(60, "a.rs", "SUCCESS")])
}

#[test]
fn only_a_pass_over_the_repository_updates() {
    let github = as_an_app(two_stale());
    for line in [
        "gate acme/app#1 --label auto-merge --apply",
        "gate acme/app#1 acme/app#2 --label auto-merge --apply",
        "gate acme/app --label auto-merge --apply --no-arm",
    ] {
        github.run(line);
        assert_eq!(github.take_writes(), [""; 0], "{line}");
    }
}

#[test]
fn a_refused_update_is_explained_once_holds_nobody_up_and_is_tried_again() {
    let github = as_an_app(two_stale());
    github.world(|world| world.forbidden.push(Forbidden::Updating));
    assert_eq!(github.run(PASS).code, 0);
    assert_eq!(github.take_writes(), [UPDATE, "addComment", UPDATE, "addComment"]);
    let comment = github.world(|world| world.pull(1).comments.last().unwrap().body.clone());
    assert!(comment.contains("refuses to update its branch: `Resource not accessible"), "{comment}");
    github.run(PASS);
    assert_eq!(github.take_writes(), [UPDATE, UPDATE]);
}

#[test]
fn an_update_is_bound_to_the_head_that_was_read() {
    let github = as_an_app(two_stale());
    github.on_call(|call, world| {
        if call.asks(UPDATE) && world.pull(1).commits.len() == 1 {
            world.edit(1, |pull| pull.commit(0));
        }
        None
    });
    assert_eq!(outcomes(&github.json(PASS)), ["head-moved", "blocked updated"]);
    assert_eq!(github.take_writes(), [UPDATE, UPDATE]);
    assert!(github.world(|world| world.pull(1).commits.iter().all(|commit| !commit.merge)));
}

#[test]
fn a_write_that_got_no_answer_is_not_repeated_and_still_counts() {
    let colliding = app([green(1, "a.rs"), green(2, "a.rs")]);
    for (repo, write, second) in [(two_stale(), UPDATE, "blocked"), (colliding, MERGE, "blocked commented")] {
        let github = as_an_app(repo);
        github.on_call(move |call, _| call.asks(write).then(|| Trouble::status(502)));
        assert_eq!(outcomes(&github.json(PASS)), ["error", second]);
        assert_eq!(github.take_calls().iter().filter(|call| call.asks(write)).count(), 1);
        github.take_writes();
    }
}

#[test]
fn a_workflows_own_token_updates_nothing_and_doctor_says_so() {
    let github = GitHub::serve([two_stale()]);
    let run = github.run(PASS);
    assert!(run.code == 2 && run.stderr.contains("give the gate an app's token"), "{run}");
    assert_eq!(github.take_writes(), ["addComment"; 2]);

    let status = |github: &GitHub| {
        let checkup = github.json("doctor acme/app --label auto-merge");
        items(&checkup["checks"])
            .iter()
            .find(|check| check["id"] == "update-branch")
            .map(|check| check["status"].clone())
    };
    assert_eq!(status(&github), Some(json!("fail")));
    assert_eq!(status(&as_an_app(two_stale())), Some(json!("warn")));
    assert_eq!(status(&as_an_app(app([green(1, "a.rs")]))), None);
}

#[test]
fn a_merge_whose_files_cannot_be_listed_makes_every_later_one_stale() {
    let many = (0..3001).map(|index| (format!("a/{index}"), String::new())).collect();
    let huge = green(1, "a.rs").head_with(|head| head.files = many).review(approval("mona", 60));
    let pass = GitHub::serve([app([huge, green(2, "b.rs")])])
        .json("gate acme/app --label auto-merge --merge-if-ready");
    assert_eq!(column(&pass["decisions"], "reason"), json!([CLEAR, "blocked"]));
}
