//! One failure, one owner: gathers a repository's red bases, and gives each to whoever must mend it.

use std::collections::BTreeMap;

use crate::analysis::obstacles::Who;
use crate::analysis::{Context, base};
use crate::model::{
    BaseFailure, BlockerKind, CheckState, CheckSummary, FailingCheck, Move, RedBase, RepoName, Task,
};

pub struct RedBases<'a> {
    repo: &'a RepoName,
    /// By branch and check.
    found: BTreeMap<(String, String), RedBase>,
}

impl<'a> RedBases<'a> {
    pub fn of(repo: &'a RepoName) -> Self {
        Self { repo, found: BTreeMap::new() }
    }

    /// Adds the red checks that count for an open pull request.
    pub fn add_open(&mut self, context: &Context<'_>, turn: &Move) {
        let is_blocked = turn.blockers.iter().any(|blocker| blocker.kind == BlockerKind::RedBase);
        for failure in context.red_base() {
            let entry = self.entry(context, failure);
            if is_blocked || context.shares(failure) {
                entry.holds_up.push(context.pull.number);
            }
        }
    }

    /// Adds the red checks whose suspect is this merged pull request, whether or not they count for any other.
    pub fn add_named(&mut self, context: &Context<'_>) {
        self.add_suspected(context, base::red(context.pull, context.policy, context.now));
    }

    /// Adds the red checks whose suspect is this merged pull request, and that counted for it. So its owners hear of
    /// them though no other pull request is open.
    pub fn add_recent(&mut self, context: &Context<'_>) {
        self.add_suspected(context, context.red_base());
    }

    fn add_suspected(&mut self, context: &Context<'_>, red: Vec<&BaseFailure>) {
        for failure in red {
            if failure.suspect == Some(context.pull.number) {
                self.entry(context, failure);
            }
        }
    }

    fn entry(&mut self, context: &Context<'_>, failure: &BaseFailure) -> &mut RedBase {
        let (branch, check) = (&context.pull.status.base, &failure.check);
        self.found.entry((branch.clone(), check.name.clone())).or_insert_with(|| RedBase {
            repo: self.repo.clone(),
            branch: branch.clone(),
            check: check.name.clone(),
            url: check.url.clone(),
            since: failure.since,
            suspect: failure.suspect,
            next: context.obstacle(Task::MendBase, context.base_keepers()).next,
            holds_up: Vec::new(),
        })
    }

    /// If this merged pull request is a suspect, gives its owners the move, and returns that with the checks that it broke.
    pub fn follow_up(&mut self, context: &Context<'_>) -> Option<(Move, CheckSummary)> {
        // An app such as Dependabot mends nothing.
        let is_apps = context.people.is_apps() && !context.routes_by_body();
        let who = if is_apps { context.base_keepers() } else { Who::Owners };
        let repair = context.obstacle(Task::MendBase, who);
        let broken = self.found.values_mut().filter(|red| red.suspect == Some(context.pull.number));
        let (mut failing, mut dates) = (Vec::new(), Vec::new());
        for red in broken {
            red.next = repair.next.clone();
            dates.push(red.since);
            failing.push(FailingCheck { name: red.check.clone(), url: red.url.clone() });
        }
        let since = dates.into_iter().min()?;
        Some((repair.since(since).into(), CheckSummary { state: CheckState::Failing, failing }))
    }

    /// The checks of one suspect are listed together.
    pub fn into_list(self) -> Vec<RedBase> {
        let mut all: Vec<RedBase> = self.found.into_values().collect();
        all.sort_by(|one, other| (&one.branch, one.suspect).cmp(&(&other.branch, other.suspect)));
        all
    }
}
