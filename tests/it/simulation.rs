//! Random histories of several repositories, with passes of the gate in between.
//!
//! The simulation keeps its own account of what should hold each pull request, apart from the gate's reading.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use chrono::TimeDelta;

use crate::support::workload::Dice;
use crate::support::*;

const PASS: &str = "gate --org acme --label auto-merge --apply --merge-if-ready --retry-for 2s";
const LABEL: &str = "auto-merge";
const HOLD: &str = "do-not-merge";
const PULLS: usize = 4;

#[derive(Clone, Debug, Default)]
struct Truth {
    /// The ids of top-level findings that no commit or `Ack:` has answered.
    findings: BTreeSet<u32>,
    has_objection: bool,
    stirred: Time,
}

impl Truth {
    fn is_clear(&self, pull: &Pull, now: Time) -> bool {
        let is_red = pull.commits.last().unwrap().checks.last().is_some_and(|check| check.state != "SUCCESS");
        pull.labels == [LABEL]
            && self.findings.is_empty()
            && !self.has_objection
            && now - self.stirred >= TimeDelta::minutes(20)
            && !(pull.mergeable && is_red)
    }
}

fn nth(world: &mut World, index: usize) -> &mut Pull {
    &mut world.repos[index % 2].pulls[index / 2]
}

fn happen(dice: &mut Dice, pull: Pull, truth: &mut Truth, now: Time) -> Pull {
    let minutes = (ago(0) - now).num_minutes();
    let said = |login, text| by(login, text).at(minutes);
    let without = |pull: Pull, label| pull.with(|pull| pull.labels.retain(|other| other != label));
    let deed = dice.below(14);
    if deed <= 4 {
        truth.stirred = now;
    }
    match deed {
        0 | 1 => {
            truth.findings.clear();
            pull.commit(minutes)
        }
        2 => pull.rebased(minutes),
        3 => pull.comment(said(BOT, "Deployed.")),
        4 => {
            let pull = pull.comment(said(BOT, "P1: a leak"));
            truth.findings.insert(pull.comments.last().unwrap().id);
            pull
        }
        5 => match truth.findings.pop_first() {
            Some(id) => pull.ack(said("mona", "Harmless."), &format!("issuecomment-{id}")),
            None => pull,
        },
        6..=8 => {
            truth.has_objection = deed == 6;
            pull.review(said("rita", "").state(if deed == 6 { "CHANGES_REQUESTED" } else { "APPROVED" }))
        }
        9 if pull.labels.contains(&LABEL.into()) => {
            without(pull, LABEL).event("UnlabeledEvent", minutes, "mona", LABEL)
        }
        9 | 10 => {
            without(without(pull, HOLD), LABEL).label(LABEL).event("LabeledEvent", minutes, "mona", LABEL)
        }
        11 => without(pull, HOLD).label(HOLD),
        _ => {
            let state = ["SUCCESS", "FAILURE", "IN_PROGRESS"][dice.below(3) as usize];
            Pull {
                mergeable: pull.armed.is_none() && dice.below(2) == 0,
                ..pull.check(Check { at: now, ..check("test", state) })
            }
        }
    }
}

/// Returns how many times a pull request was let in.
fn simulate(seed: u64) -> usize {
    let labelled = |number| pull(number).label(LABEL);
    let github = GitHub::serve(["acme/app", "acme/lib"].map(|name| repo(name, [labelled(1), labelled(2)])));
    let truths = Arc::new(Mutex::new(vec![Truth::default(); PULLS]));
    let faults = Arc::new(Mutex::new(Some(Dice(!seed))));

    let (known, fault_dice) = (truths.clone(), faults.clone());
    github.on_call(move |call, world| {
        for input in
            call.asked("enablePullRequestAutoMerge").into_iter().chain(call.asked("mergePullRequest"))
        {
            let id = text(&input["input"]["pullRequestId"]);
            let index = usize::from(id.contains("acme/lib")) + 2 * usize::from(id.ends_with(" 2 0"));
            let (truth, now) = (known.lock().unwrap()[index].clone(), world.now);
            assert!(truth.is_clear(nth(world, index), now), "seed {seed} let {id} in: {truth:?}");
        }
        match fault_dice.lock().unwrap().as_mut()?.below(40) {
            0 => Some(Trouble::status(503)),
            1 => Some(Trouble::After(Response::new(502, ""))),
            2 => Some(Trouble::error(Some("UNKNOWN"), "Not today")),
            _ => None,
        }
    });
    let is_in = |pull: &Pull| pull.armed.is_some() || pull.merged.is_some();
    let check_states = |is_settled: bool| {
        github.world(|world| {
            for (index, truth) in truths.lock().unwrap().iter().enumerate() {
                let (now, pull) = (world.now, nth(world, index));
                let is_clear = truth.is_clear(pull, now);
                assert!(is_clear || pull.armed.is_none(), "seed {seed} left {index} armed: {truth:?}");
                assert!(!is_settled || !is_clear || is_in(pull), "seed {seed} left {index} out: {truth:?}");
            }
        });
    };

    let mut dice = Dice(seed);
    for _ in 0..6 {
        github.world(|world| {
            for _ in 0..4 {
                world.now += TimeDelta::minutes(1 + dice.below(15));
                let (index, now) = (dice.below(PULLS as u64) as usize, world.now);
                let pull = nth(world, index);
                if pull.merged.is_none() {
                    *pull = happen(&mut dice, pull.clone(), &mut truths.lock().unwrap()[index], now);
                }
            }
        });
        if github.run(PASS).code == 0 {
            check_states(false);
        }
    }

    faults.lock().unwrap().take();
    github.world(|world| world.now += TimeDelta::minutes(20));
    assert_eq!([github.run(PASS).code, github.run(PASS).code], [0, 0], "seed {seed}");
    check_states(true);
    let writes = github.take_writes();
    github.run(PASS);
    assert_eq!(github.take_writes(), [""; 0], "seed {seed}");
    writes.iter().filter(|name| name.starts_with("enable") || name.starts_with("merge")).count()
}

#[test]
fn nothing_gets_in_that_should_not_and_all_that_should_does() {
    // Most of the time goes on the second between writes, so the histories run side by side.
    let histories: Vec<_> = (0..12).map(|seed| std::thread::spawn(move || simulate(seed))).collect();
    let let_in: usize = histories.into_iter().map(|history| history.join().unwrap()).sum();
    assert!(let_in >= 24, "{let_in}");
}
