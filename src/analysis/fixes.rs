//! An index of the issues that a repository's open pull requests fix.

use std::collections::HashMap;

use crate::model::{Fix, Readable, Repository, State};
use crate::text::markdown::Document;
use crate::text::references;

/// A repository's open pull requests, by the base and the issue that each one fixes.
#[derive(Default)]
pub struct OpenFixes(HashMap<(String, String), Vec<Fix>>);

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
                if known.len() < Self::MOST_FOR_AN_ISSUE || !fix.supersedes.is_empty() {
                    known.push(Fix {
                        issues: vec![issue.clone()],
                        owners: fix.owners.clone(),
                        supersedes: fix.supersedes.clone(),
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

    /// Those that collide with `own`, and are older or supersede it.
    pub fn before(&self, own: &Fix) -> Vec<Fix> {
        let same_issue = own.issues.iter().filter_map(|issue| self.0.get(&(own.base.clone(), issue.clone())));
        same_issue
            .flatten()
            .filter(|other| other.number != own.number && other.comes_before(own))
            .cloned()
            .collect()
    }
}

/// Has each pull request keep the open fixes that it collides with, for when the others are about to be left out.
pub fn keep_with_each(repository: &mut Repository) {
    let index = OpenFixes::of(repository);
    for pull in &mut repository.pull_requests {
        let others = references::as_fix(pull, &Document::parse(&pull.body)).map(|own| index.before(&own));
        if let Some(others) = others {
            pull.status.open_fixes = Readable::Known([pull.status.open_fixes.items(), &others].concat());
        }
    }
}
