//! `stats`: each figure, its agreement with the audit, its cost, and the demo's month.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::workload::{Dice, merged_workload};
use crate::support::*;

const DAY: i64 = 24 * 60;

/// Opened `at` minutes ago with its commit, and merged an hour later.
fn merged(number: u32, at: i64) -> Pull {
    pull(number).opened(at + 10).with(|pull| pull.created = ago(at)).merged(at - 60)
}

fn row(list: &Value, name: &str, keys: &str) -> Value {
    let found = items(list).iter().find(|row| row["name"] == name).unwrap();
    keys.split(' ').map(|key| found[key].clone()).collect()
}

#[test]
fn every_figure_and_its_agreement_with_the_audit() {
    let github = GitHub::serve([app([
        merged(1, DAY)
            .thread(by(BOT, "P1: it leaks").at(DAY - 4))
            .reply(by(BOT, "It still leaks.").at(DAY - 6))
            .comment(signed("Reviewer2", "Verdict: FAIL").at(DAY - 7))
            .commit(DAY - 30)
            .comment(signed("Reviewer2", "Verdict: PASS").at(DAY - 40))
            .comment(by("deployer[bot]", "The preview is ready.").at(DAY - 5)),
        merged(2, 9 * DAY)
            .thread(by(BOT, "P2: it is slow").at(9 * DAY - 2))
            .reply(signed("Dev3", "It is not.").at(9 * DAY - 9)),
        merged(3, 9 * DAY).thread(by(BOT, "P0: it loses data").at(9 * DAY - 62)),
        merged(4, 40 * DAY).thread(by(BOT, "P0: too old to count").at(40 * DAY - 4)),
        pull(5),
    ])]);
    let stats = github.json("stats acme/app");
    assert_eq!(
        json!([stats["merged"], stats["merged_over"], stats["late"], stats["suggested_quiet_period"]]),
        json!([3, 1, 1, null])
    );
    let keys =
        "pull_requests findings severe inline file_changed replied merged_over after_merge seconds_to_review";
    assert_eq!(
        row(&stats["reviewers"], "critic", keys),
        json!([3, 3, 2, 3, 1, 1, 1, 1, { "median": 240, "p95": 3720, "samples": 3 }])
    );
    assert_eq!(
        row(&stats["reviewers"], "Reviewer2", keys),
        json!([1, 1, 0, 0, 0, 0, 0, 0, { "median": 420, "p95": 600, "samples": 2 }])
    );
    assert_eq!(items(&stats["reviewers"]).len(), 2);
    assert_eq!(row(&stats["owners"], "Dev3", "merged findings rounds merged_over"), json!([3, 4, 2, 1]));
    assert_eq!(
        items(&stats["weeks"]).iter().map(|week| week["merged"].clone()).collect::<Value>(),
        json!([0, 0, 0, 2, 1])
    );

    let audit = github.json("acme/app --merged 3 --late");
    assert_eq!(
        items(&audit["pull_requests"]).iter().map(rules).collect::<Vec<_>>(),
        ["", "unaddressed-finding", "late-finding"]
    );
    assert!(github.run("stats acme/app").stdout.contains("needs 10 reviews"));
}

#[test]
fn the_clock_starts_at_the_last_request_and_drafts_and_notices_are_no_reviews() {
    let reviewed = |number| {
        merged(number, DAY)
            .review(by("early[bot]", "No issues found.").at(DAY - 2))
            .event("ReadyForReviewEvent", DAY - 10, TEAM, "")
            .review(by("spent[bot]", "Review skipped: out of credits.").at(DAY - 50))
            .comment(by(TEAM, "@critic review").at(DAY - 30))
            .comment(by(BOT, "No issues found.").at(DAY - 37))
    };
    let stats = GitHub::serve([app((1..=10).map(reviewed))]).json("stats acme/app");
    assert_eq!((&stats["suggested_quiet_period"], items(&stats["reviewers"]).len()), (&json!("7m"), 2));
    assert_eq!(
        row(&stats["reviewers"], "early", "pull_requests seconds_to_review"),
        json!([10, { "median": null, "p95": null, "samples": 0 }])
    );
}

#[test]
fn one_that_could_not_be_read_is_never_counted_as_clean() {
    let github = GitHub::serve([app([merged(1, DAY), merged(2, DAY).with(|pull| pull.forbidden = true)])]);
    let run = github.run("stats acme/app");
    assert!(
        run.code == 2 && run.stdout.contains("0 of 1 pull request") && run.stdout.contains("INCOMPLETE"),
        "{run}"
    );
}

