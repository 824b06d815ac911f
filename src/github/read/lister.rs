//! Walks the index for every target, and hands on each pull request once however targets overlap.

use std::cell::{Cell, OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use futures_channel::mpsc::UnboundedSender;
use futures_util::future::{OptionFuture, join, join_all, join3, join4};

use super::index::{self, Entries, FULL_PAGE, List, Listing, SHORT_PAGE};
use super::pages::{self, Seen};
use super::plan::{Plan, PullNeeds, Select};
use super::shared::Shared;
use super::{base, recent_merges};
use crate::github::paging::Cursors;
use crate::github::wire::{Batcher, Lane};
use crate::model::{
    Failure, Login, Name, Number, Problem, ProblemKind, Progress, PullRequest, Readable, RepoName,
    Repository, Snapshot, SourceFile, State, Target, Time,
};
use crate::policy::{self, Policy};

/// Up to this many repositories each get a full first page, and their latest merges with it.
const FEW_TARGETS: usize = 6;
/// How many open pull requests to expect of a repository that is one of many.
const USUALLY_OPEN: usize = 3;

pub struct Fetched {
    /// GitHub's time at the first reply. Everything was read at or after it.
    pub at: Time,
    pub repositories: Vec<Repository>,
    /// Those that were asked for whole, by the names that they have now.
    pub whole: BTreeSet<RepoName>,
    pub problems: Vec<Problem>,
    /// The token's login, if the plan asks for it and it could be read.
    pub viewer: Option<Login>,
}

pub struct Found {
    pub repo: RepoName,
    pub pull: PullRequest,
    pub needs: Rc<PullNeeds>,
}

struct Known {
    repository: Repository,
    needs: Rc<PullNeeds>,
    follow_up_needs: Option<Rc<PullNeeds>>,
    seen: HashSet<Number>,
}

pub struct Lister<'a> {
    batcher: &'a Batcher<'a>,
    plan: &'a Plan<'a>,
    bases: &'a base::Reader<'a>,
    /// As an earlier read found them, which tells what to ask for early.
    earlier: HashMap<&'a RepoName, &'a Repository>,
    found: UnboundedSender<Found>,
    parent_policies: Shared<(), SourceFile>,
    started: OnceCell<Time>,
    known: RefCell<BTreeMap<RepoName, Known>>,
    whole: RefCell<BTreeSet<RepoName>>,
    problems: RefCell<Vec<Problem>>,
}

impl<'a> Lister<'a> {
    pub fn new(
        batcher: &'a Batcher<'a>,
        plan: &'a Plan<'a>,
        bases: &'a base::Reader<'a>,
        earlier: Option<&'a Snapshot>,
        found: UnboundedSender<Found>,
    ) -> Self {
        let repositories = earlier.into_iter().flat_map(|snapshot| &snapshot.repositories);
        Self {
            batcher,
            plan,
            bases,
            earlier: repositories.map(|repository| (&repository.name, repository)).collect(),
            found,
            parent_policies: Shared::default(),
            started: OnceCell::new(),
            known: RefCell::default(),
            whole: RefCell::default(),
            problems: RefCell::default(),
        }
    }

    /// The repositories, by name and still without their pull requests.
    pub async fn run(self) -> Fetched {
        let targets = self.targets(&self.plan.targets, self.plan.targets.len());
        let organizations = self.plan.organizations.iter().map(async |login| {
            if let Err(failure) = self.organization(login, None, &mut Cursors::default()).await {
                self.report_organization(login, &failure);
            }
        });
        let viewer = OptionFuture::from(self.plan.viewer.then(|| index::viewer(self.batcher)));
        let (viewer, ..) = join3(viewer, targets, join_all(organizations)).await;
        self.hurry();
        let viewer = viewer.transpose().unwrap_or_else(|failure| {
            self.report(failure.into());
            None
        });
        Fetched {
            at: self.started(),
            viewer,
            repositories: self.known.into_inner().into_values().map(|known| known.repository).collect(),
            whole: self.whole.into_inner(),
            problems: self.problems.into_inner(),
        }
    }

    /// Called once nothing waits for another page of the index. Until then more queries keep coming, so full batches cost no time.
    fn hurry(&self) {
        if !self.plan.is_poll && !matches!(self.plan.select, Select::MergedIn(_)) {
            self.batcher.start_spreading();
        }
    }

