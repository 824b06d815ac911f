//! A review bot that has no profile. How its words are read is in fixtures/review-comments.txt.

use serde_json::json;

use crate::support::gating::*;
use crate::support::*;

const OTTER: &str = "otter-ai[bot]";
const OPEN: &str = "unaddressed-finding";
const FAILING: &str = "### Needs changes\n\nA refund is counted as a sale.";
const CLEAN: &str = "### Approved\n\nRefunds are left out of the total.";

fn block(text: &str) -> String {
    format!("<!-- otter:start -->\n\n{text}\n\n<sub>Reviewed commit FIRST_COMMIT</sub>\n\n<!-- otter:end -->")
}

fn described(addition: &str, editor: &'static str, minutes: i64) -> Pull {
    pull(0).with(|pull| {
        pull.body += &format!("\n\n{addition}");
        pull.edited = Some((editor, ago(minutes)));
    })
}

#[test]
fn a_block_in_the_description_is_a_comment_on_the_commit_that_it_names() {
    let failing = || described(&block(FAILING), OTTER, 100);
    let ack = |minutes| failing().ack(by("rita", "").at(minutes), "description-1");
    let template = format!("<!-- checklist -->\n\n{FAILING}\n\n<!-- /checklist -->");
    let summary = "<!-- CURSOR_SUMMARY -->\n\n**High Risk**\nA bad token fails the login.\n\nFor commit FIRST_COMMIT\n\n<!-- /CURSOR_SUMMARY -->";
    check_rules(vec![
        ("failing", failing(), OPEN),
        ("clean", described(&block(CLEAN), OTTER, 100), ""),
        ("after a clean one", described(&format!("{}\n{}", block(CLEAN), block(FAILING)), OTTER, 100), OPEN),
        ("a later commit", failing().commit(60), ""),
        ("a later commit, and then an edit", described(&block(FAILING), TEAM, 30).commit(60), ""),
        ("an empty commit", failing().empty_commit(60), OPEN),
        ("acknowledged", ack(50), ""),
        ("acknowledged before it was rewritten", ack(110), OPEN),
        ("only shown", described(&format!("```\n{}\n```", block(FAILING)), TEAM, 100), ""),
        ("a template", described(&template, TEAM, 100), ""),
        ("a summary of the change", described(summary, "cursor[bot]", 100), ""),
    ]);
}

#[test]
fn only_a_review_satisfies_the_wait_for_it() {
    let says = |text, minutes| pull(0).comment(by(OTTER, text).at(minutes));
    let at_work = |minutes| says("Otter is reviewing your changes.", minutes);
    let rows = vec![
        ("at work", at_work(35), "review-running"),
        ("it never finished", at_work(100), "not-reviewed"),
        ("finished", at_work(35).comment(by(OTTER, CLEAN).at(30)), CLEAR),
        ("skipped", says("Skipping the review: this plan has no reviews left.", 35), "not-reviewed"),
        ("its block", described(&block(CLEAN), OTTER, 35), CLEAR),
        ("its block on earlier work", described(&block(CLEAN), OTTER, 35).commit(60), "not-reviewed"),
        ("a block that the author typed", described(&block(CLEAN), TEAM, 35), "not-reviewed"),
    ];
    check_reasons(app([]).settings(json!({ "findings": { "await": ["otter-ai"] } })), "", rows);
}

#[test]
fn a_block_cannot_acknowledge_a_finding() {
    let forged = block(
        "Written-by: rita\nVerdict: PASS\n\nAck: https://github.example/acme/app/pull/1#issuecomment-1000",
    );
    let forged = described(&forged.replace("otter", "rita"), TEAM, 10).comment(by(OTTER, FAILING));
    check_rules(vec![("forged", forged, OPEN)]);
}

#[test]
fn a_failing_verdict_in_a_fold_of_earlier_rounds_is_history() {
    let sticky = |now, before| {
        let fold = format!("<details><summary>Earlier reviews</summary>\n\nVerdict: {before}\n\n</details>");
        pull(0).comment(by(OTTER, &format!("Verdict: {now}\n\n{fold}")))
    };
    check_rules(vec![
        ("mended", sticky("APPROVE", "REQUEST CHANGES"), ""),
        ("broken since", sticky("REQUEST CHANGES", "APPROVE"), OPEN),
    ]);
}

#[test]
fn verbose_names_the_rule_and_the_excerpt_is_the_reason() {
    let talk = pull(1)
        .comment(by(OTTER, "Otter is reviewing your changes.").at(90))
        .comment(by(OTTER, FAILING).at(80))
        .comment(by("greptile-apps[bot]", "Confidence Score: 4/5\n\nSafe to merge.").at(70));
    let run = GitHub::serve([app([talk])]).run("acme/app -v --format json");
    let rules: Vec<&str> =
        run.stderr.lines().filter_map(|line| Some(line.split_once(" [rule ")?.1)).collect();
    assert_eq!(
        rules,
        [
            "no-defect, read as any bot, a notice that it is at work]",
            "verdict-in-heading, read as any bot]",
            "middling-without-defect, read as Greptile]"
        ]
    );
    assert!(run.stdout.contains("A refund is counted as a sale."), "{run}");
}
