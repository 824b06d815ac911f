//! The files that a pull request changes, and whether a file differs between two commits.

use futures_util::future::try_join_all;
use serde::Deserialize;

use crate::github::paging::{Cursors, Next, left_out};
use crate::github::wire::{Batcher, Load};
use crate::model::{self, Comparison, Failure, NodeId, Number, Oid, ProblemKind, RepoName};

operations!("graphql/files.graphql": Files, FileVersions);

const PAGE: usize = 100;

#[derive(Default)]
struct FilePage {
    paths: Vec<String>,
    has_renames: bool,
    /// GitHub's own count, which can pass the 3,000 files that it will list.
    changed: usize,
    next: Option<Next>,
}

/// The first hundred files.
pub async fn first(batcher: &Batcher<'_>, pull: &NodeId) -> Result<model::Files, Failure> {
    let page = page(batcher, pull, None).await?;
    let cut = page.next.is_none_or(|next| next.more) || page.changed > page.paths.len();
    Ok(model::Files { paths: page.paths, cut, lacks_old_paths: page.has_renames })
}

/// Every path that GitHub will list, with the old paths of renamed files.
pub async fn all(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    pull: &NodeId,
    number: Number,
) -> Result<model::Files, Failure> {
    let mut files = model::Files::default();
    let (mut cursors, mut after) = (Cursors::default(), None);
    loop {
        let page = page(batcher, pull, after).await?;
        files.paths.extend(page.paths);
        files.lacks_old_paths |= page.has_renames;
        let Some(next) = page.next else { return Ok(model::Files { cut: true, ..files }) };
        after = cursors.follow(next)?;
        if after.is_none() {
            files.cut = page.changed > files.paths.len();
            break;
        }
    }
    if files.lacks_old_paths {
        match old_paths(batcher, repo, number, files.paths.len()).await {
            Ok(old) => {
                files.paths.extend(old);
                files.lacks_old_paths = false;
            }
            // The list stays marked as not whole.
            Err(failure) if failure.kind == ProblemKind::NotFound => {}
            Err(failure) => return Err(failure),
        }
    }
    Ok(files)
}

/// `next` is `None` if GitHub declined to list the files, as it can for a very large change.
async fn page(batcher: &Batcher<'_>, pull: &NodeId, after: Option<String>) -> Result<FilePage, Failure> {
    let variables = files::Variables { id: pull.0.clone(), after };
    let mut answer = batcher.ask::<Files>(variables, Load::detail(22, 1)).await?;
    let refusal = answer.errors.under("files").check();
    let node = node!(answer.whole()?.node, files::FilesNode::PullRequest)?;
    let connection = match (refusal, node.files) {
        (Err(failure), _) if failure.kind == ProblemKind::Forbidden => return Err(failure),
        (Ok(()), Some(connection)) => connection,
        _ => return Ok(FilePage::default()),
    };
    let page = page!(connection)?;
    Ok(FilePage {
        has_renames: page.items.iter().any(|file| matches!(file.change_type, files::PatchStatus::RENAMED)),
        paths: page.items.into_iter().map(|file| file.path).collect(),
        changed: node.changed_files.unsigned_abs() as usize,
        next: Some(page.next),
    })
}

/// GraphQL gives only the new path of a renamed file.
async fn old_paths(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    number: Number,
    count: usize,
) -> Result<Vec<String>, Failure> {
    #[derive(Deserialize)]
    struct File {
        previous_filename: Option<String>,
    }
    let path =
        ["repos", repo.owner().as_str(), repo.name().as_str(), "pulls", &number.0.to_string(), "files"];
    let pages = (1..=count.div_ceil(PAGE)).map(|page| {
        let mut url = batcher.client.endpoint.rest(&path);
        url.set_query(Some(&format!("per_page={PAGE}&page={page}")));
        batcher.get::<Vec<File>>(url)
    });
    Ok(try_join_all(pages).await?.into_iter().flatten().filter_map(|file| file.previous_filename).collect())
}

pub async fn compare(
    batcher: &Batcher<'_>,
    repo: &RepoName,
    path: &str,
    old: &Oid,
    new: &Oid,
) -> Result<Comparison, Failure> {
    let variables = file_versions::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        commit: old.to_string(),
        old: format!("{old}:{path}"),
        new: format!("{new}:{path}"),
    };
    let data = batcher.ask::<FileVersions>(variables, Load::detail(8, 0)).await?.whole()?;
    let found = data.repository.ok_or_else(left_out)?;
    Ok(if found.commit.is_none() {
        Comparison::CommitGone
    } else if found.old.map(|blob| blob.oid) == found.new.map(|blob| blob.oid) {
        Comparison::Same
    } else {
        Comparison::Changed
    })
}
