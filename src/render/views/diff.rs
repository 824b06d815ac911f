//! What changed between two snapshots.

use serde::Serialize;

use super::parts::{bullet, label};
use crate::model::{Diff, Located};
use crate::render::View;
use crate::render::page::{Column, Flow, Page, Paragraph, Run, Tone};

const COLUMNS: &[Column] = &[
    Column { title: "Change", share: Some(15) },
    Column { title: "Pull request", share: Some(35) },
    Column { title: "Finding", share: None },
];

impl View for Diff {
    fn page(&self) -> Page {
        let groups = [
            ("new", Tone::Label, &self.new),
            ("resolved", Tone::Good, &self.resolved),
            ("persisting", Tone::Plain, &self.persisting),
            ("unknown", Tone::Warning, &self.unknown),
        ];
        let all = || {
            groups
                .iter()
                .flat_map(|(change, tone, items)| items.iter().map(move |item| (*change, *tone, item)))
        };
        let first = all().next().map(|(.., item)| &item.repo);
        let qualified = all().any(|(.., item)| Some(&item.repo) != first);
        let row = |(change, tone, item): (&str, Tone, &Located)| {
            let finding = Paragraph { flow: Flow::Wrap, ..bullet(&item.finding, None) };
            let pull = Run::ours(label(&item.repo, item.number, qualified), Tone::Label);
            vec![vec![Run::ours(change, tone).into()], vec![pull.into()], vec![finding]]
        };
        let counts: Vec<String> =
            groups.iter().map(|(change, _, items)| format!("{} {change}", items.len())).collect();
        Page {
            columns: COLUMNS.to_vec(),
            is_compact: false,
            rows: all().map(row).collect(),
            lines: all().map(|(change, _, item)| format!("{change} {}", item.finding.line)).collect(),
            footer: vec![Run::ours(format!("Findings: {}.", counts.join(", ")), Tone::Plain).into()],
            problems: self.problems.clone(),
        }
    }

    fn data(&self) -> impl Serialize {
        self
    }
}
