//! Pages of the index: repositories with their files, and pull requests without their details.

use super::paging::{Next, bad_reply, left_out};
use crate::github::queries::*;
use crate::github::wire::{Answer, Batcher, Errors, Lane, Load};
use crate::model::{
    Content, Details, Failure, Name, NodeId, Number, ProblemKind, PullRequest, RepoName, Repository,
    SourceFile, State, Time,
};

/// Server time for one bare pull request.
const ENTRY_MILLIS: usize = 7;
pub const FULL_PAGE: usize = 100;
/// The first page where many repositories share a request. Most have fewer open pull requests.
pub const SHORT_PAGE: usize = 20;
const REPOSITORIES_PER_PAGE: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum List {
    /// By creation, since under any other order a pull request touched mid-scan is skipped.
    Open,
    /// By last update, newest first: GitHub has no order by merge date.
    Merged,
}

/// A repository, with one page of its pull requests.
pub struct Listing {
    pub repository: Repository,
    pub next: Next,
    /// Why a pull request may be missing from the page.
    pub failure: Option<Failure>,
}

macro_rules! state_and_order {
    ($module:ident, $list:expr) => {{
        use $module::{IssueOrder, IssueOrderField as Field, OrderDirection as Direction, PullRequestState};
        match $list {
            List::Open => {
                (PullRequestState::OPEN, IssueOrder { field: Field::CREATED_AT, direction: Direction::ASC })
            }
            List::Merged => (
                PullRequestState::MERGED,
                IssueOrder { field: Field::UPDATED_AT, direction: Direction::DESC },
            ),
        }
    }};
}

macro_rules! repository {
    ($module:ident, $settings:expr, $errors:expr) => {{
        let settings = $settings;
        let blob = |file| match file {
            $module::File::Blob(blob) => {
                Some(Blob { text: blob.text, cut: blob.is_truncated, bytes: blob.byte_size })
            }
            _ => None,
        };
        let policy = source_file(SourceFile::POLICY, settings.policy.map(blob), &$errors.under("policy"));
        let ledger = source_file(SourceFile::LEDGER, settings.ledger.map(blob), &$errors.under("ledger"));
        settings.name_with_owner.parse().map_err(|cause: String| bad_reply(&cause)).map(|name| Repository {
            name,
            id: NodeId(settings.id),
            policy,
            ledger,
            listed: false,
            closed: Vec::new(),
            pull_requests: Vec::new(),
        })
    }};
}

macro_rules! entry {
    ($module:ident, $entry:expr, $errors:expr, $now:expr) => {{
        let entry = $entry;
        u32::try_from(entry.number).ok().map(|number| PullRequest {
            number: Number(number),
            id: NodeId(entry.id),
            url: entry.url,
            title: entry.title,
            author: actor!(entry.author, $module::EntryAuthorOn),
            state: match entry.state {
                $module::PullRequestState::OPEN => State::Open,
                $module::PullRequestState::MERGED => State::Merged,
                _ => State::Closed,
            },
            draft: entry.is_draft,
            armed: entry.auto_merge_request.is_some(),
            head: entry.head_ref_oid,
            created_at: entry.created_at,
            updated_at: entry.updated_at,
            merged_at: entry.merged_at,
            body: entry.body,
            details: Details {
                failures: $errors.check().err().into_iter().collect(),
                ..Details::unread($now)
            },
        })
    }};
}

macro_rules! listing {
    ($module:ident, $node:expr, $errors:expr, $now:expr) => {{
        let (node, mut errors) = ($node, $errors);
        repository!($module, node.settings, errors).map(|mut repository| {
            let mut entry_errors = errors.under("pullRequests");
            let mut item_errors = entry_errors.under("nodes");
            let mut failure = errors.check().and(entry_errors.check()).err();
            for (index, entry) in
                node.pull_requests.nodes.unwrap_or_else(|| vec![None]).into_iter().enumerate()
            {
                let errors = item_errors.under(index);
                match entry.and_then(|entry| entry!($module, entry, errors, $now)) {
                    Some(pull) => repository.pull_requests.push(pull),
                    None => failure = failure.or(Some(why_null(&errors))),
                }
            }
            Listing { repository, next: next!(node.pull_requests.page_info), failure }
        })
    }};
}

fn load(millis: usize, connections: usize) -> Load {
    Load { lane: Lane::Index, millis, connections }
}

