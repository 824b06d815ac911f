//! The MCP server, over its real stdio.

use serde_json::{Value, json};

use crate::support::mcp::Client;
use crate::support::*;

fn team() -> GitHub {
    GitHub::serve([app([pull(1).thread(by(BOT, "P1: it leaks")).armed(), pull(2)])])
}

#[test]
fn every_tool_is_read_only_and_gives_its_commands_json() {
    let github = team();
    let mut client = Client::start(&github, "acme/app --org acme");
    let listed = client.ask("tools/list", json!({}));
    let calls = [
        ("inbox", json!({ "member": "dev3" }), "inbox dev3 acme/app --org acme"),
        ("show", json!({ "target": "2" }), "show acme/app#2"),
        ("gate", json!({ "target": "acme/app#1" }), "gate acme/app#1"),
        ("sweep", json!({ "targets": [] }), "sweep acme/app --org acme"),
        ("board", json!({ "org": "acme" }), "board --org acme"),
    ];
    assert_eq!(items(&listed["tools"]).len(), calls.len());
    let without_cost = |mut result: Value| {
        result["cost"].take();
        result["omitted"].take();
        result
    };
    for (tool, (name, arguments, line)) in items(&listed["tools"]).iter().zip(calls) {
        assert_eq!((text(&tool["name"]), &tool["annotations"]["readOnlyHint"]), (name, &json!(true)));
        let result = client.call(name, arguments);
        let content = &result["structuredContent"];
        assert!(items(&tool["outputSchema"]["required"]).iter().all(|key| content.get(text(key)).is_some()));
        assert_eq!(
            (&result["isError"], without_cost(content.clone())),
            (&json!(false), without_cost(github.json(line)))
        );
    }
}

#[test]
fn a_failed_read_or_a_wrong_argument_is_an_error_and_the_server_goes_on() {
    let github = team();
    let mut client = Client::start(&github, "acme/app --any-repository --retry-for 0s");
    let partly = client.call("inbox", json!({ "member": "Dev3", "targets": ["acme/app", "acme/gone"] }));
    assert_eq!(
        (&partly["isError"], &partly["structuredContent"]["orders"][0]["number"]),
        (&json!(true), &json!(1))
    );

    for (arguments, cause) in [
        (json!({}), "missing field `member`"),
        (json!({ "member": "Dev3", "target": "acme/app" }), "unknown field `target`"),
        (json!({ "member": "Dev3", "after": "soon" }), "not a cursor"),
        (json!({ "member": "Dev3", "budget": -1 }), "budget"),
        (json!({ "member": "Dev3", "targets": ["a b"] }), "expected OWNER/REPO"),
    ] {
        let result = client.call("inbox", arguments);
        assert!(result["isError"] == true && text(&result["content"][0]["text"]).contains(cause), "{result}");
    }

    github.on_call(|_, _| Some(Trouble::status(503)));
    assert_eq!(client.call("gate", json!({ "target": "1" }))["isError"], true);
    github.on_call(|_, _| None);
    assert_eq!(client.call("gate", json!({ "target": "2" }))["structuredContent"]["clear"], true);
}

#[test]
fn calls_made_at_once_each_get_their_own_answer() {
    let github = GitHub::serve([app((1..=12).map(pull))]);
    let mut client = Client::start(&github, "acme/app");
    for number in 1..=12 {
        client.send("tools/call", json!({ "name": "show", "arguments": { "target": number.to_string() } }));
    }
    for _ in 1..=12 {
        let reply = client.receive();
        // The first id went on the greeting.
        assert_eq!(
            reply["result"]["structuredContent"]["orders"][0]["number"],
            reply["id"].as_u64().unwrap() - 1
        );
    }
}

#[test]
fn the_list_of_tools_is_short_and_a_line_that_is_not_json_gets_a_parse_error() {
    let github = team();
    let mut client = Client::start(&github, "acme/app");
    client.write("{\"jsonrpc\": oops");
    assert_eq!(client.receive()["error"]["code"], -32700);
    let listed = client.ask("tools/list", json!({})).to_string();
    assert!(listed.len() < 15_000, "{} bytes", listed.len());
    assert!(!listed.contains("\"type\":["));
}

#[test]
fn a_budget_keeps_what_matters_most_and_counts_the_rest() {
    let crowded = (0..60).fold(pull(70).armed(), |pull, _| pull.thread(by(BOT, "P2: it leaks")));
    let github =
        GitHub::serve([app((1..=69).map(pull).chain([crowded.thread(by(BOT, "P0: the key is logged"))]))]);
    let mut client = Client::start(&github, "acme/app --any-repository --budget 9000");
    for (tool, arguments) in [("sweep", json!({})), ("board", json!({})), ("gate", json!({ "target": "70" }))]
    {
        let answer = client.call(tool, arguments)["structuredContent"].take();
        let written = answer.to_string();
        assert!(
            written.len() <= 9000 && answer["omitted"].as_u64() > Some(0),
            "{tool}: {} bytes",
            written.len()
        );
        assert!(written.contains("the key is logged"), "{tool}");
    }
    let failed = client.call(
        "inbox",
        json!({ "member": "Reviewer2", "targets": ["acme/app", "acme/gone"], "budget": 90_000 }),
    );
    assert!(failed["isError"] == true && text(&failed["content"][0]["text"]).len() < 10_000);

    let mut with_defaults = Client::start(&github, "acme/app");
    let usual = with_defaults.call("sweep", json!({}))["structuredContent"].take();
    assert!(usual.to_string().len() <= 32_000 && usual["omitted"].as_u64() > Some(0));
    let raised = with_defaults.call("sweep", json!({ "budget": 500_000 }))["structuredContent"].take();
    assert_eq!((numbers(&raised).len(), &raised["omitted"]), (70, &json!(0)));
}

#[test]
fn the_server_reads_only_what_it_was_started_on() {
    let github =
        GitHub::serve([app([pull(1), pull(2)]), repo("acme/lib", [pull(1)]), repo("hr/pay", [pull(1)])]);
    let calls = [
        ("show", json!({ "target": "ACME/app#2" })),
        ("gate", json!({ "target": "acme/lib#1" })),
        ("board", json!({ "org": "acme" })),
        (
            "inbox",
            json!({ "member": "Dev3", "targets": ["acme/app", "https://github.example/hr/pay/pull/1"] }),
        ),
        ("sweep", json!({ "org": "hr" })),
    ];
    for (started_on, allowed) in [("acme/app#1", 1), ("--org acme", 3), ("acme/app --any-repository", 5)] {
        let mut client = Client::start(&github, started_on);
        for (index, (tool, arguments)) in calls.iter().enumerate() {
            let result = client.call(tool, arguments.clone());
            let is_refused = text(&result["content"][0]["text"]).contains("--any-repository");
            let has_read = !github.take_calls().is_empty();
            assert_eq!((is_refused, has_read), (index >= allowed, index < allowed), "{started_on}: {tool}");
        }
    }
    let nowhere = Client::start(&github, "").call("show", json!({ "target": "hr/pay#1" }));
    assert!(text(&nowhere["content"][0]["text"]).starts_with("hr/pay is not among"), "{nowhere}");
}
