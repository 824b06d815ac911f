//! No news is lost and none is repeated, for an inbox's cursor and for dispatch alike.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::workload::Dice;
use crate::support::*;

/// Reads both ways, and says which pull requests each delivered to Dev3.
struct Listener<'a> {
    github: &'a GitHub,
    cursor: String,
}

impl Listener<'_> {
    fn poll(&mut self) -> [BTreeSet<u32>; 2] {
        let number = |item: &Value| item["number"].as_u64().unwrap() as u32;
        let inbox = self
            .github
            .json(&format!("inbox Dev3 acme/app --refresh --retry-for 0s --after '{}'", self.cursor));
        self.cursor = text(&inbox["cursor"]).into();
        let dispatch =
            self.github.json("dispatch acme/app --moves --exec true --state state.json --retry-for 0s");
        let sent = items(&dispatch["invitations"])
            .iter()
            .filter(|sent| sent["delivery"] == "delivered" && sent["member"] == "Dev3");
        [items(&inbox["orders"]).iter().map(number).collect(), sent.map(number).collect()]
    }
}

/// Makes one change to a pull request that stays Dev3's move throughout. Returns whether it is news to Dev3.
fn change(pull: &mut Pull, kind: i64, step: i64) -> bool {
    let minutes = 55 - step;
    let last_thread_is_open =
        |pull: &Pull| pull.threads.len() > 1 && pull.threads.last().unwrap().resolved_by.is_none();
    let (changed, is_news) = match kind {
        0 => (pull.clone().comment(signed("Chief", "Use the other fixture.").at(minutes)), true),
        1 => (pull.clone().comment(signed("Dev3", "Will fix.").at(minutes)), false),
        2 => (pull.clone().thread(by(BOT, "P1: another leak").at(minutes)), true),
        3 if last_thread_is_open(pull) => {
            (pull.clone().reply(by("rita", "On Windows too.").at(minutes)), true)
        }
        4 if last_thread_is_open(pull) => {
            (pull.clone().reply(signed("Dev3", "Will fix.").at(minutes)), false)
        }
        5 => {
            (pull.clone().check(Check { at: ago(minutes), ..check(&format!("job {step}"), "FAILURE") }), true)
        }
        6 => (
            pull.clone()
                .with(|pull| pull.threads[0].comments[0].body = format!("P0: it deletes file {step}")),
            true,
        ),
        7 => (
            pull.clone().with(|pull| pull.threads[0].comments[0].body += &format!("\n<!-- run {step} -->")),
            false,
        ),
        8 => (pull.clone().with(|pull| pull.conflict = None), false),
        _ => (pull.clone().comment(by(BOT, "Coverage is unchanged.").at(minutes)), false),
    };
    *pull = changed;
    is_news
}

#[test]
fn over_random_changes_and_failed_reads_each_change_by_another_is_delivered_once() {
    const PULLS: u32 = 4;
    for seed in 0..3 {
        let mut dice = Dice(seed);
        let stuck = |number| {
            pull(number).thread(by(BOT, "P2: it leaks")).with(|pull| pull.conflict = Some(number % 2 == 0))
        };
        let github = GitHub::serve([app((1..=PULLS).map(stuck))]);
        let mut listener = Listener { github: &github, cursor: String::new() };
        let mut undelivered: BTreeSet<u32> = (1..=PULLS).collect();
        for step in 0..14 {
            let is_outage = step > 0 && dice.below(5) == 0;
            let unreadable = if step > 0 { dice.below(2 * u64::from(PULLS)) as u32 } else { 0 };
            github.on_call(move |_, _| is_outage.then(|| Trouble::status(401)));
            github.world(|world| {
                (1..=PULLS).for_each(|number| world.pull(number).forbidden = number == unreadable)
            });

            let due: BTreeSet<u32> =
                undelivered.iter().copied().filter(|number| !is_outage && *number != unreadable).collect();
            let [mut inbox, dispatch] = listener.poll();
            // An inbox gives what it could read of an order, so a red check can come before the rest does.
            let is_early = inbox.remove(&unreadable);
            assert!(!is_early || undelivered.contains(&unreadable), "seed {seed}, step {step}");
            assert_eq!((&inbox, &dispatch), (&due, &due), "seed {seed}, step {step}");
            undelivered.retain(|number| !due.contains(number));

            for number in 1..=PULLS {
                let kind = if is_early && number == unreadable { 0 } else { dice.below(12) };
                let is_news = github.world(|world| {
                    let pull = world.pull(number);
                    pull.conflict = Some(number % 2 == 0);
                    change(pull, kind, step)
                });
                undelivered.extend(is_news.then_some(number));
            }
        }
    }
}

