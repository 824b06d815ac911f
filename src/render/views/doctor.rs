//! The doctor's checks. What is the same for many repositories is said once.

use indexmap::IndexMap;
use serde::Serialize;

use crate::doctor::{Checkup, Status};
use crate::model::RepoName;
use crate::render::View;
use crate::render::page::{Column, Page, Paragraph, Run, Tone};
use crate::text::phrase::count;

const COLUMNS: &[Column] = &[
    Column { title: "Check", share: Some(20) },
    Column { title: "Status", share: Some(10) },
    Column { title: "What was found", share: None },
];

impl View for Checkup {
    fn page(&self) -> Page {
        let mut folded = IndexMap::<_, Vec<&RepoName>>::new();
        for check in &self.checks {
            folded.entry((check.id, check.status, &check.message)).or_default().extend(&check.repo);
        }
        let mut page = Page { columns: COLUMNS.to_vec(), ..Page::default() };
        for ((id, status, message), repos) in folded {
            let tone = match status {
                Status::Ok => Tone::Good,
                Status::Warn => Tone::Warning,
                Status::Fail => Tone::Danger,
            };
            let place = place(&repos, status);
            page.lines.push(format!("{id} {status}: {place}{message}"));
            let found = Paragraph::from(Run::theirs(format!("{place}{message}"), Tone::Plain));
            page.rows.push(vec![
                vec![Run::ours(id.to_string(), Tone::Strong).into()],
                vec![Run::ours(status.to_string(), tone).into()],
                vec![found],
            ]);
        }
        let with = |status| self.checks.iter().filter(|check| check.status == status).count();
        let total = format!(
            "pr-sweep {} found {} and {}.",
            self.release,
            count(with(Status::Fail), "failure"),
            count(with(Status::Warn), "warning")
        );
        page.footer.push(Run::ours(total, if self.ok { Tone::Good } else { Tone::Danger }).into());
        page
    }

    fn data(&self) -> impl Serialize {
        self
    }
}

/// Repositories are named where there is something to mend in them.
fn place(repos: &[&RepoName], status: Status) -> String {
    const MOST_NAMED: usize = 5;
    let names: Vec<String> = repos.iter().take(MOST_NAMED).map(ToString::to_string).collect();
    match repos.len() {
        0 => String::new(),
        many if many > 1 && status == Status::Ok => format!("{}: ", count(many, "repository")),
        many if many > MOST_NAMED => format!("{} and {} more: ", names.join(", "), many - MOST_NAMED),
        _ => format!("{}: ", names.join(", ")),
    }
}