pub async fn repository_page(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    list: List,
    first: usize,
    after: Option<String>,
) -> Result<Listing, Failure> {
    let (state, order) = state_and_order!(repository_pulls, list);
    let (owner, name) = (repo.owner().to_string(), repo.name().to_string());
    let variables = repository_pulls::Variables { owner, name, state, order, first: first as i64, after };
    let Answer { data, errors } =
        batcher.ask::<RepositoryPulls>(variables, load(first * ENTRY_MILLIS, 1)).await?;
    listing!(
        repository_pulls,
        data.repository.ok_or_else(|| why_null(&errors))?,
        errors,
        batcher.client.answered_at()
    )
}

/// The repository, holding that one pull request.
pub async fn one_pull(batcher: &Batcher<'_>, repo: &RepoName, number: Number) -> Result<Repository, Failure> {
    let variables = one_pull::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        number: number.0.into(),
    };
    let Answer { data, mut errors } = batcher.ask::<OnePull>(variables, load(3 * ENTRY_MILLIS, 0)).await?;
    let node = data.repository.ok_or_else(|| why_null(&errors))?;
    let repository = repository!(one_pull, node.settings, errors)?;
    let now: Time = batcher.client.answered_at();
    let pull = node
        .pull_request
        .and_then(|entry| entry!(one_pull, entry, errors, now))
        .ok_or_else(|| why_null(&errors))?;
    Ok(Repository { pull_requests: vec![pull], ..repository })
}

pub async fn settings(batcher: &Batcher<'_>, repo: &RepoName) -> Result<Repository, Failure> {
    let variables =
        repository_settings::Variables { owner: repo.owner().to_string(), name: repo.name().to_string() };
    let Answer { data, mut errors } =
        batcher.ask::<RepositorySettings>(variables, load(ENTRY_MILLIS, 0)).await?;
    repository!(repository_settings, data.repository.ok_or_else(|| why_null(&errors))?, errors)
}

/// One page of an organization's or user's repositories.
pub async fn owner_page(
    batcher: &Batcher<'_>,
    login: &Name,
    list: List,
    after: Option<String>,
) -> Result<(Vec<Result<Listing, Failure>>, Next), Failure> {
    let (state, order) = state_and_order!(owner_pulls, list);
    let (repositories, pulls) = (REPOSITORIES_PER_PAGE as i64, SHORT_PAGE as i64);
    let variables =
        owner_pulls::Variables { login: login.to_string(), state, order, repositories, pulls, after };
    let Answer { data, mut errors } = batcher
        .ask::<OwnerPulls>(variables, load(50 * REPOSITORIES_PER_PAGE, 1 + REPOSITORIES_PER_PAGE))
        .await?;
    let mut item_errors = errors.under("repositories").under("nodes");
    let Some(owner) = data.repository_owner else {
        errors.check().and(item_errors.check())?;
        return Err(Failure::new(ProblemKind::NotFound, "no such organization or user; check the spelling"));
    };
    let nodes = owner.repositories.nodes.ok_or_else(|| why_null(&item_errors))?;
    let listings = nodes.into_iter().enumerate().map(|(index, node)| {
        let errors = item_errors.under(index);
        listing!(owner_pulls, node.ok_or_else(|| why_null(&errors))?, errors, batcher.client.answered_at())
    });
    Ok((listings.collect(), next!(owner.repositories.page_info)))
}

fn why_null(errors: &Errors) -> Failure {
    errors.check().err().unwrap_or_else(left_out)
}

struct Blob {
    text: Option<String>,
    cut: bool,
    bytes: i64,
}

/// `object` is `None` if nothing is at the path, and `Some(None)` if what is there is no file.
fn source_file(path: &str, object: Option<Option<Blob>>, errors: &Errors) -> SourceFile {
    let unreadable = |cause: &str| Content::Unreadable(cause.into());
    let content = match (errors.check(), object) {
        (Err(failure), _) => unreadable(&failure.message),
        (_, None) => Content::Missing,
        (_, Some(None)) => unreadable("is not a file; make it one"),
        (_, Some(Some(blob))) if blob.bytes.unsigned_abs() > SourceFile::MAX_BYTES => {
            unreadable("is over the limit of 1 MiB; shorten it")
        }
        (_, Some(Some(Blob { cut: true, .. }))) => {
            unreadable("is too long for GitHub to send whole; shorten it")
        }
        (_, Some(Some(Blob { text: None, .. }))) => {
            unreadable("is not UTF-8 text, so GitHub cannot send it; save it as UTF-8")
        }
        (_, Some(Some(Blob { text: Some(text), .. }))) => Content::Text(text),
    };
    SourceFile { path: path.into(), local: false, content }
}
