//! Random histories of several repositories, with passes of the gate in between and changes in the middle of them.
//!
//! The judge in `truth` keeps its own account of what holds each pull request, and shares no code with the gate.

mod deeds;
mod truth;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use chrono::TimeDelta;
use serde_json::{Value, json};

use self::deeds::{Deed, HARMS};
use self::truth::{HOLDS, Truth};
use crate::support::workload::Dice;
use crate::support::*;

const PASS: &str = "gate --org acme --label auto-merge --apply --merge-if-ready --retry-for 2s --format json";
const REPOSITORIES: [&str; 2] = ["acme/app", "acme/lib"];
const OPEN_IN_EACH: usize = 3;
const ROUNDS: usize = 8;
/// These histories are the same in every run, so they are the ones that must reach every kind of outcome.
const SEEDS_WITHOUT_FAULTS: Range<u64> = 0..12;
/// Which query a fault hits depends on how the requests were batched, so these vary from run to run.
const SEEDS_WITH_FAULTS: Range<u64> = 12..16;

/// A repository's index and a pull request's number.
type Place = (usize, u32);

struct Simulation {
    dice: Dice,
    truths: BTreeMap<Place, Truth>,
    /// How often each kind of event and outcome happened.
    counts: BTreeMap<String, usize>,
    /// Whether faults and changes in the middle of a pass are on.
    is_stormy: bool,
    has_faults: bool,
    changed_mid_pass: Vec<Place>,
}

fn find(world: &World, (repo, number): Place) -> &Pull {
    world.repos[repo].pulls.iter().find(|pull| pull.number == number).unwrap()
}

impl Simulation {
    fn count(&mut self, what: impl ToString) {
        *self.counts.entry(what.to_string()).or_default() += 1;
    }

    fn open(&self, world: &World) -> Vec<Place> {
        self.truths.keys().copied().filter(|place| find(world, *place).state == "OPEN").collect()
    }

