//! The demo is a real sweep of the made-up team below, saved in fixtures/demo.json.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::*;

const HOUR: i64 = 60;
const DAY: i64 = 24 * HOUR;

fn team() -> Repo {
    let named = |number, title, owner: &str, reviewer: &str| {
        pull(number).title(title).body(&format!(
            "Owner: {owner}\nReviewer: {reviewer}\nWritten-by: {owner}\n\nFixes #{}",
            number - 40
        ))
    };
    let pulls = [
        pull(907)
            .title("fix: retry uploads that the server drops")
            .body("Written-by: Dev3\n\nFixes #904")
            .opened(3 * DAY + 4 * HOUR)
            .comment(signed("Dev3", "@Reviewer ready for you.").at(3 * DAY))
            .comment(signed("Dev3", "@Reviewer any news?").at(2 * DAY))
            .comment(signed("Dev3", "@Reviewer this blocks the release.").at(DAY)),
        named(911, "docs: add a quick start", "Dev2", "Reveiwer2").opened(DAY + 7 * HOUR),
        named(914, "refactor: split the session store", "Dev4", "Dev4").opened(9 * HOUR),
        named(918, "feat: stream large exports", "Dev3", "Reviewer2")
            .opened(5 * HOUR + 10)
            .comment(signed("Dev4", "I would page this instead.").at(4 * HOUR)),
        pull(920).title("perf: cache parsed templates").body("Owner: Dev2\nWritten-by: Dev2\n\nA thought I had.").opened(3 * HOUR),
        named(921, "feat: replace an upload in place", "Dev2", "Reviewer")
            .opened(2 * HOUR)
            .label("auto-merge")
            .armed()
            .comment(signed("Reviewer", "Verdict: PASS").at(HOUR))
            .thread(by(BOT, "**[P1] The old file is deleted before the new one is stored**\n\nA crash in between leaves no file at all.").at(42)),
        named(922, "test: cover the retry budget", "Dev3", "rita").opened(95).label("auto-merge").review(by("rita", "").state("APPROVED").at(30)),
        named(915, "fix: drop expired sessions", "Dev2", "Reviewer2")
            .opened(6 * HOUR)
            .label("auto-merge")
            .comment(signed("Reviewer2", "Verdict: PASS").at(5 * HOUR))
            .comment(by("mona", "Wait, does this log everyone out?").at(2 * HOUR + 20)),
        named(902, "fix: keep the order of headers", "Dev3", "Reviewer2").opened(4 * DAY + 2 * HOUR),
        named(916, "fix: escape file names", "Dev2", "Reviewer")
            .opened(8 * HOUR)
            .comment(signed("Reviewer", "Verdict: FAIL\n\nQuotes are not escaped.").at(7 * HOUR))
            .commit(6 * HOUR)
            .comment(signed("Reviewer", "Verdict: FAIL\n\nNow they are escaped twice.").at(5 * HOUR))
            .commit(4 * HOUR)
            .comment(signed("Reviewer", "Verdict: FAIL\n\nEscaping belongs in the caller.").at(3 * HOUR + 30)),
        named(917, "feat: sign download links", "Dev3", "Reviewer").opened(7 * HOUR).check(check("e2e", "FAILURE")),
        named(919, "chore: move the settings", "Dev4", "Reviewer2").opened(4 * HOUR).conflicting(),
        named(925, "fix: time out stalled uploads", "Dev3", "Reviewer2")
            .opened(100)
            .comment(signed("Reviewer2", "Verdict: PASS").at(50)),
        pull(926).title("fix: give up on stalled uploads").body("Owner: Dev4\nReviewer: Reviewer\n\nFixes #885").opened(80).merged(35),
        named(913, "feat: log slow requests", "Dev3", "Reviewer2")
            .opened(5 * HOUR)
            .thread(by(BOT, "**[P2] The threshold is read for every request**").at(4 * HOUR + 45))
            .reply(signed("Dev3", "It is a constant, so that costs nothing.").at(4 * HOUR + 30))
            .resolved_by("rita")
            .comment(signed("Reviewer2", "Verdict: PASS").at(4 * HOUR))
            .label("auto-merge")
            .event("LabeledEvent", 3 * HOUR + 20, "mona", "auto-merge")
            .merged(3 * HOUR)
            .with(|pull| pull.merged_by = Some(VIEWER))
            .thread(by(BOT, "**[P1] The log line includes the session token**").at(2 * HOUR + 57)),
        named(927, "docs: explain the limits", "Dev2", "Reviewer")
            .opened(32)
            .check(Check { at: ago(16), ..check("integration", "FAILURE") })
            .comment(signed("Reviewer", "Verdict: PASS").at(12)),
        named(928, "feat: make time-outs a setting", "Dev3", "Reviewer2")
            .opened(110)
            .label("auto-merge")
            .comment(signed("Reviewer2", "Verdict: PASS").at(70)),
        named(923, "feat: resumable downloads", "Dev4", "Reviewer2").opened(HOUR).draft(),
        named(924, "fix: close idle connections", "Dev2", "Reviewer").opened(15).label("auto-merge"),
    ];
    let pulls = pulls.map(|pull| {
        let pull = pull.check(Check { at: ago(10), ..check("unit", "SUCCESS") });
        let pull = match pull.number {
            902 | 907 | 916 => pull.label("bug"),
            918 | 921 => pull.label("api"),
            _ => pull,
        };
        let paths = match pull.number {
            918 | 923 => vec!["src/download.rs".to_owned(), "src/stream.rs".to_owned()],
            927 => vec!["docs/limits.md".to_owned()],
            928 => vec!["src/timeouts.rs".to_owned()],
            _ => return pull,
        };
        pull.with(|pull| {
            pull.commits[0].files = paths.into_iter().map(|path| (path, String::new())).collect()
        })
    });
    let record = |merged, reverted| json!({ "merged": merged, "reverted": reverted });
    let members = json!({
        "Dev2": { "fix": record(4, 0), "docs": record(9, 0), "perf": record(1, 0) },
        "Dev3": { "fix": record(14, 1), "feat": record(8, 0) },
        "Dev4": { "refactor": record(2, 0), "feat": record(3, 1) },
        "Reviewer": { "fix": record(11, 0), "feat": record(12, 1) },
        "Reviewer2": { "fix": record(7, 0), "feat": record(5, 0), "docs": record(6, 0) },
    });
    let tested = |minutes: i64, path, check: Check| {
        landed(minutes, path, "").check(Check { at: ago(minutes - 6), ..check })
    };
    let failure =
        Check { title: Some("a_slow_upload_finishes timed out"), ..check("integration", "FAILURE") };
    app(pulls)
        .landing([tested(5 * DAY, "README.md", check("integration", "SUCCESS")), tested(35, "src/timeouts.rs", failure).from(926)])
        .settings(json!({ "overdue_after": "4d", "max_review_rounds": 3, "task_types": { "docs": ["documentation"] } }))
        .file(LEDGER, json!({ "version": 1, "members": members }))
}

#[test]
fn the_demo_is_a_saved_sweep() {
    let github = GitHub::serve([team()]);
    github.run("acme/app --overlaps --save demo.json");
    assert_generated("fixtures/demo.json", &github.read("demo.json"));
}

#[test]
fn the_demo_needs_no_token_and_sends_nothing() {
    let github = GitHub::serve([]);
    for (name, line, columns) in [
        ("table_80", "", "80"),
        ("table_140", "--all", "140"),
        ("lines", "--format lines --all", "80"),
        ("markdown", "--format markdown", "80"),
    ] {
        assert_snapshot!(
            name,
            github.run_with(&format!("--demo {line}"), &[("GH_TOKEN", ""), ("COLUMNS", columns)])
        );
    }
    assert_eq!(numbers(&github.json("--demo 911")), [911]);
    assert!(github.take_calls().is_empty());
}
