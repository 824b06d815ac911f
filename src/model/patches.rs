//! A pull request's own change at one of its commits: the lines that it adds and removes in each file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Fingerprint, Oid, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patches {
    pub merge_base: Oid,
    /// `None` where GitHub gives no patch, as for a binary or a huge file.
    pub files: BTreeMap<String, Option<PatchDigest>>,
    /// Whether it changes more files than GitHub lists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cut: bool,
}

/// It is long, because whoever could make two patches with one digest could push code under an old approval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatchDigest(String);

impl PatchDigest {
    /// Line numbers and context move when the base does, so only the added and removed lines count.
    pub fn of(patch: &str, status: &str, old_path: &str) -> Self {
        let changed = patch.split('\n').filter(|line| line.starts_with(['+', '-']));
        Self(Fingerprint::in_full([status, old_path].into_iter().chain(changed)))
    }
}

impl Patches {
    /// Whether the base alone made a file differ between two commits, given that its blobs do.
    pub fn differ_only_by_the_base(&self, other: &Self, path: &str) -> bool {
        // On one merge base, equal patches and unequal blobs mean that lines were moved.
        if self.merge_base == other.merge_base {
            return false;
        }
        match (self.files.get(path), other.files.get(path)) {
            (Some(Some(one)), Some(Some(other))) => one == other,
            (None, None) => !self.cut && !other.cut,
            _ => false,
        }
    }
}
