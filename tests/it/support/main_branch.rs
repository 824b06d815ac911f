//! The default branch's commits.

use serde_json::json;

use super::graph::*;
use super::pull_graph::{At, hash};
use super::{Check, Repo, Time, World, ago};

/// A commit that has reached main.
#[derive(Clone, Debug, Default)]
pub struct Landed {
    pub at: Time,
    /// The files that it changes.
    pub files: Vec<String>,
    pub checks: Vec<Check>,
    /// The attempts that a rerun has replaced in its list of checks.
    pub replaced: Vec<Check>,
    /// The pull request that it came from.
    pub from: Option<u32>,
    /// Whether it is a merged branch's own commit, which is in the history but is no first parent.
    pub is_on_a_side: bool,
}

/// A commit that changes one file. With an empty `state` it has no checks.
pub fn landed(minutes: i64, path: &str, state: &'static str) -> Landed {
    let test = Check { at: ago(minutes), ..super::check("test", state) };
    let checks = (!state.is_empty()).then_some(test).into_iter().collect();
    Landed { at: ago(minutes), files: vec![path.into()], checks, ..Landed::default() }
}

impl Landed {
    pub fn from(self, number: u32) -> Self {
        Self { from: Some(number), ..self }
    }

    /// Runs its first check again.
    pub fn rerun(&mut self) {
        self.replaced.push(self.checks[0].clone());
        self.checks[0].state = "IN_PROGRESS";
    }

    pub fn check(mut self, check: Check) -> Self {
        self.checks.push(check);
        self
    }
}

impl Repo {
    /// Adds commits to main, oldest first.
    pub fn landing(mut self, commits: impl IntoIterator<Item = Landed>) -> Self {
        self.main.extend(commits);
        self
    }

    /// Gives main's first commit these checks.
    pub fn with_base_checks(mut self, checks: Vec<Check>) -> Self {
        self.main[0].checks = checks;
        self
    }

    pub fn checks_on_main(&self) -> impl Iterator<Item = &Check> {
        self.main.iter().flat_map(|landed| landed.checks.iter().chain(&landed.replaced))
    }

    pub fn main_oid(&self, index: usize) -> String {
        hash((&self.id, index, self.main[index].at))
    }

    /// The blob of a file in one of main's commits. A side branch is taken to have begun at the first commit.
    pub fn blob_on_main(&self, index: usize, path: &str) -> String {
        let is_in_it = |earlier: &usize| !self.main[index].is_on_a_side || self.main[*earlier].is_on_a_side;
        let version =
            (0..=index).filter(is_in_it).rfind(|at| self.main[*at].files.iter().any(|file| file == path));
        hash((path, version))
    }
}

pub fn commit<'a>(world: &'a World, repo: &'a Repo, index: usize) -> Resolved<'a> {
    let landed = &repo.main[index];
    let at = move |pull| At { world, repo, pull };
    object("Commit", move |field, args| match field {
        _ if world.forbids(field) => Err(FORBIDDEN.into()),
        "oid" => leaf(repo.main_oid(index)),
        "committedDate" => leaf(landed.at),
        "statusCheckRollup" => maybe(Some(&landed.checks).filter(|checks| !checks.is_empty()), |checks| {
            at(&repo.pulls[0]).rollup(checks)
        }),
        "checkSuites" => listed([()], args, move |()| {
            holding("CheckSuite", "checkRuns", move |args| {
                let wanted = |run: &&Check| {
                    !run.is_status
                        && args["filterBy"]["conclusions"].as_array().unwrap().contains(&json!(run.state))
                };
                listed(landed.replaced.iter().chain(&landed.checks).filter(wanted), args, move |run| {
                    at(&repo.pulls[0]).check(run)
                })
            })
        }),
        "parents" => {
            let parent = (0..index).rfind(|earlier| !repo.main[*earlier].is_on_a_side);
            listed(parent, args, |parent| record("Commit", json!({ "oid": repo.main_oid(parent) })))
        }
        "history" => {
            let by_date = (0..=index)
                .map(|earlier| (-(repo.main[earlier].at.timestamp() * 10_000 + earlier as i64), earlier));
            sorted(by_date.collect(), args, move |earlier| commit(world, repo, earlier))
        }
        "associatedPullRequests" => {
            listed(repo.pulls.iter().filter(|pull| Some(pull.number) == landed.from), args, move |pull| {
                at(pull).pull()
            })
        }
        _ => unmodelled("main's Commit", field),
    })
}
