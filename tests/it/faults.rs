//! GitHub's bad days: a sweep is either right or says INCOMPLETE, and the gate never clears wrongly.

use std::sync::OnceLock;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::changes::seeded;
use crate::support::workload::workload;
use crate::support::*;

fn timed_out() -> Trouble {
    Trouble::error(None, "Something went wrong while executing your query.")
}

fn secondary(status: u16, seconds: u32) -> Trouble {
    Trouble::Instead(
        Response::new(status, json!({ "message": "You have exceeded a secondary rate limit." }))
            .header("retry-after", seconds),
    )
}

fn primary(kind: &str, seconds: i64) -> Trouble {
    let response =
        Response::new(200, json!({ "errors": [{ "type": kind, "message": "API rate limit exceeded" }] }));
    Trouble::Instead(
        response.header("x-ratelimit-remaining", 0).header("x-ratelimit-reset", ago(0).timestamp() + seconds),
    )
}

/// Nulls the first field named `field`, with an error of that type if one is given.
fn null_first(text: &str, field: &str, error: Option<&str>) -> String {
    fn visit(value: &mut Value, field: &str, path: &mut Vec<Value>) -> bool {
        let children: Vec<(Value, &mut Value)> = match value {
            Value::Object(fields) => fields.iter_mut().map(|(name, child)| (json!(name), child)).collect(),
            Value::Array(items) => {
                items.iter_mut().enumerate().map(|(index, child)| (json!(index), child)).collect()
            }
            _ => Vec::new(),
        };
        children.into_iter().any(|(step, child)| {
            path.push(step.clone());
            let found = if step == field { !child.take().is_null() } else { visit(child, field, path) };
            path.truncate(path.len() - usize::from(!found));
            found
        })
    }
    let (mut reply, mut path): (Value, _) = (serde_json::from_str(text).unwrap(), Vec::new());
    if visit(&mut reply["data"], field, &mut path) && error.is_some() {
        reply["errors"] = json!([{ "type": error, "message": "No.", "path": path }]);
    }
    reply.to_string()
}

/// Nulls the first root field, whatever its alias.
fn null_root(text: &str) -> String {
    let mut reply: Value = serde_json::from_str(text).unwrap();
    *reply["data"].as_object_mut().unwrap().values_mut().next().unwrap() = Value::Null;
    reply.to_string()
}

/// Failures that a retry gets past.
fn passing() -> Vec<Trouble> {
    vec![
        Trouble::status(502),
        Trouble::status(504),
        Trouble::status(499),
        Trouble::status(503),
        Trouble::status(200),
        timed_out(),
        Trouble::Hangup,
        Trouble::Instead(Response::new(200, "{\"data\":null}")),
        Trouble::Instead(Response::new(200, "{").header("content-length", 100)),
        Trouble::Rewrite(|text| text[..text.len() / 2].into()),
        Trouble::Rewrite(|text| null_first(&text, "nodes", Some("RESOURCE_LIMITS_EXCEEDED"))),
        Trouble::Rewrite(|text| text.replace("\"__typename\":\"User\"", "\"__typename\":\"NewKindOfActor\"")),
        Trouble::Rewrite(|text| null_first(&text, "cost", None)),
    ]
}

/// Failures that lose something.
fn lasting() -> Vec<Trouble> {
    vec![
        Trouble::status(401),
        Trouble::status(403),
        Trouble::error(Some("FORBIDDEN"), "No."),
        primary("RATE_LIMITED", 3600),
        Trouble::Instead(Response::new(200, "{\"data\":{}}")),
        Trouble::Rewrite(|text| null_first(&text, "nodes", None)),
        Trouble::Rewrite(|text| null_root(&text)),
        Trouble::Rewrite(|text| null_first(&text, "reviews", None)),
        Trouble::Rewrite(|text| null_first(&text, "submittedAt", None)),
        Trouble::Rewrite(|text| null_first(&text, "author", Some("FORBIDDEN"))),
        Trouble::Rewrite(|text| null_first(&text, "policy", Some("FORBIDDEN"))),
        Trouble::Rewrite(|text| text.replace("\"hasNextPage\":false", "\"hasNextPage\":true")),
        Trouble::Rewrite(|text| text.replace("-0", "-9")),
    ]
}

/// A fresh server, and what a sweep of it finds when nothing fails.
fn honest() -> (GitHub, Value) {
    static EXPECTED: OnceLock<Value> = OnceLock::new();
    let github = GitHub::serve([workload(20, 3)]);
    let expected = EXPECTED.get_or_init(|| {
        let report = github.json("acme/app");
        assert!(github.take_calls().len() >= 3 && report["complete"] == true);
        report["pull_requests"].clone()
    });
    (github, expected.clone())
}