/// The addresses of the findings in these orders.
fn findings_in<'a>(orders: impl Iterator<Item = &'a Value>) -> Vec<String> {
    orders
        .flat_map(|order| items(&order["findings"]))
        .map(|finding| text(&finding["url"]).to_owned())
        .collect()
}

#[test]
fn over_random_changes_budgets_and_failed_reads_every_finding_is_shown_before_and_after_the_merge() {
    const PULLS: u32 = 3;
    const STEPS: i64 = 6;
    for seed in 0..3 {
        let mut dice = Dice(seed);
        let github = GitHub::serve([app((1..=PULLS).map(pull))]);
        let mut raised = BTreeSet::new();
        let [mut by_inbox, mut by_dispatch] = [BTreeSet::new(), BTreeSet::new()];
        let (mut was_cut, mut has_ended) = (false, false);
        for step in 0..60 {
            let is_busy = step < STEPS;
            for number in (1..=PULLS).filter(|_| is_busy) {
                // Dispatch has a budget of its own, which only a flood of findings goes over.
                let count = if step == i64::from(number) { 45 } else { dice.below(4) };
                let (merges, minutes) = (dice.below(4) == 0, 50 - 2 * step);
                let severities: Vec<i64> = (0..count).map(|_| dice.below(3)).collect();
                github.world(|world| {
                    world.edit(number, |mut pull| {
                        for severity in severities {
                            let words = format!("P{severity}: it leaks. {}", "It is so. ".repeat(40));
                            pull = pull.thread(by(BOT, &words).at(minutes));
                            raised.insert(format!(
                                "{number}#discussion_r{}",
                                pull.threads.last().unwrap().comments[0].id
                            ));
                        }
                        if merges && pull.merged.is_none() { pull.merged(minutes - 1) } else { pull }
                    })
                });
            }
            let is_outage = is_busy && dice.below(5) == 0;
            let unreadable = if is_busy { dice.below(2 * u64::from(PULLS)) as u32 } else { 0 };
            github.on_call(move |_, _| is_outage.then(|| Trouble::status(401)));
            github.world(|world| {
                (1..=PULLS).for_each(|number| world.pull(number).forbidden = number == unreadable)
            });

            let budget = if is_busy { 1000 + dice.below(9000) } else { 20_000 };
            let inbox =
                github.json(&format!("inbox Dev3 acme/app --retry-for 0s --budget {budget} --after @cursor"));
            github.write("cursor", text(&inbox["cursor"]));
            was_cut |= inbox["orders"].to_string().contains("findings left out");
            by_inbox.extend(findings_in(items(&inbox["orders"]).iter()));
            let dispatch =
                github.json("dispatch acme/app --moves --exec true --state state.json --retry-for 0s");
            let sent: Vec<&Value> = items(&dispatch["invitations"])
                .iter()
                .filter(|sent| sent["delivery"] == "delivered")
                .collect();
            by_dispatch.extend(findings_in(sent.iter().map(|sent| &sent["order"])));
            has_ended = !is_busy && sent.is_empty() && items(&inbox["orders"]).is_empty();
            if has_ended {
                break;
            }
        }
        let raised: BTreeSet<String> =
            raised.iter().map(|end| format!("https://github.example/acme/app/pull/{end}")).collect();
        assert!(was_cut && has_ended, "seed {seed}");
        assert!(
            github.world(|world| world.repos[0].pulls.iter().any(|pull| pull.merged.is_some())),
            "seed {seed}"
        );
        assert_eq!([&by_inbox, &by_dispatch], [&raised; 2], "seed {seed}");
    }
}

