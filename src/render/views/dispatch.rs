//! Who was invited and why, and why nobody was.

use serde::Serialize;

use super::parts::label;
use crate::dispatch::{Delivery, Dispatch, Kind};
use crate::render::View;
use crate::render::page::{Cell, Column, Page, Run, Tone};
use crate::text::phrase::count;

const COLUMNS: &[Column] = &[
    Column { title: "Pull request", share: Some(28) },
    Column { title: "Member", share: Some(18) },
    Column { title: "Invitation", share: Some(14) },
    Column { title: "Why", share: None },
];

impl View for Dispatch {
    fn page(&self) -> Page {
        let cell = |runs: Vec<Run>| -> Cell { runs.into_iter().map(Into::into).collect() };
        let (mut rows, mut lines) = (Vec::new(), Vec::new());
        for sent in &self.invitations {
            let name = label(&sent.repo, sent.number, self.qualified);
            let why = match sent.kind {
                // Trust has no say in whose move it is.
                Kind::Move => sent.why.clone(),
                _ => format!("{} in {} work; {}", sent.level, sent.task_type, sent.why),
            };
            let outcome = match sent.delivery {
                Delivery::Pending => None,
                Delivery::Delivered => Some(Run::ours("delivered", Tone::Good)),
                Delivery::Earlier => Some(Run::ours("sent before", Tone::Faint)),
                Delivery::Failed => Some(Run::ours("FAILED", Tone::Danger)),
            };
            let suffix = outcome.as_ref().map(|run| format!(" [{}]", run.text)).unwrap_or_default();
            lines.push(format!(
                "{name} @{}: {} {} ({why}){suffix}",
                sent.head.short(),
                sent.kind,
                sent.member
            ));
            rows.push(vec![
                cell(vec![Run::ours(name, Tone::Label).to(Some(&sent.url))]),
                cell(vec![Run::theirs(sent.member.as_str(), Tone::Strong)]),
                cell([Run::ours(sent.kind.to_string(), Tone::Plain)].into_iter().chain(outcome).collect()),
                cell(vec![Run::theirs(why, Tone::Plain)]),
            ]);
        }
        for open in &self.open {
            let name = label(&open.repo, open.number, self.qualified);
            lines.push(format!("{name}: open ({})", open.reason));
            let runs = [
                Run::ours(name, Tone::Label).to(Some(&open.url)),
                Run::ours("nobody", Tone::Faint),
                Run::ours("open", Tone::Warning),
                Run::theirs(&open.reason, Tone::Plain),
            ];
            rows.push(runs.into_iter().map(|run| cell(vec![run])).collect());
        }
        let total = format!(
            "{}, and {} left open.",
            count(self.invitations.len(), "invitation"),
            count(self.open.len(), "request")
        );
        Page {
            columns: COLUMNS,
            rows,
            lines,
            footer: vec![Run::ours(total, Tone::Plain).into()],
            problems: self.problems().to_vec(),
        }
    }

    fn data(&self) -> impl Serialize {
        self
    }
}