#[test]
fn a_sweep_gets_past_each_passing_failure_and_waits_out_each_limit() {
    let waits = [
        secondary(200, 1),
        secondary(403, 1),
        secondary(429, 1),
        primary("RATE_LIMITED", 1),
        primary("RATE_LIMIT", -5),
    ];
    let troubles = passing()
        .into_iter()
        .chain([Trouble::Silence])
        .map(|trouble| (trouble, false))
        .chain(waits.map(|limit| (limit, true)));
    std::thread::scope(|scope| {
        for (trouble, is_limit) in troubles {
            scope.spawn(move || {
                let ((github, expected), label) = (honest(), format!("{trouble:?}"));
                github.on_call(move |call, _| [1, 3].contains(&call.number).then(|| trouble.clone()));
                let run = github.run("acme/app --timeout 4s --format json");
                assert_eq!(
                    (&run.json()["problems"], &run.json()["pull_requests"]),
                    (&json!([]), &expected),
                    "{label}"
                );
                assert!(!is_limit || run.stderr.contains("note: waiting 1s for "), "{run}");
            });
        }
    });
}

#[test]
fn batches_and_pages_are_halved_until_they_fit() {
    let (github, expected) = honest();
    let page_size =
        |call: &Call| call.asked("pullRequests").iter().filter_map(|page| page["first"].as_u64()).max();
    github
        .on_call(move |call, _| (call.asked("node").len() > 4 || page_size(call) > Some(12)).then(timed_out));
    assert_eq!(github.json("acme/app")["pull_requests"], expected);
    let mut sizes: Vec<u64> =
        github.take_calls().iter().filter_map(page_size).filter(|size| *size > 10).collect();
    sizes.dedup();
    assert_eq!(sizes[..4], [100, 50, 25, 12]);
}

#[test]
fn a_pull_request_that_always_fails_its_request_costs_only_itself() {
    for trouble in [timed_out(), Trouble::error(Some("FORBIDDEN"), "No.")] {
        let (github, expected) = honest();
        github.on_call(move |call, _| {
            call.asks_with("node", "id", "pull acme/app 7 0").then(|| trouble.clone())
        });
        let report = github.json("acme/app --retry-for 4s");
        assert_eq!(
            items(&report["problems"]).iter().map(|problem| &problem["number"]).collect::<Vec<_>>(),
            [7]
        );
        let others = |pulls: &Value| -> Vec<Value> {
            items(pulls).iter().filter(|pull| pull["number"] != 7).cloned().collect()
        };
        assert_eq!(others(&expected).len(), 19);
        assert_eq!(others(&report["pull_requests"]), others(&expected));
    }
}

#[test]
fn a_refusal_of_everything_is_not_traced_to_each_pull_request() {
    let github = GitHub::serve([app((1..=90).map(pull))]);
    github.on_call(|call, _| (call.number > 1).then(|| Trouble::status(403)));
    assert_eq!(items(&github.json("acme/app")["problems"]).len(), 90);
    let requests = github.take_calls().len();
    assert!(requests <= 25, "{requests}");
}

#[test]
fn what_cannot_be_survived_ends_soon_and_is_named() {
    let elsewhere = GitHub::serve([]);
    for (trouble, cause) in [
        (Trouble::status(503), "503"),
        (Trouble::Silence, "--timeout"),
        (primary("RATE_LIMIT", 3600), "until 13:00:00 UTC"),
        (secondary(403, 600), "--max-wait"),
        (secondary(429, 1), "secondary rate limit"),
        (Trouble::status(404), "/graphql"),
        (Trouble::Instead(Response::new(307, "").header("location", &elsewhere.url)), "redirect"),
        (Trouble::Instead(Response::new(200, "").header("content-length", 600 << 20)), "512 MiB"),
        (Trouble::Rewrite(|text| text.replace("\"hasNextPage\":false", "\"hasNextPage\":true")), "cursor"),
    ] {
        let github = GitHub::serve([app([pull(1)])]);
        github.on_call(move |_, _| Some(trouble.clone()));
        let run = github.run("acme/app --retry-for 500ms --timeout 1s --max-wait 1s");
        assert!(
            run.code == 0 && run.stdout.contains("INCOMPLETE") && run.stderr.contains(cause),
            "{cause}: {run}"
        );
        assert!(github.take_calls().len() < 10, "{cause}");
    }
    assert!(elsewhere.take_calls().is_empty());
}

#[test]
fn a_sweep_keeps_the_last_hundred_points_and_the_gate_may_spend_them() {
    let github = GitHub::serve([app((1..=300).map(pull))]);
    github.world(|world| world.points_left = 104);
    let stopped = github.run("acme/app");
    assert!(stopped.stdout.contains("INCOMPLETE") && stopped.stderr.contains("last 100 points"), "{stopped}");
    assert_eq!(
        (stopped.stderr.lines().count(), github.world(|world| world.points_left)),
        (1, 100),
        "{stopped}"
    );
    assert_eq!(github.run("gate acme/app#1").code, 0);

    github.take_calls();
    github.world(|world| world.resets_at = ago(0) + chrono::TimeDelta::seconds(2));
    github.on_call(|call, world| {
        if call.number == 2 {
            (world.points_left, world.resets_at) = (1000, ago(-60));
        }
        None
    });
    let waited = github.run("acme/app#1");
    assert!(waited.stdout.contains("No findings") && waited.stderr.contains("waiting"), "{waited}");
}

