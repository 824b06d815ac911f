//! Pages of the index: repositories with their files, and pull requests without their details.

use serde::Deserialize;

use super::{description, related};
use crate::github::paging::{Next, bad_reply, left_out, present};
use crate::github::wire::{Answer, Batcher, Errors, Lane, Load};
use crate::model::{
    Checks, Content, Details, Failure, Login, Name, NodeId, Number, Overall, ProblemKind, PullRequest,
    Readable, RepoName, Repository, SourceFile, Status, Time,
};

operations!("graphql/index.graphql": RepositoryPulls, MergedPulls, OnePull, RepositorySettings, OwnerRepositories, Viewer);

// The operations share their fragments, so all are read into the types of one.
use repository_pulls::{Entry, EntryPage, File, RepositoryPullsRepository as RepositoryPage, Settings};

/// Server time for one pull request, with its overall check state.
const ENTRY_MILLIS: usize = 17;
/// Server time for a repository's files and labels.
const REPOSITORY_MILLIS: usize = 40;
pub const FULL_PAGE: usize = 100;
/// The first page where many repositories share a request. Most have fewer open pull requests.
pub const SHORT_PAGE: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum List<'a> {
    /// By creation, since under any other order a pull request touched mid-scan is skipped.
    Open,
    /// The open ones with this label.
    Labelled(&'a str),
    /// By last update, newest first: GitHub has no order by merge date.
    Merged,
}

/// A repository, with one page of its pull requests.
pub struct Listing {
    pub repository: Repository,
    pub entries: Entries,
    /// No pull request has merged since. `None` if that could not be read.
    pub idle_since: Option<Time>,
}

pub struct Entries {
    pub pulls: Vec<PullRequest>,
    pub next: Next,
    /// Why a pull request may be missing from the page.
    pub failure: Option<Failure>,
    /// Those that are missing from it because a value of theirs could not be decoded.
    pub undecoded: Vec<(Number, Failure)>,
}

impl List<'_> {
    fn labels(self) -> Option<Vec<String>> {
        if let Self::Labelled(label) = self { Some(vec![label.to_owned()]) } else { None }
    }

    fn arguments(self) -> (PullRequestState, IssueOrderField, OrderDirection) {
        match self {
            Self::Open | Self::Labelled(_) => {
                (PullRequestState::Open, IssueOrderField::CreatedAt, OrderDirection::Asc)
            }
            Self::Merged => (PullRequestState::Merged, IssueOrderField::UpdatedAt, OrderDirection::Desc),
        }
    }
}

fn load(millis: usize, connections: usize) -> Load {
    Load { lane: Lane::Index, ..Load::detail(millis, connections) }
}

/// `expected` is how many pull requests the page is likely to hold.
pub async fn repository_page(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    list: List<'_>,
    first: usize,
    expected: usize,
    after: Option<String>,
) -> Result<Listing, Failure> {
    let (state, field, direction) = list.arguments();
    let (owner, name) = (repo.owner().to_string(), repo.name().to_string());
    let variables = repository_pulls::Variables {
        owner,
        name,
        state,
        field,
        direction,
        first: first as i64,
        after,
        labels: list.labels(),
    };
    let Answer { data, errors } = batcher
        .ask_as::<RepositoryPulls, _>(
            variables,
            load(REPOSITORY_MILLIS + expected.min(first) * ENTRY_MILLIS, 3),
        )
        .await?;
    listing(data, errors, batcher.client.answered_at())
}

/// Merged pull requests by last update, newest first, without the repository's files.
pub async fn merged_page(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    first: usize,
    after: Option<String>,
    lane: Lane,
) -> Result<Entries, Failure> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct WithPage {
        pull_requests: EntryPage,
    }
    let (owner, name) = (repo.owner().to_string(), repo.name().to_string());
    let variables = merged_pulls::Variables { owner, name, first: first as i64, after };
    let load = Load { lane, ..Load::detail(first * ENTRY_MILLIS, 1).apart() };
    let Answer { data, errors } = batcher.ask_as::<MergedPulls, Option<WithPage>>(variables, load).await?;
    let node = data.ok_or_else(|| why_null(&errors))?;
    Ok(entries(node.pull_requests, errors, None, batcher.client.answered_at()))
}

/// The repository, holding that one pull request.
pub async fn one_pull(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    number: Number,
) -> Result<(Repository, PullRequest), Failure> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct WithPull {
        #[serde(flatten)]
        settings: Settings,
        pull_request: Option<Entry>,
    }
    let variables = one_pull::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        number: number.0.into(),
    };
    let Answer { data, mut errors } =
        batcher.ask_as::<OnePull, Option<WithPull>>(variables, load(3 * ENTRY_MILLIS, 0)).await?;
    let node = data.ok_or_else(|| why_null(&errors))?;
    let default_branch = default_branch(&node.settings, &mut errors);
    let repository = repository(node.settings, &mut errors)?;
    let pull =
        pull_request(node.pull_request, errors, default_branch.as_deref(), batcher.client.answered_at())?;
    Ok((repository, pull))
}

