//! Pull requests that fix the same issue on the same base.

use super::context::Context;
use crate::model::{Fix, Name};
use crate::text::references;

/// Another pull request that fixes the same issue.
pub struct Collision {
    pub issue: String,
    pub other: Fix,
}

/// For each issue that it fixes, the oldest of `others` that fixes it too, unless its body names that one.
pub fn with(context: &Context<'_>, others: &[Fix]) -> Vec<Collision> {
    let (Some(own), Some(here), false) = (&context.fix, context.pull.repository(), others.is_empty()) else {
        return Vec::new();
    };
    let named = references::named_in(&context.body, &here);
    let collision = |issue: &String| {
        let unnamed =
            others.iter().filter(|other| other.issues.contains(issue) && !named.contains(&other.number));
        let oldest = unnamed.min_by_key(|other| (other.created_at, other.number))?;
        Some(Collision { issue: issue.clone(), other: oldest.clone() })
    };
    own.issues.iter().filter_map(collision).collect()
}

impl Collision {
    /// As in "#12 by Dev2 also fixes #88".
    pub fn describe(&self, context: &Context<'_>) -> String {
        let owners: Vec<Name> = if context.routes_by_body() && !self.other.owners.is_empty() {
            self.other.owners.iter().map(|name| context.policy.spelled(name)).collect()
        } else {
            self.other.author.iter().map(|login| login.name().clone()).collect()
        };
        let by = if owners.is_empty() {
            String::new()
        } else {
            format!(" by {}", Name::join(owners.iter().take(3)))
        };
        let here =
            context.pull.repository().map(|repo| format!("{repo}#").to_lowercase()).unwrap_or_default();
        let issue = self.issue.strip_prefix(&here).map_or(self.issue.clone(), |number| format!("#{number}"));
        let number = self.other.number;
        match self.other.merged_at {
            Some(_) => format!("{number}{by} has merged, and already fixes {issue}"),
            None if self.other.supersedes.contains(&context.pull.number) => {
                format!("{number}{by} says that it supersedes this one, and also fixes {issue}")
            }
            None => format!("{number}{by} was opened first, and also fixes {issue}"),
        }
    }
}
