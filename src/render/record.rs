//! The record of a merge as a short story in Markdown, oldest first.

use super::markdown::{code, place};
use crate::model::{Name, Time};
use crate::orders::{Outcome, PastFinding, Record, Step, left_out};
use crate::text::phrase::count;

pub fn blocks(record: &Record) -> Vec<String> {
    let mut lines: Vec<(Time, String)> = Vec::new();
    lines.extend(record.steps.iter().map(|(at, what)| (*at, step(what))));
    lines.extend(record.findings.iter().map(|past| (past.at, finding(past))));
    lines.sort_by_key(|(at, _)| *at);
    let story: Vec<String> =
        lines.into_iter().map(|(at, line)| format!("- {}: {line}", at.format("%Y-%m-%d %H:%M"))).collect();
    let ending = if let Some(note) = left_out(record.omitted, "finding") {
        format!("{note}. ")
    } else if record.findings.is_empty() {
        "Nobody raised a review finding. ".into()
    } else {
        String::new()
    };
    vec![
        "## How it came to merge".into(),
        format!("{} {}", record.url, code(&record.title)),
        story.join("\n"),
        format!("{ending}Times are in UTC."),
    ]
}

fn who(name: Option<&Name>) -> String {
    name.map_or("A deleted account".into(), |name| code(name.as_str()))
}

fn step(step: &Step) -> String {
    match step {
        Step::Opened { by } => format!("{} opened it.", who(by.as_ref())),
        Step::LastCommit => "Its last commit was made.".into(),
        Step::Passed { by, is_on_earlier_work, counts } => {
            let what = if *is_on_earlier_work { "an earlier commit" } else { "it" };
            let doubt = if *counts { "" } else { ", but that pass did not count" };
            format!("{} passed {what}{doubt}.", who(Some(by)))
        }
        Step::Labelled { by, label, is_sign_off } => {
            let by = by.as_ref().map_or("An app".into(), |by| who(Some(by)));
            let meaning = if *is_sign_off { "which signs it off" } else { "which is no person's sign-off" };
            format!("{by} added the label {}, {meaning}.", code(label))
        }
        Step::Merged { by, is_sign_off, over } => {
            let how = if *is_sign_off { " by hand" } else { "" };
            let over = if *over == 0 {
                String::new()
            } else {
                format!(", **over {}**", count(*over, "open finding"))
            };
            format!("{} merged it{how}{over}.", who(by.as_ref()))
        }
    }
}

fn finding(finding: &PastFinding) -> String {
    let mut text = who(finding.by.as_ref());
    text += &match finding.severity {
        _ if finding.is_verdict => " failed it".into(),
        Some(severity) => format!(" raised a {severity}"),
        None => " raised a finding".into(),
    };
    text.extend(finding.location.as_ref().map(|location| format!(" at {}", place(location))));
    text += &if finding.text.is_empty() { ".".into() } else { format!(": {}", code(&finding.text)) };
    format!("{text}\n  {} {}", fate(finding), finding.url)
}

fn fate(finding: &PastFinding) -> String {
    let cleared_by = who(finding.cleared_by.as_ref());
    match finding.outcome {
        Outcome::Late if finding.has_an_answer => {
            "That was after the merge, and it has been answered.".into()
        }
        Outcome::Late => "That was after the merge, and **nobody has answered it**.".into(),
        Outcome::Acknowledged => format!("{cleared_by} acknowledged it."),
        Outcome::Settled if finding.cleared_by == finding.by => "They took it back later.".into(),
        Outcome::Settled => format!("{cleared_by} settled it."),
        Outcome::Changed => "A later commit changed that file.".into(),
        Outcome::Answered if finding.location.is_none() => "More work followed.".into(),
        Outcome::Answered => "A reply or a later pass answered it.".into(),
        Outcome::Open if finding.has_an_answer => {
            "An owner disputed it, but it was **still open at the merge**.".into()
        }
        Outcome::Open => "It was **still open at the merge**.".into(),
    }
}
