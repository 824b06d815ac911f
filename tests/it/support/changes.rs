//! Random things that happen to pull requests, for the property tests.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{BOT, Landed, POLICY, Post, Pull, Rules, TEAM, World, ago, by, landed, policy, repo, signed};

pub const PULLS: u32 = 4;
const PARENT: &str = "acme/.github";
const NAMES: &str = "Owner: Dev3\nReviewer: Reviewer2";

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
enum Action {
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
    SignOff,
    Request,
    Close,
    Policy(usize),
    /// The repository's policy starts to extend its parent, whose settings become these.
    ParentPolicy(usize),
    /// A commit that leaves the file of every thread alone.
    CommitElsewhere,
    CommitToGuardedPath,
    /// An "Update branch" merge that resolves a conflict in the pull request's own file.
    ConflictMerge,
    Outdate,
    Pass,
    Remark,
    /// The pull request comes to depend on the next one, or to fix the same issue.
    Depend,
    Duplicate,
    Merge,
    Behind,
    /// What the base branch requires.
    Rules(usize),
    /// A commit of the last pull request reaches main. It changes this file, with a check in this state.
    Land(&'static str, &'static str),
    /// The check on main's newest commit comes to this.
    BaseCheck(&'static str),
    BaseRerun,
    /// Main loses its newest commit.
    BaseRewind,
    /// An Actions run on the head begins or stops waiting for a runner.
    QueuedRun,
    /// An Actions run on the head begins or stops waiting for approval.
    UnapprovedRun,
    MergeQueue,
    Stop,
    Unhold,
    /// A new commit whose check passes.
    TestedCommit,
    /// Long enough for a check or a review bot to be overdue.
    TwoHours,
}

#[derive(Clone, Debug)]
pub struct Change {
    number: u32,
    action: Action,
    author: &'static str,
    text: &'static str,
}

pub fn changes(most: usize) -> impl Strategy<Value = Vec<Change>> {
    use Action::*;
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
        SignOff,
        Request,
        Close,
        Policy(0),
        Policy(1),
        Policy(2),
        Policy(3),
        ParentPolicy(0),
        ParentPolicy(1),
        ParentPolicy(4),
        ParentPolicy(5),
        CommitElsewhere,
        CommitElsewhere,
        CommitToGuardedPath,
        ConflictMerge,
        Outdate,
        Pass,
        Pass,
        Pass,
        Remark,
        Remark,
        Remark,
        Depend,
        Duplicate,
        Merge,
        Behind,
        Rules(0),
        Rules(1),
        Rules(2),
    ];
    of_kinds(deeds, most)
}

/// Changes to the base, and to pull requests that are close to merging into it.
pub fn changes_near_a_merge(most: usize) -> impl Strategy<Value = Vec<Change>> {
    use Action::*;
    let deeds = vec![
        Land("src/upload.rs", "SUCCESS"),
        Land("src/upload.rs", "FAILURE"),
        Land("README.md", "SUCCESS"),
        Land("README.md", "FAILURE"),
        Land("README.md", ""),
        BaseCheck("SUCCESS"),
        BaseCheck("FAILURE"),
        BaseRerun,
        BaseRewind,
        QueuedRun,
        UnapprovedRun,
        MergeQueue,
        Stop,
        Unhold,
        TestedCommit,
        TwoHours,
        Check("FAILURE"),
        Check("SUCCESS"),
        Rebase,
        BaseMerge,
        Pass,
        SignOff,
        Thread,
        Reply,
        Resolve,
        Merge,
        Rules(2),
    ];
    of_kinds(deeds, most)
}

fn of_kinds(deeds: Vec<Action>, most: usize) -> impl Strategy<Value = Vec<Change>> {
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
        change.prop_map(|(number, action, author, text)| Change { number, action, author, text }),
        0..most,
    )
}

fn settings(index: usize) -> Value {
    let all = [
        json!({ "findings": { "require_resolution": true } }),
        json!({ "routing": "github" }),
        json!({ "ignore": { "labels": ["hold"] } }),
        json!({ "findings": { "bots": ["rita"] }, "trust": { "Dev3": { "*": "regular" } } }),
        json!({ "review_paths": ["src/**"], "hold_labels": ["hold"] }),
        json!({ "findings": { "any_commit_answers": true } }),
    ];
    all[index].clone()
}

