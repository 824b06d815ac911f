//! Who was invited and why, and why nobody was.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::dispatch::{Delivery, Dispatch, Invitation, Kind};
use crate::model::{Link, Number, RepoName};
use crate::render::View;
use crate::render::page::{Cell, Column, Page, Run, Tone};
use crate::text::phrase::count;

const COLUMNS: &[Column] = &[
    Column { title: "Pull request", share: Some(28) },
    Column { title: "Member", share: Some(18) },
    Column { title: "Invitation", share: Some(14) },
    Column { title: "Why", share: None },
];

/// All that there is to say about one pull request.
struct Entry<'a> {
    url: &'a Link,
    invitations: Vec<&'a Invitation>,
    /// Why nobody is invited to review it.
    open: Option<&'a str>,
}

impl View for Dispatch {
    fn page(&self) -> Page {
        let blank = |url| Entry { url, invitations: Vec::new(), open: None };
        let mut entries: BTreeMap<(&RepoName, Number), Entry<'_>> = BTreeMap::new();
        for sent in &self.invitations {
            entries
                .entry((&sent.repo, sent.number))
                .or_insert_with(|| blank(&sent.url))
                .invitations
                .push(sent);
        }
        for open in &self.open {
            entries.entry((&open.repo, open.number)).or_insert_with(|| blank(&open.url)).open =
                Some(&open.reason);
        }
        let (mut rows, mut lines) = (Vec::new(), Vec::new());
        for ((repo, number), entry) in entries {
            lines.push(entry.line(&self.naming.for_lines().label(repo, number)));
            rows.push(entry.row(self.naming.label(repo, number)));
        }
        let total = format!(
            "{}, and {} left open.",
            count(self.invitations.len(), "invitation"),
            count(self.open.len(), "request")
        );
        Page {
            columns: COLUMNS.to_vec(),
            is_compact: false,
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

impl Entry<'_> {
    fn line(&self, name: &str) -> String {
        let mut parts = Vec::new();
        for sent in &self.invitations {
            let suffix = outcome(sent).map(|run| format!(" [{}]", run.text)).unwrap_or_default();
            parts.push(format!("{} {} ({}){suffix}", sent.kind, sent.member, why(sent)));
        }
        parts.extend(self.open.map(|reason| format!("open ({reason})")));
        let head =
            self.invitations.first().map(|sent| format!(" @{}", sent.head.short())).unwrap_or_default();
        format!("{name}{head}: {}", parts.join("; "))
    }

    fn row(&self, name: String) -> Vec<Cell> {
        let (mut members, mut kinds, mut reasons) = (Vec::new(), Vec::new(), Vec::new());
        let is_alone = self.invitations.len() + self.open.iter().count() == 1;
        for sent in &self.invitations {
            members.push(Run::theirs(sent.member.as_str(), Tone::Strong));
            kinds.push(Run::ours(sent.kind.to_string(), Tone::Plain));
            kinds.extend(outcome(sent));
            let reason = if is_alone { why(sent) } else { format!("{}: {}", sent.member, why(sent)) };
            reasons.push(Run::theirs(reason, Tone::Plain));
        }
        if let Some(reason) = self.open {
            members.push(Run::ours("nobody", Tone::Faint));
            kinds.push(Run::ours("open", Tone::Warning));
            reasons.push(Run::theirs(reason, Tone::Plain));
        }
        let columns = [vec![Run::ours(name, Tone::Label).to(Some(self.url))], members, kinds, reasons];
        columns.into_iter().map(|runs| runs.into_iter().map(Into::into).collect()).collect()
    }
}

fn why(sent: &Invitation) -> String {
    // Trust has no say in whose move it is.
    if sent.kind == Kind::Move || !sent.uses_trust {
        return sent.why.clone();
    }
    format!("{} in {} work; {}", sent.level, sent.task_type, sent.why)
}

fn outcome(sent: &Invitation) -> Option<Run> {
    match sent.delivery {
        Delivery::Pending => None,
        Delivery::Delivered => Some(Run::ours("delivered", Tone::Good)),
        Delivery::Earlier => Some(Run::ours("sent before", Tone::Faint)),
        Delivery::Failed => Some(Run::ours("FAILED", Tone::Danger)),
    }
}
