//! Runs the user's command for one invitation: no shell, the invitation on stdin, and a time limit.

use std::io;
use std::process::Stdio;
use std::str::FromStr;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::AsyncWriteExt;

use super::stop::Stop;
use crate::dispatch::Invitation;
use crate::model::{Failure, ProblemKind};
use crate::render::json;

#[derive(Clone, Debug)]
pub struct DeliveryCommand {
    program: String,
    arguments: Vec<String>,
}

impl FromStr for DeliveryCommand {
    type Err = &'static str;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let mut words = shell_words::split(line).map_err(|_| "a quotation mark is not closed")?.into_iter();
        Ok(Self { program: words.next().ok_or("the command is empty")?, arguments: words.collect() })
    }
}

impl DeliveryCommand {
    pub async fn deliver(
        &self,
        invitation: &Invitation,
        limit: Duration,
        stop: &Stop,
    ) -> Result<(), Failure> {
        let failed = |cause: String| {
            Failure::new(
                ProblemKind::Delivery,
                format!("{} was not invited: `{}` {cause}", invitation.member, self.program),
            )
        };
        let mut child =
            self.spawn().map_err(|error| failed(format!("could not be started ({error}); check --exec")))?;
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
            Ok(Ok(Ok(status))) => return Err(failed(format!("failed ({status}); see its output above"))),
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

    /// In a group of its own, so that stopping it stops what it started, which would hold our stderr open.
    fn spawn(&self) -> io::Result<Box<dyn ChildWrapper>> {
        let mut command = CommandWrap::with_new(&self.program, |command| {
            command.args(&self.arguments).stdin(Stdio::piped()).stdout(io::stderr());
        });
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        command.spawn()
    }
}