#[test]
fn files_past_their_limits_are_refused_by_name() {
    let github = GitHub::serve([app([pull(1)]).file(LEDGER, " ".repeat((1 << 20) + 1))]);
    std::fs::File::create(github.path("huge.json")).unwrap().set_len((512 << 20) + 1).unwrap();
    for (line, refusal) in [
        ("acme/app", "trust-ledger.json: is over the limit of 1 MiB"),
        ("check huge.json", "huge.json: is over the limit of 1 MiB"),
        ("--from huge.json", "huge.json: is over the limit of 512 MiB"),
    ] {
        assert!(github.run(line).stderr.contains(refusal), "{line}");
    }
}

/// Anything worse than linear would take hours here. The benchmark times it.
#[test]
fn hostile_markdown_is_still_read() {
    let hostile = workload::hostile();
    let count = hostile.pulls.len();
    let report = GitHub::serve([hostile]).json("acme/app");
    let called =
        items(&report["pull_requests"]).iter().filter(|pull| rules(pull).starts_with("misaddressed:Dev4"));
    assert_eq!((&report["complete"], called.count()), (&json!(true), count));
}

fn schedule() -> impl Strategy<Value = Vec<Option<Trouble>>> {
    let trouble = prop_oneof![3 => select(passing()), 1 => select(lasting())];
    prop::collection::vec(prop::option::weighted(0.4, trouble), 1..9)
}

fn follow(github: &GitHub, schedule: Vec<Option<Trouble>>) {
    github.on_call(move |call, _| schedule.get(call.number - 1).cloned().flatten());
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn under_any_faults_a_sweep_is_right_or_says_it_is_incomplete(schedule in schedule()) {
        let (github, expected) = honest();
        follow(&github, schedule);
        let report = github.json("acme/app --retry-for 1s");
        prop_assert_eq!(report["complete"] == true, items(&report["problems"]).is_empty());
        prop_assert!(report["complete"] == false || report["pull_requests"] == expected);
        for pull in items(&report["pull_requests"]).iter().filter(|pull| pull["complete"] == true) {
            prop_assert!(items(&expected).contains(pull), "{}", pull);
        }
    }

    #[test]
    fn under_any_faults_the_gate_never_clears_wrongly(schedule in schedule(), which in 0..4_usize) {
        let held = [
            pull(1).thread(by(BOT, "It leaks.")).base_merge(40),
            pull(1).comment(by(BOT, "P1: it leaks")),
            pull(1).review(by("rita", "").state("CHANGES_REQUESTED")),
            pull(1).event("ReopenedEvent", 1, TEAM, ""),
        ];
        let github = GitHub::serve([app([held[which].clone()])]);
        let reason = ["findings", "findings", "findings", "not-quiet"][which];
        prop_assert_eq!(&github.json("gate acme/app#1")["reason"], reason);
        github.take_calls();
        follow(&github, schedule);
        let run = github.run("gate acme/app#1 --retry-for 1s --format json");
        let decision = run.json();
        prop_assert!([(1, reason), (2, "error")].contains(&(run.code, text(&decision["reason"]))), "{}", run);
    }
}

#[test]
fn a_stray_rejection_of_a_token_that_has_worked_is_tried_again_and_a_lasting_one_is_not() {
    let (github, expected) = honest();
    github.take_calls();
    github.on_call(|call, _| (call.number == 2).then(|| Trouble::status(401)));
    assert_eq!(github.json("acme/app")["pull_requests"], expected);

    github.take_calls();
    github.on_call(|call, _| (call.number > 1).then(|| Trouble::status(401)));
    assert_eq!(github.json("acme/app")["problems"][0]["kind"], "auth");
    assert!(github.take_calls().len() <= 10);
}

#[test]
fn an_outage_that_comes_and_goes_does_not_shrink_the_batches() {
    for trouble in [Trouble::status(503), Trouble::status(502), Trouble::Hangup] {
        let github = GitHub::serve([app((1..=100).map(pull))]);
        let calm = github.json("acme/app")["cost"]["requests"].as_u64().unwrap();
        github.on_call(move |call, _| (call.number % 2 == 0).then(|| trouble.clone()));
        let report = github.json("acme/app");
        assert!(
            report["complete"] == true && report["cost"]["requests"].as_u64().unwrap() <= 3 * calm,
            "{}",
            report["cost"]
        );
    }
}

#[test]
fn many_targets_do_not_dip_into_the_reserve() {
    let names: Vec<String> = (0..80).map(|number| format!("acme/app-{number}")).collect();
    let github = GitHub::serve(names.iter().map(|name| repo(name, [])));
    github.world(|world| world.points_left = 102);
    assert_eq!(github.json(&names.join(" "))["complete"], false);
    assert_eq!(github.world(|world| world.points_left), 100);
}
