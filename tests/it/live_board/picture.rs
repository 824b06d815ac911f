//! The README's picture is the demo's live board, as a terminal shows it.

use std::fmt::Write;

use vt100::{Cell, Color, Screen};

use crate::support::terminal::Terminal;
use crate::support::*;

const CELL_WIDTH: u16 = 9;
const CELL_HEIGHT: u16 = 19;
const MARGIN: u16 = 12;
const BACKGROUND: &str = "#14171f";
const FOREGROUND: &str = "#dde3ec";
const PALETTE: [&str; 8] =
    ["#14171f", "#f47b80", "#7fd48b", "#e8c468", "#6fa8f5", "#d195ec", "#63cfdc", FOREGROUND];

#[test]
fn the_picture_is_the_demos_live_board() {
    let github = GitHub::serve([]);
    let mut board = Terminal::start(&github.command("board --demo --watch"), 104, 56);
    board.sees("Ready to merge");
    board.press("/921\r");
    board.sees("/921");
    board.press("\x1b");
    board.sees_that(|screen| {
        !screen.contains("/921") && screen.contains("What to do next") && screen.contains("q quit")
    });
    assert_generated("docs/images/live-board.svg", &svg(&board.screen()));
}

fn svg(screen: &Screen) -> String {
    let (rows, columns) = (screen.size().0.get(), screen.size().1.get());
    let (width, height) = (columns * CELL_WIDTH + 2 * MARGIN, rows * CELL_HEIGHT + 2 * MARGIN);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' width='{width}' font-size='15' \
         font-family='Menlo, DejaVu Sans Mono, Consolas, monospace'>\n\
         <rect width='100%' height='100%' rx='10' fill='{BACKGROUND}'/>\n"
    );
    for row in 0..rows {
        let cells: Vec<(u16, &Cell)> =
            (0..columns).map(|column| (column, screen.cell(row, column).unwrap())).collect();
        let looks = |cell: &Cell| (cell.fgcolor(), cell.bold(), cell.dim(), cell.inverse());
        for run in cells.chunk_by(|(_, one), (_, other)| looks(one) == looks(other)) {
            draw(run, MARGIN + row * CELL_HEIGHT, &mut svg);
        }
    }
    svg + "</svg>\n"
}

/// Each character is placed by itself, so that the columns line up in any font.
fn draw(run: &[(u16, &Cell)], top: u16, svg: &mut String) {
    let (first_column, style) = run[0];
    let left = |column: u16| MARGIN + column * CELL_WIDTH;
    let mut colour =
        if let Color::Idx(index) = style.fgcolor() { PALETTE[usize::from(index) % 8] } else { FOREGROUND };
    if style.inverse() {
        let (x, width) = (left(first_column), run.len() as u16 * CELL_WIDTH);
        let size = format!("width='{width}' height='{CELL_HEIGHT}' shape-rendering='crispEdges'");
        writeln!(svg, "<rect x='{x}' y='{top}' {size} fill='{colour}'/>").unwrap();
        colour = BACKGROUND;
    }
    let inked: Vec<&(u16, &Cell)> =
        run.iter().filter(|(_, cell)| !cell.contents().trim().is_empty()).collect();
    if inked.is_empty() {
        return;
    }
    let places: Vec<String> = inked.iter().map(|(column, _)| left(*column).to_string()).collect();
    let text: String = inked.iter().map(|(_, cell)| cell.contents()).collect();
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    let weight = if style.bold() { " font-weight='bold'" } else { "" };
    let opacity = if style.dim() { " opacity='.6'" } else { "" };
    writeln!(
        svg,
        "<text x='{}' y='{}' fill='{colour}'{weight}{opacity}>{text}</text>",
        places.join(" "),
        top + 14
    )
    .unwrap();
}