#[test]
fn comments_and_replies_that_the_budget_cuts_come_next() {
    let mut busy = pull(1).thread(by(BOT, "P1: it leaks"));
    for index in 0..12 {
        let words = |kind: &str| format!("{kind} {index}: {}", "It is so. ".repeat(40));
        busy = busy
            .comment(signed("Chief", &words("Comment")).at(50 - index))
            .reply(by("rita", &words("Reply")).at(50 - index));
    }
    let github = GitHub::serve([app([busy])]);
    let mut shown = Vec::new();
    while shown.len() < 12 {
        let inbox = github.json("inbox Dev3 acme/app --budget 7000 --after @cursor");
        github.write("cursor", text(&inbox["cursor"]));
        if items(&inbox["orders"]).is_empty() {
            break;
        }
        shown.push(inbox["orders"].to_string());
    }
    assert!((2..12).contains(&shown.len()), "{}", shown.len());
    for words in (0..12).flat_map(|index| [format!("Comment {index}:"), format!("Reply {index}:")]) {
        assert!(shown.concat().contains(&words), "{words}");
    }
}

#[test]
fn a_long_cursor_takes_nothing_from_the_budget_and_is_read_from_a_file_as_people_save_it() {
    let busy = |number| (0..8).fold(pull(number), |pull, _| pull.comment(by(BOT, "P1: it leaks")));
    let github = GitHub::serve([app((1..=40).map(busy))]);
    let cursor = github.json("inbox Dev3 acme/app --budget 9000000")["cursor"].take();
    github.world(|world| world.repos[0].pulls.push(busy(41)));
    let alone = github.run("inbox Dev3 acme/app#41 --format json").stdout.len();
    assert!(text(&cursor).len() > 2000);

    github.write("cursor", format!("\u{feff}{}\r\n", text(&cursor)));
    let next = github.json(&format!("inbox Dev3 acme/app --after @cursor --budget {}", alone + 100));
    assert_eq!((items(&next["orders"]).len(), items(&next["orders"][0]["findings"]).len()), (1, 8));

    github.write("cursor", &text(&cursor)[..100]);
    let torn = github.run("inbox Dev3 acme/app --after @cursor");
    assert!(
        torn.code == 2 && torn.stderr.contains("@cursor") && torn.stderr.contains("only part of one"),
        "{torn}"
    );
}

