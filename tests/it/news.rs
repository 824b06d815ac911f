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