    fn holds(&self, world: &World, place: Place) -> Vec<&'static str> {
        self.truths[&place].holds(&world.repos[place.0], find(world, place), world.now)
    }

    fn happen(&mut self, world: &mut World, place: Place, deed: Deed) {
        world.now += TimeDelta::minutes(1);
        deed.apply(&mut world.repos[place.0], place.1, self.truths.get_mut(&place).unwrap(), world.now);
        self.count(format!("{deed:?}"));
    }

    fn harm(&mut self, world: &mut World, place: Place) {
        let deed = HARMS[self.dice.below(HARMS.len() as u64) as usize];
        self.happen(world, place, deed);
    }

    fn refill(&mut self, world: &mut World) {
        for (index, repo) in world.repos.iter_mut().enumerate() {
            while repo.pulls.iter().filter(|pull| pull.state == "OPEN").count() < OPEN_IN_EACH {
                let number = repo.pulls.len() as u32 + 1;
                let fixes_the_issue = self.dice.below(5) == 0;
                let body = deeds::body(if fixes_the_issue { truth::SHARED_ISSUE } else { "" });
                let new = pull(number)
                    .changing(deeds::SECOND_FILE)
                    .body(&body)
                    .label("auto-merge")
                    .check(check("test", "SUCCESS"));
                repo.pulls.push(Pull {
                    fork: self.dice.below(4) == 0,
                    mergeable: self.dice.below(4) > 0,
                    ..new
                });
                self.truths.insert((index, number), Truth { fixes_the_issue, ..Truth::default() });
            }
        }
    }

    /// Most pull requests are mended and then get one new trouble, so that each hold is often the only one.
    fn between_passes(&mut self, world: &mut World) {
        self.refill(world);
        for place in self.open(world) {
            if self.dice.below(4) > 0 {
                for remedies in
                    self.holds(world, place).into_iter().map(deeds::remedies).filter(|all| !all.is_empty())
                {
                    let deed = remedies[self.dice.below(remedies.len() as u64) as usize];
                    self.happen(world, place, deed);
                }
            }
            if self.dice.below(5) > 0 {
                self.harm(world, place);
            }
        }
        if self.dice.below(6) > 0 {
            world.now += TimeDelta::minutes(20);
        }
        for place in self.open(world) {
            if let [only] = self.holds(world, place)[..] {
                self.count(format!("held only by {only}"));
            }
        }
    }

    fn on_call(&mut self, call: &Call, world: &mut World) -> Option<Trouble> {
        let mut written = None;
        for name in ["enablePullRequestAutoMerge", "mergePullRequest"] {
            for input in call.asked(name) {
                let id: Vec<&str> = text(&input["input"]["pullRequestId"]).split(' ').collect();
                let place = (usize::from(id[1] == REPOSITORIES[1]), id[2].parse().unwrap());
                assert_eq!(self.holds(world, place), [""; 0], "{name} let {place:?} in");
                if find(world, place).fork {
                    self.count("a fork let in");
                }
                written = Some(place);
            }
        }
        if !self.is_stormy {
            return None;
        }
        // No gate can see a change between its last read and its write, so the change is to another pull request.
        let next = self.open(world).into_iter().find(|place| written.is_some_and(|written| *place > written));
        if let Some(other) = next
            && self.dice.below(3) == 0
        {
            self.harm(world, other);
            self.changed_mid_pass.push(other);
            self.count("a change in the middle of a pass");
        }
        if !self.has_faults {
            return None;
        }
        let trouble = match self.dice.below(60) {
            0 => Trouble::status(503),
            1 => Trouble::After(Response::new(502, "")),
            2 => Trouble::error(Some("UNKNOWN"), "Not today"),
            _ => return None,
        };
        self.count("a fault");
        Some(trouble)
    }

    fn after_a_pass(&mut self, world: &World, pass: &Value) {
        for decision in items(&pass["decisions"]) {
            self.count(format!("reason {}", text(&decision["reason"])));
            items(&decision["actions"]).iter().for_each(|action| self.count(text(action)));
            items(&decision["blockers"])
                .iter()
                .for_each(|blocker| self.count(format!("blocker {}", text(&blocker["kind"]))));
        }
        let changed = std::mem::take(&mut self.changed_mid_pass);
        for place in self.open(world).into_iter().filter(|place| !changed.contains(place)) {
            let holds = self.holds(world, place);
            let is_safe = holds.is_empty() || find(world, place).armed.is_none();
            assert!(
                is_safe || pass["complete"] == false,
                "{place:?} was left armed, though held by {holds:?}"
            );
        }
    }
}

fn start(seed: u64) -> (GitHub, Simulation) {
    let needs_approval =
        Rules { approvals: 1, resolved_threads: true, checks: vec!["test"], ..Rules::default() };
    // How one merge bears on the next has a simulation of its own, in base/day.rs.
    let [plain, guarded] = REPOSITORIES.map(|name| repo(name, []).settings(json!({ "retest": "never" })));
    let github = GitHub::serve([plain, Repo { rules: needs_approval, ..guarded }]);
    let simulation = Simulation {
        dice: Dice(seed),
        truths: BTreeMap::new(),
        counts: BTreeMap::new(),
        is_stormy: true,
        has_faults: SEEDS_WITH_FAULTS.contains(&seed),
        changed_mid_pass: Vec::new(),
    };
    (github, simulation)
}

fn simulate(seed: u64) -> BTreeMap<String, usize> {
    let (github, simulation) = start(seed);
    let simulation = Arc::new(Mutex::new(simulation));
    let shared = simulation.clone();
    github.on_call(move |call, world| shared.lock().unwrap().on_call(call, world));
    let pass = || {
        let result = github.run(PASS).json();
        github.world(|world| simulation.lock().unwrap().after_a_pass(world, &result));
        github.take_writes()
    };
    for _ in 0..ROUNDS {
        github.world(|world| simulation.lock().unwrap().between_passes(world));
        pass();
    }

    // Left alone, the passes must let in all that nothing holds, and then write nothing more.
    simulation.lock().unwrap().is_stormy = false;
    github.world(|world| world.now += TimeDelta::minutes(20));
    assert!((0..5).any(|_| pass().is_empty()), "seed {seed} never settles");
    github.world(|world| {
        let simulation = simulation.lock().unwrap();
        for place in simulation.open(world) {
            let is_out = simulation.holds(world, place).is_empty() && find(world, place).armed.is_none();
            assert!(!is_out, "seed {seed} left {place:?} out: {:?}", find(world, place).comments.last());
        }
        simulation.counts.clone()
    })
}

