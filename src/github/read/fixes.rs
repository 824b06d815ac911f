//! The other pull requests that fix the same issues as one pull request.

use std::rc::Rc;

use futures_util::future::try_join_all;

use super::shared::Shared;
use crate::github::paging::{Cursors, Next, left_out};
use crate::github::wire::{Batcher, Load};
use crate::model::{Address, Failure, Fix, Login, Number, ProblemKind, RepoName, Target, Time};
use crate::text::header::{Header, Key};
use crate::text::markdown::Document;
use crate::text::references;

operations!("graphql/fixes.graphql": Fixes, Closers);

/// Most pull requests are younger than this many merges.
const FIRST_MERGES: usize = 30;
const FULL_PAGE: usize = 100;
/// Each issue's closers cost a look-up, and anyone who opens a pull request can list issues.
const MOST_ISSUES: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum List {
    /// Oldest first.
    Open,
    /// The last updated first.
    Merged,
}

struct Page {
    fixes: Vec<Fix>,
    /// When the last pull request of the page was last updated, whether or not it fixes anything.
    end: Option<Time>,
    next: Next,
}

/// Reads each page once in a run, however many pull requests need it.
pub struct Reader<'a> {
    batcher: &'a Batcher<'a>,
    pages: Shared<(String, List, Option<String>), Rc<Page>>,
}

/// Reads a `FixEntry`, of which each operation has a type of its own.
macro_rules! fix {
    ($entry:expr, $repo:expr) => {{
        let (entry, body) = (&$entry, Document::parse(&$entry.body));
        Fix {
            number: Number(entry.number.try_into().map_err(|_| left_out())?),
            url: entry.url.clone(),
            base: entry.base_ref_name.clone(),
            issues: references::fixed_issues(&body, $repo),
            author: entry.author.as_ref().map(|author| Login::new(&author.login)),
            owners: Header::read(&body).names(Key::Owner).cloned().collect(),
            supersedes: if entry.is_cross_repository {
                Vec::new()
            } else {
                references::superseded(&body, $repo)
            },
            created_at: entry.created_at,
            merged_at: entry.merged_at,
        }
    }};
}

impl<'a> Reader<'a> {
    pub fn new(batcher: &'a Batcher<'a>) -> Self {
        Self { batcher, pages: Shared::default() }
    }

    /// The open ones that are older, or that supersede it.
    pub async fn open_before(&self, repo: &RepoName, own: &Fix) -> Result<Vec<Fix>, Failure> {
        let mut found = self.walk(repo, own, List::Open).await?;
        found.retain(|other| other.comes_before(own));
        Ok(found)
    }

    /// The last few merges settle it for a young pull request. For an old one, its issues' closers are cheaper than every merge since.
    pub async fn merged_since(&self, repo: &RepoName, own: &Fix) -> Result<Vec<Fix>, Failure> {
        let first = self.page(repo, &own.base, List::Merged, None).await?;
        let closers =
            if first.is_last_for(own, List::Merged) { None } else { self.closers(repo, own).await? };
        let mut found = match closers {
            // GitHub can be slow to link a pull request to its issue, so the last merges count either way.
            Some(closers) => closers.into_iter().chain(first.fixes.iter().cloned()).collect(),
            None => self.walk(repo, own, List::Merged).await?,
        };
        found.retain(|other| other.collides_with(own) && other.merged_at >= Some(own.created_at));
        Ok(found)
    }

    async fn walk(&self, repo: &RepoName, own: &Fix, list: List) -> Result<Vec<Fix>, Failure> {
        let (mut found, mut cursors, mut after) = (Vec::new(), Cursors::default(), None);
        loop {
            let page = self.page(repo, &own.base, list, after).await?;
            found.extend(page.fixes.iter().filter(|other| other.collides_with(own)).cloned());
            if page.is_last_for(own, list) {
                return Ok(found);
            }
            after = cursors.follow(Next { more: true, cursor: page.next.cursor.clone() })?;
        }
    }

