//! A commit's patches against its merge base. Only REST has them, so each commit costs a request, and is asked about once.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::Deserialize;

use crate::github::wire::Batcher;
use crate::model::{Failure, Oid, PatchDigest, Patches, ProblemKind, PullRequest, RepoName};

/// GitHub lists no more files than this.
const MOST_FILES: usize = 300;

#[derive(Deserialize)]
struct Comparison {
    merge_base_commit: MergeBase,
    #[serde(default)]
    files: Vec<File>,
}

#[derive(Deserialize)]
struct MergeBase {
    sha: Oid,
}

#[derive(Deserialize)]
struct File {
    filename: String,
    status: String,
    previous_filename: Option<String>,
    patch: Option<String>,
}

/// The patches of one pull request's commits.
pub struct KnownPatches<'a> {
    batcher: &'a Batcher<'a>,
    repo: &'a RepoName,
    base: String,
    /// What an earlier read learnt. A commit never changes, so it holds for as long as the base is the same branch.
    earlier: Option<&'a BTreeMap<Oid, Option<Patches>>>,
    used: RefCell<BTreeMap<Oid, Option<Patches>>>,
}

impl<'a> KnownPatches<'a> {
    pub fn new(
        batcher: &'a Batcher<'a>,
        repo: &'a RepoName,
        pull: &PullRequest,
        earlier: Option<&'a PullRequest>,
    ) -> Self {
        let earlier = earlier.filter(|earlier| earlier.status.base == pull.status.base);
        let earlier = earlier.map(|earlier| &earlier.details.patches);
        Self { batcher, repo, base: pull.status.base.clone(), earlier, used: RefCell::default() }
    }

    /// `None` if GitHub has none to give.
    pub async fn at(&self, commit: &Oid) -> Result<Option<Patches>, Failure> {
        if let Some(known) = self.used.borrow().get(commit) {
            return Ok(known.clone());
        }
        let patches = match self.earlier.and_then(|earlier| earlier.get(commit)?.clone()) {
            Some(known) => Some(known),
            None => self.read(commit).await?,
        };
        self.used.borrow_mut().insert(commit.clone(), patches.clone());
        Ok(patches)
    }

    /// Keeps with the pull request those that were asked for.
    pub fn store_in(&self, pull: &mut PullRequest) {
        pull.details.patches.extend(self.used.borrow().clone());
    }

    async fn read(&self, commit: &Oid) -> Result<Option<Patches>, Failure> {
        let range = format!("{}...{commit}", self.base);
        let path = ["repos", self.repo.owner().as_str(), self.repo.name().as_str(), "compare", &range];
        let comparison: Comparison = match self.batcher.get(self.batcher.client.endpoint.rest(&path)).await {
            Err(failure) if matches!(failure.kind, ProblemKind::NotFound | ProblemKind::Forbidden) => {
                return Ok(None);
            }
            answer => answer?,
        };
        // A commit that the base has taken in compares as empty, which says nothing of what it changed.
        if comparison.files.is_empty() {
            return Ok(None);
        }
        let cut = comparison.files.len() >= MOST_FILES;
        let digest = |file: File| {
            let old_path = file.previous_filename.unwrap_or_default();
            (file.filename, file.patch.map(|patch| PatchDigest::of(&patch, &file.status, &old_path)))
        };
        let files = comparison.files.into_iter().map(digest).collect();
        Ok(Some(Patches { merge_base: comparison.merge_base_commit.sha, files, cut }))
    }
}
