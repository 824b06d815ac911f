//! How soon the live board paints and answers a key, timed from outside it through a pseudo-terminal.

use std::time::{Duration, Instant};

use crate::support::terminal::Terminal;
use crate::support::workload::workload;
use crate::support::*;

const STARTS: usize = 9;

pub fn print() {
    println!(
        "\n| Live board | First frame, ms | Details, ms | Median key, ms | Slowest key, ms |\n|---|---|---|---|---|"
    );
    for count in [300, 3000] {
        let github = GitHub::serve([workload(count, 1)]);
        assert_eq!(github.run("board acme/app").code, 0);
        github.on_call(|_, _| Some(Trouble::Silence));
        let (mut first_frames, mut details, mut keys) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..STARTS {
            let started = Instant::now();
            let mut board = Terminal::start(&github.command("board acme/app --watch"), 200, 50);
            board.sees_that(|screen| screen.contains(&format!("{count} open")) && screen.contains("q quit"));
            first_frames.push(started.elapsed());
            board.sees("It has waited");
            details.push(started.elapsed());
            keys.extend(time_keys(&mut board));
        }
        let slowest = keys.iter().max().map_or(0.0, milliseconds);
        let [first_frame, details, key] = [first_frames, details, keys].map(median);
        println!("| {count} pull requests | {first_frame:.0} | {details:.0} | {key:.1} | {slowest:.1} |");
    }
}

/// Each of these keys changes the screen, and is timed until that change has arrived whole.
fn time_keys(board: &mut Terminal) -> Vec<Duration> {
    let mut times = Vec::new();
    for key in "jjjkGg\t  ss/drop\rm\r\r\r?".chars() {
        let sent = board.sent().len();
        let pressed = Instant::now();
        board.press(&key.to_string());
        board.wait_for_a_frame_after(sent);
        times.push(pressed.elapsed());
    }
    times
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    milliseconds(&times[times.len() / 2])
}

fn milliseconds(time: &Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