#[test]
fn a_run_that_the_rate_limit_stops_is_gone_on_with_and_a_repeat_is_cheap_after_any_time() {
    let github = GitHub::serve([merged_workload(200, 1)]);
    let run = |points| {
        github.world(|world| world.points_left = points);
        github.json("stats acme/app --days 60 --max-wait 0s")
    };
    let mut read = Vec::new();
    while read.last() != Some(&200) {
        read.push(run(130)["merged"].as_u64().unwrap());
        assert!(read.len() < 10, "{read:?}");
    }
    assert!(read.len() > 1, "the limit never stopped it");
    github.world(|world| world.now = ago(-7 * DAY));
    let repeat = run(5000);
    assert!(repeat["merged"] == 200 && repeat["cost"]["points"].as_u64() <= Some(7), "{}", repeat["cost"]);
}

/// A made-up team that merges within minutes, with a quick review bot and a slow one. A month ago it was hastier.
fn two_months() -> Repo {
    const DEFECTS: [&str; 7] = [
        "P1: The old file is deleted before the new one is stored",
        "P2: The retry counter is never reset",
        "P2: A cancelled upload keeps its lock",
        "P1: The session outlives a changed password",
        "P2: The last page of an export is skipped",
        "P2: A timeout is reported as success",
        "P2: The cache key leaves out the locale",
    ];
    let mut dice = Dice(7);
    let mut one = |index: u32, first: u32, days_ago: i64, times_open: [i64; 6]| {
        let (number, at) = (first + index, days_ago * DAY - i64::from(index) * 28 * 60 - dice.below(600));
        let (quick, slow, open_for) =
            (1 + dice.below(3), 4 + dice.below(5), times_open[dice.below(6) as usize]);
        let owner = ["Dev2", "Dev3", "Dev4"][dice.below(3) as usize];
        let mut pull =
            merged(number, at).merged(at - open_for).body(&format!("Owner: {owner}\nReviewer: Reviewer2"));
        for (bot, minutes) in [("linter[bot]", quick), (BOT, slow)] {
            pull = match dice.below(5) {
                0 | 1 => pull.thread(
                    by(bot, DEFECTS[(2 * index as usize + bot.len() + minutes as usize) % DEFECTS.len()])
                        .at(at - minutes),
                ),
                _ => pull.review(by(bot, "No issues found.").at(at - minutes)),
            };
        }
        if open_for > 12 && !pull.threads.is_empty() {
            pull = pull.commit(at - 10).reply(signed(owner, "Fixed.").at(at - 11));
        }
        pull.comment(signed("Reviewer2", "Verdict: PASS").at(at - open_for + 1))
    };
    let mut pulls: Vec<Pull> = (0..24).map(|index| one(index, 860, 29, [3, 6, 12, 15, 40, 90])).collect();
    pulls.extend((0..24).map(|index| one(index, 830, 61, [3, 6, 9, 9, 12, 40])));
    app(pulls)
}

#[test]
fn the_demo_is_two_saved_months() {
    let github = GitHub::serve([two_months()]);
    github.run("stats acme/app --days 62");
    let cached = std::fs::read_dir(github.path(".cache/pr-sweep")).unwrap().next().unwrap().unwrap();
    assert_generated("fixtures/demo-merged.json", &std::fs::read_to_string(cached.path()).unwrap());
    assert_snapshot!("table_80", github.run("stats acme/app"));
    assert_snapshot!("markdown", github.run("stats acme/app --compare --format markdown"));
}

#[test]
fn an_edit_after_the_merge_makes_no_finding_late_and_undoes_no_acknowledgement() {
    let edited = || by(BOT, "P1: it leaks").at(DAY - 10).edited(DAY - 70);
    let acknowledged = merged(2, DAY).comment(edited());
    let named = format!("issuecomment-{}", acknowledged.comments[0].id);
    let github = GitHub::serve([app([
        merged(1, DAY).comment(edited()),
        acknowledged.ack(by("mona", "").at(DAY - 20), &named),
    ])]);
    let stats = github.json("stats acme/app");
    assert_eq!(json!([stats["merged"], stats["merged_over"], stats["late"]]), json!([2, 1, 0]));
}

#[test]
fn a_merged_pull_request_of_merge_commits_alone_is_judged_like_any_other() {
    let back_merge = |number| merged(number, DAY).with(|pull| pull.commits[0].merge = true);
    let github =
        GitHub::serve([app([back_merge(1), back_merge(2).comment(by(BOT, "P1: it leaks").at(DAY - 10))])]);
    let stats = github.json("stats acme/app");
    assert_eq!(json!([stats["complete"], stats["merged"], stats["merged_over"]]), json!([true, 2, 1]));
}

