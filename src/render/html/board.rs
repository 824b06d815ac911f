//! The board as a page.

use maud::{Markup, html};

use super::chart::Members;
use super::frame::Frame;
use super::rows::{Rows, anchor};
use crate::board::{Board, Group, GroupId};
use crate::model::PullReport;
use crate::render::{red_base, words};
use crate::text::inert;

/// Small enough to mail.
const MOST_BYTES: usize = 2_900_000;

/// `limit` is how many of each group are unfolded. The page holds them all.
pub fn render(board: &Board, limit: Option<usize>, is_demo: bool) -> String {
    let members = Members::of(board);
    let mut text = String::new();
    for most_findings in [usize::MAX, 10, 3, 1, 0] {
        text = page(board, &Rows { report: &board.report, members: &members, most_findings }, limit, is_demo);
        if text.len() <= MOST_BYTES {
            break;
        }
    }
    text
}

fn page(board: &Board, rows: &Rows<'_>, limit: Option<usize>, is_demo: bool) -> String {
    let report = &board.report;
    let frame = Frame {
        subject: "Pull requests",
        repositories: &report.repositories,
        read_at: (!is_demo).then_some(report.swept_at),
        problems: &report.problems,
        notes: &report.notes,
        style: include_str!("board.css"),
        script: include_str!("board.js"),
    };
    let byline = html! {
        (words::open_count(board.len(), report.is_all_listed()))
        @for part in words::narrowing(&board.filter) { " " bdi { (inert::line(&part)) } }
    };
    let body = html! {
        main {
            (controls(board, rows.members))
            @for each in board.sections() {
                (group(board, each, rows, limit))
            }
            @if board.len() == 0 && report.complete { p.empty { (words::empty_board(board.left_out)) } }
        }
        // Where there is no room beside the list, it comes after it, so that it pushes nothing down.
        (rows.members.chart())
    };
    frame.around(byline, html! { (red_bases(board)) (at_risk(board)) }, body)
}

fn red_bases(board: &Board) -> Markup {
    let report = &board.report;
    let (breaks, more) = red_base::breaks(&report.bases);
    html! {
        @for red in breaks {
            p.risk.red-base dir="auto" {
                strong.bad { a href=[red.url()] { (red.what(report.naming)) } ": " }
                bdi { (red.who()) } " to " (red_base::STEP) " (" (red.wait(report.swept_at)) ")."
                @if let Some(holds_up) = red.holds_up(report.naming) { " " (holds_up) }
            }
        }
        @if let Some(more) = more { p.risk { (more) } }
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
                    " " a href={ "#" (anchor(pull)) } { (board.report.naming.label(&pull.repo, pull.number)) }
                }
                @if pulls.len() > MOST { " and " (pulls.len() - MOST) " more" }
                " " button #armed type="button" aria-pressed="false" hidden { "Show only these" }
            }
        }
    }
}

/// Hidden until the script shows it, since it does nothing without one.
fn controls(board: &Board, members: &Members) -> Markup {
    let repositories = &board.report.repositories;
    html! {
        div #controls role="search" hidden {
            input #search type="search" placeholder="Search (press /)" aria-label="Search" autocomplete="off";
            select #member aria-label="Whose move" autocomplete="off" {
                option value="" { "Anyone's move" }
                @for name in members.names() { option value=(name) { (name) } }
            }
            select #repo aria-label="Repository" autocomplete="off" hidden[repositories.len() < 2] {
                option value="" { "Every repository" }
                @for repo in repositories { option value=(repo) { (repo) } }
            }
            button #clear type="button" disabled aria-label="Clear filters" { "Clear" }
            output #matches {}
        }
    }
}

fn group(board: &Board, group: &Group, rows: &Rows<'_>, limit: Option<usize>) -> Markup {
    let entries = &group.entries;
    let unfolded = if group.id.is_folded() { usize::MAX } else { limit.unwrap_or(usize::MAX) };
    let (first, rest) = entries.split_at(entries.len().min(unfolded));
    html! {
        details.group.charted[!group.id.is_folded()] open[limit.is_none() || !group.id.is_folded()] {
            summary {
                h2 { (words::title_of(group)) " " span.count { (entries.len()) } }
                @if group.id == GroupId::Apps { span.faint { (inert::line(&words::counts_by_author(group))) } }
                @if group.id == GroupId::Dormant { span.faint { (words::dormancy(board.active)) } }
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