pub async fn settings(batcher: &Batcher<'_>, repo: &RepoName) -> Result<Repository, Failure> {
    let variables =
        repository_settings::Variables { owner: repo.owner().to_string(), name: repo.name().to_string() };
    let Answer { data, mut errors } =
        batcher.ask_as::<RepositorySettings, Option<Settings>>(variables, load(ENTRY_MILLIS, 0)).await?;
    repository(data.ok_or_else(|| why_null(&errors))?, &mut errors)
}

/// The policy on the default branch of `repo`, as the parent of another.
pub async fn parent_policy(batcher: &Batcher<'_>, repo: &RepoName) -> SourceFile {
    let content = match settings(batcher, repo).await {
        Ok(repository) => repository.policy.content,
        Err(failure) => Content::Unreadable(failure.message),
    };
    SourceFile { path: SourceFile::policy_in(repo), local: false, content, parent: None }
}

/// The token's own login.
pub async fn viewer(batcher: &Batcher<'_>) -> Result<Login, Failure> {
    let data = batcher.ask::<Viewer>(viewer::Variables, load(1, 0)).await.and_then(Answer::whole);
    let unread = |failure: Failure| {
        Failure::new(failure.kind, format!("the token's login could not be read: {failure}"))
    };
    Ok(Login::new(&data.map_err(unread)?.viewer.login))
}

/// One page of the names of an organization's or user's repositories.
pub async fn repositories_of(
    batcher: &Batcher<'_>,
    login: &Name,
    after: Option<String>,
) -> Result<(Vec<Result<RepoName, Failure>>, Next), Failure> {
    let variables =
        owner_repositories::Variables { login: login.to_string(), first: FULL_PAGE as i64, after };
    let Answer { data, mut errors } = batcher.ask::<OwnerRepositories>(variables, load(100, 1)).await?;
    let mut item_errors = errors.under("repositories").under("nodes");
    let Some(owner) = data.repository_owner else {
        errors.check().and(item_errors.check())?;
        return Err(Failure::new(ProblemKind::NotFound, "no such organization or user; check the spelling"));
    };
    let nodes = owner.repositories.nodes.ok_or_else(|| why_null(&item_errors))?;
    let names = nodes.into_iter().enumerate().map(|(index, node)| {
        let node = node.ok_or_else(|| why_null(&item_errors.under(index)))?;
        node.name_with_owner.parse().map_err(|cause: String| bad_reply(&cause))
    });
    let info = owner.repositories.page_info;
    Ok((names.collect(), Next { more: info.has_next_page, cursor: info.end_cursor }))
}

fn listing(node: Option<RepositoryPage>, mut errors: Errors, now: Time) -> Result<Listing, Failure> {
    let node = node.ok_or_else(|| why_null(&errors))?;
    let default_branch = default_branch(&node.settings, &mut errors);
    let repository = repository(node.settings, &mut errors)?;
    let last_merged = errors.under("lastMerged").check().and(present(node.last_merged.nodes));
    let idle_since = last_merged.ok().map(|last| last.first().map_or(Time::MIN_UTC, |pull| pull.updated_at));
    let entries = entries(node.pull_requests, errors, default_branch.as_deref(), now);
    Ok(Listing { repository, entries, idle_since })
}

fn entries(page: EntryPage, mut errors: Errors, default_branch: Option<&str>, now: Time) -> Entries {
    let mut list_errors = errors.under("pullRequests");
    let mut item_errors = list_errors.under("nodes");
    let mut failure = errors.check().and(list_errors.check()).err();
    let (mut pulls, mut undecoded) = (Vec::new(), Vec::new());
    for (index, entry) in page.nodes.unwrap_or_else(|| vec![None]).into_iter().enumerate() {
        let errors = item_errors.under(index);
        match (errors.pull_request(), pull_request(entry, errors, default_branch, now)) {
            (_, Ok(pull)) => pulls.push(pull),
            (Some(number), Err(cause)) => undecoded.push((number, cause)),
            (None, Err(cause)) => failure = failure.or(Some(cause)),
        }
    }
    let next = Next { more: page.page_info.has_next_page, cursor: page.page_info.end_cursor };
    Entries { pulls, next, failure, undecoded }
}

