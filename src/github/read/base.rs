//! A base branch's recent commits. Each page and each commit is read once, however many pull requests ask.

use std::collections::HashMap;
use std::rc::Rc;

use futures_util::future::{try_join, try_join_all};

use super::shared::Shared;
use super::{base_checks, files};
use crate::analysis::base;
use crate::github::paging::{Cursors, Next, left_out, present};
use crate::github::wire::{Batcher, Lane, Load};
use crate::model::{
    ActionsRun, BaseChanges, BaseCommit, BaseHistory, Check, Comparison, Failure, Fingerprint, Oid, Outcome,
    Overall, RepoName, Time,
};

operations!("graphql/base.graphql": BaseLog);

/// How many commits say whether a base is red.
const RECENT: usize = 10;
/// The first page is short, because it is read for every base and is usually enough.
const FIRST_PAGE: usize = 15;
const LATER_PAGE: usize = 100;
const MOST_PAGES: usize = 11;

#[derive(Clone)]
struct Logged {
    oid: Oid,
    at: Time,
    first_parent: Option<Oid>,
    overall: Overall,
}

#[derive(Default)]
struct LogPage {
    commits: Vec<Logged>,
    more: bool,
    cursor: Option<String>,
}

pub struct Reader<'a> {
    batcher: &'a Batcher<'a>,
    actions_run: Option<&'a ActionsRun>,
    /// By branch and cursor.
    pages: Shared<(String, Option<String>), Rc<LogPage>>,
    histories: Shared<String, BaseHistory>,
    checks: Shared<Oid, Vec<Check>>,
    attempts: Shared<Oid, Vec<Check>>,
    /// By the earlier commit, the tip and the path.
    comparisons: Shared<(Oid, Oid, String), Comparison>,
}

impl<'a> Reader<'a> {
    pub fn new(batcher: &'a Batcher<'a>, actions_run: Option<&'a ActionsRun>) -> Self {
        Self {
            batcher,
            actions_run,
            pages: Shared::default(),
            histories: Shared::default(),
            checks: Shared::default(),
            attempts: Shared::default(),
            comparisons: Shared::default(),
        }
    }

    /// Asks for the branch's last commits along with the index. Whoever needs them gets the answer, or the failure.
    pub async fn read_ahead(&self, repo: &RepoName, branch: &str) {
        let read = log_page(self.batcher, repo, branch, None, Lane::Index);
        let _ = self.pages.get(repo, (branch.to_owned(), None), read).await;
    }

    /// Single checks are read only if one of the commits has failed.
    pub async fn history(&self, repo: &RepoName, branch: &str) -> Result<BaseHistory, Failure> {
        let read = async {
            let recent = self.recent(repo, branch).await?;
            let moved_at = recent.first().map(|tip| tip.at);
            let has_failed = recent.iter().any(|commit| commit.overall == Overall::Failure);
            let attempts = try_join_all(recent.iter().map(|commit| self.failed_attempts(repo, commit)));
            if !has_failed && attempts.await?.iter().all(Vec::is_empty) {
                return Ok(BaseHistory { moved_at, failures: Vec::new() });
            }
            let sources =
                recent.iter().map(|commit| base_checks::merged_from(self.batcher, repo, branch, &commit.oid));
            let (mut commits, sources) =
                try_join(self.with_checks(repo, &recent), try_join_all(sources)).await?;
            for (commit, source) in commits.iter_mut().zip(sources) {
                commit.merged_from = source;
            }
            Ok(BaseHistory { moved_at, failures: base::failures(&commits) })
        };
        self.histories.get(repo, branch.to_owned(), read).await
    }

    /// Each check's newest result on the recent commits, and then the checks that are running on the tip.
    pub async fn results(&self, repo: &RepoName, branch: &str) -> Result<Vec<Check>, Failure> {
        let commits = self.with_checks(repo, &self.recent(repo, branch).await?).await?;
        let running = commits
            .iter()
            .take(1)
            .flat_map(|tip| &tip.checks)
            .filter(|check| check.outcome == Outcome::Running);
        Ok(base::results(&commits).into_iter().chain(running).cloned().collect())
    }

    pub async fn checks_of_the_tip(&self, repo: &RepoName, branch: &str) -> Result<Vec<Check>, Failure> {
        let tip = self.first_parents(repo, branch, |_| true).await?;
        Ok(self.with_checks(repo, &tip).await?.into_iter().flat_map(|commit| commit.checks).collect())
    }

    /// Stands for all that [`Self::changes`] depends on. A commit never changes, so the same key has the same answer.
    pub async fn key_of_changes(
        &self,
        repo: &RepoName,
        branch: &str,
        since: Time,
        paths: &[String],
    ) -> Result<Fingerprint, Failure> {
        let tip = self.first_parents(repo, branch, |_| true).await?.pop();
        let question = [tip.map(|tip| tip.oid.to_string()).unwrap_or_default(), since.to_string()];
        Ok(Fingerprint::of(question.iter().chain(paths)))
    }

