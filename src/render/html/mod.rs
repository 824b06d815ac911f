//! The board as one page that needs nothing else. The template escapes whatever is put in it.

mod chart;
mod rows;

use base64::Engine;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use self::chart::Members;
use self::rows::Rows;
use super::words;
use crate::board::{Board, Group, GroupId};
use crate::model::{PullReport, Report};
use crate::text::inert;
use crate::text::phrase::count;

const STYLE: &str = include_str!("board.css");
const SCRIPT: &str = include_str!("board.js");
/// Small enough to mail.
const MOST_BYTES: usize = 2_900_000;

/// `limit` is how many of each group are unfolded. The page holds them all.
pub fn render(board: &Board, limit: Option<usize>) -> String {
    let members = Members::of(board);
    let mut text = String::new();
    for most_findings in [usize::MAX, 10, 3, 1, 0] {
        text = page(board, &Rows { report: &board.report, members: &members, most_findings }, limit)
            .into_string();
        if text.len() <= MOST_BYTES {
            break;
        }
    }
    text + "\n"
}

fn page(board: &Board, rows: &Rows<'_>, limit: Option<usize>) -> Markup {
    let report = &board.report;
    let policy = format!(
        "default-src 'none'; img-src data:; style-src '{}'; script-src '{}'; base-uri 'none'; form-action 'none'",
        hash(STYLE),
        hash(SCRIPT)
    );
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="referrer" content="no-referrer";
                // Or the browser would ask for one.
                link rel="icon" href="data:,";
                title { @if !report.complete { "INCOMPLETE: " } "Pull requests: " (place(report)) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    h1 { (place(report)) }
                    (byline(board))
                    (problems(report))
                    (at_risk(board))
                }
                (rows.members.chart())
                main {
                    (controls(rows.members))
                    @for each in board.groups.iter().filter(|each| !each.entries.is_empty()) {
                        (group(board, each, rows, limit))
                    }
                    @if board.len() == 0 && report.complete { p { "Nothing is open." } }
                }
                footer {
                    @for note in &report.notes { p { "Note: " (inert::line(note)) } }
                    p { "Made by pr-sweep " (env!("CARGO_PKG_VERSION")) "." }
                }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    }
}

fn hash(text: &str) -> String {
    format!("sha256-{}", base64::prelude::BASE64_STANDARD.encode(Sha256::digest(text)))
}

fn place(report: &Report) -> String {
    match &report.repositories[..] {
        [only] => only.to_string(),
        [first, rest @ ..] if rest.iter().all(|repo| repo.owner() == first.owner()) => {
            format!("{}: {}", first.owner(), count(report.repositories.len(), "repository"))
        }
        all => count(all.len(), "repository"),
    }
}

fn byline(board: &Board) -> Markup {
    let at = board.report.swept_at;
    html! {
        p.faint {
            (count(board.len(), "open pull request"))
            @if let Some(member) = &board.member { " for " bdi { (inert::line(member.as_str())) } }
            @if let Some(label) = &board.options.label { " labelled " bdi { (inert::line(label)) } }
            ", read "
            time datetime=(at.to_rfc3339()) { (at.format("%-d %B %Y at %H:%M UTC")) }
        }
    }
}

fn problems(report: &Report) -> Markup {
    const MOST: usize = 10;
    html! {
        @if !report.complete {
            section.incomplete role="alert" {
                p { strong { "INCOMPLETE: " } (count(report.problems.len(), "problem")) ", so this is not the whole picture." }
                ul {
                    @for problem in report.problems.iter().take(MOST) { li { (inert::line(&problem.to_string())) } }
                    @if report.problems.len() > MOST { li { "and " (report.problems.len() - MOST) " more" } }
                }
            }
        }
    }
}

fn at_risk(board: &Board) -> Markup {
    const MOST: usize = 20;
    let pulls: Vec<&PullReport> = board.at_risk().collect();
    html! {
        @if !pulls.is_empty() {
            p.risk {
                strong.bad { "! Armed to merge over an open finding:" }
                @for pull in pulls.iter().take(MOST) {
                    " " a href=(pull.url) { @if board.report.qualified { (pull.repo) } (pull.number) }
                }
                @if pulls.len() > MOST { " and " (pulls.len() - MOST) " more" }
            }
        }
    }
}

/// Hidden until the script shows it, since it does nothing without one.
fn controls(members: &Members) -> Markup {
    html! {
        div #controls role="search" hidden {
            input #search type="search" placeholder="Search (press /)" aria-label="Search" autocomplete="off";
            select #member aria-label="Whose move" autocomplete="off" {
                option value="" { "Anyone's move" }
                @for (index, name) in members.by_name() { option value=(index) { (name) } }
            }
            output #matches {}
        }
    }
}

fn group(board: &Board, group: &Group, rows: &Rows<'_>, limit: Option<usize>) -> Markup {
    let entries = &group.entries;
    let unfolded = limit.filter(|_| !group.id.is_folded()).unwrap_or(usize::MAX);
    let (first, rest) = entries.split_at(entries.len().min(unfolded));
    html! {
        details.group open[limit.is_none() || !group.id.is_folded()] {
            summary {
                h2 { (words::group_title(group.id)) " " span.count { (entries.len()) } }
                @if group.id == GroupId::Apps { span.faint { (inert::line(&words::counts_by_author(group))) } }
                @if group.id == GroupId::Dormant { span.faint { (words::dormancy(board)) } }
            }
            (rows.list(first))
            @if !rest.is_empty() {
                details.rest {
                    summary { (rest.len()) " more" }
                    (rows.list(rest))
                }
            }
        }
    }
}
