//! A policy as it was understood.

use std::fmt::Display;

use serde::Serialize;
use serde_json::{Value, json};

use crate::model::OUTPUT_VERSION;
use crate::policy::Policy;
use crate::render::View;
use crate::render::page::{Column, Page, Run, Tone};
use crate::text::phrase::count;

const COLUMNS: &[Column] =
    &[Column { title: "Key", share: Some(40) }, Column { title: "Understood as", share: None }];

pub struct Roster<'a> {
    pub path: &'a str,
    pub policy: &'a Policy,
}

impl Roster<'_> {
    fn settings(&self) -> Vec<(&'static str, Value)> {
        let policy = self.policy;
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
            ("quiet_period", json!(humantime::format_duration(policy.quiet_period).to_string())),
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
            (
                "overdue_after",
                json!(policy.overdue_after.map(|period| humantime::format_duration(period).to_string())),
            ),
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
        // The four lists of the roster are shown even when empty.
        let shown = self
            .settings()
            .into_iter()
            .map(|(key, value)| (key, words(&value)))
            .enumerate()
            .filter(|(index, (_, text))| *index < 4 || !text.is_empty());
        for (_, (key, text)) in shown {
            let value = if text.is_empty() {
                Run::ours("nobody", Tone::Faint)
            } else {
                Run::theirs(text, Tone::Plain)
            };
            page.lines.push(format!("{key}: {}", value.text));
            page.rows.push(vec![vec![Run::ours(key, Tone::Strong).into()], vec![value.into()]]);
        }
        let total = format!("{} is valid, with {}.", self.path, count(self.policy.roster.len(), "member"));
        page.footer.push(Run::theirs(total, Tone::Good).into());
        page
    }

    fn data(&self) -> impl Serialize {
        json!({ "version": OUTPUT_VERSION, "policy": Value::from_iter(self.settings()) })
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
