//! The answers for every labelled pull request.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::decision::Decision;
use crate::model::{Naming, OUTPUT_VERSION, Problem, RepoName, Repository};
use crate::policy::any_label;
use crate::text::phrase;

/// The output of `pr-sweep gate --label L --format json` for repositories.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Pass {
    version: u32,
    complete: bool,
    /// By repository and number.
    pub decisions: Vec<Decision>,
    /// The decisions' too.
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    #[serde(skip)]
    pub label: String,
    #[serde(skip)]
    pub repositories: usize,
    #[serde(skip)]
    pub naming: Naming,
}

impl Pass {
    pub fn new(
        label: &str,
        repositories: &[Repository],
        mut decisions: Vec<Decision>,
        mut problems: Vec<Problem>,
    ) -> Self {
        decisions.sort_by(|a, b| (&a.repo, a.number).cmp(&(&b.repo, b.number)));
        problems.extend(decisions.iter().flat_map(|decision| decision.problems().iter().cloned()));
        problems.sort();
        problems.dedup();
        let mut notes = warnings(&decisions);
        notes.extend(unknown_label(label, repositories));
        Self {
            version: OUTPUT_VERSION,
            complete: problems.is_empty(),
            decisions,
            problems,
            notes,
            label: label.to_owned(),
            repositories: repositories.len(),
            naming: Naming::among(repositories.iter().map(|repository| &repository.name)),
        }
    }

    pub fn is_complete(&self) -> bool {
        self.complete
    }
}

/// A misspelt label would select nothing, for ever, and look like a quiet day.
fn unknown_label(label: &str, repositories: &[Repository]) -> Option<String> {
    let known: Vec<&Vec<String>> =
        repositories.iter().map(|repository| repository.labels.as_ref()).collect::<Option<_>>()?;
    if known.is_empty() || known.iter().any(|labels| any_label(labels, &[label.to_owned()])) {
        return None;
    }
    let hint = phrase::suggestion(label, known.into_iter().flatten().map(String::as_str));
    Some(format!(
        "the label {label} exists in none of these repositories{hint}; create it, or correct --label"
    ))
}

/// Each once, with the repositories that it is about.
fn warnings(decisions: &[Decision]) -> Vec<String> {
    let mut places = BTreeMap::<&str, Vec<&RepoName>>::new();
    for decision in decisions {
        for warning in &decision.warnings {
            places.entry(warning).or_default().extend(&decision.repo);
        }
    }
    let line = |(warning, mut repos): (&str, Vec<&RepoName>)| {
        repos.dedup();
        format!("{}: {warning}", repos.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
    };
    places.into_iter().map(line).collect()
}
