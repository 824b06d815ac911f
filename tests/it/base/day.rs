//! One seeded day of a busy repository, with CI that takes time, flaky runs, and pairs that break each other.
//!
//! The day keeps its own account of whether main works, and shares no code with the gate.

use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;

use super::*;
use crate::support::workload::Dice;

/// CI takes this long, and so does everyone's reaction. The gate makes a pass as often.
const TICK: TimeDelta = TimeDelta::minutes(10);
const ONE_FLAKY_RUN_IN: u64 = 15;
const SHARED_FILES: u64 = 12;
const FIRST_REPAIR: u32 = 500;

#[derive(Debug, Default, PartialEq)]
struct Figures {
    breaks: usize,
    /// On pull requests, since main has one for each merge whatever the policy.
    runs: usize,
    ticks: usize,
}

struct Day {
    dice: Dice,
    /// Each pull request with the tick at which it is opened and its files, the last first.
    to_come: Vec<(usize, u32, Vec<String>)>,
    /// Each of these pairs fails when both are in one tree, until one of them is fixed.
    clashes: BTreeSet<(u32, u32)>,
    /// The clashes that each repair fixes.
    repairs: BTreeMap<u32, BTreeSet<(u32, u32)>>,
    on_main: BTreeSet<u32>,
    /// Whether the code works, for each commit that CI has been started on.
    works: BTreeMap<String, bool>,
    figures: Figures,
}

impl Day {
    /// Pull requests come three at a time. In every eight, two neighbours clash through a file that they share.
    fn new(count: u32, has_a_hidden_clash: bool) -> Self {
        let mut dice = Dice(7);
        let mut clashes: BTreeSet<(u32, u32)> =
            (1..count).step_by(8).map(|number| (number, number + 1)).collect();
        let mut to_come = Vec::new();
        for number in 1..=count {
            let shared = match clashes.iter().find(|pair| pair.0 == number || pair.1 == number) {
                Some(pair) => format!("api/{}.rs", pair.0),
                None => format!("src/{}.rs", dice.below(SHARED_FILES)),
            };
            to_come.push(((number as usize - 1) / 3 * 2, number, vec![format!("own/{number}.rs"), shared]));
        }
        to_come.reverse();
        // One renames a function, and the other calls it from a file of its own.
        clashes.extend(has_a_hidden_clash.then_some((19, 20)));
        let (repairs, on_main, works, figures) = Default::default();
        Self { dice, to_come, clashes, repairs, on_main, works, figures }
    }

    fn clashes_with(&self, number: Option<u32>) -> BTreeSet<(u32, u32)> {
        let is_in = |one: u32| self.on_main.contains(&one) || Some(one) == number;
        let fixed = number.and_then(|number| self.repairs.get(&number));
        let mut found = self.clashes.clone();
        found
            .retain(|pair| is_in(pair.0) && is_in(pair.1) && fixed.is_none_or(|fixed| !fixed.contains(pair)));
        found
    }

    fn open(&mut self, world: &mut World, number: u32, files: &[String]) {
        let blank = labelled(number).with(|pull| pull.commits.clear()).empty_commit(0).ready();
        let pull = files.iter().fold(blank, |pull, path| pull.changing(path));
        world.repos[0].pulls.push(Pull { created: world.now, ..just_pushed(pull, world.now) });
    }

    /// Starts CI on each commit that has none. For a pull request it tests the merge with main as it is now.
    fn start_runs(&mut self, world: &mut World) {
        let (now, repo) = (world.now, &mut world.repos[0]);
        let run = Check { at: now, ..check("test", "IN_PROGRESS") };
        for index in 0..repo.main.len() {
            let Some(number) = repo.main[index].from.filter(|_| repo.main[index].checks.is_empty()) else {
                continue;
            };
            let before = self.clashes_with(None);
            self.on_main.insert(number);
            let fixed = self.repairs.remove(&number).unwrap_or_default();
            self.clashes.retain(|pair| !fixed.contains(pair));
            let after = self.clashes_with(None);
            self.figures.breaks += after.difference(&before).count();
            self.works.insert(repo.main_oid(index), after.is_empty());
            repo.main[index].checks.push(run.clone());
        }
        for pull in repo.pulls.iter_mut().filter(|pull| pull.state == "OPEN") {
            let head = pull.commits.last_mut().unwrap();
            if head.checks.is_empty() {
                self.works.insert(head.oid.clone(), self.clashes_with(Some(pull.number)).is_empty());
                self.figures.runs += 1;
                head.checks.push(run.clone());
            }
        }
    }

