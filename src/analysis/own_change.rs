//! Whether the pull request itself has changed a file. What a merge or a rebase brings in from the base changes nothing.
//!
//! Blobs are compared first, because those questions can be batched. Patches cost a request each, so they are asked
//! for only where the blobs differ and the merge base may have moved in between.

use crate::model::{Comparison, Fact, Needs, Oid, Patches, PullRequest};

/// How `path` at the head compares with `path` in `commit`. `None` until the facts that it adds to `needs` are read.
pub fn compare(pull: &PullRequest, commit: &Oid, path: &str, needs: &mut Needs) -> Option<Comparison> {
    needs.insert(Fact::Comparison(commit.clone(), path.to_owned()));
    let by_blobs = pull.details.comparison(commit, path)?;
    if by_blobs != Comparison::Changed || !may_have_a_new_merge_base(pull, commit, needs)? {
        return Some(by_blobs);
    }
    let patches = [commit, &pull.head].map(|oid| Fact::Patches(oid.clone()));
    let are_missing = patches.iter().any(|fact| pull.misses(fact));
    needs.extend(patches);
    if are_missing {
        return None;
    }
    let both = patches_at(pull, commit).zip(patches_at(pull, &pull.head));
    let is_the_bases_doing = both.is_some_and(|(old, new)| old.differ_only_by_the_base(new, path));
    Some(if is_the_bases_doing { Comparison::Same } else { Comparison::Changed })
}

pub fn patches_at<'a>(pull: &'a PullRequest, commit: &Oid) -> Option<&'a Patches> {
    pull.details.patches.get(commit)?.as_ref()
}

/// Whether a merge commit follows `commit`, or a force push has replaced it.
fn may_have_a_new_merge_base(pull: &PullRequest, commit: &Oid, needs: &mut Needs) -> Option<bool> {
    let anchors = &pull.details.conversation.known()?.anchors;
    if anchors.is_current(commit) || anchors.later.iter().any(|later| !later.empty) {
        return Some(true);
    }
    needs.insert(Fact::Commits);
    if pull.misses(&Fact::Commits) {
        return None;
    }
    let commits = pull.details.commits.items();
    let position = commits.iter().position(|listed| listed.oid == *commit);
    Some(position.is_none_or(|index| commits[index + 1..].iter().any(|later| later.merge)))
}