fn merged_over(number: u32, at: i64) -> Pull {
    merged(number, at).thread(by(BOT, "P1: it leaks").at(at - 4))
}

#[test]
fn a_comparison_goes_by_shares_and_keeps_the_periods_apart() {
    let now = (1..=6).map(|number| if number <= 2 { merged_over(number, DAY) } else { merged(number, DAY) });
    let before = [merged_over(7, 12 * DAY), merged(8, 19 * DAY), merged_over(9, 21 * DAY)];
    let github = GitHub::serve([app(now.chain(before))]);
    let stats = github.json("stats acme/app --days 10 --compare");
    let totals =
        |period: &Value| json!([period["merged"], period["merged_over"], column(&period["weeks"], "merged")]);
    assert_eq!([totals(&stats), totals(&stats["previous"])], [json!([6, 2, [0, 6]]), json!([2, 1, [1, 1]])]);
    assert_eq!(row(&stats["reviewers"], "critic", "findings"), json!([2]));
    let said = |flags| github.run_with(&format!("stats acme/app {flags}"), &[("COLUMNS", "400")]).stdout;
    let first_line = said("--days 10 --compare").lines().next().unwrap().to_owned();
    assert!(first_line.contains("fell from 50% to 33% (2 of 6, after 1 of 2)"), "{first_line}");
    assert!(said("--days 3 --compare").contains("Nothing merged in the period before"));
    assert_eq!(github.json("stats acme/app --days 10")["previous"], Value::Null);
}

#[test]
fn an_unread_pull_request_of_the_period_before_makes_the_comparison_incomplete() {
    let hidden = merged(3, 12 * DAY).with(|pull| pull.forbidden = true);
    let github = GitHub::serve([app([merged(1, DAY), merged(2, 12 * DAY), hidden])]);
    let stats = github.json("stats acme/app --days 10 --compare");
    assert_eq!(
        json!([stats["complete"], stats["unread"], stats["previous"]["unread"]]),
        json!([false, 0, 1])
    );
}

#[test]
fn until_ends_the_period_at_midnight_and_reads_nothing_later() {
    let day = ago(10 * DAY).date_naive();
    let midnight = (ago(0) - day.succ_opt().unwrap().and_hms_opt(0, 0, 0).unwrap().and_utc()).num_minutes();
    let merging_at = |number, minutes: i64| merged(number, minutes + 60);
    let later = merging_at(1, midnight).with(|pull| pull.forbidden = true);
    let pulls = [
        later,
        merging_at(2, midnight + 1),
        merging_at(3, midnight + 7 * DAY),
        merging_at(4, midnight + 14 * DAY),
        merging_at(5, midnight + 14 * DAY + 1),
    ];
    let github = GitHub::serve([app(pulls)]);
    let stats = github.json(&format!("stats acme/app --days 14 --until {day}"));
    assert_eq!(json!([stats["complete"], column(&stats["weeks"], "merged")]), json!([true, [1, 2]]));
    assert!(github.run("stats acme/app --until 2999-01-01").stderr.contains("has yet to come"));
    for typed in ["26-03-01", "03/01/2026", "2026-02-30"] {
        assert!(github.run(&format!("stats acme/app --until {typed}")).stderr.contains("such as 2026-03-31"));
    }
    assert!(github.run("stats --demo --days 60 --compare").stderr.contains("holds no merge from before"));
    assert_eq!(github.run("stats --demo --compare").stderr, "");
}

#[test]
fn every_list_that_is_cut_says_so_and_all_unfolds_it() {
    let pulls = (1..=17).map(|number| merged_over(number, DAY).body("").author(&format!("author{number}")));
    let github = GitHub::serve([app(pulls).without_files()]);
    let said = |flags| github.run_with(&format!("stats acme/app {flags}"), &[("COLUMNS", "400")]).stdout;
    let (cut, whole) = (said(""), said("--all"));
    assert!(cut.contains("leaves out 12 more findings") && cut.contains("leaves out 2 more."), "{cut}");
    let counts = |text: &str| [text.matches("it leaks").count(), text.matches("author").count()];
    assert_eq!([counts(&cut), counts(&whole)], [[5, 15], [17, 17]]);
    assert_eq!(github.json("stats acme/app")["gravest_omitted"], 12);
}
