//! The two streams: data on stdout, and progress, notes and problems on stderr.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::app::environment::{under_gh, variable};
use crate::model::{Failure, Problem, ProblemKind};
use crate::render::{self, Format, Screen, View};
use crate::text::inert;

/// The three exit codes. What 1 and 2 mean to each command is in its help.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Success = 0,
    Negative = 1,
    Error = 2,
}

#[derive(Clone)]
pub struct Console {
    /// Drawn only on a terminal, and only between `start_progress` and `end_progress`.
    bar: ProgressBar,
}

impl Console {
    pub fn new() -> Self {
        Self { bar: ProgressBar::hidden() }
    }

    pub fn show(&self, view: &impl View, format: Format) -> Result<(), Failure> {
        self.print(&render::render(view, format, screen()))
    }

    /// A reader that has gone away, as `head` does, is no failure.
    pub fn print(&self, text: &str) -> Result<(), Failure> {
        let mut stdout = AutoStream::always(io::stdout().lock());
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::new(ProblemKind::Output, format!("cannot write the output: {error}")))
            }
            _ => Ok(()),
        }
    }

    pub fn problem(&self, problem: &impl Display) {
        self.say("error", AnsiColor::Red.on_default().bold(), problem);
    }

    pub fn problems(&self, problems: &[Problem]) {
        render::problems::by_cause(problems).iter().for_each(|sentence| self.problem(sentence));
    }

    pub fn warn(&self, warning: &impl Display) {
        self.say("warning", AnsiColor::Yellow.on_default().bold(), warning);
    }

    pub fn note(&self, note: &impl Display) {
        self.say("note", Style::new().bold(), note);
    }

    pub fn notes(&self, notes: &[String]) {
        const MOST: usize = 12;
        notes.iter().take(MOST).for_each(|note| self.note(note));
        if notes.len() > MOST {
            self.note(&format_args!("and {} more; --format json has them all", notes.len() - MOST));
        }
    }

    pub fn say(&self, label: &str, style: Style, message: &impl Display) {
        let mut message = inert::line(&message.to_string());
        if under_gh() {
            message = message.replace("`pr-sweep ", "`gh pr-sweep ");
        }
        // A terminal would break it in the middle of a word. A log keeps it as one line.
        if let Some((width, _)) = terminal_size::terminal_size_of(io::stderr()) {
            let margin = " ".repeat(label.len() + 2);
            let options = textwrap::Options::new(width.0.into())
                .break_words(false)
                .word_splitter(textwrap::WordSplitter::NoHyphenation);
            let lines = textwrap::wrap(&message, options.initial_indent(&margin).subsequent_indent(&margin));
            message = lines
                .iter()
                .map(|line| inert::guard_start(line))
                .collect::<Vec<_>>()
                .join("\n")
                .trim_start()
                .to_owned();
        }
        self.raw(&format!("{style}{label}:{style:#} {message}"));
    }

    /// Writes to stderr as it is, so `line` must hold nobody else's text.
    pub fn raw(&self, line: &str) {
        // If stderr cannot be written to, there is nowhere left to report that.
        let _ = self.bar.suspend(|| writeln!(anstream::stderr(), "{line}"));
    }

    pub fn is_live(&self) -> bool {
        io::stderr().is_terminal()
    }

    /// Whether a full screen can be drawn, and keys be read.
    pub fn is_interactive(&self) -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal() && variable("TERM").as_deref() != Some("dumb")
    }

    /// `template` is indicatif's.
    pub fn start_progress(&self, template: &str) {
        if self.is_live() {
            self.bar.reset();
            self.bar.set_length(0);
            self.bar.set_message("");
            self.bar.set_style(
                ProgressStyle::with_template(template)
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
                    .progress_chars("━╸─"),
            );
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.bar.enable_steady_tick(Duration::from_millis(100));
        }
    }

    pub fn progress(&self) -> &ProgressBar {
        &self.bar
    }

    pub fn end_progress(&self) {
        self.bar.disable_steady_tick();
        self.bar.finish_and_clear();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
    }
}

pub fn screen() -> Screen {
    const WHEN_PIPED: usize = 100;
    let stdout = io::stdout();
    let asked = variable("COLUMNS").and_then(|columns| columns.parse().ok()).filter(|columns| *columns > 0);
    let measured = || terminal_size::terminal_size_of(&stdout).map(|(width, _)| usize::from(width.0));
    let colour = AutoStream::choice(&stdout) != ColorChoice::Never;
    Screen {
        width: asked.or_else(measured).unwrap_or(WHEN_PIPED).clamp(40, 1000),
        colour,
        links: colour && stdout.is_terminal(),
    }
}