fn repository(settings: Settings, errors: &mut Errors) -> Result<Repository, Failure> {
    // The list only saves reading each pull request's labels, so a token that may not read it loses nothing.
    errors.allow_forbidden("labels");
    let one_page = settings.labels.filter(|labels| !labels.page_info.has_next_page);
    let labels = one_page.and_then(|labels| present(labels.nodes).ok());
    Ok(Repository {
        labels: labels.map(|labels| labels.into_iter().map(|label| label.name).collect()),
        name: settings.name_with_owner.parse().map_err(|cause: String| bad_reply(&cause))?,
        id: NodeId(settings.id),
        policy: source_file(SourceFile::POLICY, settings.policy, &errors.under("policy")),
        ledger: source_file(SourceFile::LEDGER, settings.ledger, &errors.under("ledger")),
        listed: false,
        closed: Vec::new(),
        page_starts: Vec::new(),
        pull_requests: Vec::new(),
        merged: Vec::new(),
        merged_since: None,
    })
}

/// It only saves looking a base branch up, so a token that may not read it loses nothing.
fn default_branch(settings: &Settings, errors: &mut Errors) -> Option<String> {
    errors.allow_forbidden("defaultBranchRef");
    settings.default_branch_ref.as_ref().map(|branch| branch.name.clone())
}

fn pull_request(
    entry: Option<Entry>,
    mut errors: Errors,
    default_branch: Option<&str>,
    now: Time,
) -> Result<PullRequest, Failure> {
    let entry = entry.ok_or_else(|| why_null(&errors))?;
    let without_checks = if errors.allow_forbidden("statusCheckRollup") {
        Readable::Forbidden
    } else {
        Readable::Known(Overall::None)
    };
    let queued = entry.merge_queue_entry.is_some();
    let armed = queued || entry.auto_merge_request.is_some();
    let enabled_at = entry.auto_merge_request.as_ref().and_then(|request| request.enabled_at);
    let armed_at = enabled_at.or(entry.merge_queue_entry.as_ref().map(|queued| queued.enqueued_at));
    let enabled_by = entry.auto_merge_request.and_then(|request| request.enabled_by).map(|actor| actor.login);
    let status = Status {
        parent: if related::is_long_lived(&entry.base_ref_name, default_branch) {
            Readable::Known(None)
        } else {
            Readable::Unread
        },
        branch: entry.head_ref_name,
        base: entry.base_ref_name,
        fork: entry.is_cross_repository,
        insider: entry.author_association.is_insider(),
        own_repository: matches!(entry.author_association, CommentAuthorAssociation::Owner),
        conflict: entry.mergeable.conflict(),
        queued,
        armed_by: enabled_by
            .or(entry.merge_queue_entry.map(|queued| queued.enqueuer.login))
            .map(|login| Login::new(&login)),
        checks: Checks {
            overall: entry
                .status_check_rollup
                .map_or(without_checks, |rollup| Readable::Known(rollup.state.into())),
            ..Checks::default()
        },
        comment_count: entry.total_comments_count.and_then(|count| count.try_into().ok()),
        armed_at,
        ..Status::default()
    };
    let mut pull = PullRequest {
        number: Number(entry.number.try_into().map_err(|_| left_out())?),
        id: NodeId(entry.id),
        url: entry.url,
        title: entry.title,
        author: actor!(entry.author, repository_pulls::EntryAuthorOn),
        state: entry.state.into(),
        draft: entry.is_draft,
        armed,
        head: entry.head_ref_oid,
        created_at: entry.created_at,
        updated_at: entry.updated_at,
        merged_at: entry.merged_at,
        merged_by: actor!(entry.merged_by, repository_pulls::EntryMergedByOn),
        body: entry.body,
        blocks: Vec::new(),
        status,
        details: Details { failures: errors.check().err().into_iter().collect(), ..Details::unread(now) },
    };
    let editor = actor!(entry.editor, repository_pulls::EntryEditorOn);
    pull.blocks = description::blocks(&pull, editor.as_ref(), entry.last_edited_at);
    Ok(pull)
}

fn why_null(errors: &Errors) -> Failure {
    errors.check().err().unwrap_or_else(left_out)
}

fn source_file(path: &str, object: Option<File>, errors: &Errors) -> SourceFile {
    let unreadable = |cause: &str| Content::Unreadable(cause.into());
    let content = match (errors.check(), object) {
        (Err(failure), _) => unreadable(&failure.message),
        (_, None) => Content::Missing,
        (_, Some(File::Blob(blob))) => {
            if blob.byte_size.unsigned_abs() > SourceFile::MAX_BYTES {
                unreadable("is over the limit of 1 MiB; shorten it")
            } else if blob.is_truncated {
                unreadable("is too long for GitHub to send whole; shorten it")
            } else if let Some(text) = blob.text {
                Content::Text(text)
            } else {
                unreadable("is not UTF-8 text, so GitHub cannot send it; save it as UTF-8")
            }
        }
        (_, Some(_)) => unreadable("is not a file; make it one"),
    };
    SourceFile { path: path.into(), local: false, content, parent: None }
}
