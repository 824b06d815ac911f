//! A policy as it was understood.

use std::fmt::Display;

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Value, json};

use crate::model::OUTPUT_VERSION;
use crate::policy::{Policy, PolicyFile};
use crate::render::View;
use crate::render::page::{Column, Page, Run, Tone};
use crate::text::phrase::count;

const COLUMNS: &[Column] = &[
    Column { title: "Key", share: Some(40) },
    Column { title: "Understood as", share: None },
    Column { title: "From", share: Some(30) },
];

pub struct Roster<'a> {
    pub path: &'a str,
    pub policy: &'a Policy,
}

impl Roster<'_> {
    /// The files that set a key or a part of it. The parent is named by its repository.
    fn origin(&self, key: &str) -> String {
        let mut files = IndexSet::new();
        for (set, path) in &self.policy.origins {
            if set == key || set.starts_with(&format!("{key}.")) {
                files.insert(if path == self.path {
                    "this file"
                } else {
                    path.split(':').next().unwrap_or(path)
                });
            }
        }
        if files.is_empty() { "the default".into() } else { Vec::from_iter(files).join(" and ") }
    }

    fn settings(policy: &Policy) -> Vec<(&'static str, Value)> {
        let period = |period| humantime::format_duration(period).to_string();
        vec![
            ("writers", json!(policy.writers)),
            ("reviewers", json!(policy.reviewers)),
            ("maintainers", json!(policy.maintainers)),
            ("selfReview", json!(policy.self_review)),
            ("routing", json!(policy.routing)),
            ("escalation", json!(policy.escalation)),
            ("disable", json!(policy.disabled)),
            ("ignore.labels", json!(policy.ignored_labels)),
            ("ignore.authors", json!(policy.ignored_authors)),
            ("ignore.commenters", json!(policy.ignored_commenters)),
            ("quiet_period", json!(period(policy.quiet_period))),
            ("merge_label", json!(policy.merge_label)),
            ("retest", json!(policy.retest)),
            ("update_branch", json!(policy.update_branch)),
            ("follow_up", json!(policy.follow_up.map(period))),
            ("hold_labels", json!(policy.hold_labels)),
            ("owner_labels", json!(policy.owner_labels)),
            ("review_paths", json!(policy.review_paths.globs)),
            ("findings.bots", json!(policy.bots)),
            ("findings.await", json!(policy.awaited_bots)),
            ("findings.chatter", json!(policy.chatter)),
            ("findings.require_resolution", json!(policy.require_resolution)),
            ("findings.any_commit_answers", json!(policy.any_commit_answers)),
            ("checks.ignore", json!(policy.ignored_checks)),
            ("merger", json!(policy.merger)),
            ("overdue_after", json!(policy.overdue_after.map(period))),
            ("max_review_rounds", json!(policy.max_review_rounds)),
            ("trust", json!(policy.pins)),
            ("task_types", json!(policy.task_types)),
            ("away", json!(policy.away)),
            ("capacity", json!(policy.capacity)),
        ]
    }
}

impl View for Roster<'_> {
    fn page(&self) -> Page {
        let mut page = Page { columns: COLUMNS.to_vec(), ..Page::default() };
        let defaults = Self::settings(&Policy::from(PolicyFile::default()));
        for (index, ((key, value), (_, default))) in
            Self::settings(self.policy).into_iter().zip(defaults).enumerate()
        {
            // The roster's four lists and the routing decide everything else, so they are always shown.
            if index > 4 && value == default {
                continue;
            }
            // Without a parent to override, writing the default out changes nothing.
            let is_plain_default = value == default && !self.policy.origins.contains_key("extends");
            let origin = if is_plain_default { "the default".into() } else { self.origin(key) };
            let value = match words(&value) {
                text if text.is_empty() => Run::ours(if index < 4 { "nobody" } else { "none" }, Tone::Faint),
                text => Run::theirs(text, Tone::Plain),
            };
            page.lines.push(format!("{key}: {} (from {origin})", value.text));
            let cells = [Run::ours(key, Tone::Strong), value, Run::theirs(origin, Tone::Faint)];
            page.rows.push(cells.into_iter().map(|run| vec![run.into()]).collect());
        }
        let total = format!("{} is valid, with {}.", self.path, count(self.policy.roster.len(), "member"));
        page.footer.push(Run::theirs(total, Tone::Good).into());
        page
    }

    fn data(&self) -> impl Serialize {
        json!({ "version": OUTPUT_VERSION, "policy": Value::from_iter(Self::settings(self.policy)), "origins": self.policy.origins })
    }
}

fn words(value: &Value) -> String {
    fn list(items: impl Iterator<Item = impl Display>) -> String {
        items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
    }
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => list(items.iter().map(words)),
        Value::Object(entries) => list(entries.iter().map(|(key, value)| match value {
            Value::String(text) => format!("{key}: {text}"),
            _ => format!("{key} ({})", words(value)),
        })),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
