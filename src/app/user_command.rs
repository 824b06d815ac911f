//! Runs a command that the user gave, with no shell: the one that takes an invitation, or their browser.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{ExitStatus, Stdio};
use std::str::FromStr;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::AsyncWriteExt;

use super::stop::Stop;
use crate::dispatch::Invitation;
use crate::model::{Failure, ProblemKind};
use crate::render::json;
use crate::text::inert;

#[derive(Clone, Debug)]
pub struct UserCommand {
    program: String,
    arguments: Vec<String>,
}

/// Where a command's own output goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    ToStderr,
    /// Nowhere near the terminal. If the command fails, its last line is part of the error.
    Hidden,
}

struct Running {
    child: Box<dyn ChildWrapper>,
    /// A file and not a pipe, so that whatever the command leaves running can go on writing.
    hidden_output: Option<File>,
}

impl FromStr for UserCommand {
    type Err = &'static str;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let mut words = shell_words::split(line).map_err(|_| "a quotation mark is not closed")?.into_iter();
        Ok(Self { program: words.next().ok_or("the command is empty")?, arguments: words.collect() })
    }
}

impl UserCommand {
    /// Runs it with the invitation on its standard input.
    pub(super) async fn deliver(
        &self,
        invitation: &Invitation,
        limit: Duration,
        output: Output,
        stop: &Stop,
    ) -> Result<(), Failure> {
        let failed = |cause: String| {
            Failure::new(
                ProblemKind::Delivery,
                format!("{} was not invited: `{}` {cause}", invitation.member, self.program),
            )
        };
        let Running { mut child, hidden_output } = self
            .start(output)
            .map_err(|error| failed(format!("could not be started ({error}); check --exec")))?;
        let stdin = child.stdin().take();
        let feed = async {
            // A command need not read its input.
            if let Some(mut stdin) = stdin {
                let _ = stdin.write_all(json::render(invitation).as_bytes()).await;
            }
        };
        let work = tokio::time::timeout(limit, async { tokio::join!(feed, child.inner_mut().wait()).1 });
        let why_stopped = match stop.allow_during(work).await {
            Ok(Ok(Ok(status))) if status.success() => return Ok(()),
            Ok(Ok(Ok(status))) => return Err(failed(failure_words(status, hidden_output))),
            Ok(Ok(Err(error))) => format!("was lost ({error})"),
            Ok(Err(_)) => format!(
                "was stopped after {}; have it hand the work off, or raise --exec-timeout",
                humantime::format_duration(limit)
            ),
            Err(interrupted) => format!("was {interrupted}"),
        };
        // It can fail only if the command has just ended.
        let _ = child.start_kill();
        Err(failed(why_stopped))
    }

    /// Runs it with one more argument, out of sight, for as long as it takes.
    pub(super) async fn run_on(mut self, argument: &str) -> Result<(), String> {
        self.arguments.push(argument.to_owned());
        let program = &self.program;
        let Running { mut child, hidden_output } = self
            .start(Output::Hidden)
            .map_err(|error| format!("`{program}` could not be started ({error})"))?;
        match child.inner_mut().wait().await {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("`{program}` {}", failure_words(status, hidden_output))),
            Err(error) => Err(format!("`{program}` was lost ({error})")),
        }
    }

    /// In a group of its own, so that stopping it stops what it started, which would hold our stderr open.
    fn start(&self, output: Output) -> io::Result<Running> {
        let mut command = tokio::process::Command::new(&self.program);
        command.args(&self.arguments).stdin(Stdio::piped());
        let hidden_output = match output {
            Output::ToStderr => None,
            Output::Hidden => Some(tempfile::tempfile()?),
        };
        match &hidden_output {
            Some(file) => command.stdout(file.try_clone()?).stderr(file.try_clone()?),
            None => command.stdout(io::stderr()),
        };
        let mut command = CommandWrap::from(command);
        // A new session is a new group too, and cannot open the terminal.
        #[cfg(unix)]
        match output {
            Output::ToStderr => command.wrap(process_wrap::tokio::ProcessGroup::leader()),
            Output::Hidden => command.wrap(process_wrap::tokio::ProcessSession),
        };
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        Ok(Running { child: command.spawn()?, hidden_output })
    }
}

fn failure_words(status: ExitStatus, hidden_output: Option<File>) -> String {
    match hidden_output.map(last_line) {
        None => format!("failed ({status}); see its output above"),
        Some(Ok(line)) if !line.is_empty() => format!("failed ({status}): {line}"),
        Some(_) => format!("failed ({status})"),
    }
}

fn last_line(mut file: File) -> io::Result<String> {
    const TAIL: u64 = 4096;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    let mut tail = Vec::new();
    file.take(TAIL).read_to_end(&mut tail)?;
    let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&tail)).to_string();
    Ok(inert::excerpt(text.trim_end().lines().last().unwrap_or_default(), 160))
}
