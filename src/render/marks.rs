//! The marks on a row of the board.

use serde::{Deserialize, Serialize};

use super::page::Tone;
use super::words;
use crate::model::{CheckState, PullReport};

pub const NOT_FULLY_READ: char = '?';
pub const LEGEND: [(char, &str); 4] = [
    ('✗', "failing checks"),
    ('≠', "merge conflicts"),
    ('!', "number of findings"),
    (NOT_FULLY_READ, "not fully read"),
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    pub text: String,
    pub tone: Tone,
}

pub fn of(pull: &PullReport) -> Vec<Mark> {
    let [checks, conflict, findings, _] = LEGEND.map(|(sign, _)| sign);
    let mut marks = Vec::new();
    if pull.checks.state == CheckState::Failing {
        marks.push(Mark { text: checks.into(), tone: Tone::Danger });
    }
    if pull.conflict == Some(true) {
        marks.push(Mark { text: conflict.into(), tone: Tone::Warning });
    }
    let count = words::notable_findings(pull).count();
    if count > 0 {
        let tone = if pull.at_risk() { Tone::Danger } else { Tone::Warning };
        marks.push(Mark { text: format!("{findings}{count}"), tone });
    }
    if !pull.complete {
        marks.push(not_fully_read());
    }
    marks
}

pub fn not_fully_read() -> Mark {
    Mark { text: NOT_FULLY_READ.into(), tone: Tone::Danger }
}
