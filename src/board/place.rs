//! Where a pull request stands on the board.

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Name, PullReport, Time};

/// More may be added.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, strum::EnumIter,
)]
#[serde(rename_all = "kebab-case")]
pub enum GroupId {
    /// The merged pull requests that made a base red, and have no findings.
    #[schemars(skip)]
    Suspects,
    /// The merged pull requests that have findings to answer.
    #[schemars(skip)]
    FollowUps,
    Merge,
    Maintainers,
    Reviewers,
    Owners,
    Machines,
    Apps,
    Drafts,
    Dormant,
}

impl GroupId {
    /// Whether it is only counted until someone asks for it.
    pub fn is_folded(self) -> bool {
        matches!(self, Self::Apps | Self::Drafts | Self::Dormant)
    }

    pub fn is_of_merged_ones(self) -> bool {
        matches!(self, Self::Suspects | Self::FollowUps)
    }
}

/// All that the board groups, sorts and narrows a pull request by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub group: GroupId,
    pub since: Time,
    pub author: Option<Name>,
    /// `None` if they were not read.
    pub labels: Option<Vec<String>>,
    /// Whose move it is, with the members of any team among them.
    pub movers: Vec<Name>,
    /// Whether the move falls to maintainers whom the policy does not name.
    pub is_any_maintainers: bool,
    pub has_made_its_base_red: bool,
}

impl Place {
    /// Everyone who has a part in the pull request.
    pub fn names_on<'a>(&'a self, pull: &'a PullReport) -> IndexSet<&'a Name> {
        pull.owners.iter().chain(&pull.reviewers).chain(&self.movers).chain(&self.author).collect()
    }
}
