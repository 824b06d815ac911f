//! The policy as people save it, and the set-up and help commands.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::*;

const CLEAN: &str = "{\n  \"writers\": [\"Zoë\", \"Dev4\"],\n  \"reviewers\": [],\n  \"sweep\": { \"quiet_period\": \"5m\" }\n}\n";

/// The same text as editors save it, each with whether it is still strict JSON.
fn savings(text: &str) -> Vec<(Vec<u8>, bool)> {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{text}");
    vec![
        (text.replace('\n', "\r\n").into(), true),
        (marked.clone().into(), false),
        (utf16(&marked, u16::to_le_bytes), false),
        (utf16(&marked, u16::to_be_bytes), false),
        (text.replacen('\n', " // a note\r", 1).replace("\n}\n", ", /* another */\n}\n").into(), false),
    ]
}

#[test]
fn a_policy_reads_the_same_however_it_was_saved_or_typed() {
    let github = GitHub::serve([]);
    github.write("policy.json", CLEAN);
    let clean = github.run("check policy.json");
    assert_snapshot!(clean);
    let typed = [
        ("\"Zoë\"", "\" @Zoë \", \"zoË\", \"\", null"),
        ("[]", "null"),
        ("\"5m\"", "5"),
        ("\"5m\"", "\" 5 MIN \""),
        ("\"reviewers\"", "\"//\": 1, \"//\""),
    ];
    for (bytes, strict) in
        savings(CLEAN).into_iter().chain(typed.map(|(from, to)| (CLEAN.replace(from, to).into(), true)))
    {
        github.write("policy.json", &bytes);
        let run = github.run("check policy.json");
        assert_eq!(
            (&run.stdout, run.stderr.starts_with("warning:")),
            (&clean.stdout, !strict),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn so_do_a_ledger_and_a_snapshot() {
    let github = GitHub::serve([]);
    for (sample, line) in [("ledger", "ledger show --demo --ledger"), ("snapshot", "--from")] {
        let text = std::fs::read_to_string(project_file(&format!("fixtures/v1/{sample}.json"))).unwrap();
        github.write("file.json", &text);
        let clean = github.json(&format!("{line} file.json"));
        for (bytes, _) in savings(&text) {
            github.write("file.json", bytes);
            assert_eq!(github.json(&format!("{line} file.json")), clean);
        }
    }
}

#[test]
fn a_wrong_policy_gets_the_file_the_place_and_a_suggestion() {
    let github = GitHub::serve([]);
    let nested = "[".repeat(100_000);
    let wrong: [&[u8]; 20] = [
        b"```json\n{}\n```",
        b"",
        b"// only a comment",
        b"[]",
        b"{\n\"writers\": [\"Dev3\"\n\"Dev4\"]}",
        "{“writers”: []}".as_bytes(),
        b"{\"writers\": [\"Zo\xeb\"]}",
        b"{\"writers\": \"Dev3\"}",
        b"{\"writers\": [\"Dev3, Dev4\"]}",
        b"{\"writers\": [],\n\"writers\": []}",
        b"{\"sweep\": []}",
        b"{\"sweep\": {\"quiet_periode\": 5}}",
        b"{\"sweep\": {\"colour\": 5}}",
        b"{\"sweep\": {\"quiet_period\": -5}}",
        b"{\"sweep\": {\"disable\": [\"misadressed\"]}}",
        b"{\"sweep\": {\"routing\": \"GitHub\"}}",
        b"{\"sweep\": {\"ignore\": {\"label\": []}}}",
        b"{\"sweep\": {\"trust\": {\"Dev3\": \"regular\"}}}",
        b"{\"sweep\": {\"capacity\": -1}}",
        nested.as_bytes(),
    ];
    let refusals = wrong.map(|bytes| {
        github.write("policy.json", bytes);
        let run = github.run("check policy.json");
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{run}");
        run.stderr
    });
    assert_snapshot!(refusals.concat());
}

#[test]
fn likely_slips_are_noted_and_other_tools_keys_are_not() {
    let github = GitHub::serve([]);
    let sweep = json!({ "away": ["Dev33"], "trust": { "Zed": { "*": "trusted" }, "Dev3": { "docs": "regular" } }, "task_types": { "Docs": ["manual"] } });
    github.write(
        "policy.json",
        json!({ "writers": ["Dev3"], "reviewers": ["rita."], "Maintainer": [], "escalation": [], "version": 3, "sweep": sweep })
            .to_string(),
    );
    assert_snapshot!(github.run("check policy.json"));
}

#[test]
fn the_hint_for_a_misplaced_setting_names_a_place_where_it_works() {
    let github = GitHub::serve([]);
    let check_policy = |policy: serde_json::Value| {
        github.write("policy.json", policy.to_string());
        github.run("check policy.json")
    };
    let misplaced = check_policy(json!({ "require_resolution": true }));
    assert!(misplaced.stderr.contains("put it under `sweep.findings`"), "{misplaced}");
    let moved = check_policy(json!({ "sweep": { "findings": { "require_resolution": true } } }));
    assert!(moved.code == 0 && moved.stdout.contains("findings.require_resolution  true"), "{moved}");
}

#[test]
fn doctor_sends_a_team_to_init_which_drafts_its_roster() {
    let pulls = [
        pull(1).body("Owner: Ada\nReviewer: Bo\nWritten-by: Ada"),
        pull(2).body("**Owner:** bo\r\nReviewer: @Ada, TBD"),
        pull(3).body("Owner: 小明 \"M\"\nReviewer: Bo").merged(60),
        pull(4).body("Text\n\nOwner: Late"),
    ];
    let github = GitHub::serve([
        app(pulls).without_files(),
        repo("acme/plain", [pull(1).body("Text")]).without_files(),
    ]);
    let policy_check = |repo: &str| {
        let checks = github.json(&format!("doctor {repo}"))["checks"].take();
        items(&checks).iter().find(|check| check["id"] == "policy").unwrap().clone()
    };
    assert_eq!(policy_check("acme/plain")["status"], "ok");
    let warning = policy_check("acme/app");
    assert_eq!(warning["status"], "warn");
    assert!(
        text(&warning["message"])
            .contains("3 of its latest 4 pull requests are ignored. Run `pr-sweep init acme/app`")
    );

    let failed = github.run("init acme/app acme/gone");
    assert!(
        failed.code == 2 && failed.stderr.contains("acme/gone") && !github.path(POLICY).exists(),
        "{failed}"
    );
    assert_snapshot!(github.run("init acme/app"));
    assert_eq!(github.json("check")["policy"]["writers"], json!(["Bo", "Ada", "小明 \"M\""]));
    github.take_calls();
    assert_eq!((github.run("init acme/app").code, github.take_calls().len()), (2, 0));
}

#[test]
fn init_writes_at_the_top_of_the_checkout_and_overwrites_nothing() {
    let github = GitHub::serve([]);
    assert!(github.run("check").stderr.contains("pr-sweep init"));
    [".git", "src"].iter().for_each(|folder| std::fs::create_dir(github.path(folder)).unwrap());
    let below = |line| Run::from(github.command(line).current_dir(github.path("src")).output().unwrap()).code;
    assert_eq!([below("init"), below("check"), github.run("check").code], [0, 0, 0]);
    github.write(POLICY, CLEAN);
    assert_eq!((github.run("init").code, github.read(POLICY).as_str()), (2, CLEAN));
}

#[test]
fn every_command_has_examples_completions_and_a_place_in_the_manual() {
    let github = GitHub::serve([]);
    let (help, manual, script) =
        (github.run("--help").stdout, github.run("man").stdout, github.run("completions fish").stdout);
    let examples = help.lines().filter_map(|line| line.trim().strip_prefix("$ pr-sweep "));
    let commands: Vec<&str> = examples.filter_map(|example| example.split(' ').next()).collect();
    assert!(commands.len() >= 17, "{help}");
    for command in commands.into_iter().chain(["ledger build", "ledger show"]) {
        let help = github.run_with(&format!("{command} --help"), &[("COLUMNS", "110")]).stdout;
        let (_, examples) = help.split_once("Examples:\n  pr-sweep ").expect(command);
        let too_wide = examples.lines().find(|line| line.starts_with("  ") && line.len() > 80);
        assert_eq!(too_wide, None, "an example would wrap at 80 columns");
        assert!(manual.contains(&format!(".SH \"PR-SWEEP {}\"", command.to_uppercase())), "{command}");
        assert!(command.split(' ').all(|word| script.contains(word)), "{command}");
    }
}

#[test]
fn every_rule_id_is_registered_explained_and_in_the_demo() {
    let github = GitHub::serve([]);
    let ids = github.run("schema report").json()["$defs"]["RuleId"]["enum"].clone();
    assert_eq!(
        items(&github.json("explain")["rules"]).iter().map(|rule| &rule["id"]).collect::<Vec<_>>(),
        items(&ids).iter().collect::<Vec<_>>()
    );
    let demo = github.run("--demo").stdout;
    // A late finding needs a merged pull request, and the demo's duplicate is a blocker.
    let for_open_ones = items(&ids).iter().map(text).filter(|id| !["late-finding", "duplicate"].contains(id));
    for id in for_open_ones {
        assert!(demo.contains(&format!("{id}:")), "{id} is not in the demo");
    }
    assert!(github.run("explain misadressed").stderr.contains("similar value exists: 'misaddressed'"));
}
