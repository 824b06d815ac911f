//! What changed between two snapshots.

use serde::Serialize;

use super::parts::bullet;
use crate::model::{Diff, Located, Naming};
use crate::render::page::{Column, Flow, Page, Paragraph, Run, Tone};
use crate::render::{View, words};

const COLUMNS: &[Column] = &[
    Column { title: "Change", share: Some(18) },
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
        let naming = Naming::among(all().map(|(.., item)| &item.repo));
        let row = |(change, tone, item): (&str, Tone, &Located)| {
            let finding = Paragraph { flow: Flow::Wrap, ..bullet(&item.finding, None) };
            let pull = Run::ours(naming.label(&item.repo, item.number), Tone::Label);
            let how = item
                .resolution
                .map(|resolution| Run::ours(format!("({})", words::resolution(resolution)), Tone::Faint));
            let change = [Run::ours(change, tone)].into_iter().chain(how).map(Paragraph::from).collect();
            vec![change, vec![pull.into()], vec![finding]]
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
