//! What still stands between a reviewed pull request and its merge. The comments are the JSON schema's text.

use schemars::JsonSchema;
use serde::Serialize;

use super::Link;

/// In the order in which blockers are listed. More may be added.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, strum::Display, strum::EnumIter,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum BlockerKind {
    Base,
    Depends,
    Changed,
    Remark,
    Paths,
    Duplicate,
    Workflows,
    Queue,
    Check,
    Threads,
    Approvals,
    Behind,
    Stuck,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Blocker {
    pub kind: BlockerKind,
    /// Prose: what is in the way, and what will clear it.
    pub message: String,
    pub url: Option<Link>,
    /// The first half of the message. It can hold text from GitHub, and never a time.
    #[serde(skip)]
    pub cause: String,
    /// The second half, which holds no text from GitHub.
    #[serde(skip)]
    pub remedy: &'static str,
}

impl Blocker {
    pub fn new(kind: BlockerKind, cause: String, remedy: &'static str) -> Self {
        Self { kind, message: format!("{cause}. {remedy}"), url: None, cause, remedy }
    }

    pub fn at(self, url: Option<&Link>) -> Self {
        Self { url: url.cloned(), ..self }
    }
}

impl BlockerKind {
    /// Whether two blockers of this kind differ if their addresses do, as two remarks do.
    pub fn is_about_its_address(self) -> bool {
        !matches!(self, Self::Threads | Self::Approvals)
    }
}
