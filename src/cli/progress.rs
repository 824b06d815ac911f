//! Shows what a command is doing: a bar on a terminal, and notes elsewhere.

use std::sync::Arc;
use std::time::Duration;

use anstyle::Style;

use super::console::Console;
use crate::model::{Observer, Progress};
use crate::text::phrase::{self, waiting};

pub fn observer(console: Console, verbose: bool) -> Observer {
    Arc::new(move |progress| show(&console, verbose, progress))
}

fn show(console: &Console, verbose: bool, progress: Progress<'_>) {
    let bar = console.progress();
    match progress {
        Progress::ReadStarted => {
            console.start_progress("{spinner} {bar:20} {pos}/{len} pull requests {wide_msg:.dim}")
        }
        Progress::Scanned(count) => bar.set_message(format!("{count} merged ones scanned")),
        Progress::Listed => bar.inc_length(1),
        Progress::Read => bar.inc(1),
        Progress::ReadEnded => console.end_progress(),
        Progress::Explained(line) => console.say("comment", Style::new().dimmed(), &line),
        Progress::Warning(warning) => console.warn(&warning),
        Progress::Locked(path) => {
            console.note(&format_args!("waiting for another run that is using {}", path.display()));
        }
        Progress::Waiting { why, wait } if console.is_live() => bar.set_message(waiting(why, wait)),
        Progress::Waiting { why, wait } => {
            if wait >= Duration::from_secs(1) {
                console.note(&waiting(why, wait));
            }
        }
        Progress::Sleeping { left, .. } if left.is_zero() => console.end_progress(),
        Progress::Sleeping { why, left, total } => {
            if left == total && console.is_live() {
                console.start_progress("{spinner} {wide_msg}");
            } else if left == total {
                console.note(&waiting(why, total));
            }
            bar.set_message(waiting(why, left));
        }
        Progress::Request { summary, bytes, took, points, failure } => {
            bar.set_message("");
            if verbose {
                let outcome = failure.map(|failure| format!("; {failure}")).unwrap_or_default();
                let (size, points) = (bytes.div_ceil(1000), phrase::count(points as usize, "point"));
                let line = format!("{summary}: {size} kB, {:.2}s, {points}{outcome}", took.as_secs_f64());
                console.say("request", Style::new().dimmed(), &line);
            }
        }
    }
}