    fn started(&self) -> Time {
        *self.started.get_or_init(|| self.batcher.client.answered_at())
    }

    fn list(&self) -> List<'a> {
        match &self.plan.select {
            Select::LastMerged(_) | Select::MergedIn(_) => List::Merged,
            Select::Labelled(label) => List::Labelled(label),
            Select::Open | Select::Named | Select::Nothing => List::Open,
        }
    }

    fn report(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }

    fn report_organization(&self, login: &Name, failure: &Failure) {
        self.report(Failure::new(failure.kind, format!("--org {login}: {failure}")).into());
    }

    /// `among` is how many targets there are in all, as far as that is known.
    async fn targets(&self, targets: &[Target], among: usize) {
        let reads = targets.iter().map(async |target| {
            if let Err(failure) = self.target(target, among).await {
                self.report(Problem { number: target.number, ..failure.in_repo(&target.repo) });
            }
        });
        join_all(reads).await;
    }

    async fn target(&self, target: &Target, among: usize) -> Result<(), Failure> {
        if self.plan.select == Select::Nothing {
            self.admit(self.with_policy(index::settings(self.batcher, &target.repo).await?).await);
        } else if let Some(number) = target.number {
            let (mut repository, pull) = index::one_pull(self.batcher, &target.repo, number).await?;
            let wanted = if self.list() == List::Merged { State::Merged } else { State::Open };
            let is_wanted = self.plan.select == Select::Named || pull.state == wanted;
            if !is_wanted {
                repository.closed.push(number);
            }
            if is_wanted || self.plan.follows_up(&pull) {
                repository.pull_requests.push(pull);
            }
            self.admit(self.with_policy(repository).await);
        } else {
            let are_few = among <= FEW_TARGETS;
            let (size, usual) = if are_few { (FULL_PAGE, FULL_PAGE) } else { (SHORT_PAGE, USUALLY_OPEN) };
            let expected =
                self.earlier.get(&target.repo).map_or(usual, |earlier| earlier.pull_requests.len());
            let page = async |size, after| {
                index::repository_page(self.batcher, &target.repo, self.list(), size, expected, after).await
            };
            let known = if among == 1 { self.guesses(&target.repo) } else { &[] };
            if !known.is_empty() {
                self.batcher.start_at_full_speed();
                self.hurry();
            }
            let ahead = pages::read_ahead(known, async |after| page(FULL_PAGE, Some(after)).await);
            // The first reply tells whether they are wanted, but waiting for it would cost a round trip.
            let merges = (are_few && self.plan.follow_ups.is_some())
                .then(|| self.first_merges(&target.repo, Lane::Index));
            let base = self.usual_base(&target.repo).filter(|_| are_few);
            let base = base.map(|branch| self.bases.read_ahead(&target.repo, branch));
            let (first, merges, _, ahead) =
                join4(page(size, None), OptionFuture::from(merges), OptionFuture::from(base), ahead).await;
            self.repository(first?, ahead, merges).await;
        }
        Ok(())
    }

    /// Reads this page's repositories while it fetches the pages after it.
    async fn organization(
        &self,
        login: &Name,
        after: Option<String>,
        cursors: &mut Cursors,
    ) -> Result<(), Failure> {
        let is_first = after.is_none();
        let (names, next) = index::repositories_of(self.batcher, login, after).await?;
        if is_first && names.is_empty() {
            return Err(Failure::new(
                ProblemKind::NotFound,
                "the token sees no unarchived repository there; give it access to some",
            ));
        }
        let mut targets = Vec::new();
        for name in names {
            match name {
                Ok(repo) => targets.push(Target { repo, number: None }),
                Err(failure) => self.report_organization(
                    login,
                    &Failure::new(failure.kind, format!("a repository could not be read: {failure}")),
                ),
            }
        }
        if !next.more {
            self.hurry();
        }
        let among = if is_first { targets.len() } else { usize::MAX };
        let later_pages = async {
            let Some(cursor) = cursors.follow(next)? else { return Ok(()) };
            Box::pin(self.organization(login, Some(cursor), cursors)).await
        };
        join(self.targets(&targets, among), later_pages).await.1
    }

    /// Where the pages of open pull requests began last time, so that they can be read side by side.
    fn guesses(&self, repo: &RepoName) -> &[String] {
        if self.list() != List::Open {
            return &[];
        }
        self.earlier.get(repo).map_or(&[], |repository| &repository.page_starts)
    }

    /// The long-lived branch whose last commits the newest pull request needed last time.
    fn usual_base(&self, repo: &RepoName) -> Option<&str> {
        let statuses = self.earlier.get(repo)?.pull_requests.iter().map(|pull| &pull.status);
        let mut unstacked = statuses.filter(|status| status.parent == Readable::Known(None));
        unstacked.rfind(|status| status.base_history.known().is_some()).map(|status| status.base.as_str())
    }

    /// Reads a repository's lists on from their first pages. `ahead` holds later pages that came with those.
    async fn repository(
        &self,
        first: Listing,
        ahead: Vec<(String, Listing)>,
        merges: Option<Result<Entries, Failure>>,
    ) {
        let settings = self.with_policy(first.repository).await;
        self.whole.borrow_mut().insert(settings.name.clone());
        self.admit(settings.clone());
        let (mut repository, (merged_since, problems)) = join(
            self.walk(&settings, first.entries, ahead),
            self.recent_merges(&settings, first.idle_since, merges),
        )
        .await;
        // A follow-up that is missing from the list must not pass for one that has been dealt with.
        repository.listed &= problems.is_empty();
        problems.into_iter().for_each(|problem| self.report(problem));
        self.admit(Repository { merged_since, ..repository });
    }

    async fn first_merges(&self, repo: &RepoName, lane: Lane) -> Result<Entries, Failure> {
        let last_time = self.earlier.get(repo).map_or(0, |repository| repository.merged.len());
        recent_merges::first_page(self.batcher, repo, last_time, lane).await
    }

    /// Returns how far back they were listed, and why any may be missing.
    async fn recent_merges(
        &self,
        settings: &Repository,
        idle_since: Option<Time>,
        first: Option<Result<Entries, Failure>>,
    ) -> (Option<Time>, Vec<Problem>) {
        // A broken policy is reported when it is judged.
        let Some(policy) = self.plan.follow_ups.and_then(|_| Policy::of(settings).ok()) else {
            return (None, Vec::new());
        };
        let (repo, since) = (&settings.name, policy.follows_up_since(self.started()));
        if policy.follow_up.is_none() || idle_since.is_some_and(|at| at < since) {
            return (Some(since), Vec::new());
        }
        let first = match first {
            Some(first) => first,
            None => self.first_merges(repo, Lane::Detail).await,
        };
        let hand_on = |pull_requests| self.admit(Repository { pull_requests, ..settings.clone() });
        (Some(since), recent_merges::list(self.batcher, repo, since, first, hand_on).await)
    }

    /// Hands on the pull requests that the plan selects. Returns the repository with any that had to wait for the list's end.
    async fn walk(&self, settings: &Repository, first: Entries, ahead: Vec<(String, Listing)>) -> Repository {
        let (name, list) = (&settings.name, self.list());
        let page = async |after| {
            Ok(index::repository_page(self.batcher, name, list, FULL_PAGE, FULL_PAGE, after).await?.entries)
        };
        let merged = RefCell::new(Vec::new());
        let is_whole = Cell::new(true);
        let take = |Entries { mut pulls, mut next, failure, undecoded }| {
            for (number, failure) in undecoded {
                is_whole.set(false);
                self.report(failure.in_pull(name, number));
            }
            if list == List::Open {
                // Every other open pull request comes with this list, so none needs looking up.
                pulls.iter_mut().for_each(|pull| pull.status.open_fixes = Readable::Known(Vec::new()));
            }
            let ids = pulls.iter().map(|pull| pull.id.clone()).collect();
            if list == List::Merged {
                merged.borrow_mut().extend(pulls);
                self.batcher.client.tell(Progress::Scanned(merged.borrow().len()));
                next.more &= !self.has_enough(&merged.borrow());
            } else {
                self.admit(Repository { pull_requests: pulls, ..settings.clone() });
            }
            Seen { ids, next, failure }
        };
        let was_short = first.pulls.len() <= SHORT_PAGE;
        let guesses = if ahead.is_empty() { self.guesses(name) } else { &[] };
        let first = take(first);
        let ahead = ahead.into_iter().map(|(start, listing)| (start, take(listing.entries))).collect();
        let mut walk =
            pages::read_on(first, ahead, guesses, async |after| page(Some(after)).await.map(take)).await;
        // Whatever was touched during a scan by last update has moved to its front.
        if list == List::Merged && !walk.starts.is_empty() && walk.failure.is_none() {
            match page(None).await {
                Ok(front) => walk.gaps.extend(take(front).failure),
                Err(failure) => walk.failure = Some(failure),
            }
        }

        let listed = is_whole.get() && walk.gaps.is_empty() && walk.failure.is_none() && list == List::Open;
        let gaps = walk
            .gaps
            .iter()
            .map(|gap| Failure::new(gap.kind, format!("a pull request could not be listed: {gap}")));
        gaps.chain(walk.failure).for_each(|failure| self.report(failure.in_repo(name)));
        // The next read's own short page will say where the second begins.
        let page_starts =
            if listed { walk.starts.into_iter().skip(usize::from(was_short)).collect() } else { Vec::new() };
        Repository { listed, page_starts, pull_requests: self.most_recent(merged.take()), ..settings.clone() }
    }

    /// Nothing further down a list by last update can have merged after the last item's update.
    fn has_enough(&self, merged: &[PullRequest]) -> bool {
        let Some(last) = merged.last() else { return false };
        match self.plan.select {
            Select::LastMerged(count) => {
                merged.iter().filter(|pull| pull.merged_at >= Some(last.updated_at)).count() >= count
            }
            Select::MergedIn(period) => last.updated_at < period.times(self.started()).start,
            _ => false,
        }
    }

    fn most_recent(&self, mut merged: Vec<PullRequest>) -> Vec<PullRequest> {
        if let Select::MergedIn(period) = self.plan.select {
            merged.retain(|pull| pull.merged_at.is_none_or(|at| period.holds(at, self.started())));
        }
        merged.sort_by_key(|pull| Reverse((pull.merged_at, pull.number, pull.updated_at)));
        merged.dedup_by_key(|pull| pull.number);
        if let Select::LastMerged(count) = self.plan.select {
            merged.truncate(count);
        }
        merged
    }

    /// Gives a repository the policy that will judge it, with the parent that it extends.
    async fn with_policy(&self, mut repository: Repository) -> Repository {
        repository.policy = self.plan.policy.clone().unwrap_or(repository.policy);
        if let Some(parent) = policy::parent_of(&repository.policy) {
            let read = async { Ok(index::parent_policy(self.batcher, &parent).await) };
            repository.policy.parent = self.parent_policies.get(&parent, (), read).await.ok().map(Box::new);
        }
        repository
    }

    /// Records a repository, and hands on those of its pull requests that are new.
    fn admit(&self, mut repository: Repository) {
        let (pulls, closed) =
            (std::mem::take(&mut repository.pull_requests), std::mem::take(&mut repository.closed));
        let (repo, listed, read_at) = (repository.name.clone(), repository.listed, self.started());
        let (page_starts, merged_since) =
            (std::mem::take(&mut repository.page_starts), repository.merged_since);
        let mut all = self.known.borrow_mut();
        let known = all.entry(repo.clone()).or_insert_with(|| {
            repository.ledger = self.plan.ledger.clone().unwrap_or(repository.ledger);
            let needs = Rc::new((self.plan.needs)(&repository));
            let follow_up_needs = self.plan.follow_ups.map(|needs| Rc::new(needs(&repository)));
            Known { repository, needs, follow_up_needs, seen: HashSet::new() }
        });
        if listed {
            known.repository.listed = true;
            known.repository.page_starts = page_starts;
        }
        known.repository.merged_since = merged_since.or(known.repository.merged_since);
        known.repository.closed.extend(closed);
        for mut pull in pulls.into_iter().filter(|pull| known.seen.insert(pull.number)) {
            pull.details.read_at = read_at;
            self.batcher.client.tell(Progress::Listed);
            let follow_up_needs = known.follow_up_needs.as_ref().filter(|_| self.plan.follows_up(&pull));
            let needs = follow_up_needs.unwrap_or(&known.needs).clone();
            let _ = self.found.unbounded_send(Found { repo: repo.clone(), pull, needs });
        }
    }
}
