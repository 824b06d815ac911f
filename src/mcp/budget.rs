//! Fits a sweep, a board or a decision into so many bytes. What matters most is kept, and the rest is counted.

use std::cmp::Reverse;

use serde::Serialize;
use serde_json::Value;

use crate::board::{Board, Entry, Group};
use crate::gate::Decision;
use crate::model::{PullReport, Report, Severity};
use crate::orders::largest;
use crate::render::output::{BoardOutput, ReportOutput};
use crate::text::phrase::count;

/// In an answer that is over its budget, no pull request has more findings than this, and no list more problems, notes or repositories.
const MOST_OF_A_KIND: usize = 10;

/// A command's JSON with what was left out of it.
#[derive(Serialize)]
struct Answer<T> {
    omitted: usize,
    #[serde(flatten)]
    result: T,
}

type Json = serde_json::Result<Value>;

fn answer(omitted: usize, result: impl Serialize) -> Json {
    serde_json::to_value(Answer { omitted, result })
}

fn size(json: &Json) -> usize {
    json.as_ref().map_or(0, |value| value.to_string().len())
}

/// `keeping(n)` is the answer with the `n` weightiest of its `total` items.
fn fit(whole: impl Serialize, bytes: usize, total: usize, keeping: impl Fn(usize) -> Json) -> Json {
    let all = answer(0, &whole);
    if size(&all) <= bytes {
        return all;
    }
    keeping(largest(0, total, |kept| size(&keeping(kept)) <= bytes))
}

/// Those that could merge over a finding come first, then those not read whole, the gravest findings and the longest waits.
pub fn sweep(report: &Report, bytes: usize) -> Json {
    let mut ranked: Vec<&PullReport> = report.pull_requests.iter().collect();
    ranked.sort_by_key(|pull| {
        let gravest = pull.findings.iter().map(|finding| finding.severity.unwrap_or(Severity::P2)).min();
        (Reverse(pull.at_risk()), pull.complete, gravest.is_none(), gravest, pull.turn.since)
    });
    let frame = without_pulls(report);
    fit(ReportOutput::from(report), bytes, ranked.len(), |kept| {
        let mut part = frame.clone();
        part.pull_requests = ranked[..kept].iter().map(|pull| shortened(pull, &mut part.notes)).collect();
        part.pull_requests.sort_by(|one, other| (&one.repo, one.number).cmp(&(&other.repo, other.number)));
        answer(ranked.len() - kept, ReportOutput::from(&part))
    })
}

/// The groups take turns, so that each keeps its longest waits. The folded ones come last.
pub fn board(board: &Board, bytes: usize) -> Json {
    let mut ranked = Vec::new();
    for (index, group) in board.groups.iter().enumerate() {
        ranked.extend(group.entries.iter().enumerate().map(|(place, entry)| (index, place, entry)));
    }
    ranked.sort_by_key(|(index, place, entry)| {
        (Reverse(entry.pull.at_risk()), board.groups[*index].id.is_folded(), *place)
    });
    let frame = without_pulls(&board.report);
    fit(BoardOutput::from(board), bytes, ranked.len(), |kept| {
        let groups = board.groups.iter().map(|group| Group { id: group.id, entries: Vec::new() }).collect();
        let mut part = Board {
            groups,
            report: frame.clone(),
            filter: board.filter.clone(),
            active: board.active,
            left_out: 0,
        };
        let mut chosen = ranked[..kept].to_vec();
        chosen.sort_by_key(|(_, place, _)| *place);
        for (index, _, entry) in chosen {
            let pull = shortened(&entry.pull, &mut part.report.notes);
            part.groups[index].entries.push(Entry { pull, place: entry.place.clone() });
        }
        answer(ranked.len() - kept, BoardOutput::from(&part))
    })
}

/// The decision itself always stays, and then its blockers, its gravest findings and its red checks.
pub fn gate(decision: &Decision, bytes: usize) -> Json {
    let mut ranked = decision.clone();
    ranked.findings.sort_by_key(|finding| finding.severity.unwrap_or(Severity::P2));
    let items = |part: &Decision| {
        part.blockers.len() + part.findings.len() + part.checks.failing.len() + part.notes.len()
    };
    fit(decision, bytes, items(decision), |kept| {
        let mut part = ranked.clone();
        part.blockers.truncate(kept);
        part.findings.truncate(kept - part.blockers.len());
        part.checks.failing.truncate(kept - part.blockers.len() - part.findings.len());
        part.notes.truncate(kept - part.blockers.len() - part.findings.len() - part.checks.failing.len());
        answer(items(decision) - items(&part), &part)
    })
}

fn without_pulls(report: &Report) -> Report {
    let mut frame = Report {
        pull_requests: Vec::new(),
        notes: report.all_notes(),
        routing_notes: Vec::new(),
        pull_notes: Vec::new(),
        ..report.clone()
    };
    let totals = [
        (frame.notes.len(), "note"),
        (frame.problems.len(), "problem"),
        (frame.repositories.len(), "repository"),
        (frame.bases.len(), "red base check"),
        (frame.follow_ups.len(), "follow-up"),
    ];
    frame.bases.truncate(MOST_OF_A_KIND);
    frame.follow_ups.truncate(MOST_OF_A_KIND);
    frame.repositories.truncate(MOST_OF_A_KIND);
    frame.notes.truncate(MOST_OF_A_KIND);
    frame.problems.truncate(MOST_OF_A_KIND);
    for (total, noun) in totals.into_iter().filter(|(total, _)| *total > MOST_OF_A_KIND) {
        frame.notes.push(format!("{} left out to fit the budget", count(total - MOST_OF_A_KIND, noun)));
    }
    frame.follow_ups = frame.follow_ups.iter().map(|pull| shortened(pull, &mut frame.notes)).collect();
    frame
}

fn shortened(pull: &PullReport, notes: &mut Vec<String>) -> PullReport {
    let mut pull = pull.clone();
    if pull.findings.len() > MOST_OF_A_KIND {
        pull.findings.sort_by_key(|finding| finding.severity.unwrap_or(Severity::P2));
        let more = count(pull.findings.split_off(MOST_OF_A_KIND).len(), "finding");
        notes.push(format!(
            "{}{}: {more} left out to fit the budget; the `show` tool lists them",
            pull.repo, pull.number
        ));
    }
    pull
}
