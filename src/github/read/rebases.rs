//! Whether force pushes changed anything. A rebase answers no review finding.

use futures_util::future::try_join_all;

use super::{anchors, files};
use crate::github::wire::Batcher;
use crate::model::{Comparison, Conversation, EventKind, Failure, NodeId, Oid, Rebased, RepoName, Time};

/// Most real changes show in the first few files, which saves reading the rest.
const FIRST_FILES: usize = 8;

pub struct Comparer<'a> {
    pub batcher: &'a Batcher<'a>,
    pub repo: &'a RepoName,
}

impl Comparer<'_> {
    /// The earlier heads with the same files as today's, newest first. Nothing was said before `first_comment_at`.
    pub async fn same_heads(
        &self,
        pull: &NodeId,
        conversation: &Conversation,
        first_comment_at: Time,
    ) -> Result<Vec<Rebased>, Failure> {
        let mut same: Vec<Rebased> = Vec::new();
        let mut paths = None;
        for event in conversation.events().rev().take_while(|event| event.at > first_comment_at) {
            let EventKind::ForcePushed { before, after } = &event.kind else { continue };
            let newer = same.last().map_or(&conversation.anchors, |rebased| &rebased.anchors);
            // A commit on top of the push is a real change.
            let made_newer =
                after.as_ref().is_some_and(|after| newer.is_current(after)) || newer.authored.at <= event.at;
            if !made_newer {
                break;
            }
            let Some(before) = before else { break };
            if paths.is_none() {
                paths = self.paths(pull).await?;
            }
            let Some(paths) = &paths else { break };
            if !self.all_same(paths, before, &conversation.anchors.head().oid).await? {
                break;
            }
            let Some(anchors) = anchors::of_old_head(self.batcher, self.repo, before).await? else { break };
            same.push(Rebased { anchors, replaced_at: event.at, changed_paths: Vec::new() });
        }
        Ok(same)
    }

    /// Compares the files that threads are on too, since a fix may have taken one out of the pull request.
    pub async fn note_changed_paths(&self, conversation: &mut Conversation) -> Result<(), Failure> {
        let mut paths: Vec<String> = conversation.threads.iter().map(|thread| thread.path.clone()).collect();
        paths.sort();
        paths.dedup();
        let head = &conversation.anchors.head().oid;
        for rebased in &mut conversation.rebased {
            rebased.changed_paths = self.changed(&paths, &rebased.anchors.head().oid, head).await?;
        }
        Ok(())
    }

    /// `None` if they are too many to compare, or there are none.
    async fn paths(&self, pull: &NodeId) -> Result<Option<Vec<String>>, Failure> {
        let files = files::first(self.batcher, pull).await?;
        Ok((!files.cut && !files.paths.is_empty()).then_some(files.paths))
    }

    async fn all_same(&self, paths: &[String], old: &Oid, new: &Oid) -> Result<bool, Failure> {
        let (first, rest) = paths.split_at(paths.len().min(FIRST_FILES));
        Ok(self.changed(first, old, new).await?.is_empty() && self.changed(rest, old, new).await?.is_empty())
    }

    async fn changed(&self, paths: &[String], old: &Oid, new: &Oid) -> Result<Vec<String>, Failure> {
        let comparisons = paths.iter().map(|path| files::compare(self.batcher, self.repo, path, old, new));
        let compared = paths.iter().zip(try_join_all(comparisons).await?);
        Ok(compared.filter(|(_, found)| *found != Comparison::Same).map(|(path, _)| path.clone()).collect())
    }
}