    /// Which of `paths` differ between the branch as it was at that time and its tip.
    pub async fn changes(
        &self,
        repo: &RepoName,
        branch: &str,
        since: Time,
        paths: Vec<String>,
    ) -> Result<BaseChanges, Failure> {
        let is_back_there = |line: &[Logged]| line.last().is_some_and(|commit| commit.at <= since);
        let line = self.first_parents(repo, branch, is_back_there).await?;
        let (Some(tip), Some(then), true) = (line.first(), line.last(), is_back_there(&line)) else {
            return Ok(BaseChanges::TooMany);
        };
        let compare = |path: &String| {
            let key = (then.oid.clone(), tip.oid.clone(), path.clone());
            let path = path.clone();
            let read = async move { files::compare(self.batcher, repo, &path, &then.oid, &tip.oid).await };
            self.comparisons.get(repo, key, read)
        };
        let found = try_join_all(paths.iter().map(compare)).await?;
        let changed = paths.into_iter().zip(found).filter(|(_, found)| *found != Comparison::Same);
        Ok(BaseChanges::Files(changed.map(|(path, _)| path).collect()))
    }

    async fn recent(&self, repo: &RepoName, branch: &str) -> Result<Vec<Logged>, Failure> {
        self.first_parents(repo, branch, |line| line.len() == RECENT).await
    }

    /// A base stays red while its failed job is run again. Only a commit that has not passed can hide such an attempt.
    async fn failed_attempts(&self, repo: &RepoName, commit: &Logged) -> Result<Vec<Check>, Failure> {
        if matches!(commit.overall, Overall::Success | Overall::None) {
            return Ok(Vec::new());
        }
        let read = base_checks::failed_attempts(self.batcher, repo, &commit.oid, self.actions_run);
        self.attempts.get(repo, commit.oid.clone(), read).await
    }

    async fn with_checks(&self, repo: &RepoName, line: &[Logged]) -> Result<Vec<BaseCommit>, Failure> {
        let read = async |commit: &Logged| {
            let mut checks = Vec::new();
            if commit.overall != Overall::None {
                let read = base_checks::of_commit(self.batcher, repo, &commit.oid, self.actions_run);
                let listed = self.checks.get(repo, commit.oid.clone(), read);
                let (listed, attempts) = try_join(listed, self.failed_attempts(repo, commit)).await?;
                checks = [attempts, listed].concat();
            }
            Ok(BaseCommit { at: commit.at, checks, merged_from: None })
        };
        try_join_all(line.iter().map(read)).await
    }

    /// The tip and its first parents, until they are enough, or the history or the limit of pages is reached.
    async fn first_parents(
        &self,
        repo: &RepoName,
        branch: &str,
        are_enough: impl Fn(&[Logged]) -> bool,
    ) -> Result<Vec<Logged>, Failure> {
        let mut line: Vec<Logged> = Vec::new();
        let mut seen = HashMap::new();
        let (mut cursors, mut after) = (Cursors::default(), None);
        let mut wanted = None;
        for _ in 0..MOST_PAGES {
            let key = (branch.to_owned(), after.clone());
            let page =
                self.pages.get(repo, key, log_page(self.batcher, repo, branch, after, Lane::Detail)).await?;
            if line.is_empty() {
                wanted = page.commits.first().map(|tip| tip.oid.clone());
            }
            seen.extend(page.commits.iter().map(|commit| (commit.oid.clone(), commit.clone())));
            while let Some(commit) = wanted.as_ref().and_then(|oid| seen.remove(oid)) {
                wanted = commit.first_parent.clone();
                line.push(commit);
                if are_enough(&line) {
                    return Ok(line);
                }
            }
            after = cursors.follow(Next { more: page.more, cursor: page.cursor.clone() })?;
            if after.is_none() {
                break;
            }
        }
        Ok(line)
    }
}

async fn log_page(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    branch: &str,
    after: Option<String>,
    lane: Lane,
) -> Result<Rc<LogPage>, Failure> {
    let size = if after.is_none() { FIRST_PAGE } else { LATER_PAGE };
    let variables = base_log::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        ref_: format!("refs/heads/{branch}"),
        first: size as i64,
        after,
    };
    let load = Load { lane, ..Load::detail(20 + 11 * size, 1 + size).apart() };
    let mut answer = batcher.ask::<BaseLog>(variables, load).await?;
    // A token that may not read checks gets a note for that already, and can still tell that the base has moved.
    answer.errors.allow_forbidden("statusCheckRollup");
    let target = answer.whole()?.repository.ok_or_else(left_out)?.logged.and_then(|branch| branch.target);
    let Some(base_log::BaseLogRepositoryLoggedTarget::Commit(tip)) = target else { return Ok(Rc::default()) };
    let page = page!(tip.history)?;
    let mut commits = Vec::new();
    for commit in page.items {
        commits.push(Logged {
            oid: commit.oid,
            at: commit.committed_date,
            first_parent: present(commit.parents.nodes)?.pop().map(|parent| parent.oid),
            overall: commit.status_check_rollup.map_or(Overall::None, |rollup| rollup.state.into()),
        });
    }
    Ok(Rc::new(LogPage { commits, more: page.next.more, cursor: page.next.cursor }))
}
