//! Random things that happen to pull requests, for the property tests.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{BOT, POLICY, Pull, Said, TEAM, World, ago, by, policy};

pub const PULLS: u32 = 4;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    }
}

#[derive(Clone, Copy, Debug)]
enum Deed {
    Comment,
    EditComment,
    Review(&'static str),
    Thread,
    Reply,
    Resolve,
    Reopen,
    DeleteThread,
    Commit,
    BaseMerge,
    EmptyCommit,
    Rebase,
    Check(&'static str),
    Conflict,
    Describe,
    Label,
    Request,
    Close,
    Policy(usize),
}

#[derive(Clone, Debug)]
pub struct Change {
    number: u32,
    deed: Deed,
    author: &'static str,
    text: &'static str,
}

pub fn changes(most: usize) -> impl Strategy<Value = Vec<Change>> {
    use Deed::*;
    let deeds = vec![
        Comment,
        Comment,
        EditComment,
        Review("APPROVED"),
        Review("CHANGES_REQUESTED"),
        Review("COMMENTED"),
        Thread,
        Thread,
        Thread,
        Reply,
        Resolve,
        Resolve,
        Reopen,
        DeleteThread,
        Commit,
        BaseMerge,
        EmptyCommit,
        Rebase,
        Rebase,
        Check("FAILURE"),
        Check("SUCCESS"),
        Check("IN_PROGRESS"),
        Conflict,
        Describe,
        Label,
        Request,
        Close,
        Policy(0),
        Policy(1),
        Policy(2),
        Policy(3),
    ];
    let texts = vec![
        "@Dev4 look",
        "P1: a leak",
        "nit: typo",
        "Written-by: Reviewer2\nVerdict: FAIL",
        "Written-by: Reviewer2\nVerdict: PASS",
        "Owner: Dev2\nReviewer: rita",
    ];
    let change = (1..=PULLS, select(deeds), select(vec![TEAM, BOT, "rita"]), select(texts));
    prop::collection::vec(
        change.prop_map(|(number, deed, author, text)| Change { number, deed, author, text }),
        0..most,
    )
}

impl Change {
    /// Happens a minute after the change before it.
    pub fn apply(&self, world: &mut World) {
        world.now += chrono::TimeDelta::minutes(1);
        let (now, minutes) = (world.now, (ago(0) - world.now).num_minutes());
        let said = by(self.author, self.text).at(minutes);
        let threads = &mut world.pull(self.number).threads;
        let (has_thread, number) = (!threads.is_empty(), self.number);
        match self.deed {
            // These do not move `updatedAt`.
            Deed::Resolve => {
                threads.iter_mut().for_each(|thread| thread.resolved_by = Some(self.author.into()))
            }
            Deed::Reopen => threads.iter_mut().for_each(|thread| thread.resolved_by = None),
            Deed::DeleteThread => drop(threads.pop()),
            Deed::Check(state) => {
                let pull = world.pull(number);
                *pull = pull.clone().check(super::Check { at: now, ..super::check("test", state) });
            }
            Deed::Conflict => {
                world.pull(number).conflict = world.pull(number).conflict.map(|conflict| !conflict)
            }
            Deed::Policy(index) => {
                let settings = [
                    json!({ "findings": { "require_resolution": true } }),
                    json!({ "routing": "github" }),
                    json!({ "ignore": { "labels": ["hold"] } }),
                    json!({ "findings": { "bots": ["rita"] }, "trust": { "Dev3": { "*": "regular" } } }),
                ];
                world.repos[0].files = vec![(POLICY, policy(settings[index].clone()).to_string())];
            }
            Deed::Comment => world.edit(number, |pull| pull.comment(said)),
            Deed::EditComment => world.edit(number, |mut pull| {
                pull.comments.iter_mut().take(1).for_each(|old| {
                    *old = Said { body: said.body.clone(), edited: Some(now), ..old.clone() }
                });
                pull
            }),
            Deed::Review(state) => world.edit(number, |pull| pull.review(said.state(state))),
            Deed::Reply if has_thread => world.edit(number, |pull| pull.reply(said)),
            Deed::Thread | Deed::Reply => world.edit(number, |pull| pull.thread(said)),
            Deed::Commit => world.edit(number, |pull| pull.commit(minutes)),
            Deed::BaseMerge => world.edit(number, |pull| pull.base_merge(minutes)),
            Deed::EmptyCommit => world.edit(number, |pull| pull.empty_commit(minutes)),
            Deed::Rebase => world.edit(number, |pull| pull.rebased(minutes)),
            Deed::Describe => world.edit(number, |pull| pull.body(self.text)),
            Deed::Label => world
                .edit(number, |pull| pull.label(if self.author == TEAM { "hold" } else { "do not merge" })),
            Deed::Request => world.edit(number, |pull| Pull { requested: vec!["mona".into()], ..pull }),
            Deed::Close => world.edit(number, |pull| Pull { state: "CLOSED", ..pull }),
        }
    }
}
