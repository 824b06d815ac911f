//! The formats, Actions, and text from GitHub staying text.

use std::process::Stdio;

use insta::assert_snapshot;
use unicode_width::UnicodeWidthStr;

use crate::support::*;

const ACTIONS: &[(&str, &str)] =
    &[("GITHUB_ACTIONS", "true"), ("GITHUB_REPOSITORY", "acme/app"), ("GITHUB_STEP_SUMMARY", "summary.md")];

/// The lines that the Actions runner would obey.
fn commands(run: &Run) -> Vec<&str> {
    run.stdout
        .lines()
        .chain(run.stderr.lines())
        .filter(|line| line.trim_start().starts_with("::") || line.contains("##["))
        .collect()
}

#[test]
fn the_table_is_straight_and_fits_with_wide_text() {
    let wide = pull(1)
        .title(&"修复上传 🚀 👩‍👩‍👧 é ".repeat(9))
        .body(&format!("Owner: {}\nReviewer: Reviewer2", "很长的名字".repeat(12)));
    let github = GitHub::serve([app([wide, pull(22).body("").draft(), pull(333)])]);
    for width in [40, 80, 140] {
        let table = github.run_with("acme/app --all", &[("COLUMNS", &width.to_string())]).stdout;
        assert!(table.lines().all(|line| line.width() <= width), "{table}");
        let mut last_column = table
            .lines()
            .filter_map(|line| line.strip_suffix("Waiting").or(line.strip_suffix("10h")))
            .map(str::width);
        let first = last_column.next();
        assert_eq!(last_column.map(Some).collect::<Vec<_>>(), [first, first], "{table}");
    }
    assert_snapshot!(github.run("acme/app --all"));
}

#[test]
fn colour_changes_no_text_and_honours_no_color() {
    let github = GitHub::serve([]);
    let coloured = github.run_with("--demo", &[("CLICOLOR_FORCE", "1")]).stdout;
    let plain = github.run_with("--demo", &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).stdout;
    assert!(coloured.contains('\x1b') && !plain.contains('\x1b'));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
}

#[test]
fn actions_gets_a_summary_and_exactly_one_warning() {
    let github = GitHub::serve([app([pull(1).body(""), pull(2).comment(by(TEAM, "@Dev4")), pull(3)])]);
    github.write("summary.md", "an earlier step\n");
    assert_eq!(commands(&github.run_with("", ACTIONS)).len(), 1);
    assert_eq!(commands(&github.run_with("3", ACTIONS)), [""; 0]);
    let failed = github.run_with("", &[ACTIONS, &[("GH_TOKEN", "stale")]].concat());
    assert!(matches!(commands(&failed)[..], [warning] if warning.contains("INCOMPLETE")), "{failed}");
    assert_snapshot!(github.read("summary.md"));

    let unwritable = github.run_with("3", &[ACTIONS, &[("GITHUB_STEP_SUMMARY", "no/folder")]].concat());
    assert_eq!((unwritable.code, commands(&unwritable).len()), (0, 1));
}

#[test]
fn a_summary_is_cut_before_its_limit_with_a_count() {
    let github = GitHub::serve([app((1..=100).map(|number| pull(number).body("")))]);
    github.write("summary.md", " ".repeat((1 << 20) - 10_000));
    github.run_with("", ACTIONS);
    let summary = github.read("summary.md");
    assert!(summary.len() <= 1 << 20);
    let left_out = 100 - summary.lines().filter(|line| line.contains(" @")).count();
    assert!(left_out < 100 && summary.contains(&format!("1 MiB: {left_out} lines")), "{}", summary.trim());
}

#[test]
fn text_from_github_stays_text() {
    let title = "::error::a \x1b[2J\u{9b}\r##[group]b \u{202e}| <img src=x> `@Dev4` [c](d)";
    let body =
        format!("Owner: {0}::stop-commands::x {0} ::y ##[error]```\nReviewer: Reviewer2", "n".repeat(20));
    let github = GitHub::serve([app([pull(1).title(title).body(&body)])]);
    for format in ["table", "lines", "markdown", "json"] {
        for columns in ["50", "60", "70", "80"] {
            let run =
                github.run_with(&format!("--format {format}"), &[ACTIONS, &[("COLUMNS", columns)]].concat());
            assert!(
                !(run.to_string() + &github.read("summary.md"))
                    .contains(['\x1b', '\u{9b}', '\r', '\u{202e}']),
                "{run}"
            );
            assert!(
                matches!(commands(&run)[..], [only] if only.starts_with("::warning title=pr-sweep::1 finding")),
                "{run}"
            );
        }
    }
    assert_eq!(github.json("acme/app")["pull_requests"][0]["title"], title);
    assert_snapshot!(github.run("acme/app --format markdown"));
}

#[test]
fn the_token_is_not_printed_or_saved_even_when_github_echoes_it() {
    let github = GitHub::serve([app([pull(1).title(TOKEN)])]);
    assert_eq!(github.json("acme/app --save last.json")["pull_requests"][0]["title"], "[token]");
    assert!(!github.read("last.json").contains(TOKEN));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let github = GitHub::serve([app([pull(1).title(&"x".repeat(200_000))])]);
    let mut child = github
        .command("acme/app --format json")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert_eq!(Run::from(child.wait_with_output().unwrap()).to_string(), "[exit 0]\n");
}

#[test]
fn a_table_leaves_out_an_owner_that_every_repository_shares_and_lines_keep_it() {
    let unassigned = || [pull(1).body("").label("auto-merge")];
    let github = GitHub::serve(["acme/app", "acme/lib", "other/app"].map(|name| repo(name, unassigned())));
    for command in ["sweep", "board", "dispatch", "gate --label auto-merge"] {
        let table = github.run(&format!("{command} --org acme")).stdout;
        assert!(table.contains("\nlib#1 ") && !table.contains("acme/"), "{table}");
        let lines = github.run(&format!("{command} --org acme --format lines")).stdout;
        assert!(lines.contains("acme/lib#1"), "{lines}");
        let table = github.run(&format!("{command} acme/app other/app")).stdout;
        assert!(table.contains("acme/app#1") && table.contains("other/app#1"), "{table}");
    }
}

#[test]
fn having_no_policy_is_noted_only_where_a_roster_would_change_the_answer() {
    let github = GitHub::serve([app([pull(1).author("ada")]).without_files()]);
    for line in ["board acme/app", "inbox ada acme/app", "show acme/app#1", "stats acme/app"] {
        let run = github.run(line);
        assert!(run.code == 0 && !run.to_string().contains("review-policy.json"), "{line}: {run}");
    }
    assert!(github.run("acme/app").stderr.contains("review-policy.json"));
    // With no roster there is nobody whom trust could make a candidate.
    assert!(!github.run("dispatch acme/app").stderr.contains("trust"));
    github.world(|world| world.repos[0] = app([pull(1).body("Owner: Dev3")]));
    assert!(github.run("dispatch acme/app").stderr.contains("trust"));
}

#[test]
fn the_gate_gives_each_cause_in_its_row_and_a_shared_remedy_once() {
    let held = (1..=3).map(|number| pull(number).label("auto-merge").label("do-not-merge"));
    let table =
        GitHub::serve([app(held)]).run_with("gate acme/app --label auto-merge", &[("COLUMNS", "140")]).stdout;
    let counts =
        ["it has the label do-not-merge.", "Take that label off"].map(|text| table.matches(text).count());
    assert_eq!(counts, [3, 1], "{table}");
}
