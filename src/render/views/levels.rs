//! Each member's level, and what the next one needs.

use serde::Serialize;

use crate::model::OUTPUT_VERSION;
use crate::policy::{Level, TaskType};
use crate::render::View;
use crate::render::page::{Column, Page, Run, Tone};
use crate::text::phrase::count;
use crate::trust::{self, Basis, Standing};

const COLUMNS: &[Column] = &[
    Column { title: "Member", share: Some(20) },
    Column { title: "Work", share: Some(15) },
    Column { title: "Merged", share: Some(0) },
    Column { title: "Reverted", share: Some(0) },
    Column { title: "Score", share: Some(10) },
    Column { title: "Level", share: Some(20) },
    Column { title: "Next", share: None },
];

/// The output of `pr-sweep ledger show --format json`.
#[derive(Serialize)]
pub struct Levels {
    version: u32,
    levels: Vec<Standing>,
}

impl Levels {
    pub fn new(levels: Vec<Standing>) -> Self {
        Self { version: OUTPUT_VERSION, levels }
    }
}

impl View for Levels {
    fn page(&self) -> Page {
        let mut page = Page { columns: COLUMNS.to_vec(), ..Page::default() };
        for standing in &self.levels {
            let Standing { member, record, level, score, .. } = standing;
            let work = if standing.task_type == TaskType::any() {
                "any other".into()
            } else {
                standing.task_type.to_string()
            };
            let next = match (standing.basis, standing.next) {
                (Basis::Earned, Some(next)) => {
                    format!("{} in {}", next.level, count(next.merges as usize, "merge"))
                }
                (Basis::Earned, None) => "at the top".into(),
                (Basis::Pinned, _) => "pinned".into(),
                (Basis::Role, _) => "by role".into(),
                (Basis::Unrecorded, _) => "no ledger yet".into(),
                (Basis::OffRoster, _) => "not on the roster".into(),
            };
            let tone = match level {
                Level::Stranger => Tone::Warning,
                Level::Regular => Tone::Plain,
                Level::Trusted => Tone::Good,
            };
            page.lines.push(format!("{member}, {work}: {level} (score {score}; {next})"));
            let figures = [record.merged.to_string(), record.reverted.to_string(), score.to_string()]
                .map(|figure| Run::ours(figure, Tone::Plain));
            let runs = [Run::theirs(member.as_str(), Tone::Strong), Run::theirs(work, Tone::Plain)]
                .into_iter()
                .chain(figures);
            page.rows.push(
                runs.chain([Run::ours(level.to_string(), tone), Run::ours(next, Tone::Faint)])
                    .map(|run| vec![run.into()])
                    .collect(),
            );
        }
        let legend = if self.levels.is_empty() {
            "The roster is empty. `pr-sweep init` writes a policy to fill in.".into()
        } else {
            trust::legend()
        };
        page.footer.push(Run::ours(legend, Tone::Faint).into());
        page
    }

    fn data(&self) -> impl Serialize {
        self
    }
}
