//! What the rules, the `waiting` values, the blockers and the gate's reasons mean.

use serde::Serialize;
use serde_json::json;
use strum::IntoEnumIterator;

use crate::analysis::obstacles::blockers::BLOCKERS;
use crate::model::{OUTPUT_VERSION, Reason, Waiting};
use crate::render::View;
use crate::render::page::{Column, Flow, Page, Paragraph, Run, Tone};
use crate::render::terms::{self, Term};
use crate::rules::{RULES, Rule};

const ALL_RULES: &str = "rules";
const ALL_WAITING: &str = "waiting";
const ALL_BLOCKERS: &str = "blockers";
const ALL_REASONS: &str = "reasons";

const COLUMNS: &[Column] = &[
    Column { title: "Value", share: Some(22) },
    Column { title: "When", share: Some(40) },
    Column { title: "Whose move, and what", share: None },
];

pub struct Explanation {
    rules: Vec<&'static Rule>,
    waiting: Vec<Term>,
    blockers: Vec<Term>,
    reasons: Vec<Term>,
    /// Whether it is a whole list of values, which reads best as a table.
    is_list: bool,
}

impl Explanation {
    /// Every word that can be explained.
    pub fn topics() -> Vec<String> {
        let lists = [ALL_RULES, ALL_WAITING, ALL_BLOCKERS, ALL_REASONS].map(String::from);
        let rules = RULES.iter().map(|rule| rule.id.to_string());
        let values = all_waiting().chain(all_blockers()).chain(all_reasons()).map(|term| term.id);
        lists.into_iter().chain(rules).chain(values).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// A word such as `checks` is both a `waiting` value and a reason, and then both are explained.
    pub fn of(topic: Option<&str>) -> Self {
        let topic = topic.unwrap_or(ALL_RULES);
        Self {
            rules: RULES.iter().filter(|rule| topic == ALL_RULES || topic == rule.id.to_string()).collect(),
            waiting: all_waiting().filter(|term| topic == ALL_WAITING || topic == term.id).collect(),
            reasons: all_reasons().filter(|term| topic == ALL_REASONS || topic == term.id).collect(),
            blockers: all_blockers().filter(|term| topic == ALL_BLOCKERS || topic == term.id).collect(),
            is_list: [ALL_WAITING, ALL_BLOCKERS, ALL_REASONS].contains(&topic),
        }
    }
}

fn all_waiting() -> impl Iterator<Item = Term> {
    Waiting::iter().map(terms::waiting)
}

fn all_blockers() -> impl Iterator<Item = Term> {
    BLOCKERS.into_iter().map(terms::blocker)
}

fn all_reasons() -> impl Iterator<Item = Term> {
    Reason::iter().map(terms::reason)
}

impl View for Explanation {
    fn page(&self) -> Page {
        let mut page = Page { columns: COLUMNS.to_vec(), ..Page::default() };
        for rule in &self.rules {
            page.lines.push(format!("{}: {}", rule.id, rule.what));
            page.footer.extend(section(
                &rule.id.to_string(),
                &[("What:", rule.what), ("Why:", rule.why), ("Fix:", rule.fix)],
            ));
        }
        let kinds = [
            ("what a pull request is waiting for", &self.waiting),
            ("a blocker", &self.blockers),
            ("a reason that the gate gives", &self.reasons),
        ];
        for (kind, terms) in kinds {
            for term in terms {
                page.lines.push(format!("{}: {}", term.id, term.when));
                if self.is_list {
                    let runs = [
                        Run::theirs(&term.id, Tone::Label),
                        Run::ours(term.when, Tone::Plain),
                        Run::ours(term.next, Tone::Plain),
                    ];
                    page.rows.push(runs.into_iter().map(|run| vec![run.into()]).collect());
                } else {
                    page.footer.extend(section(
                        &format!("{}: {kind}", term.id),
                        &[("When:", term.when), ("Whose move:", term.next)],
                    ));
                }
            }
        }
        page
    }

    fn data(&self) -> impl Serialize {
        let rule =
            |rule: &&Rule| json!({ "id": rule.id, "what": rule.what, "why": rule.why, "fix": rule.fix });
        let rules: Vec<_> = self.rules.iter().map(rule).collect();
        json!({ "version": OUTPUT_VERSION, "rules": rules, "waiting": self.waiting, "blockers": self.blockers, "reasons": self.reasons })
    }
}

fn section(heading: &str, parts: &[(&str, &str)]) -> Vec<Paragraph> {
    let mut paragraphs = vec![Paragraph::new(Flow::Heading, [Run::ours(heading, Tone::Label)])];
    for (title, text) in parts {
        paragraphs
            .push(Paragraph::new(Flow::Wrap, [Run::ours(title, Tone::Strong), Run::ours(text, Tone::Plain)]));
    }
    paragraphs
}