#[test]
fn what_goes_is_no_news_and_what_comes_back_is() {
    let red = pull(1)
        .thread(by(BOT, "P1: it leaks"))
        .thread(by(BOT, "P1: it races"))
        .check(check("unit", "FAILURE"));
    let github = GitHub::serve([Repo {
        main: vec![Landed::default().check(check("unit", "FAILURE"))],
        ..app([red, pull(2).with(|pull| pull.forbidden = true)])
    }]);
    let mut listener = Listener { github: &github, cursor: String::new() };
    type Step = (&'static str, fn(&mut World), bool);
    let steps: [Step; 8] = [
        ("the first read", |_| {}, true),
        (
            "a finding is acknowledged",
            |world| world.pull(1).threads[1].resolved_by = Some("rita".into()),
            false,
        ),
        ("it is reopened", |world| world.pull(1).threads[1].resolved_by = None, true),
        ("the base runs the check again", |world| world.repos[0].main[0].rerun(), false),
        ("and fails again", |world| world.repos[0].main[0].checks[0].state = "FAILURE", false),
        ("the base is mended", |world| world.repos[0].main[0].checks[0].state = "SUCCESS", true),
        ("it is closed", |world| world.pull(1).state = "CLOSED", false),
        ("and reopened", |world| world.pull(1).state = "OPEN", true),
    ];
    for (what, step, is_news) in steps {
        github.world(step);
        assert_eq!(listener.poll().map(|delivered| delivered.contains(&1)), [is_news; 2], "{what}");
    }
}

#[test]
fn dispatch_invites_no_reviewer_while_github_has_forgotten_a_conflict() {
    let github = GitHub::serve([app([pull(1).conflicting()])]);
    let invited = || {
        github.json("dispatch acme/app --moves --exec true --state state.json")["invitations"][0]["member"]
            .take()
    };
    assert_eq!(invited(), "Dev3");
    github.world(|world| world.pull(1).conflict = None);
    assert_eq!(invited(), "Dev3");
}

#[test]
fn a_reviewer_is_not_woken_while_github_has_forgotten_a_conflict() {
    let github = GitHub::serve([app([pull(1).conflicting()])]);
    let cursor = github.json("inbox Reviewer2 acme/app")["cursor"].take();
    let orders = || {
        items(&github.json(&format!("inbox Reviewer2 acme/app --after {}", text(&cursor)))["orders"]).len()
    };
    github.world(|world| world.pull(1).conflict = None);
    assert_eq!(orders(), 0);
    github.world(|world| world.pull(1).conflict = Some(false));
    assert_eq!(orders(), 1);
}

#[test]
fn a_journal_that_was_torn_inside_a_character_is_recovered() {
    let github = GitHub::serve([app([pull(1)])]);
    let dispatch = || github.json("dispatch acme/app --exec true --state state.json");
    dispatch();
    github.write("state.json.journal", &"{\"repo\":\"acme/app\",\"member\":\"评".as_bytes()[..30]);
    assert_eq!(dispatch()["invitations"][0]["delivery"], "earlier");
}

#[test]
fn being_asked_again_is_news_to_that_reviewer_alone() {
    let asked = |pull: Pull, minutes| pull.event("ReviewRequestedEvent", minutes, "ada", "rita");
    let github =
        GitHub::serve([app([pull(1).author("ada").requesting("rita").requesting("mona")]).without_files()]);
    let cursors =
        ["rita", "mona"].map(|name| (name, github.json(&format!("inbox {name} acme/app"))["cursor"].take()));
    let new_orders = || {
        cursors.each_ref().map(|(name, cursor)| {
            items(&github.json(&format!("inbox {name} acme/app --after {}", text(cursor)))["orders"]).len()
        })
    };
    github.world(|world| world.edit(1, |pull| asked(pull, 120)));
    assert_eq!(new_orders(), [0, 0], "a request that is no later than the commit");
    github.world(|world| world.edit(1, |pull| asked(pull, 1)));
    assert_eq!(new_orders(), [1, 0]);
}

#[test]
fn a_question_in_a_thread_is_news_though_the_thread_holds_no_finding() {
    let github = GitHub::serve([app([pull(1).conflicting().thread(by("rita", "nit: spelling").at(90))])]);
    let mut listener = Listener { github: &github, cursor: String::new() };
    listener.poll();
    github
        .world(|world| world.edit(1, |pull| pull.reply(by("rita", "nit: @Dev3 which do you prefer?").at(1))));
    assert_eq!(listener.poll().map(|delivered| delivered.len()), [1, 1]);
}

#[test]
fn a_narrower_read_forgets_neither_the_orders_nor_the_conflicts_elsewhere() {
    let github = GitHub::serve([app([pull(1).conflicting()]), repo("acme/lib", [])]);
    let inbox =
        |targets: &str, cursor: &str| github.json(&format!("inbox Dev3 {targets} --after '{cursor}'"));
    let first = inbox("acme/app", "");
    let narrow = inbox("acme/lib", text(&first["cursor"]));
    github.world(|world| world.pull(1).conflict = None);
    let last = inbox("acme/app", text(&narrow["cursor"]));
    assert_eq!([&first, &last].map(|inbox| items(&inbox["orders"]).len()), [1, 0]);
    assert_eq!(last["delivered_before"], 1);
}
