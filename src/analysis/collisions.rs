//! Pull requests that fix the same issue on the same base.

use std::collections::HashMap;

use super::context::Context;
use crate::model::{Fix, Name, Repository, State};
use crate::text::markdown::Document;
use crate::text::references;

/// A repository's open pull requests, by the base and the issue that each one fixes.
#[derive(Default)]
pub struct OpenFixes(HashMap<(String, String), Vec<Fix>>);

/// Another pull request that fixes the same issue.
pub struct Collision {
    pub issue: String,
    pub other: Fix,
}

impl OpenFixes {
    /// A hundred fixes of one issue are no more telling than the oldest few, and would take quadratic time.
    const MOST_FOR_AN_ISSUE: usize = 20;

    pub fn of(repository: &Repository) -> Self {
        let open = repository.pull_requests.iter().filter(|pull| pull.state == State::Open);
        let mut fixes: Vec<Fix> =
            open.filter_map(|pull| references::as_fix(pull, &Document::parse(&pull.body))).collect();
        fixes.sort_by_key(|fix| (fix.created_at, fix.number));
        let mut index = Self::default();
        for fix in fixes {
            for issue in &fix.issues {
                let known = index.0.entry((fix.base.clone(), issue.clone())).or_default();
                if known.len() < Self::MOST_FOR_AN_ISSUE {
                    known.push(Fix {
                        issues: vec![issue.clone()],
                        owners: fix.owners.clone(),
                        url: fix.url.clone(),
                        base: fix.base.clone(),
                        author: fix.author.clone(),
                        ..fix
                    });
                }
            }
        }
        index
    }

    pub fn older_than(&self, own: &Fix) -> Vec<Fix> {
        let same_issue = own.issues.iter().filter_map(|issue| self.0.get(&(own.base.clone(), issue.clone())));
        same_issue.flatten().filter(|other| other.is_older_than(own)).cloned().collect()
    }
}

/// Has each pull request keep the open fixes that it collides with, for when the others are about to be left out.
pub fn keep_with_each(repository: &mut Repository) {
    let index = OpenFixes::of(repository);
    for pull in &mut repository.pull_requests {
        let older = references::as_fix(pull, &Document::parse(&pull.body)).map(|own| index.older_than(&own));
        if let Some((older, status)) = older.zip(pull.status.as_mut()) {
            status.open_fixes.get_or_insert_default().extend(older);
        }
    }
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
            None => format!("{number}{by} was opened first, and also fixes {issue}"),
        }
    }
}