impl Change {
    /// Happens a minute after the change before it.
    pub fn apply(&self, world: &mut World) {
        world.now += chrono::TimeDelta::minutes(1);
        let (now, minutes) = (world.now, (ago(0) - world.now).num_minutes());
        let post = by(self.author, self.text).at(minutes);
        let threads = &mut world.pull(self.number).threads;
        let (has_thread, number) = (!threads.is_empty(), self.number);
        match self.action {
            // These do not move `updatedAt`.
            Action::Resolve => {
                threads.iter_mut().for_each(|thread| thread.resolved_by = Some(self.author.into()))
            }
            Action::Reopen => threads.iter_mut().for_each(|thread| thread.resolved_by = None),
            Action::DeleteThread => {
                threads.pop();
            }
            Action::Check(state) => {
                let pull = world.pull(number);
                *pull = pull.clone().check(super::Check { at: now, ..super::check("test", state) });
            }
            Action::Conflict => {
                world.pull(number).conflict = world.pull(number).conflict.map(|conflict| !conflict)
            }
            Action::Policy(index) => {
                world.repos[0].files = vec![(POLICY, policy(settings(index)).to_string())];
            }
            Action::ParentPolicy(index) => {
                world.repos[0].files = vec![(POLICY, json!({ "sweep": { "extends": PARENT } }).to_string())];
                world.repos.truncate(1);
                world.repos.push(repo(PARENT, []).settings(settings(index)));
            }
            Action::Outdate => {
                threads.iter_mut().take(1).for_each(|thread| thread.outdated = !thread.outdated)
            }
            Action::Behind => world.pull(number).behind = !world.pull(number).behind,
            Action::Rules(index) => {
                let all = [
                    Rules { approvals: 1, ..Rules::default() },
                    Rules { resolved_threads: true, as_ruleset: true, ..Rules::default() },
                    Rules { checks: vec!["test"], ..Rules::default() },
                ];
                world.repos[0].rules = all[index].clone();
            }
            Action::Land(path, state) => world.repos[0].main.push(landed(minutes, path, state).from(PULLS)),
            Action::BaseCheck(state) => {
                let tip = world.repos[0].main.last_mut().unwrap();
                tip.checks = vec![super::Check { at: now, ..super::check("test", state) }];
            }
            Action::BaseRerun => {
                let tip = world.repos[0].main.last_mut().filter(|tip| !tip.checks.is_empty());
                tip.into_iter().for_each(Landed::rerun);
            }
            Action::BaseRewind => {
                let main = &mut world.repos[0].main;
                main.truncate(main.len().max(2) - 1);
            }
            Action::QueuedRun => {
                let head = world.pull(number).commits.last_mut().unwrap();
                head.queued_run = head.queued_run.xor(Some(("lint", now)));
            }
            Action::UnapprovedRun => {
                let head = world.pull(number).commits.last_mut().unwrap();
                head.unapproved_run = head.unapproved_run.xor(Some(now));
            }
            Action::TwoHours => world.now += chrono::TimeDelta::hours(2),
            Action::MergeQueue => world.repos[0].merge_queue = !world.repos[0].merge_queue,
            // These do.
            Action::Stop => {
                world.edit(number, |pull| pull.comment(by(self.author, "Do not merge").at(minutes)))
            }
            Action::Unhold => world.edit(number, |pull| pull.comment(by(self.author, "/unhold").at(minutes))),
            Action::TestedCommit => world.edit(number, |pull| {
                pull.commit(minutes)
                    .pushed(minutes)
                    .check(super::Check { at: now, ..super::check("test", "SUCCESS") })
            }),
            Action::CommitElsewhere => {
                world.edit(number, |pull| pull.empty_commit(minutes).changing("README.md"))
            }
            Action::CommitToGuardedPath => {
                world.edit(number, |pull| pull.empty_commit(minutes).changing(POLICY))
            }
            Action::ConflictMerge => {
                world.edit(number, |pull| pull.base_merge(minutes).changing("src/upload.rs"))
            }
            Action::Pass => {
                world.edit(number, |pull| pull.comment(signed("Reviewer2", "Verdict: PASS").at(minutes)))
            }
            Action::Remark => {
                world.edit(number, |pull| pull.comment(by("mona", "Is this safe?").at(minutes)))
            }
            Action::Depend => world
                .edit(number, |pull| pull.body(&format!("{NAMES}\n\nDepends on #{}", number % PULLS + 1))),
            Action::Duplicate => world.edit(number, |pull| pull.body(&format!("{NAMES}\n\nFixes #900"))),
            Action::Merge => world.edit(number, |pull| pull.merged(minutes)),
            Action::Comment => world.edit(number, |pull| pull.comment(post)),
            Action::EditComment => world.edit(number, |mut pull| {
                pull.comments.iter_mut().take(1).for_each(|old| {
                    *old = Post { body: post.body.clone(), edited: Some(now), ..old.clone() }
                });
                pull
            }),
            Action::Review(state) => world.edit(number, |pull| pull.review(post.state(state))),
            Action::Reply if has_thread => world.edit(number, |pull| pull.reply(post)),
            Action::Thread | Action::Reply => world.edit(number, |pull| pull.thread(post)),
            Action::Commit => world.edit(number, |pull| pull.commit(minutes)),
            Action::BaseMerge => world.edit(number, |pull| pull.base_merge(minutes)),
            Action::EmptyCommit => world.edit(number, |pull| pull.empty_commit(minutes)),
            Action::Rebase => world.edit(number, |pull| pull.rebased(minutes).bringing("src/upload.rs")),
            Action::SignOff => world.edit(number, |pull| {
                pull.label("auto-merge").event("LabeledEvent", minutes, self.author, "auto-merge")
            }),
            Action::Describe => world.edit(number, |pull| pull.body(self.text)),
            Action::Label => world
                .edit(number, |pull| pull.label(if self.author == TEAM { "hold" } else { "do not merge" })),
            Action::Request => world.edit(number, |pull| Pull { requested: vec!["mona".into()], ..pull }),
            Action::Close => world.edit(number, |pull| Pull { state: "CLOSED", ..pull }),
        }
    }
}
