//! Two pull requests that do the same work, or work in the same files.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Link, Login, Name, Number, Time, is_default};

/// A pull request that says it fixes some issues, as others need to know it. This type is stored in snapshots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub number: Number,
    pub url: Link,
    pub base: String,
    /// Each as `owner/repo#N`, in lower case.
    pub issues: Vec<String>,
    pub author: Option<Login>,
    /// The names on its `Owner:` line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owners: Vec<Name>,
    /// The pull requests that its body says it supersedes. A fork's has none, or an outsider could block any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub supersedes: Vec<Number>,
    pub created_at: Time,
    #[serde(default, skip_serializing_if = "is_default")]
    pub merged_at: Option<Time>,
}

impl Fix {
    pub fn collides_with(&self, other: &Self) -> bool {
        self.number != other.number
            && self.base == other.base
            && self.issues.iter().any(|issue| other.issues.contains(issue))
    }

    /// Whether this one, being open, is the one to keep if the two collide.
    pub fn comes_before(&self, other: &Self) -> bool {
        self.is_older_than(other) || self.supersedes.contains(&other.number)
    }

    pub fn is_older_than(&self, other: &Self) -> bool {
        (self.created_at, self.number) < (other.created_at, other.number)
    }
}

/// Another open pull request with the same base that changes mostly the same files. It is advice, and blocks nothing.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Overlap {
    pub number: Number,
    pub url: Link,
    pub owners: Vec<Name>,
    /// The files that both change.
    pub files: Vec<String>,
}