    fn end_runs(&mut self, world: &mut World) {
        let (now, repo) = (world.now, &mut world.repos[0]);
        let oids: Vec<String> = (0..repo.main.len()).map(|index| repo.main_oid(index)).collect();
        let on_main = oids.iter().zip(repo.main.iter_mut().map(|landed| &mut landed.checks));
        let heads = repo
            .pulls
            .iter_mut()
            .flat_map(|pull| &mut pull.commits)
            .map(|commit| (&commit.oid, &mut commit.checks));
        for (oid, checks) in on_main.chain(heads) {
            for run in checks.iter_mut().filter(|run| run.state == "IN_PROGRESS") {
                let passes = self.works[oid] && self.dice.below(ONE_FLAKY_RUN_IN) > 0;
                (run.state, run.at) = (if passes { "SUCCESS" } else { "FAILURE" }, now);
            }
        }
    }

    /// Owners deal with red checks. Nobody updates a green branch or merges but the gate.
    fn mend(&mut self, world: &mut World) {
        let (now, broken) = (world.now, self.clashes_with(None));
        let repo = &mut world.repos[0];
        let tip = repo.main.last_mut().unwrap();
        let is_red = tip.checks[0].state == "FAILURE";
        if is_red && broken.is_empty() {
            tip.rerun();
        }
        for pull in repo.pulls.iter_mut().filter(|pull| pull.state == "OPEN") {
            let has_failed = pull.commits.last().unwrap().checks.iter().any(|run| run.state == "FAILURE");
            let is_a_repair = self.repairs.contains_key(&pull.number);
            if !has_failed || (!broken.is_empty() && !is_a_repair) {
                continue;
            }
            let own = self.clashes_with(Some(pull.number));
            if self.works[&pull.head()] {
                self.figures.runs += 1;
                pull.commits.last_mut().unwrap().checks[0].state = "IN_PROGRESS";
            } else {
                self.clashes.retain(|pair| !own.contains(pair));
                let fixed = pull.clone().empty_commit(0).changing(&format!("own/{}.rs", pull.number));
                *pull = just_pushed(fixed, now);
            }
        }
        if is_red && !broken.is_empty() && self.repairs.is_empty() {
            let number = FIRST_REPAIR + repo.pulls.len() as u32;
            self.repairs.insert(number, broken);
            self.open(world, number, &[format!("own/{number}.rs")]);
        }
    }
}

/// Dates its head now, and has its reviewer pass that a second later.
fn just_pushed(pull: Pull, now: Time) -> Pull {
    let pass = Post { at: now + TimeDelta::seconds(1), ..signed("Reviewer2", "Verdict: PASS") };
    let pushed = pull.head_with(|head| (head.at, head.pushed) = (now, Some(now))).comment(pass);
    Pull { touched: Some(now), ..pushed }
}

fn live_through(mut day: Day, retest: &str) -> Figures {
    let settings = json!({ "update_branch": true, "retest": retest, "quiet_period": 0 });
    let github = as_an_app(app([]).settings(settings).with_base_checks(vec![check("test", "SUCCESS")]));
    for tick in 0..150 {
        let is_over = github.world(|world| {
            world.now += TICK;
            day.end_runs(world);
            day.mend(world);
            while let Some((_, number, files)) = day.to_come.pop_if(|(at, ..)| *at <= tick) {
                day.open(world, number, &files);
            }
            day.start_runs(world);
            world.now += TimeDelta::seconds(5);
            day.to_come.is_empty()
                && world.repos[0].pulls.iter().all(|pull| pull.state == "MERGED")
                && day.clashes_with(None).is_empty()
        });
        if is_over {
            return Figures { ticks: tick, ..day.figures };
        }
        let run = github.run(PASS);
        assert_eq!(run.code, 0, "{run}");
        github.take_writes();
        github.world(|world| day.start_runs(world));
    }
    panic!("with retest {retest}, some never landed:\n{}", github.run("gate acme/app --label auto-merge"));
}

#[test]
fn retesting_always_never_breaks_main_and_the_manual_has_what_each_choice_costs() {
    const COUNT: u32 = 24;
    let days = [("never", COUNT), ("overlap", COUNT), ("always", COUNT), ("always", COUNT / 2)];
    let lived = days.map(|(retest, count)| {
        std::thread::spawn(move || live_through(Day::new(count, count == COUNT), retest))
    });
    let [never, overlap, always, half] = lived.map(|day| day.join().unwrap());

    assert_eq!((always.breaks, half.breaks), (0, 0));
    assert!(never.breaks > overlap.breaks && overlap.breaks == 1, "{never:?} {overlap:?}");
    // Updating every branch after every merge would take over a hundred runs, and four times as many for twice the work.
    assert!(always.runs <= 3 * COUNT as usize && 2 * always.runs <= 5 * half.runs, "{always:?} {half:?}");

    let mut table = String::new();
    for (retest, Figures { breaks, runs, ticks }) in
        [("never", never), ("overlap", overlap), ("always", always)]
    {
        table +=
            &format!("| `\"{retest}\"` | {breaks} | {runs} | {} h {} min |\n", ticks / 6, ticks % 6 * 10);
    }
    let manual = std::fs::read_to_string(project_file("docs/reference/base.md")).unwrap();
    assert!(manual.contains(&table), "docs/reference/base.md must have these rows:\n{table}");
}