    async fn page(
        &self,
        repo: &RepoName,
        base: &str,
        list: List,
        after: Option<String>,
    ) -> Result<Rc<Page>, Failure> {
        let key = (base.to_owned(), list, after.clone());
        self.pages.get(repo, key, async { self.read_page(repo, base, list, after).await.map(Rc::new) }).await
    }

    async fn read_page(
        &self,
        repo: &RepoName,
        base: &str,
        list: List,
        after: Option<String>,
    ) -> Result<Page, Failure> {
        let (state, field, direction) = match list {
            List::Open => (PullRequestState::Open, IssueOrderField::CreatedAt, OrderDirection::Asc),
            List::Merged => (PullRequestState::Merged, IssueOrderField::UpdatedAt, OrderDirection::Desc),
        };
        let size = if list == List::Merged && after.is_none() { FIRST_MERGES } else { FULL_PAGE };
        let (owner, name) = (repo.owner().to_string(), repo.name().to_string());
        let variables = fixes::Variables {
            owner,
            name,
            base: base.to_owned(),
            state,
            field,
            direction,
            first: size as i64,
            after,
        };
        // The short page is seldom full, and most repositories of a fleet ask for one.
        let millis = if size == FIRST_MERGES { 30 } else { 5 * size };
        let data = self.batcher.ask::<Fixes>(variables, Load::detail(millis, 1)).await?.whole()?;
        let listed = page!(data.repository.ok_or_else(left_out)?.pull_requests)?;
        let mut fixes = Vec::new();
        for entry in &listed.items {
            fixes.push(fix!(entry, repo));
        }
        fixes.retain(|fix| !fix.issues.is_empty());
        Ok(Page { fixes, end: listed.items.last().map(|last| last.updated_at), next: listed.next })
    }

    /// `None` if GitHub's links cannot be relied on, as for a base other than the default branch, or a token that cannot read issues.
    async fn closers(&self, repo: &RepoName, own: &Fix) -> Result<Option<Vec<Fix>>, Failure> {
        if own.issues.len() > MOST_ISSUES {
            return Ok(None);
        }
        let each = try_join_all(own.issues.iter().map(|issue| self.closers_of(repo, issue))).await?;
        let is_linked = |closers: &Vec<Fix>| closers.iter().any(|fix| fix.number == own.number);
        Ok(each.iter().all(is_linked).then(|| each.concat()))
    }

    /// The pull requests of `repo` that GitHub links to the issue, or none if it will not list them all.
    async fn closers_of(&self, repo: &RepoName, issue: &str) -> Result<Vec<Fix>, Failure> {
        use closers::ClosersRepositoryIssueOrPullRequest as Item;
        let Ok(Address::At { target: Target { repo: home, number: Some(number) }, .. }) = issue.parse()
        else {
            return Ok(Vec::new());
        };
        let variables = closers::Variables {
            owner: home.owner().to_string(),
            name: home.name().to_string(),
            number: number.0.into(),
        };
        let data = match self.batcher.ask::<Closers>(variables, Load::detail(30, 1).apart()).await?.whole() {
            Err(failure) if matches!(failure.kind, ProblemKind::Forbidden | ProblemKind::NotFound) => {
                return Ok(Vec::new());
            }
            answer => answer?,
        };
        let Some(Item::Issue(issue)) = data.repository.and_then(|found| found.issue_or_pull_request) else {
            return Ok(Vec::new());
        };
        let listed = page!(issue.closed_by_pull_requests_references.ok_or_else(left_out)?)?;
        if listed.next.more {
            return Ok(Vec::new());
        }
        let mut fixes = Vec::new();
        for pull in &listed.items {
            if pull.repository.name_with_owner.eq_ignore_ascii_case(&repo.to_string()) {
                fixes.push(fix!(pull.fix_entry, repo));
            }
        }
        Ok(fixes)
    }
}

impl Page {
    /// Whether nothing further down the list can collide with `own`.
    fn is_last_for(&self, own: &Fix, list: List) -> bool {
        !self.next.more || (list == List::Merged && self.end.is_some_and(|updated| updated < own.created_at))
    }
}