#[test]
fn nothing_gets_in_that_should_not_and_all_that_should_does() {
    let side_by_side =
        |seeds: Range<u64>| seeds.map(|seed| std::thread::spawn(move || simulate(seed))).collect::<Vec<_>>();
    let [counts, with_faults] =
        [side_by_side(SEEDS_WITHOUT_FAULTS), side_by_side(SEEDS_WITH_FAULTS)].map(|histories| {
            let mut counts = BTreeMap::<String, usize>::new();
            for (what, count) in histories.into_iter().flat_map(|history| history.join().unwrap()) {
                *counts.entry(what).or_default() += count;
            }
            counts
        });
    println!("{counts:#?}");
    assert!(with_faults.contains_key("a fault") && with_faults.contains_key("armed"), "{with_faults:#?}");

    let mut expected: Vec<String> = HARMS.iter().map(|deed| format!("{deed:?}")).collect();
    expected.extend(HOLDS.map(|hold| format!("held only by {hold}")));
    expected.extend(
        ["merged", "armed", "disarmed", "commented", "a fork let in", "a change in the middle of a pass"]
            .map(String::from),
    );
    let reasons = [
        "held",
        "findings",
        "changes-requested",
        "stacked",
        "blocked",
        "not-quiet",
        "no-verdict",
        "checks",
        "quiet+clean",
    ];
    expected.extend(reasons.map(|reason| format!("reason {reason}")));
    let blockers =
        ["base", "depends", "changed", "remark", "paths", "workflows", "check", "threads", "approvals"];
    expected.extend(blockers.map(|kind| format!("blocker {kind}")));
    expected.retain(|what| !counts.contains_key(what));
    assert_eq!(expected, [""; 0], "these never happened");
    assert!(counts["merged"] >= 20, "{}", counts["merged"]);
}

#[test]
fn every_way_of_asking_gives_the_same_reason() {
    let mut seen = BTreeSet::new();
    for seed in 0..8 {
        let (github, mut simulation) = start(seed);
        let places = github.world(|world| {
            (0..3).for_each(|_| simulation.between_passes(world));
            // A label that was just added asks nothing more of a branch in the repository.
            let mut places = simulation.open(world);
            places.retain(|place| !find(world, *place).fork);
            places.iter().for_each(|place| simulation.happen(world, *place, Deed::AgentLabels));
            places
        });
        let pass = github.json("gate --org acme --label auto-merge");
        let mut server = mcp::Client::start(&github, "--org acme");
        for (repo, number) in places.into_iter().map(|(index, number)| (REPOSITORIES[index], number)) {
            let is_this_one = |decision: &&Value| decision["repo"] == repo && decision["number"] == number;
            let in_a_pass = &items(&pass["decisions"]).iter().find(is_this_one).unwrap()["reason"];
            let by_mcp = server.call("gate", json!({ "target": format!("{repo}#{number}") }));
            assert_eq!(&by_mcp["structuredContent"]["reason"], in_a_pass, "seed {seed}, {repo}#{number}");
            for flags in ["", "--merge-if-ready", "--apply --no-arm", "--apply"] {
                let reason = &github.json(&format!("gate {repo}#{number} {flags}"))["reason"];
                assert_eq!(reason, in_a_pass, "seed {seed}, {repo}#{number} {flags}");
            }
            seen.insert(text(in_a_pass).to_owned());
        }
        github.take_writes();
    }
    assert!(
        ["blocked", "checks", "findings", "quiet+clean"].iter().all(|reason| seen.contains(*reason)),
        "{seen:?}"
    );
}
