//! Whether force pushes changed anything. A rebase answers no review finding, and cancels no pass.
//!
//! An old head holds the same work as today's if none of the files of either has changed. Equal blobs settle that
//! for a file, and otherwise the patches do. Only the old head's patches tell whether a file was dropped.

use futures_util::future::{try_join, try_join_all};

use super::comments::CommentPage;
use super::patches::KnownPatches;
use super::{anchors, files};
use crate::github::wire::Batcher;
use crate::model::{
    Anchors, Comment, Comparison, Conversation, EventKind, Failure, NodeId, Oid, Rebased, RepoName, Review,
    Time,
};
use crate::text::markdown::Document;
use crate::text::review::{self, Profile};
use crate::text::verdict;

/// Most real changes show in the first few files, which saves reading the rest.
const FIRST_FILES: usize = 8;

/// The time of the oldest thing that a force push could answer or cancel. `None` if there is none, or no force push.
pub fn first_word_at(
    conversation: &Conversation,
    newest: &CommentPage,
    reviews: &[Review],
    blocks: &[Comment],
) -> Option<Time> {
    conversation.old_heads().next()?;
    if newest.next.more {
        return Some(Time::MIN_UTC);
    }
    let comments = newest.items.iter().map(|(_, top)| &top.comment).chain(blocks);
    let comments = comments.filter(|comment| may_judge_the_work(comment));
    let labels = conversation
        .events()
        .filter(|event| matches!(event.kind, EventKind::Labelled { .. }) && event.actor.is_some());
    let said = comments.chain(reviews.iter().map(|review| &review.comment)).map(|comment| comment.at);
    said.chain(labels.map(|event| event.at)).min()
}

/// Whether it could be a verdict or a finding, whoever the policy takes its author for.
fn may_judge_the_work(comment: &Comment) -> bool {
    let document = Document::parse(&comment.body);
    let as_a_bot = Profile::under_authors_login(&document)
        .or(comment.login().map(|login| Profile::of(login, &comment.body)));
    verdict::read(&document).is_some()
        || review::by_person(&document).is_finding()
        || as_a_bot.is_some_and(|profile| review::by_bot(&document, profile, None).is_finding())
}

pub struct Comparer<'a> {
    pub batcher: &'a Batcher<'a>,
    pub repo: &'a RepoName,
    pub patches: &'a KnownPatches<'a>,
}

impl Comparer<'_> {
    /// The earlier heads with the same work as today's, newest first. Nothing was said or labelled before `first_word_at`.
    pub async fn same_heads(
        &self,
        pull: &NodeId,
        conversation: &Conversation,
        first_word_at: Time,
    ) -> Result<Vec<Rebased>, Failure> {
        let mut same: Vec<Rebased> = Vec::new();
        let mut paths = None;
        for event in conversation.events().rev().take_while(|event| event.at > first_word_at) {
            let EventKind::ForcePushed { before, after } = &event.kind else { continue };
            let newer = same.last().map_or(&conversation.anchors, |rebased| &rebased.anchors);
            // A commit on top of the push is a real change.
            let made_newer =
                after.as_ref().is_some_and(|after| newer.is_current(after)) || newer.authored.at <= event.at;
            let (Some(before), true) = (before, made_newer) else { break };
            if paths.is_none() {
                paths = self.paths(pull).await?;
            }
            let Some(paths) = &paths else { break };
            let Some(old) = anchors::of_old_head(self.batcher, self.repo, before).await? else { break };
            let (first, rest) = paths.split_at(paths.len().min(FIRST_FILES));
            let now = &conversation.anchors;
            if !self.are_same(first, &old, now).await? || !self.are_same(rest, &old, now).await? {
                break;
            }
            let listed = self.patches.at(before).await?;
            let mut dropped: Vec<String> =
                listed.iter().flat_map(|patches| patches.files.keys().cloned()).collect();
            dropped.retain(|path| !paths.contains(path));
            if !self.are_same(&dropped, &old, now).await? {
                break;
            }
            let proven = listed.is_some_and(|patches| !patches.cut);
            same.push(Rebased { anchors: old, replaced_at: event.at, proven });
        }
        Ok(same)
    }

    /// `None` if they are too many to compare, or there are none.
    async fn paths(&self, pull: &NodeId) -> Result<Option<Vec<String>>, Failure> {
        let files = files::first(self.batcher, pull).await?;
        Ok((!files.cut && !files.paths.is_empty()).then_some(files.paths))
    }

    async fn are_same(&self, paths: &[String], old: &Anchors, new: &Anchors) -> Result<bool, Failure> {
        let (old_head, new_head) = (&old.head().oid, &new.head().oid);
        let by_blobs =
            paths.iter().map(|path| files::compare(self.batcher, self.repo, path, old_head, new_head));
        let compared = paths.iter().zip(try_join_all(by_blobs).await?);
        let differing: Vec<&String> =
            compared.filter(|(_, found)| *found != Comparison::Same).map(|(path, _)| path).collect();
        if differing.is_empty() {
            return Ok(true);
        }
        if self.is_amended(old, new).await? {
            return Ok(false);
        }
        let (Some(old), Some(new)) = try_join(self.patches.at(old_head), self.patches.at(new_head)).await?
        else {
            return Ok(false);
        };
        Ok(differing.iter().all(|path| old.differ_only_by_the_base(&new, path)))
    }

    /// Whether only the last commit was replaced, which cannot have moved the merge base.
    async fn is_amended(&self, old: &Anchors, new: &Anchors) -> Result<bool, Failure> {
        if !old.later.is_empty() || !new.later.is_empty() {
            return Ok(false);
        }
        let parent = async |commit: &Oid| anchors::parent_of(self.batcher, self.repo, commit).await;
        let (old, new) = try_join(parent(&old.authored.oid), parent(&new.authored.oid)).await?;
        Ok(old.is_some() && old == new)
    }
}
